//! Observing turns profiling on and retains events. The game's own queries answer as if it did neither.

use opencl3::command_queue::{
    CL_QUEUE_PROFILING_ENABLE, CL_QUEUE_PROPERTIES, CL_QUEUE_PROPERTIES_ARRAY, CL_QUEUE_REFERENCE_COUNT,
};
use opencl3::context::context::CL_CONTEXT_REFERENCE_COUNT;
use opencl3::error_codes::{CL_PROFILING_INFO_NOT_AVAILABLE, CL_SUCCESS};
use opencl3::event::CL_EVENT_REFERENCE_COUNT;
use opencl3::kernel::CL_KERNEL_REFERENCE_COUNT;
use opencl3::memory::CL_MEM_REFERENCE_COUNT;
use opencl3::program::CL_PROGRAM_REFERENCE_COUNT;

use super::arguments::Arguments;
use super::commands;
use super::listener::{Interest, wants_times};
use crate::driver::Id;
use crate::handle::Handle;
use crate::{answers, secret_profiling};

/// What to create a queue with.
pub(crate) fn queue_properties(games: u64) -> u64 {
    if wants_times() { games | CL_QUEUE_PROFILING_ENABLE } else { games }
}

pub(crate) fn note_queue(queue: Id, list_if_secret: Option<&[u64]>) {
    list_if_secret.inspect(|_| Interest::Disguise.switch(true));
    secret_profiling::note_new_queue(queue, list_if_secret);
}

pub(super) fn asks_for_references(arguments: &Arguments) -> bool {
    let counts = [
        CL_EVENT_REFERENCE_COUNT,
        CL_QUEUE_REFERENCE_COUNT,
        CL_CONTEXT_REFERENCE_COUNT,
        CL_MEM_REFERENCE_COUNT,
        CL_KERNEL_REFERENCE_COUNT,
        CL_PROGRAM_REFERENCE_COUNT,
    ];
    arguments.number(b'?').is_some_and(|name| counts.contains(&name))
}

/// The code of a query that must not reach the driver, which would write an answer.
pub(super) fn refusal(arguments: &Arguments) -> Option<i32> {
    if arguments.number(b'?') == Some(CL_QUEUE_PROPERTIES_ARRAY) {
        let list = secret_profiling::games_list(arguments.get(b'h')? as Id)?;
        let bytes: Vec<_> = list.iter().flat_map(|it| it.to_ne_bytes()).collect();
        let [room, value, size] = [2, 3, 4].map(|place| arguments.words[place]);
        // SAFETY: these are the last three arguments of the game's query.
        return Some(unsafe { answers::write(&bytes, room, value as *mut u8, size as *mut usize) });
    }
    let event = arguments.get(b'h').filter(|&event| event != 0 && arguments.function == "clGetEventProfilingInfo")?;
    // SAFETY: the game is passing the event to the driver.
    secret_profiling::hides_times(unsafe { Handle::new(event as Id) }).then_some(CL_PROFILING_INFO_NOT_AVAILABLE)
}

/// Corrects the answer that the driver has just written.
pub(super) fn correct(arguments: &Arguments, code: i32) {
    let (Some(name), Some(object), Some(value)) = (arguments.number(b'?'), arguments.get(b'h'), arguments.get(b'v'))
    else {
        return;
    };
    if code != CL_SUCCESS || value == 0 {
    } else if name == CL_QUEUE_PROPERTIES && secret_profiling::is_of_queue(object as Id) {
        let properties = value as *mut u64;
        // SAFETY: the driver has written a number of this size there.
        unsafe { properties.write_unaligned(properties.read_unaligned() & !CL_QUEUE_PROFILING_ENABLE) };
    } else if name == CL_EVENT_REFERENCE_COUNT && commands::is_retained(object as Id) {
        let count = value as *mut u32;
        // SAFETY: likewise.
        unsafe { count.write_unaligned(count.read_unaligned().saturating_sub(1)) };
    }
}
