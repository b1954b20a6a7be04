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
    if handlers::has_page(callback.token.index()) {
        enter(thread, |java| handlers::clear(java.jni, callback.token.index()));
    }
}

/// For an operation that runs none of the game's code, or reports what that throws. False if the thread had no room
/// for it, which is nothing that the game need hear of.
pub fn call_quietly(thread: &Thread, operation: u32, index: u32, argument: u64) -> bool {
    let call = |java: Java| crossing::call(java.jni, &java.thread.visitor, operation, index, [argument, 0, 0, 0]).ok();
    enter(thread, call).is_none_or(|result| result.is_some_and(|result| result & wire::THREW == 0))
}

/// The same, but then another thread does it.
#[inline(never)]
pub fn insist(thread: &Thread, operation: u32, index: u32, argument: u64) {
    if !call_quietly(thread, operation, index, argument) {
        courier::run(move |courier| _ = call_quietly(courier, operation, index, argument));
    }
}

impl Java<'_> {
    /// Returns what [`wire::RETURNED`] describes.
    #[inline(always)]
    pub fn event(self, envelope: u64) -> u32 {
        crossing::event(self.jni, &self.thread.visitor, envelope | u64::from(self.flag())).unwrap_or_else(report)
    }

    #[inline]
    pub fn call(self, operation: u32, index: u32, arguments: [u64; 4]) -> u32 {
        crossing::call(self.jni, &self.thread.visitor, operation, index | self.flag(), arguments).unwrap_or_else(report)
    }

    #[inline(always)]
    fn flag(self) -> u32 {
        if self.thread.visitor.is_own_attachment(self.jni) { wire::ON_OWN_THREAD } else { 0 }
    }
}

#[cold]
fn report(uncaught: Uncaught) -> u32 {
    courier::run(|courier| _ = enter(courier, |java| uncaught.report(java.jni)));
    wire::THREW
}
