//! What differs between operating systems.

#[cfg(unix)]
mod fault_chain;
#[cfg(unix)]
pub mod signals;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub use unix::*;
#[cfg(windows)]
pub use windows::*;

/// What a [`ThreadKey`] holds.
pub trait ThreadValue {
    /// # Safety
    /// For the system to call, once, with the value of a thread that is ending.
    unsafe fn end(value: *mut std::ffi::c_void);
}
