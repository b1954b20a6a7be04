//! Observing turns profiling on and retains events. The game's own queries answer as if it did neither.

use opencl3::command_queue::{
    CL_QUEUE_PROFILING_ENABLE, CL_QUEUE_PROPERTIES, CL_QUEUE_PROPERTIES_ARRAY, CL_QUEUE_REFERENCE_COUNT,
};
use opencl3::context::context::CL_CONTEXT_REFERENCE_COUNT;
use opencl3::error_codes::{CL_PROFILING_INFO_NOT_AVAILABLE, CL_SUCCESS};
use opencl3::kernel::CL_KERNEL_REFERENCE_COUNT;
use opencl3::memory::CL_MEM_REFERENCE_COUNT;
use opencl3::program::CL_PROGRAM_REFERENCE_COUNT;

use super::listener::{Interest, wants_times};
use crate::driver::row::{Call, Role};
use crate::driver::{Id, Reply};
use crate::ledger::{events, queues};

/// What to create a queue with.
pub(crate) fn queue_properties(games: u64) -> u64 {
    if !wants_times() {
        return games;
    }
    Interest::Disguise.switch(true);
    games | CL_QUEUE_PROFILING_ENABLE
}

/// An event of Clarion's may count in the answer.
pub(super) fn asks_for_references(call: &Call) -> bool {
    let counts = [
        CL_QUEUE_REFERENCE_COUNT,
        CL_CONTEXT_REFERENCE_COUNT,
        CL_MEM_REFERENCE_COUNT,
        CL_KERNEL_REFERENCE_COUNT,
        CL_PROGRAM_REFERENCE_COUNT,
    ];
    call.number(Role::Question).is_some_and(|name| counts.contains(&name))
}

/// The code of a query that must not reach the driver, which would write an answer.
pub(super) fn refusal(call: &Call) -> Option<i32> {
    let (name, object) = (call.number(Role::Question)?, call.get(Role::Object)? as Id);
    if name == CL_QUEUE_PROPERTIES_ARRAY {
        let queue = queues::find(object)?;
        let bytes: Vec<_> = queue.properties.hidden_list.as_ref()?.iter().flat_map(|it| it.to_ne_bytes()).collect();
        let reply =
            Reply { room: call.get(Role::Room)?, value: call.get(Role::Answer)?, size: call.get(Role::SizeOut)? };
        // SAFETY: these are the last three arguments of the game's query.
        return Some(unsafe { reply.give(&bytes) });
    }
    let event = (call.row.name == "clGetEventProfilingInfo").then(|| events::find(object))??;
    event.command()?.queue.hides_times().then_some(CL_PROFILING_INFO_NOT_AVAILABLE)
}

/// Corrects the answer that the driver has just written.
pub(super) fn correct(call: &Call, code: i32) {
    let is_hidden = |queue| queues::find(queue as Id).is_some_and(|queue| queue.properties.hidden_list.is_some());
    if code == CL_SUCCESS
        && call.number(Role::Question) == Some(CL_QUEUE_PROPERTIES)
        && let Some(answer) = call.get(Role::Answer).filter(|&answer| answer != 0)
        && call.get(Role::Object).is_some_and(is_hidden)
    {
        let properties = answer as *mut u64;
        // SAFETY: the driver has written a number of this size there.
        unsafe { properties.write_unaligned(properties.read_unaligned() & !CL_QUEUE_PROFILING_ENABLE) };
    }
}
