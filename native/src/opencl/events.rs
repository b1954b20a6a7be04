//! Event callbacks. A slot holds a reference to its event, so that a handler can query an event that the game has
//! released, and the watcher can ask after one that the driver says nothing about.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32};

use clarion_core::slot::{Entry, Start};
use clarion_core::tag::{Kind, Role, Tag};
use opencl3::error_codes::CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
use opencl3::event::{CL_COMMAND_USER, CL_COMPLETE, CL_EVENT_COMMAND_EXECUTION_STATUS, CL_EVENT_COMMAND_TYPE};

use super::handle::Event;
use super::{Id, Outcome, chains, check, contexts, driver, info, present};
use crate::callback::{Callback, TABLE, holds_event};
use crate::thread::{self, Thread};
use crate::{tickets, trampolines, watcher};

/// The status of work that can never complete, because what it waits for is gone.
pub const ABANDONED: i32 = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;

/// Set once a driver is in use whose quirks bear on a registration. Others never pay for the look-up.
pub static QUIRKS_MATTER: AtomicBool = AtomicBool::new(false);

/// What a registration waits for.
#[derive(Clone, Copy)]
pub struct Target {
    pub event: Id,
    pub context: Id,
    /// The event's queue if no later event of it is known; else 0.
    pub last_of: Id,
    pub awaited: i32,
}

/// Registers a reserved slot on an event. If that is refused, the slot is freed.
#[inline]
pub fn register(callback: Callback, tag: Tag, target: Target, mailbox: u32) -> Outcome<()> {
    let (thread, Target { event, context, awaited, .. }) = (thread::current(), target);
    let attempt = || {
        let object = Event::retain(event)?.into_owned();
        let (mailbox, note) = match tag.role() {
            Role::Stock => (contexts::route_of(context), 0),
            Role::Ticket => (mailbox, tickets::pending_note(callback.token)),
            _ => (mailbox, 0),
        };
        callback.register(thread, Entry { tag: tag.awaiting(awaited), object, context, mailbox, note }, Start::Armed);
        if QUIRKS_MATTER.load(Relaxed) {
            listen_with_quirks(thread, callback, tag, target)
        } else {
            listen(callback, tag, target)
        }
    };
    attempt().inspect_err(|_| refuse(thread, callback))
}

#[inline]
fn listen(callback: Callback, tag: Tag, target: Target) -> Outcome<()> {
    let trampoline = if tag.role() == Role::Ticket { trampolines::ticket } else { trampolines::event };
    set_callback(target.event, target.awaited, trampoline as *const (), callback.token.0)
}

#[inline(never)]
fn listen_with_quirks(thread: &Thread, callback: Callback, tag: Tag, target: Target) -> Outcome<()> {
    let quirks = contexts::quirks(target.context);
    let can_chain = quirks.has_costly_callbacks && target.awaited == CL_COMPLETE && target.last_of != 0;
    if !(can_chain && chains::join(target.last_of, callback)) {
        listen(callback, tag, target)?;
    }
    if quirks.ignores_late_registration {
        catch_up(thread, callback, target.awaited);
    }
    Ok(())
}

/// `trampoline` must be one of those for events.
#[inline]
pub(super) fn set_callback(event: Id, awaited: i32, trampoline: *const (), user_data: u64) -> Outcome<()> {
    // SAFETY: the event is alive, and the trampoline has the type that OpenCL asks for.
    check(unsafe { present(driver().set_event_callback)?(event, awaited, trampoline as usize, user_data) })
}

#[cold]
fn refuse(thread: &Thread, callback: Callback) {
    tickets::forget(thread, callback);
    callback.cancel(thread);
}

#[cold]
fn catch_up(thread: &Thread, callback: Callback, awaited: i32) {
    if let Some(status) = callback.while_pinned(thread, || status_of(callback.object())).filter(|&it| it <= awaited) {
        settle(thread, callback, if status < 0 { status } else { awaited });
    }
}

/// Acts on the news that a slot's event has reached this status.
pub fn settle(thread: &Thread, callback: Callback, status: i32) {
    let tag = callback.slot.tag();
    if tag.role() == Role::Ticket {
        tickets::resolve(callback, status);
    } else if tag.kind() == Kind::Event {
        callback.fire(thread, status);
    } else {
        super::kernels::cancel(thread, callback);
    }
}

/// The execution status of a live event. An event that the driver will not answer for has failed with that error.
#[inline]
pub fn status_of(event: Id) -> i32 {
    ask_status(event).unwrap_or_else(|error| error)
}

/// The status that a driver's callback means: some pass `CL_COMPLETE` for an event that failed.
#[inline]
pub fn true_status(event: Id, passed: i32) -> i32 {
    if passed == CL_COMPLETE { ask_status(event).unwrap_or(CL_COMPLETE).min(CL_COMPLETE) } else { passed }
}

#[inline]
fn ask_status(event: Id) -> Outcome<i32> {
    info(driver().event_info, event, CL_EVENT_COMMAND_EXECUTION_STATUS)
}

/// Whether a handler that has been fired keeps this event alive. Handlers run in about the order of their slots, so
/// the search spreads out from the last find.
pub fn is_held(event: Id) -> bool {
    static LAST_FOUND: AtomicU32 = AtomicU32::new(0);
    let holds = |&index: &u32| {
        TABLE
            .slot(index)
            .is_some_and(|slot| slot.object.load(Relaxed) == event && slot.is_fired() && holds_event(slot.tag()))
    };
    let start = LAST_FOUND.load(Relaxed);
    let mut outwards = (0..TABLE.extent()).flat_map(|distance| [start + distance, start.wrapping_sub(distance)]);
    event != 0 && outwards.find(holds).inspect(|&index| LAST_FOUND.store(index, Relaxed)).is_some()
}

/// The game is about to release its last reference to an event of no queue. Nobody can set a user event after that.
pub fn losing_last_reference(event: Id, context: Id) {
    if status_of(event) <= CL_COMPLETE || info(driver().event_info, event, CL_EVENT_COMMAND_TYPE) != Ok(CL_COMMAND_USER)
    {
        return;
    }
    if let Some(fail) =
        driver().set_user_event_status.filter(|_| contexts::quirks(context).needs_abandoned_events_failed)
    {
        // SAFETY: the game still holds the event.
        unsafe { fail(event, ABANDONED) };
    } else if let Ok(event) = Event::retain(event) {
        contexts::note_abandoned_event(context);
        watcher::abandoned(event);
    }
}
