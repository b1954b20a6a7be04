//! Thread exit, stack bounds and process exit on Linux and macOS.

use std::ffi::c_void;

/// A pointer for each thread, which goes to `thread::end` when the thread ends.
pub struct ThreadKey(libc::pthread_key_t);

impl ThreadKey {
    pub fn new() -> Self {
        unsafe extern "C" fn at_thread_exit(state: *mut c_void) {
            // SAFETY: pthreads passes the thread's non-null value, and has cleared the key.
            unsafe { crate::thread::end(state) }
        }
        let mut key = 0;
        // SAFETY: `key` is writable, and the library is never unloaded, so the destructor stays mapped.
        let error = unsafe { libc::pthread_key_create(&mut key, Some(at_thread_exit)) };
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

/// Protects the coming `exit` from drivers' exit handlers. One may join a thread that `is_stuck` in the JVM, or tear
/// down a compiler that another thread is still running.
#[cfg(target_os = "linux")]
pub fn guard_exit(is_stuck: bool) {
    use std::ffi::c_int;
    const PATIENCE: std::time::Duration = std::time::Duration::from_millis(500);

    unsafe extern "C" {
        fn on_exit(function: extern "C" fn(c_int, usize), argument: usize) -> c_int;
    }

    /// Registered last, so it runs first. Unlike an `atexit` handler, it is told the exit status.
    extern "C" fn before_other_handlers(status: c_int, is_stuck: usize) {
        // SAFETY: the process is exiting already, with this status.
        let end_now = move || unsafe { libc::_exit(status) };
        let is_busy = super::signals::is_driver_busy();
        if is_stuck == 0 && !is_busy {
            return;
        }
        let countdown = move || {
            std::thread::sleep(PATIENCE);
            end_now()
        };
        crate::boundary::contain(|| std::thread::Builder::new().spawn(countdown));
        // SAFETY: null means every stream. `_exit` would not flush them.
        unsafe { libc::fflush(std::ptr::null_mut()) };
        if is_busy {
            end_now();
        }
    }

    // SAFETY: the library is never unloaded.
    unsafe { on_exit(before_other_handlers, is_stuck.into()) };
}

/// macOS tells exit handlers no status, so the exit cannot be finished on their behalf.
#[cfg(target_os = "macos")]
pub fn guard_exit(_is_stuck: bool) {}
