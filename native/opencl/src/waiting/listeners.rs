//! Setting a driver's callback, and Clarion's own callbacks on an event. One serves all that wait for the event, and it
//! needs no reference: OpenCL makes an event's callbacks even after its last release.

use std::sync::Arc;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicU64, AtomicUsize};

use once_cell::sync::Lazy;
use opencl3::event::{CL_COMPLETE, CL_SUBMITTED};

use super::failures;
use crate::driver::handle::{self, Handle};
use crate::driver::{EventCallback, Id, Outcome, nesting};
use crate::ledger::events::{Command, Event};
use crate::ledger::{Map, busy_map};

/// Keeps a key apart from every token.
const KEY: u64 = 1 << 63;
const PURGE_STEP: usize = 1 << 12;

/// By the callback's user data.
static LISTENED: Lazy<Map<u64, Arc<Event>>> = Lazy::new(busy_map);

/// Has the event's claims told how it ends. The caller must look at its outcome afterwards, which may be older.
pub fn listen(event: &Arc<Event>) -> Outcome<()> {
    let Some(listened) = event.with_handle(|handle| listen_through(event, handle)) else {
        if event.is_gone() {
            event.end(event.last_status());
        }
        return Ok(());
    };
    if listened.is_err() || event.context().quirks.is_silent_on_failure {
        failures::watch(event);
    }
    listened
}

/// The same for an event that Clarion need not hold. A silent driver's failure then goes unheard.
pub fn listen_through(event: &Arc<Event>, handle: Handle<handle::Event>) -> Outcome<()> {
    if event.outcome().is_some() || event.is_listened_to.swap(true, SeqCst) {
        return Ok(());
    }
    let key = remember(event);
    // SAFETY: the function takes any number.
    let (listened, late) = unsafe { set_callback(event, handle, CL_COMPLETE, ended, key) };
    if listened.is_err() || late.is_some() {
        LISTENED.remove(&key);
    }
    let Some(status) = late else { return listened };
    event.end(status);
    Ok(())
}

/// Has the keeper of a transfer's host memory told when that has ended.
pub fn watch_transfer(event: &Arc<Event>, handle: Handle<handle::Event>) {
    event.is_watched_transfer.store(true, SeqCst);
    let key = remember(event);
    // SAFETY: the function takes any number.
    let (listened, passed) =
        nesting::registering(key, || unsafe { handle.set_callback(CL_COMPLETE, transfer_ended, key) });
    if listened.is_err() || passed.is_some() {
        LISTENED.remove(&key);
        passed.inspect(|&passed| vouch_for_transfer(event, handle, passed));
        event.let_queue_go();
    }
}

/// Also returns the status if the event had reached it already. A driver may then call back at once. `function` must
/// leave that to [`nesting::event_callback`], so that the news is acted on only when the driver's call has returned.
///
/// # Safety
/// As for [`Handle::set_callback`].
#[inline(always)]
pub unsafe fn set_callback(
    event: &Event,
    handle: Handle<handle::Event>,
    awaited: i32,
    function: EventCallback,
    data: u64,
) -> (Outcome<()>, Option<i32>) {
    // SAFETY: as the caller promises.
    let (listened, passed) = nesting::registering(data, || unsafe { handle.set_callback(awaited, function, data) });
    if let Some(gate) = event.gate().filter(|_| listened.is_ok() && passed.is_none() && awaited < CL_SUBMITTED) {
        gate.callbacks.fetch_add(1, SeqCst);
    }
    let quirks = &event.context().quirks;
    let late = match passed {
        Some(CL_COMPLETE) if quirks.passes_zero_when_late => Some(true_status(handle)),
        None if quirks.ignores_late_registration && listened.is_ok() => {
            let reached = handle.status().filter(|&status| status <= awaited);
            reached.map(|status| if status < CL_COMPLETE { status } else { awaited })
        }
        passed => passed,
    };
    (listened, late)
}

/// The status that the driver means by its callback for this event.
#[inline]
pub fn meaning_of(event: &Event, handle: Handle<handle::Event>, passed: i32) -> i32 {
    if passed == CL_COMPLETE && event.context().quirks.passes_zero_for_failure {
        event.outcome().unwrap_or_else(|| true_status(handle))
    } else {
        passed
    }
}

#[inline]
fn true_status(handle: Handle<handle::Event>) -> i32 {
    handle.status().map_or(CL_COMPLETE, |status| status.min(CL_COMPLETE))
}

extern "system" fn ended(id: Id, passed: i32, key: u64) {
    nesting::event_callback(key, passed, || {
        if let Some((_, event)) = LISTENED.remove(&key) {
            // SAFETY: the drivers that must be asked keep an event alive during its callback.
            event.end(meaning_of(&event, unsafe { Handle::new(id) }, passed).min(CL_COMPLETE));
        }
    });
}

extern "system" fn transfer_ended(id: Id, passed: i32, key: u64) {
    nesting::event_callback(key, passed, || {
        if let Some((_, event)) = LISTENED.remove(&key) {
            // SAFETY: as in `ended`.
            vouch_for_transfer(&event, unsafe { Handle::new(id) }, passed);
            event.let_queue_go();
        }
    });
}

/// Only a user event makes a command fail out of turn, so only then is a driver asked what it means by 0.
fn vouch_for_transfer(event: &Event, handle: Handle<handle::Event>, passed: i32) {
    let may_be_out_of_turn = |Command { queue, number, .. }: &Command| {
        queue.is_in_order() && (queue.may_have_failed.load(SeqCst) || queue.is_held_back(*number))
    };
    let quirks = &event.context().quirks;
    let may_be_untrue = quirks.passes_zero_for_failure || quirks.passes_zero_when_late && !nesting::is_in_callback();
    let must_ask = passed == CL_COMPLETE && may_be_untrue && event.command().is_some_and(may_be_out_of_turn);
    event.vouch(if must_ask { true_status(handle) } else { passed } == CL_COMPLETE);
}

/// Returns the user data for its callback.
fn remember(event: &Arc<Event>) -> u64 {
    static KEYS: AtomicU64 = AtomicU64::new(1);
    event.keep_queue_running();
    let count = KEYS.fetch_add(1, Relaxed);
    if count.is_multiple_of(PURGE_STEP as u64) {
        purge();
    }
    LISTENED.insert(KEY | count, event.clone());
    KEY | count
}

/// Forgets those whose callback may never come, and is of no use if it does.
#[cold]
fn purge() {
    static NEXT_LENGTH: AtomicUsize = AtomicUsize::new(PURGE_STEP);
    if LISTENED.len() < NEXT_LENGTH.load(Relaxed) {
        return;
    }
    let is_useless = |event: &Event| {
        let is_passed = event.command().is_none_or(|it| it.number <= it.queue.reached());
        event.outcome().is_some()
            || (is_passed || event.context().is_released()) && !event.has_claims() && !event.is_current()
    };
    let useless: Vec<u64> = LISTENED.iter().filter(|it| is_useless(it.value())).map(|it| *it.key()).collect();
    for key in useless {
        LISTENED.remove(&key);
    }
    NEXT_LENGTH.store(2 * LISTENED.len() + PURGE_STEP, Relaxed);
}
