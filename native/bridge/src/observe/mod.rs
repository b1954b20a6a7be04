//! The four points at which a callback is seen: register, enter, exit and free. They always count. Hooks, the
//! recorder and diagnostics hang on one word, so that with all of them off each point costs a load and a branch.

pub mod calls;
pub mod diagnostics;
pub mod errors;
pub mod hooks;
mod switches;
pub mod timeline;

use std::collections::BTreeMap;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;

use clarion_core::command::Span;
use clarion_core::lock;
use clarion_core::tag::{Kind, Tag};
use clarion_core::token::Token;
use clarion_opencl::observed::commands;
use clarion_trace::timeline::Record;
use clarion_trace::{clock, counters, report};

use crate::slots::{Callback, Live};
use crate::thread::{COUNTERS, Thread};
use crate::wire;
use hooks::Phase;
use switches::Observer;
pub use switches::is_active;

/// Marks a slot's note as a time.
const POSTED: u64 = 1 << 63;
static HEARD_AT: Mutex<BTreeMap<u64, u64>> = Mutex::new(BTreeMap::new());

#[inline(always)]
pub fn registered(thread: &Thread, token: Token, tag: Tag, object: u64) {
    #[cold]
    fn tell(thread: &Thread, token: Token, tag: Tag, object: u64) {
        timeline::record(thread, || Record::Registered { token, at: clock::now() });
        hooks::tell(thread, Phase::Register, token, tag, object, 0);
    }
    if tag.is_handler() {
        thread.counters.registration(tag.kind());
    }
    if is_active() && tag.is_observed() && !tag.has(Tag::IS_LATECOMER) {
        tell(thread, token, tag, object);
    }
}

/// Notes when a callback went into a mailbox.
#[inline(always)]
pub fn posting(callback: Callback) {
    if Observer::Diagnostics.is_on() {
        callback.slot.note.store(POSTED | clock::now(), Relaxed);
    }
}

/// Notes when a witness heard of its event. Its own note is taken by the status.
#[inline]
pub fn hearing(witness: Callback) {
    if is_active() && witness.tag().is_some_and(|tag| tag.has(Tag::OF_HANDLER)) {
        lock(&HEARD_AT).entry(witness.token.0).or_insert_with(clock::now);
    }
}

/// Runs a handler that Rust calls. `carrier` is the slot that went through a mailbox, if any did.
#[inline(always)]
pub fn handler(thread: &Thread, callback: Live, carrier: Callback, status: i32, call: impl FnOnce() -> u32) -> u32 {
    thread.counters.delivery(callback.slot.tag().kind(), status);
    let began = if is_active() { entering(thread, callback, carrier, status) } else { 0 };
    let result = call();
    if began != 0 || result & wire::THREW != 0 {
        left(thread, callback, status, began, result);
    }
    result
}

/// Returns the time, for [`left`].
#[cold]
pub fn entering(thread: &Thread, callback: Live, carrier: Callback, status: i32) -> u64 {
    let (now, tag) = (clock::now(), callback.slot.tag());
    let noted = Some(carrier.slot.note.load(Relaxed)).filter(|note| note & POSTED != 0 && !tag.has(Tag::IS_NATIVE));
    let noted = noted.map(|note| note & !POSTED);
    let posted = if tag.is_witness() { lock(&HEARD_AT).get(&callback.token.0).copied() } else { noted };
    if let Some(posted) = posted {
        diagnostics::waited(now.saturating_sub(posted));
    }
    hooks::tell(thread, Phase::Enter, callback.token, tag, callback.payload.object(), status);
    now
}

/// `began` is 0 if nobody was observing then. `result` is what `Dispatch` returned.
#[cold]
pub fn left(thread: &Thread, callback: Live, status: i32, began: u64, result: u32) {
    let (token, tag) = (callback.token, callback.slot.tag());
    if result & wire::THREW != 0 && tag.is_handler() {
        thread.counters.exception(tag.kind());
    }
    if began != 0 {
        let (ended, label) = (clock::now(), result >> wire::LABEL_SHIFT);
        diagnostics::ran(ended.saturating_sub(began));
        timeline::record(thread, || {
            let command = if tag.kind() == Kind::Event { commands::number_of(callback.payload.object()) } else { 0 };
            Record::Ran { token, kind: tag.kind(), label, status, span: Span { began, ended }, command }
        });
        hooks::tell(thread, Phase::Exit, token, tag, callback.payload.object(), status);
    }
}

#[inline(always)]
pub fn freed(thread: &Thread, token: Token, tag: Tag, object: u64) {
    if tag.is_handler() {
        thread.counters.end(tag.kind());
    } else if tag.has(Tag::OF_HANDLER) {
        lock(&HEARD_AT).remove(&token.0);
    }
    if Observer::Hooks.is_on() && tag.is_observed() {
        hooks::tell(thread, Phase::Free, token, tag, object, 0);
    }
}

/// A repeating callback's handler was exchanged in place.
pub fn replaced(thread: &Thread, callback: Live) {
    freed(thread, callback.token, callback.slot.tag(), callback.payload.object());
    registered(thread, callback.token, callback.slot.tag(), callback.payload.object());
}

/// Laid out as `wire` says. Java adds the backlog, and the counts of the handlers that it keeps.
pub fn statistics(dropped_messages: u64) -> Vec<i64> {
    let mut totals = [0; wire::FIRST_COUNT as usize];
    totals[wire::ATTACHED_THREADS as usize] = clarion_jvm::attached_driver_threads().into();
    totals[wire::DROPPED_MESSAGES as usize] = dropped_messages as i64;
    totals.into_iter().chain(counters::totals(|| COUNTERS.iter())).chain(diagnostics::percentiles()).collect()
}

/// The JVM is ending: finishes the trace, and prints the summary and the counts of errors.
pub fn conclude() {
    // The writer has told of any failure.
    let _ = timeline::stop();
    report::say(&(diagnostics::report() + &report::error_counts()));
}
