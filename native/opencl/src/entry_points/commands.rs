//! Feeds the ledger from the calls that enqueue a command or make an event.

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;

use clarion_core::contain;
use opencl3::error_codes::CL_SUCCESS;
use smallvec::SmallVec;

use crate::driver::handle::{self, CommandQueue, Handle, Owned};
use crate::driver::row::{Call, Role, Row, WaitList};
use crate::driver::{Id, Word};
use crate::ledger::events::{self, Command, Origin};
use crate::ledger::queues::{self, Gate, Queue};
use crate::ledger::transfers;
use crate::waiting::{failures, listeners, markers, user_events};
use crate::{adoption, binding};

/// A command that is on its way to the driver.
struct Enqueue {
    queue: Arc<Queue>,
    /// See [`Command::follows`].
    follows: u64,
    /// The user events of its wait list.
    gates: SmallVec<[Arc<Gate>; 2]>,
    /// The binding keeps its host memory.
    is_transfer: bool,
    is_watched: bool,
}

/// A command with no event, no wait list, and nobody waiting for it goes straight to the driver.
#[inline(always)]
pub fn around(row: &Row, call: &mut Call, pass_on: fn(&mut Call) -> Word) -> Word {
    let has = |role| call.get(role).is_some_and(|word| word != 0);
    let is_noted =
        || has(Role::EventOut) || has(Role::WaitList) || call.blocks() || is_watched(call) || queues::any_takes_turns();
    if row.is_enqueue() && is_noted() {
        enqueue(call, pass_on)
    } else if row.result == Role::NewEvent {
        create_event(call, pass_on)
    } else {
        pass_on(call)
    }
}

#[inline(always)]
fn is_transfer(call: &Call) -> bool {
    call.row.has(Role::HostMemory) && !call.blocks() && !binding::is_raw()
}

#[inline(always)]
fn is_watched(call: &Call) -> bool {
    is_transfer(call) && transfers::is_watch_wanted()
}

#[inline(always)]
fn enqueue(call: &mut Call, pass_on: fn(&mut Call) -> Word) -> Word {
    let (is_transfer, waits) = (is_transfer(call), call.wait_list());
    // Only values go into the closure, so that the call stays in registers.
    let Some(id) = adoption::queue_named_by(call) else { return pass_on(call) };
    let Some(enqueue) = contain(move || Enqueue::begin(id, is_transfer, waits)).flatten() else { return pass_on(call) };
    let outcome = if call.blocks() {
        call.with_outcome(false, pass_on)
    } else {
        enqueue.queue.apart_from_enqueues(
            #[inline(always)]
            || call.with_outcome(enqueue.is_watched, pass_on),
        )
    };
    // A write that blocks need only have copied its data.
    let has_blocked = call.blocks() && !call.row.name.starts_with("clEnqueueWrite");
    contain(|| {
        if outcome.code == CL_SUCCESS {
            enqueue.accepted(outcome.event, outcome.is_own_event, has_blocked);
        } else {
            failures::catch_up_without_waiting(&enqueue.queue);
        }
    });
    outcome.result
}

fn create_event(call: &mut Call, pass_on: fn(&mut Call) -> Word) -> Word {
    let outcome = call.with_outcome(false, pass_on);
    contain(|| {
        let context = call.get(Role::Object).filter(|_| outcome.code == CL_SUCCESS && outcome.result != 0)?;
        // SAFETY: the driver has just accepted the context.
        let context = adoption::context(unsafe { Handle::new(context as Id) });
        let is_user = call.row.name == "clCreateUserEvent";
        let origin = if is_user { user_events::origin(context) } else { Origin::Fence(context) };
        events::list(events::record(outcome.result as Id, origin, 1));
        Some(())
    });
    outcome.result
}

fn is_command_of(queue: &Queue, event: Id) -> bool {
    events::find(event).is_some_and(|event| event.command().is_some_and(|it| it.queue.serial == queue.serial))
}

impl Enqueue {
    /// Notes the wait list before the driver has it, since another thread may fail one of its events at once.
    #[inline(always)]
    fn begin(queue: Handle<CommandQueue>, is_transfer: bool, waits: WaitList) -> Option<Self> {
        let is_watched = is_transfer && transfers::take_wish_for_watch();
        let queue = adoption::queue(queue)?;
        if queue.tasks.has_had_any() && waits.events().any(|event| !is_command_of(&queue, event)) {
            markers::send_ahead_of_gate(&queue);
        }
        let mut enqueue = Self { follows: queue.issued(), queue, gates: SmallVec::new(), is_transfer, is_watched };
        waits.events().for_each(|event| enqueue.wait_for(event));
        Some(enqueue)
    }

    fn wait_for(&mut self, event: Id) {
        let Some(event) = events::find(event) else { return };
        match &event.origin {
            Origin::User(_, gate) => {
                self.queue.wait_for_gate(self.follows, gate, true);
                self.gates.push(gate.clone());
            }
            Origin::Command(other) if other.queue.serial != self.queue.serial => {
                self.queue.wait_for_command(self.follows, &other.queue, other.number);
            }
            _ => {}
        }
    }

    /// `event` is 0 if nobody asked for one.
    #[inline]
    fn accepted(self, event: Id, is_own_event: bool, has_blocked: bool) {
        let Self { queue, follows, gates, is_transfer, is_watched } = self;
        gates.iter().for_each(|gate| _ = gate.waits.fetch_add(1, SeqCst));
        let number = if event != 0 { queue.issue() } else { follows };
        if is_transfer && event != 0 {
            queue.transfers.add(number);
        } else if has_blocked && queue.is_in_order() {
            let last = if number == follows + 1 { number } else { follows };
            queue.reach_by_waiting(last, true);
            failures::catch_up(&queue, last);
        }
        if event == 0 {
            return;
        }
        if is_watched && queue.context.quirks.is_silent_on_failure && !queue.context.quirks.strands_commands_on_failure
        {
            gates.iter().for_each(|gate| user_events::note_transfer(gate, &queue, number));
        }
        let origin = Origin::Command(Command { queue, number, follows });
        let record = events::record(event, origin, (!is_own_event).into());
        if is_watched {
            // SAFETY: the driver has just given a reference, to Clarion or to the game, whose call is not over.
            listeners::watch_transfer(&record, unsafe { Handle::new(event) });
            transfers::note_watched(number);
        }
        if is_own_event {
            // SAFETY: this one is Clarion's.
            drop(unsafe { Owned::<handle::Event>::new(event) });
        } else {
            events::list(record);
        }
    }
}
