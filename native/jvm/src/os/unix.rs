//! Thread exit, stack bounds and process exit on Linux and macOS.

use std::ffi::c_void;

use super::ThreadValue;

/// A pointer for each thread, which goes to its [`ThreadValue::end`] when the thread ends.
pub struct ThreadKey(libc::pthread_key_t);

impl ThreadKey {
    pub fn new<V: ThreadValue>() -> Self {
        unsafe extern "C" fn at_thread_exit<V: ThreadValue>(state: *mut c_void) {
            // SAFETY: pthreads passes the thread's non-null value, and has cleared the key.
            unsafe { V::end(state) }
        }
        let mut key = 0;
        // SAFETY: `key` is writable, and the library is never unloaded, so the destructor stays mapped.
        let error = unsafe { libc::pthread_key_create(&mut key, Some(at_thread_exit::<V>)) };
        assert_eq!(error, 0, "the process has no thread-local key left");
        Self(key)
    }

    #[inline]
    pub fn get(&self) -> *mut c_void {
        // SAFETY: the key is never deleted.
        unsafe { libc::pthread_getspecific(self.0) }
    }

    pub fn set(&self, state: *mut c_void) {
        // SAFETY: the key is never deleted.
        unsafe { libc::pthread_setspecific(self.0, state) };
    }
}

/// The lowest usable address of the calling thread's stack; 1 if the system does not say.
#[cfg(target_os = "linux")]
#[cold]
pub fn stack_floor() -> usize {
    let (mut attributes, mut floor, mut size) = (std::mem::MaybeUninit::uninit(), std::ptr::null_mut(), 0);
    // SAFETY: the attributes are read only after `pthread_getattr_np` has filled them in, and destroyed once.
    unsafe {
        if libc::pthread_getattr_np(libc::pthread_self(), attributes.as_mut_ptr()) == 0 {
            libc::pthread_attr_getstack(attributes.as_ptr(), &mut floor, &mut size);
            libc::pthread_attr_destroy(attributes.as_mut_ptr());
        }
    }
    floor.addr().max(1)
}

#[cfg(target_os = "macos")]
#[cold]
pub fn stack_floor() -> usize {
    // SAFETY: both only read the calling thread's own description.
    unsafe {
        let this = libc::pthread_self();
        libc::pthread_get_stackaddr_np(this).addr() - libc::pthread_get_stacksize_np(this)
    }
}

/// Ends the coming `exit` before any other exit handler, since a driver's would tear it down under a running call.
pub fn skip_exit_handlers() {
    before_other_exit_handlers(|status| end_process(status));
}

/// Bounds the time of the coming `exit`'s handlers, since a driver's may join a thread that is stuck in the JVM.
pub fn limit_exit_handlers() {
    before_other_exit_handlers(|status| {
        let countdown = move || {
            std::thread::sleep(std::time::Duration::from_millis(500));
            end_process(status)
        };
        let _ = std::thread::Builder::new().spawn(countdown);
    });
}

fn end_process(status: i32) -> ! {
    // SAFETY: the process is exiting already, with this status.
    unsafe { libc::_exit(status) }
}

/// Registered last, so it runs first. Unlike an `atexit` handler, it is told the exit status.
#[cfg(target_os = "linux")]
fn before_other_exit_handlers(action: fn(i32)) {
    #[allow(improper_ctypes)]
    unsafe extern "C" {
        fn on_exit(function: extern "C" fn(i32, fn(i32)), argument: fn(i32)) -> i32;
    }

    #[allow(improper_ctypes_definitions)]
    extern "C" fn flush_and_act(status: i32, action: fn(i32)) {
        // SAFETY: null means every stream. `_exit` would not flush them.
        unsafe { libc::fflush(std::ptr::null_mut()) };
        clarion_core::contain(|| action(status));
    }

    // SAFETY: the library is never unloaded, and glibc only hands the pointer-sized argument back.
    unsafe { on_exit(flush_and_act, action) };
}

/// macOS tells exit handlers no status, so the exit cannot be finished on their behalf.
#[cfg(target_os = "macos")]
fn before_other_exit_handlers(_action: fn(i32)) {}
