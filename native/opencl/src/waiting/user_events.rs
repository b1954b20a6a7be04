//! Setting and releasing user events. The game may release one unset, and then its handlers would wait for ever and
//! some drivers would hang. But native code may still hold the event and set it. So it counts as abandoned only once
//! the driver's reference count shows that nobody else has it, or when a queue's release would hang on it.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{AcqRel, Relaxed, SeqCst};
use std::sync::{Arc, Mutex};

use clarion_core::lock;
use opencl3::error_codes::{CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, CL_INVALID_OPERATION, CL_SUCCESS};
use opencl3::event::CL_COMPLETE;
use rustc_hash::FxHashSet;

use super::{failures, markers};
use crate::alarm;
use crate::driver::handle::{self, Handle, Owned};
use crate::driver::nesting;
use crate::host::{Progress, Untold, host};
use crate::ledger::claims::Claim;
use crate::ledger::contexts::Context;
use crate::ledger::events::{self, Event, Origin};
use crate::ledger::gates::State;
use crate::ledger::queues::{Gate, Queue};

/// The status of a user event that nobody can set any more.
pub const ABANDONED: i32 = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;

/// An event that the game has released unset.
struct Released(Claim, Arc<Gate>);

static RELEASED: Mutex<Vec<Arc<Released>>> = Mutex::new(Vec::new());
/// How many were abandoned with commands behind them.
static STRANDING: AtomicUsize = AtomicUsize::new(0);

/// The origin of a user event that is not set.
pub(crate) fn origin(context: Arc<Context>) -> Origin {
    context.unset_gates.fetch_add(1, AcqRel);
    Origin::User(context, Arc::default())
}

/// `clSetUserEventStatus`.
pub(crate) fn set(handle: Handle<handle::Event>, status: i32) -> i32 {
    // NVIDIA accepts a status that ends nothing.
    let known = events::find(handle.id()).filter(|event| event.is_current() && status <= CL_COMPLETE);
    // A handler may release the event, and PoCL and Oclgrind still use it afterwards.
    // SAFETY: the game is passing the event to the driver.
    match known.and_then(|event| unsafe { Claim::new(event, None, true, true) }.ok()) {
        Some(claim) => set_held(claim.event(), handle, status),
        None => handle.set_user_status(status),
    }
}

/// Releases what may be the game's last reference to a user event, and returns the driver's code.
pub(crate) fn release_last(event: Arc<Event>, reference: Owned<handle::Event>) -> i32 {
    let Some(gate) = event.gate().filter(|gate| gate.state() == State::Unset).cloned() else {
        return event.release_for_game(reference);
    };
    let quirks = event.context().quirks;
    if !event.has_claims() && gate.waits.load(SeqCst) == 0 && !quirks.needs_abandoned_events_failed {
        close(&event, &gate, State::Unset, State::Abandoned);
        return reference.release();
    }
    // SAFETY: the game's reference keeps it alive.
    let claim = unsafe { Claim::new(event.clone(), None, true, true) };
    let code = event.release_for_game(reference);
    let Ok(released) = claim.map(|claim| Released(claim, gate)) else { return code };
    if !(quirks.blocks_in_queries && nesting::is_in_callback()) && released.is_decided() {
        released.end();
    } else {
        lock(&RELEASED).push(Arc::new(released));
        alarm::keep_watching();
    }
    code
}

/// Ends the released events, of one context or of all, that have been set or lost their other holders since. Returns
/// how many are left.
pub(crate) fn look(context: Option<u32>) -> usize {
    end_released(|it| context.is_none_or(|serial| it.0.event().context().serial == serial) && it.is_decided())
}

/// The game is releasing its last reference to a queue.
pub(crate) fn before_queue_release(queue: &Queue) {
    if queue.context.quirks.waits_in_queue_release && queue.first_gate(|_| true).is_some() {
        end_released(|it| it.1.has_waiter(queue.serial));
    }
}

/// How many events were released unset while a command or native code had them, and were not seen to end.
pub fn left_unset() -> usize {
    STRANDING.load(Relaxed) + lock(&RELEASED).len()
}

fn set_held(event: &Event, handle: Handle<handle::Event>, status: i32) -> i32 {
    let Some(gate) = event.gate().filter(|gate| gate.change(State::Unset, State::BeingSet)) else {
        return handle.set_user_status(status);
    };
    let code = if status < CL_COMPLETE {
        // First, since another thread's wait may return before this call does.
        suspect_waiters(gate);
        event.context().apart_from_failures(|| {
            for (queue, _) in gate.waiters() {
                markers::let_ready_ones_end(&queue);
            }
            handle.set_user_status(status)
        })
    } else {
        handle.set_user_status(status)
    };
    // Clover fails the event and still returns an error.
    if code == CL_SUCCESS || code == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST && status < CL_COMPLETE {
        have_ended(event, gate, State::BeingSet, status);
    } else if code == CL_INVALID_OPERATION {
        // Native code has set it.
        close(event, gate, State::BeingSet, State::Open);
    } else {
        gate.change(State::BeingSet, State::Unset);
    }
    code
}

fn have_ended(event: &Event, gate: &Gate, from: State, status: i32) {
    close(event, gate, from, if status == CL_COMPLETE { State::Open } else { State::Failed });
    event.end(status);
    if status < CL_COMPLETE {
        suspect_waiters(gate);
        let_go_of_transfers(gate);
        gate.waiters().iter().for_each(|(queue, _)| failures::catch_up_without_waiting(queue));
        if event.context().quirks.is_silent_on_failure {
            alarm::look_now();
        }
    }
}

/// A watched transfer with this number names the gate, on a driver that is silent on failure.
pub(crate) fn note_transfer(gate: &Gate, queue: &Arc<Queue>, number: u64) {
    lock(&gate.transfers).push((Arc::downgrade(queue), number));
    if gate.state() == State::Failed {
        let_go_of_transfers(gate);
    }
}

/// The commands that name a failed event never run.
fn let_go_of_transfers(gate: &Gate) {
    let transfers = std::mem::take(&mut *lock(&gate.transfers));
    for (queue, number) in transfers {
        if let Some(queue) = queue.upgrade() {
            queue.transfers.tell(Progress::One(number));
        }
    }
}

fn suspect_waiters(gate: &Gate) {
    gate.waiters().iter().for_each(|(queue, _)| queue.note_failed_gate());
}

/// Moves the gate to its last state. False if another thread has.
fn close(event: &Event, gate: &Gate, from: State, to: State) -> bool {
    let is_first = gate.change(from, to);
    event.context().unset_gates.fetch_sub(is_first.into(), AcqRel);
    is_first
}

fn end_released(is_due: impl Fn(&Released) -> bool) -> usize {
    // The driver is asked with no lock held. Whoever removes an event from the list ends it.
    let all = lock(&RELEASED).clone();
    let due: FxHashSet<_> = all.iter().filter(|it| is_due(it)).map(Arc::as_ptr).collect();
    let removed: Vec<_> = lock(&RELEASED).extract_if(.., |it| due.contains(&Arc::as_ptr(it))).collect();
    removed.iter().for_each(|released| released.end());
    lock(&RELEASED).len()
}

impl Released {
    /// Whether it has been set, or nobody can set it any more.
    fn is_decided(&self) -> bool {
        let (event, gate) = (self.0.event(), &self.1);
        let quirks = &event.context().quirks;
        let callbacks = if quirks.callbacks_are_references { gate.callbacks.load(SeqCst) } else { 0 };
        let waits = if quirks.waits_are_references { gate.waits.load(SeqCst) } else { 0 };
        let known = 1 + callbacks + waits + u32::from(quirks.unset_is_reference);
        event.with_handle(|handle| handle.references()).flatten() == Some(known) && !event.is_being_retained()
            || self.status_if_set().is_some()
    }

    fn status_if_set(&self) -> Option<i32> {
        self.0.event().query().filter(|&status| status <= CL_COMPLETE)
    }

    /// Unless it has been set, its handlers are told that it has failed. So is the driver, if it needs that.
    fn end(&self) {
        let (event, gate) = (self.0.event(), &self.1);
        if let Some(status) = self.status_if_set() {
            return have_ended(event, gate, State::Unset, status);
        }
        let quirks = &event.context().quirks;
        if !quirks.calls_back_for_abandoned_events {
            // The driver would not call a native callback now, so the game may have freed it.
            event.tokens().into_iter().filter(|&it| host().is_native(it)).for_each(|it| host().cancel(it));
        }
        if quirks.needs_abandoned_events_failed {
            event.with_handle(|handle| set_held(event, handle, ABANDONED));
        } else if close(event, gate, State::Unset, State::Abandoned) {
            strand(gate);
            event.end_with(ABANDONED, Untold::All);
        }
    }
}

/// The commands behind an abandoned event never run, so they use no host memory.
fn strand(gate: &Gate) {
    let waiters = gate.waiters();
    STRANDING.fetch_add((!waiters.is_empty()).into(), Relaxed);
    for (queue, certain_after) in waiters {
        if let Some(after) = certain_after.filter(|_| queue.is_in_order()) {
            queue.transfers.tell(Progress::StrandedAfter(after));
        }
    }
}
