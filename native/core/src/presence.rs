//! A thread's mark that it is inside a section that another thread must know of.
//!
//! The owner marks, fences, then reads a flag; the other thread sets the flag, fences, then reads the marks. So
//! either the owner sees the flag or the other thread sees the mark, and no cache line is shared in between.

use std::sync::atomic::compiler_fence;

use crate::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use crate::sync::atomic::{AtomicU64, fence};

/// The depth of nesting. Only one thread at a time may enter.
#[derive(Default)]
pub struct Presence(AtomicU64);

/// Leaves when dropped.
pub struct Inside<'a>(&'a Presence);

impl Presence {
    #[inline]
    pub fn enter(&self) -> Inside<'_> {
        let is_nested = self.0.load(Relaxed) != 0;
        let inside = self.mark();
        if !is_nested {
            fence(SeqCst);
        }
        inside
    }

    /// Enters if `exchange`, which must be an atomic read-modify-write, succeeds. On x86 that is a
    /// full fence already, and a second one would be a tenth of a callback's cost.
    #[inline(always)]
    pub fn enter_if(&self, exchange: impl FnOnce() -> bool) -> Option<Inside<'_>> {
        let inside = self.mark();
        compiler_fence(SeqCst);
        let succeeded = exchange();
        if cfg!(all(target_arch = "x86_64", not(feature = "loom"))) {
            compiler_fence(SeqCst)
        } else {
            fence(SeqCst)
        }
        succeeded.then_some(inside)
    }

    pub fn is_inside(&self) -> bool {
        self.0.load(Acquire) != 0
    }

    #[inline]
    fn mark(&self) -> Inside<'_> {
        self.0.store(self.0.load(Relaxed) + 1, Release);
        Inside(self)
    }
}

impl Drop for Inside<'_> {
    #[inline]
    fn drop(&mut self) {
        let count = &self.0.0;
        count.store(count.load(Relaxed) - 1, Release);
    }
}
