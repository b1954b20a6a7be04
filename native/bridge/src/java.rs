//! Calls to `Dispatch`, the one class that Rust enters.

use clarion_jvm::boundary::Jni;
use clarion_jvm::crossing::{self, Uncaught};
use clarion_jvm::{entry, handlers};

use crate::slots::Callback;
use crate::thread::Thread;
use crate::{courier, wire};

/// Proof that the thread is attached and inside the shutdown gate.
#[derive(Clone, Copy)]
pub struct Java<'a> {
    pub jni: Jni,
    pub thread: &'a Thread,
}

/// `None` only if the JVM has ended.
#[inline(always)]
pub fn enter<R: Send>(thread: &Thread, work: impl FnOnce(Java) -> R + Send) -> Option<R> {
    entry::enter(
        thread,
        #[inline(always)]
        |jni, thread| work(Java { jni, thread }),
    )
}

/// Lets go of a slot's handler and subject. After a delivery Java has done that itself.
#[cold]
pub fn clear(thread: &Thread, callback: Callback) {
    enter(thread, |java| handlers::clear(java.jni, callback.token.index()));
}

impl Java<'_> {
    /// Returns what [`wire::RETURNED`] describes.
    #[inline(always)]
    pub fn event(self, envelope: u64) -> u32 {
        crossing::event(self.jni, &self.thread.visitor, envelope).unwrap_or_else(report)
    }

    #[inline]
    pub fn call(self, operation: u32, index: u32, arguments: [u64; 4]) -> u32 {
        crossing::call(self.jni, &self.thread.visitor, operation, index, arguments).unwrap_or_else(report)
    }
}

#[cold]
fn report(uncaught: Uncaught) -> u32 {
    courier::run(|courier| _ = enter(courier, |java| uncaught.report(java.jni)));
    wire::THREW
}
