//! The four points at which a callback is seen: register, enter, exit and free. They always count. Hooks, the
//! recorder and diagnostics hang on one word, so that with all of them off each point costs a load and a branch.

pub mod clock;
pub mod counters;
pub mod diagnostics;
pub mod hooks;
pub mod labels;
pub mod recorder;
mod timeline;

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use clarion_core::tag::Tag;
use clarion_core::token::Token;

use crate::callback::Callback;
use crate::jvm::Jvm;
use crate::thread::Thread;
use crate::wire;
use hooks::Phase;

#[derive(Clone, Copy)]
enum Observer {
    Hooks = 1,
    Recorder = 2,
    Diagnostics = 4,
}

static ACTIVE: AtomicU32 = AtomicU32::new(0);
/// Marks a slot's note as a time. No ticket's generation has this bit.
const POSTED: u64 = 1 << 63;

impl Observer {
    #[inline]
    fn is_on(self) -> bool {
        cfg!(feature = "hooks") && ACTIVE.load(Relaxed) & self as u32 != 0
    }

    fn switch(self, on: bool) {
        if on {
            ACTIVE.fetch_or(self as u32, Relaxed)
        } else {
            ACTIVE.fetch_and(!(self as u32), Relaxed)
        };
    }
}

#[inline(always)]
pub fn is_active() -> bool {
    cfg!(feature = "hooks") && ACTIVE.load(Relaxed) != 0
}

#[inline(always)]
pub fn registered(thread: &Thread, token: Token, tag: Tag, object: u64) {
    #[cold]
    fn tell(thread: &Thread, token: Token, tag: Tag, object: u64) {
        recorder::registered(thread, token, clock::now());
        hooks::tell(thread, Phase::Register, token, tag, object, 0);
    }
    if tag.is_handler() {
        thread.shared.counters.registration(tag.kind());
        if is_active() {
            tell(thread, token, tag, object);
        }
    }
}

/// Notes when a callback went into a mailbox.
#[inline(always)]
pub fn posting(callback: Callback) {
    if is_active() && (Observer::Diagnostics.is_on() || callback.slot.tag().is_profiled()) {
        callback.slot.note.store(POSTED | clock::now(), Relaxed);
    }
}

/// Runs a handler that Rust calls. `carrier` is the slot that went through a mailbox, if any did.
#[inline(always)]
pub fn handler(jvm: Jvm, callback: Callback, carrier: Callback, status: i32, call: impl FnOnce() -> u32) {
    jvm.thread.shared.counters.delivery(callback.slot.tag().kind(), status);
    let began = if is_active() { entering(jvm.thread, callback, carrier, status) } else { 0 };
    let result = call();
    if began != 0 || result & wire::THREW != 0 {
        left(jvm.thread, callback, status, began, result);
    }
}

/// Returns the time, for [`left`].
#[cold]
pub fn entering(thread: &Thread, callback: Callback, carrier: Callback, status: i32) -> u64 {
    let (now, tag) = (clock::now(), callback.slot.tag());
    let posted = Some(carrier.slot.note.load(Relaxed)).filter(|note| note & POSTED != 0).map(|note| note & !POSTED);
    if let Some(posted) = posted {
        diagnostics::waited(now.saturating_sub(posted));
    }
    if tag.is_profiled() && status == 0 {
        recorder::command(thread, callback.object(), posted.unwrap_or(now));
    }
    hooks::tell(thread, Phase::Enter, callback.token, tag, callback.object(), status);
    now
}

/// `began` is 0 if nobody was observing then. `result` is what `Dispatch` returned.
#[cold]
pub fn left(thread: &Thread, callback: Callback, status: i32, began: u64, result: u32) {
    let tag = callback.slot.tag();
    if result & wire::THREW != 0 {
        thread.shared.counters.exception(tag.kind());
    }
    if began != 0 {
        let now = clock::now();
        diagnostics::ran(now.saturating_sub(began));
        recorder::ran(thread, callback.token, tag.kind(), result >> wire::LABEL_SHIFT, status, began, now);
        hooks::tell(thread, Phase::Exit, callback.token, tag, callback.object(), status);
    }
}

#[inline(always)]
pub fn freed(thread: &Thread, token: Token, tag: Tag, object: u64) {
    if tag.is_handler() {
        thread.shared.counters.end(tag.kind());
        if Observer::Hooks.is_on() {
            hooks::tell(thread, Phase::Free, token, tag, object, 0);
        }
    }
}

/// A repeating callback's handler was exchanged in place.
pub fn replaced(thread: &Thread, callback: Callback) {
    let (tag, object) = (callback.slot.tag(), callback.object());
    freed(thread, callback.token, tag, object);
    registered(thread, callback.token, tag, object);
}

/// The JVM is ending: finishes the trace and reports leaks.
pub fn conclude() {
    use std::io::Write;
    let trouble = recorder::stop().err().map(|error| format!("Clarion: {error}\n")).unwrap_or_default();
    let _ = std::io::stderr().write_all((trouble + &diagnostics::report()).as_bytes());
}
