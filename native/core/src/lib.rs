//! Clarion's data structures. Nothing here knows of JNI or OpenCL, so all of it is tested without a JVM.

pub mod command;
pub mod gate;
pub mod holders;
pub mod hooks;
pub mod mailbox;
pub mod pages;
pub mod pending;
pub mod pool;
pub mod presence;
pub mod reference;
pub mod service;
pub mod slot;
mod sync;
pub mod table;
pub mod tag;
pub mod token;
pub mod turn;

pub use sync::lock;

/// Runs `work`, and turns a panic into `None`, so that none crosses into a driver or the JVM. Rust has printed the
/// panic's message by then.
#[inline(always)]
pub fn contain<T>(work: impl FnOnce() -> T) -> Option<T> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)).ok()
}

/// Hints that memory which another core wrote last is about to be used. Any number is safe to pass.
#[inline(always)]
pub fn prefetch(_address: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch is a hint, and never faults.
    unsafe {
        std::arch::asm!("prefetchw [{}]", in(reg) _address, options(nostack, readonly, preserves_flags));
    }
}
