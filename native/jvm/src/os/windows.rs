//! Thread exit, stack bounds and process exit on Windows.

use std::ffi::c_void;

use windows_sys::Win32::System::Memory::{MEMORY_BASIC_INFORMATION, VirtualQuery};
use windows_sys::Win32::System::Threading::{FLS_OUT_OF_INDEXES, FlsAlloc, FlsGetValue, FlsSetValue};

use super::ThreadValue;

#[link(name = "ntdll")]
unsafe extern "system" {
    safe fn RtlDllShutdownInProgress() -> u8;
}

/// A pointer for each thread, which goes to its [`ThreadValue::end`] when the thread ends.
///
/// It is fiber-local storage, whose callback runs before an ending thread takes the loader lock. Detaching under
/// that lock deadlocks with a JVM that is starting a thread or loading a library.
pub struct ThreadKey(u32);

impl ThreadKey {
    pub fn new<V: ThreadValue>() -> Self {
        unsafe extern "system" fn at_thread_exit<V: ThreadValue>(state: *const c_void) {
            // When the whole process ends, the callback does run under the lock, and the JVM's threads are dead.
            if !state.is_null() && RtlDllShutdownInProgress() == 0 {
                // SAFETY: Windows passes the thread's value, once.
                unsafe { V::end(state.cast_mut()) }
            }
        }
        // SAFETY: the library is never unloaded, so the callback stays mapped.
        let index = unsafe { FlsAlloc(Some(at_thread_exit::<V>)) };
        assert_ne!(index, FLS_OUT_OF_INDEXES, "the process has no fiber-local index left");
        Self(index)
    }

    #[inline]
    pub fn get(&self) -> *mut c_void {
        // SAFETY: the index is never freed.
        unsafe { FlsGetValue(self.0) }
    }

    pub fn set(&self, state: *mut c_void) {
        // SAFETY: the index is never freed.
        unsafe { FlsSetValue(self.0, state) };
    }
}

/// The lowest address of the calling thread's stack; 1 if the system does not say.
#[cold]
pub fn stack_floor() -> usize {
    let mut region = MEMORY_BASIC_INFORMATION::default();
    let on_stack = &raw mut region;
    // SAFETY: `region` is writable and has the size given.
    unsafe { VirtualQuery(on_stack.cast(), on_stack, size_of::<MEMORY_BASIC_INFORMATION>()) };
    region.AllocationBase.addr().max(1)
}

// Windows ends all other threads before a driver's exit handlers run, so none of them can meet one.
pub fn skip_exit_handlers() {}
pub fn limit_exit_handlers() {}

/// The JVM uses structured exceptions here, which a driver cannot take over.
pub mod signals {
    pub fn before_driver() {}
    pub fn after_driver() {}
    pub fn after_earlier_driver() {}
}
