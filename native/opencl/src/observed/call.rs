//! One observed call, from before the driver has it until it returns.

use std::sync::Arc;

use clarion_core::command::{Command, Span, Untimed};
use clarion_core::contain;
use opencl3::error_codes::CL_SUCCESS;

use super::listener::{Interest, has_any_interest, listener, wants_times};
use super::{blocking, commands, description, devices, disguise, errors, lives, released};
use crate::adoption;
use crate::driver::handle::{self, Owned};
use crate::driver::row::{Call, Returned, Role, Row};
use crate::driver::{Id, Word};
use crate::ledger::events;
use crate::ledger::queues::Queue;

#[inline(always)]
pub fn is_wanted(row: &Row) -> bool {
    has_any_interest(row.has(Role::Question))
}

/// Makes the call through `pass_on`, whatever goes wrong in observing it.
#[inline(never)]
pub fn observe(call: &mut Call, pass_on: fn(&mut Call) -> Word) -> Word {
    let (queue, began) = contain(|| before(call)).unwrap_or_default();
    let wait = contain(|| (blocks(call) && began != 0).then(|| blocking::begin(call, began))).flatten();
    let refusal = contain(|| disguise::refusal(call)).flatten();
    // Its event is all that `clEnqueueMarker` is for, so it must fail without one.
    let needs_event = queue.as_deref().is_some_and(commands::follows) && call.row.name != "clEnqueueMarker";
    let returned = call.with_outcome(needs_event, |call| refusal.map_or_else(|| pass_on(call), |code| code as Word));
    contain(|| after(call, queue, began, returned));
    contain(|| wait.map(|wait| wait.end(returned.code == CL_SUCCESS || !call.row.has(Role::Blocks))));
    if returned.is_own_event {
        // The ledger has counted it as the game's.
        events::count_release(returned.event);
        // SAFETY: the driver gave this reference to Clarion.
        drop(unsafe { Owned::<handle::Event>::new(returned.event) });
    }
    returned.result
}

/// Returns the queue of a command that is observed, and the time if that is wanted.
fn before(call: &Call) -> (Option<Arc<Queue>>, u64) {
    let wants_errors = Interest::Errors.is_on();
    if wants_errors {
        errors::check_handles(call);
    }
    if lives::are_followed() {
        lives::before(call);
    }
    if call.row.name == "clReleaseMemObject" || call.row.has(Role::Built) || disguise::asks_for_references(call) {
        // An event of Clarion's may be holding the object, or a kernel of the program.
        commands::collect();
    }
    let is_released = || call.get(Role::Queue).is_some_and(|queue| released::kind_of(queue as Id).is_some());
    let is_observed = call.row.is_enqueue() && (wants_errors && !is_released() || !wants_errors && wants_times());
    let queue = is_observed.then(|| adoption::queue_of(call)).flatten();
    let is_timed = wants_times() && (queue.is_some() || blocks(call));
    (queue, if is_timed { listener().now() } else { 0 })
}

fn after(call: &Call, queue: Option<Arc<Queue>>, began: u64, returned: Returned) {
    let span = Span { began, ended: if began == 0 { 0 } else { listener().now() } };
    match queue {
        Some(queue) if returned.code == CL_SUCCESS => enqueued(call, &queue, returned.event, span),
        // A transfer that the driver has refused did not block.
        _ if blocks(call) && began != 0 && !call.row.has(Role::Blocks) => listener().blocked(call.row.name, span),
        _ => {}
    }
    if lives::are_followed() && returned.code == CL_SUCCESS {
        lives::after(call, returned);
    }
    if Interest::Summary.is_on() {
        devices::note(call, returned.code);
        blocking::note_flush(call);
    }
    disguise::correct(call, returned.code);
    if Interest::Errors.is_on() {
        errors::check_outcome(call, returned);
    }
}

fn enqueued(call: &Call, queue: &Queue, event: Id, span: Span) {
    let (name, size) = (description::name(call), description::size(call));
    let command = Command { number: commands::next_number(), queue: queue.serial, name, size };
    let event = (event != 0).then(|| events::find(event)).flatten();
    if span.began != 0 {
        let is_timed = event.is_some() && queue.has_times() && commands::follows(queue);
        listener().enqueued(&command, span, call.blocks(), is_timed);
        if !queue.has_times() {
            listener().untimed(&command, Untimed::NoTimesKept);
        }
    }
    if let Some(event) = event {
        commands::follow(event, command, span);
    }
    if call.blocks() {
        commands::collect_from(queue);
    }
}

fn blocks(call: &Call) -> bool {
    let is_build = call.row.name == "clLinkProgram" || call.row.has(Role::Built);
    matches!(call.row.name, "clFinish" | "clWaitForEvents") || call.blocks() || is_build
}
