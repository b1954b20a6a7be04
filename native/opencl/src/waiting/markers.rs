//! How a mailbox finds out that a queue has got as far as a task. Often the game has learned that by itself. Otherwise
//! one marker is put behind all the tasks that have none, and is asked after like any event.
//!
//! A marker that fails may do so out of turn. Then only `clFinish` can tell, and a thread of Clarion's calls that.

use std::sync::Arc;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::time::{Duration, Instant};

use clarion_core::contain;
use clarion_core::pending::PendingList;
use clarion_core::token::Token;
use clarion_core::turn::PATIENCE;
use opencl3::event::{CL_COMPLETE, CL_RUNNING, CL_SUBMITTED};

use super::asking::{self, Asker};
use super::lists::Lists;
use crate::driver::handle::{CommandQueue, Handle};
use crate::host::{self, host};
use crate::ledger::events::{self, Command, Event, Origin};
use crate::ledger::queues::{Queue, Reference};

const FINISHER: &str = "Clarion finisher";

#[derive(Clone)]
struct Marker {
    /// The number of the newest task before it.
    covers: u64,
    /// With the token of its hold. `None` if the driver has refused it, which counts as a failure.
    held: Option<(Arc<Event>, Token)>,
    /// The queue had lost its order, so even its success proves nothing.
    is_in_doubt: bool,
}

/// Each stays until its tasks are due.
static MARKERS: Lists<Marker> = Lists::new();

/// Whether a task is not due, and has no marker behind it.
#[inline]
pub fn is_owed(queue: &Queue) -> bool {
    let tasks = &queue.tasks;
    tasks.newest.load(SeqCst) > tasks.marked.load(SeqCst).max(tasks.due.load(SeqCst))
}

/// Puts a marker in if one is owed, and the game has not learned enough by itself.
#[inline]
pub fn send(queue: &Arc<Queue>) {
    if is_owed(queue) {
        make_due(queue, proved(queue));
    }
    // The game's last release has sent the last one that could be owed.
    if is_owed(queue)
        && let Some(reference) = queue.keep()
    {
        send_through(queue, reference.handle());
    }
}

/// Comes before a command that may wait, directly or not, for a user event that one of the tasks is going to set.
pub(crate) fn send_ahead_of_gate(queue: &Arc<Queue>) {
    send(queue);
    let is_flushed = queue.tasks.marked.load(SeqCst) < queue.flushed.load(SeqCst);
    let is_awaited = queue.tasks.marked.load(SeqCst) > queue.tasks.due.load(SeqCst);
    if queue.context.quirks.flush_waits_for_all_gates && is_awaited && !is_flushed {
        asking::flush(queue);
    }
    queue.context.apart_from_failures(|| let_ready_ones_end(queue));
}

/// On a driver whose failures are fragile, no marker may be running ahead of a command that fails.
pub(super) fn let_ready_ones_end(queue: &Queue) {
    let first_pending = |list: &mut PendingList<Marker>| {
        list.iter().filter_map(|it| it.held.as_ref()).map(|it| &it.0).find(|it| it.outcome().is_none()).cloned()
    };
    if queue.context.quirks.has_fragile_failures {
        while MARKERS.with(queue.serial, first_pending).is_some_and(|event| ends_at_once(&event)) {}
    }
}

/// Waits for a marker that has nothing left to wait for, which takes microseconds.
fn ends_at_once(marker: &Event) -> bool {
    let deadline = Instant::now() + PATIENCE;
    while matches!(marker.query(), Some(CL_SUBMITTED | CL_RUNNING)) && Instant::now() < deadline {
        std::thread::yield_now();
    }
    marker.outcome().is_some()
}

/// Threads that race here each put one in, so that none goes on to its own command before the tasks have theirs.
#[inline(never)]
pub(crate) fn send_through(queue: &Arc<Queue>, handle: Handle<CommandQueue>) {
    let loser = queue.context.apart_from_failures(|| {
        if !is_owed(queue) {
            return None;
        }
        let covers = queue.tasks.newest.load(SeqCst);
        let marker = Marker { covers, held: enqueue(queue, handle), is_in_doubt: queue.has_lost_order() };
        if queue.tasks.marked.load(SeqCst) >= covers {
            // It may lie behind the winner's next command.
            return Some(marker);
        }
        MARKERS.add(queue.serial, covers, marker);
        queue.tasks.marked.fetch_max(covers, SeqCst);
        None
    });
    if let Some(marker) = loser {
        marker.end(queue);
    }
    drop_spent(queue);
    queue.tasks.wake_sleepers();
}

/// Whether the task with this number is due. `ask` tells how a marker has ended, if it has.
pub(super) fn is_due(queue: &Arc<Queue>, number: u64, ask: impl Fn(&Event) -> Option<i32>) -> bool {
    make_due(queue, proved(queue));
    while queue.tasks.due.load(SeqCst) < number {
        let Some(marker) = oldest(queue) else { return false };
        let status = match &marker.held {
            Some((event, _)) => ask(event),
            None => Some(-1),
        };
        match status {
            None => return false,
            Some(CL_COMPLETE) if !marker.is_in_doubt => queue.reach(marker.covers),
            Some(_) if finishes_in_background(queue, marker.covers) => return false,
            Some(_) => {}
        }
        make_due(queue, marker.covers);
    }
    true
}

/// For a task that only a thread of Clarion's will ask after. Comes on the game's thread.
pub(super) fn prepare_for_background(queue: &Arc<Queue>) {
    send(queue);
    if queue.context.quirks.flush_runs_commands {
        let all = MARKERS.with(queue.serial, |list| Some(list.iter().cloned().collect::<Vec<_>>()));
        for (event, _) in all.into_iter().flatten().filter_map(|marker| marker.held) {
            // If the driver refuses a callback, the watcher asks.
            let _ = asking::prepare(&event, Asker::Background, false);
        }
    }
}

/// Has the mailbox woken when the task may be due. False if it is already.
pub(super) fn prepare_sleep(queue: &Arc<Queue>, number: u64, mailbox: u32, asker: Asker) -> bool {
    queue.tasks.add_sleeper(mailbox);
    let before = queue.tasks.due.load(SeqCst);
    if let Some((event, _)) = oldest(queue).and_then(|marker| marker.held) {
        asking::prepare_sleep(&event);
    }
    // The drain may have flushed only an earlier marker. And if this one has just ended, nothing listens to the next.
    !is_due(queue, number, |marker| asking::poll(marker, asker, Duration::ZERO))
        && queue.tasks.due.load(SeqCst) == before
}

/// All commands up to this number have ended, as far as that follows from what anybody has been told.
#[inline]
fn proved(queue: &Queue) -> u64 {
    if queue.context.quirks.finish_skips_flushed_commands {
        0
    } else if queue.has_lost_order() {
        queue.finished_at.load(SeqCst)
    } else {
        queue.reached()
    }
}

fn enqueue(queue: &Arc<Queue>, handle: Handle<CommandQueue>) -> Option<(Arc<Event>, Token)> {
    let follows = queue.issued();
    let reference = queue.apart_from_enqueues(|| handle.mark()).ok()?;
    let id = reference.handle().id();
    let event =
        events::record(id, Origin::Command(Command { queue: queue.clone(), number: queue.issue(), follows }), 1);
    event.is_marker.store(true, Relaxed);
    events::list(event.clone());
    let hold = host().hold_marker(id);
    events::count_release(id);
    drop(reference);
    // If the driver refuses a callback, the watcher asks.
    let _ = asking::prepare(&event, Asker::Game, false);
    Some((event, hold?))
}

fn oldest(queue: &Queue) -> Option<Marker> {
    MARKERS.with(queue.serial, |list| list.get(0).cloned())
}

fn make_due(queue: &Queue, number: u64) {
    if number > queue.tasks.due.load(SeqCst) {
        queue.tasks.due.fetch_max(number, SeqCst);
        drop_spent(queue);
        queue.tasks.wake_sleepers();
    }
}

fn drop_spent(queue: &Queue) {
    let is_spent = |marker: &Marker| marker.covers <= queue.tasks.due.load(SeqCst);
    while let Some(marker) = MARKERS.with(queue.serial, |list| list.pop_if(is_spent)) {
        marker.end(queue);
    }
    MARKERS.remove_if_empty(queue.serial);
}

/// False where `clFinish` cannot help, so that the marker's end is all that the driver will say.
#[cold]
fn finishes_in_background(queue: &Arc<Queue>, covers: u64) -> bool {
    let quirks = &queue.context.quirks;
    // A task may be what sets a later gate. In order, the commands that came before a failure have failed with it.
    let spared_from = if queue.is_in_order() { covers.max(queue.failed_at.load(SeqCst)) } else { covers };
    if quirks.strands_commands_on_failure || quirks.is_for_one_thread || queue.has_gate_after(spared_from) {
        return false;
    }
    if queue.tasks.has_finisher.swap(true, SeqCst) {
        return true;
    }
    let start = |reference: Arc<Reference>| {
        let queue = queue.clone();
        let finish = move || {
            host().adopt_thread(FINISHER, true);
            let last = queue.issued();
            queue.finish_through(reference.handle());
            host::before_exit(|| {
                drop(reference);
                queue.tasks.has_finisher.store(false, SeqCst);
                make_due(&queue, last);
                queue.tasks.wake_sleepers();
            });
        };
        std::thread::Builder::new().name(FINISHER.into()).spawn(|| contain(finish)).is_ok()
    };
    let has_started = queue.keep().is_some_and(start);
    if !has_started {
        queue.tasks.has_finisher.store(false, SeqCst);
    }
    has_started
}

impl Marker {
    fn end(self, queue: &Queue) {
        let Some((event, hold)) = self.held else { return };
        queue.context.apart_from_failures(|| {
            if queue.context.quirks.has_fragile_failures {
                ends_at_once(&event);
            }
            host().drop_marker(hold);
        });
    }
}
