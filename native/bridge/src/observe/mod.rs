//! The four points at which a callback is seen: register, enter, exit and free. They always count. Hooks, the
//! recorder and diagnostics hang on one word, so that with all of them off each point costs a load and a branch.

pub mod calls;
pub mod diagnostics;
pub mod errors;
pub mod exit;
pub mod hooks;
mod switches;
pub mod timeline;

use std::sync::atomic::Ordering::Relaxed;

use clarion_core::command::Span;
use clarion_core::tag::{Kind, Tag};
use clarion_core::token::Token;
use clarion_opencl::observed::commands;
use clarion_trace::timeline::Record;
use clarion_trace::{clock, counters};

use crate::slots::{Callback, Live};
use crate::thread::{COUNTERS, Thread};
use crate::wire;
use hooks::Phase;
use switches::Observer;
pub use switches::is_active;

#[inline(always)]
pub fn registered(thread: &Thread, token: Token, tag: Tag, object: u64) {
    #[cold]
    fn tell(thread: &Thread, token: Token, tag: Tag, object: u64) {
        timeline::record(thread, || Record::Registered { token, at: clock::now() });
        hooks::tell(thread, Phase::Register, token, tag, object, 0);
    }
    if tag.is_handler() {
        thread.counters.registration(tag.kind());
        if is_active() {
            tell(thread, token, tag, object);
        }
    }
}

/// Whether a wait needs a driver's callback, so that [`arriving`] can tell when it became due.
#[inline(always)]
pub fn wants_arrivals() -> bool {
    Observer::Diagnostics.is_on()
}

/// Notes when a callback became due in a mailbox.
#[inline(always)]
pub fn arriving(callback: Callback) {
    if wants_arrivals() {
        callback.slot.arrived_at.store(clock::now(), Relaxed);
    }
}

/// Runs a handler that Rust calls. `carrier` is the slot that went through a mailbox, if any did.
#[inline(always)]
pub fn handler(thread: &Thread, callback: Live, carrier: Callback, status: i32, call: impl FnOnce() -> u32) -> u32 {
    thread.counters.delivery(callback.slot.tag().kind(), status);
    let began = if is_active() { entering(thread, callback, carrier, status) } else { 0 };
    let result = call();
    left(thread, callback, status, began, result);
    result
}

/// Returns the time, for [`left`].
#[cold]
pub fn entering(thread: &Thread, callback: Live, carrier: Callback, status: i32) -> u64 {
    let (now, tag) = (clock::now(), callback.slot.tag());
    let arrived = carrier.slot.arrived_at.load(Relaxed);
    if arrived != 0 && carrier.slot.mailbox.load(Relaxed) != 0 {
        diagnostics::waited(now.saturating_sub(arrived));
    }
    hooks::tell(thread, Phase::Enter, callback.token, tag, callback.payload.object(), status);
    now
}

/// `began` is 0 if nobody was observing then. `result` is what `Dispatch` returned.
#[inline(always)]
pub fn left(thread: &Thread, callback: Live, status: i32, began: u64, result: u32) {
    if began != 0 || result & wire::THREW != 0 {
        tell_of_leaving(thread, callback, status, began, result);
    }
}

#[cold]
fn tell_of_leaving(thread: &Thread, callback: Live, status: i32, began: u64, result: u32) {
    let (token, tag) = (callback.token, callback.slot.tag());
    if result & wire::THREW != 0 && tag.is_handler() {
        thread.counters.exception(tag.kind());
    }
    if began != 0 {
        let (ended, label) = (clock::now(), result >> wire::LABEL_SHIFT);
        diagnostics::ran(ended.saturating_sub(began));
        timeline::record(thread, || {
            let command =
                callback.event().filter(|_| tag.kind() == Kind::Event).map_or(0, |it| commands::number_of(it));
            Record::Ran { token, kind: tag.kind(), label, status, span: Span { began, ended }, command }
        });
        hooks::tell(thread, Phase::Exit, token, tag, callback.payload.object(), status);
    }
}

#[inline(always)]
pub fn freed(thread: &Thread, token: Token, tag: Tag, object: u64) {
    if tag.is_handler() {
        thread.counters.end(tag.kind());
        if Observer::Hooks.is_on() {
            hooks::tell(thread, Phase::Free, token, tag, object, 0);
        }
    }
}

/// A repeating callback's handler was exchanged in place.
pub fn replaced(thread: &Thread, callback: Live) {
    freed(thread, callback.token, callback.slot.tag(), callback.payload.object());
    registered(thread, callback.token, callback.slot.tag(), callback.payload.object());
}

/// Laid out as `wire` says.
pub fn statistics(backlog: usize, dropped_messages: u64) -> Vec<i64> {
    let mut totals = [0; wire::FIRST_COUNT as usize];
    totals[wire::ATTACHED_THREADS as usize] = clarion_jvm::attached_driver_threads().into();
    totals[wire::BACKLOG as usize] = backlog as i64;
    totals[wire::DROPPED_MESSAGES as usize] = dropped_messages as i64;
    totals.into_iter().chain(counters::totals(|| COUNTERS.iter())).chain(diagnostics::percentiles()).collect()
}

/// The JVM is ending: finishes the trace.
pub fn conclude() {
    // The writer has told of any failure.
    let _ = timeline::stop();
}
