//! A value for each thread, dropped when the thread ends. It lives in the system's own thread-local slot: Rust's would
//! run its destructor under the loader lock on Windows, and cannot be used by a thread that is ending.

use std::ffi::c_void;
use std::marker::PhantomData;

use once_cell::sync::Lazy;

use crate::os::{ThreadKey, ThreadValue};

pub struct PerThread<T>(Lazy<ThreadKey>, PhantomData<fn() -> T>);

impl<T: Default + 'static> PerThread<T> {
    pub const fn new() -> Self {
        Self(Lazy::new(ThreadKey::new::<Self>), PhantomData)
    }

    /// The calling thread's value.
    ///
    /// # Safety
    /// The reference must not outlive the thread, which holds if `T` is not `Sync`.
    #[inline]
    pub unsafe fn get(&self) -> &'static T {
        // SAFETY: the key holds null or what `begin` stored, which lives until the thread ends.
        unsafe { self.0.get().cast::<T>().as_ref().unwrap_or_else(|| &*self.begin()) }
    }

    #[cold]
    fn begin(&self) -> *mut T {
        let value = Box::into_raw(Box::default());
        self.0.set(value as *mut c_void);
        value
    }
}

impl<T: Default + 'static> Default for PerThread<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> ThreadValue for PerThread<T> {
    unsafe fn end(value: *mut c_void) {
        // SAFETY: the system passes what `begin` stored, once.
        clarion_core::contain(|| drop(unsafe { Box::from_raw(value.cast::<T>()) }));
    }
}
