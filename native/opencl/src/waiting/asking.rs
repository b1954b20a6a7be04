//! How a mailbox or a ticket finds out that an event has ended. The game has asked for that, so this may query and
//! flush. It does both on the game's own thread, and never blocks on a command.

use std::sync::Arc;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use std::time::{Duration, Instant};

use opencl3::event::{CL_COMPLETE, CL_RUNNING};

use super::listeners;
use crate::alarm;
use crate::driver::handle::Handle;
use crate::driver::{Outcome, nesting};
use crate::ledger::events::{Command, Event, Origin};
use crate::ledger::gates::State;
use crate::ledger::queues::Queue;

/// A callback may trail the game's `clFinish` by microseconds, or by as long as another handler takes.
const FOR_TRAILING_CALLBACK: Duration = Duration::from_millis(100);

/// Who is going to ask.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Asker {
    Game,
    /// A thread of Clarion's, which a driver that is for one thread must not meet.
    Background,
}

/// Comes when a claim that holds the event begins to wait, on the game's thread. With `wants_news`, the claim is told
/// when the event ends even if that could be asked for.
#[inline]
pub fn prepare(event: &Arc<Event>, asker: Asker, wants_news: bool) -> Outcome<()> {
    let is_out_of_reach = asker == Asker::Background && event.context().quirks.flush_runs_commands;
    if wants_news || is_out_of_reach || event.number().is_none() || event.context().quirks.needs_callbacks() {
        listeners::listen(event)?;
    }
    if let Some(command) = event.command().filter(|_| is_out_of_reach) {
        flush_for(event, command);
    }
    Ok(())
}

/// Comes before the asker sleeps, which the event's end must then wake it from.
pub fn prepare_sleep(event: &Arc<Event>) {
    if !event.has_had_sleeper.swap(true, Relaxed) {
        // If the driver refuses, the watcher asks.
        let _ = listeners::listen(event);
    }
}

/// How the event ended, if it has. Otherwise this sees to it that its command has been sent to the device. It waits
/// for a trailing callback no longer than `patience`.
#[inline]
pub fn poll(event: &Event, asker: Asker, patience: Duration) -> Option<i32> {
    let quirks = &event.context().quirks;
    let Some(command) = event.command().filter(|_| asker == Asker::Game || !quirks.flush_runs_commands) else {
        return event.outcome();
    };
    let status = if quirks.needs_callbacks() { heard(event, patience) } else { event.query() };
    match status {
        Some(status) if status <= CL_COMPLETE => Some(status),
        Some(CL_RUNNING) if command.queue.is_in_order() => None,
        _ => (flush_for(event, command) && quirks.flush_runs_commands).then(|| peek(event))?,
    }
}

/// How the event ended, if that can be found out at once and with no flush.
#[inline]
pub fn peek(event: &Event) -> Option<i32> {
    if event.command().is_some() && !event.context().quirks.needs_callbacks() {
        event.query();
    }
    event.outcome()
}

/// The outcome of an event that is listened to. If the game has waited for its command, the callback is on its way.
pub(crate) fn heard(event: &Event, patience: Duration) -> Option<i32> {
    let Some(Command { queue, number, .. }) = event.command() else { return event.outcome() };
    let reached = queue.reached();
    let is_due = *number <= reached && reached > queue.overdue.load(Relaxed) && !nesting::is_in_callback();
    if is_due && event.outcome().is_none() {
        // A silent driver's callback for a failure never comes.
        if queue.may_have_failed.load(Acquire) && queue.context.quirks.is_silent_on_failure {
            alarm::look_now();
        }
        let began = Instant::now();
        while event.outcome().is_none() && began.elapsed() < patience.min(FOR_TRAILING_CALLBACK) {
            std::thread::yield_now();
        }
        if began.elapsed() >= FOR_TRAILING_CALLBACK {
            queue.overdue.fetch_max(reached, Relaxed);
        }
    }
    event.outcome()
}

/// Whether the event is an unset user event, or may be waiting for one.
pub fn is_held_back(event: &Event) -> bool {
    match &event.origin {
        Origin::Command(command) => command.queue.is_held_back(command.number),
        Origin::User(_, gate) => matches!(gate.state(), State::Unset | State::Abandoned),
        Origin::Fence(_) => false,
        Origin::Foreign(context) => context.unset_gates.load(Acquire) > 0,
    }
}

/// Flushes a queue that the game holds, and those whose commands it waits for.
pub fn flush(queue: &Queue) {
    flush_alone(queue, None);
    flush_awaited(queue);
}

/// True unless the command had been flushed before.
#[inline]
fn flush_for(event: &Event, Command { queue, number, .. }: &Command) -> bool {
    let needed = if queue.is_in_order() { *number } else { queue.issued() };
    let is_flushed = needed > queue.flushed.load(Acquire) && flush_alone(queue, Some(event));
    if is_flushed {
        flush_awaited(queue);
    }
    is_flushed
}

/// A queue's flush need not send the commands of another queue that it waits for.
fn flush_awaited(queue: &Queue) {
    let mut left = queue.take_awaited();
    while let Some(other) = left.pop() {
        if flush_alone(&other, None) {
            left.extend(other.take_awaited());
        } else {
            queue.note_awaited(&other, 0);
        }
    }
}

/// False if that must wait, because the driver would block on an unset user event.
fn flush_alone(queue: &Queue, pending: Option<&Event>) -> bool {
    if queue.context.quirks.flush_runs_commands && queue.first_gate(|_| true).is_some() {
        return false;
    }
    let is_still_pending = |event: &Event| event.query().is_some_and(|status| status > CL_COMPLETE);
    if queue.is_adopted && !pending.is_some_and(is_still_pending) {
        return true;
    }
    queue.flushed.fetch_max(queue.issued(), AcqRel);
    // The game's last release has flushed a queue that Clarion has no reference to any more.
    if let Some(reference) = queue.keep() {
        queue.flush_through(reference.handle());
    } else if queue.is_adopted {
        // SAFETY: a queue lives until its commands have ended, and Clarion holds this one's event.
        queue.flush_through(unsafe { Handle::new(queue.id) });
    }
    true
}
