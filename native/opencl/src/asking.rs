//! What a drain needs of the driver: the statuses of a queue's oldest events, and a flush that the game forgot.

use opencl3::event::{CL_COMPLETE, CL_EVENT_COMMAND_EXECUTION_STATUS};

use crate::driver::{self, Id};
use crate::handle::{Event, Handle};
use crate::host::host;
use crate::queues::{self, Queue};
use crate::{answers, user_events};

/// How many events are fetched ahead of the one that is asked after.
const AHEAD: usize = 12;

/// The driver's thread wrote the event last, and fetching several together overlaps the cache misses.
#[inline]
fn prefetch(&event: &Id) {
    const LINE: usize = 64;
    clarion_core::prefetch(event as usize);
    clarion_core::prefetch((event as usize).wrapping_add(LINE));
}

/// Replaces each event with its status, and stops after the first that has not ended. Returns how many have. An event
/// that the driver will not answer for has failed with that error.
///
/// Every event is asked, since one's success does not vouch for an earlier one's.
///
/// # Safety
/// Each event must be alive, or have been exchanged for its answers under this context's serial.
#[inline]
pub unsafe fn statuses(context: u32, events: &mut [Id]) -> usize {
    let records = answers::read();
    events.iter().take(AHEAD).for_each(prefetch);
    for count in 0..events.len() {
        events.get(count + AHEAD).inspect(|&later| prefetch(later));
        let event = &mut events[count];
        let recorded = if records.is_empty() { None } else { records.get(&(context, *event)) };
        let status = match recorded {
            Some((answers, _)) => answers.event_status(),
            // SAFETY: as the caller promises; and no event is exchanged while the records are read.
            None => unsafe { Handle::<Event>::new(*event) }.number(CL_EVENT_COMMAND_EXECUTION_STATUS),
        };
        let status = status.unwrap_or_else(|error| error);
        *event = status as Id;
        if status > CL_COMPLETE {
            return count;
        }
    }
    events.len()
}

/// Flushes the queue with this serial, or its context's other queues, since a command may wait for one of theirs. A
/// queue that the game has released was flushed by that. False if one was left out, because flushing it would block.
pub fn flush(queue: Id, serial: u32, others: bool) -> bool {
    let Some(queue) = queues::with_serial(queue, serial) else { return true };
    let flush = |queue: &Queue| {
        let would_block = queue.context.quirks.flush_runs_commands && user_events::gated_since(queue.serial).is_some();
        (!would_block).then(|| queue.handle.handle().flush()).is_some()
    };
    if others {
        queues::all_in(queue.context.serial).iter().filter(|other| other.serial != serial && !flush(other)).count() == 0
    } else {
        flush(&queue)
    }
}

/// Waits for the commands of the queue with this serial, unless that could take for ever.
pub fn finish(queue: Id, serial: u32) {
    let can_wait = !host().is_in_callback() && user_events::gated_since(serial).is_none();
    if let Some(_held) = queues::with_serial(queue, serial).filter(|_| can_wait) {
        // SAFETY: `_held` keeps the queue alive.
        unsafe { driver::clFinish(queue) };
    }
}
