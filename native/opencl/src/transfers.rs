//! Only an event tells when a non-blocking transfer is done with its host memory. Where the game asks for none, Clarion
//! gets one: the transfer's own, or that of a marker behind several.

use std::cell::Cell;

use opencl3::error_codes::CL_SUCCESS;

use crate::driver::{self, Id, Word};
use crate::handle::{Event, Owned};
use crate::{queues, user_events};

// Plain values, so that the thread has no destructor to run.
thread_local! {
    static IS_WANTED: Cell<bool> = const { Cell::new(false) };
    static LAST_EVENT: Cell<Id> = const { Cell::new(0) };
}

/// For this thread's next transfer that does not block and has no event.
#[inline]
pub fn want_event() {
    IS_WANTED.set(true);
}

/// The event that was wanted, once.
#[inline]
pub fn take_event() -> Option<Owned<Event>> {
    // SAFETY: the cell owned this reference.
    Some(LAST_EVENT.replace(0)).filter(|&event| event != 0).map(|event| unsafe { Owned::new(event) })
}

/// `None` if the driver refuses, or the marker might wait for a user event: some drivers crash when one of those fails.
pub fn mark(queue: Id, serial: u32) -> Option<Owned<Event>> {
    let held = queues::with_serial(queue, serial).filter(|_| user_events::gated_since(serial).is_none())?;
    let mut event = 0;
    // SAFETY: `held` keeps the queue alive, and the driver gives the caller a reference to the event.
    let marker = unsafe { driver::check(driver::clEnqueueMarker(queue, &mut event)).map(|()| Owned::new(event)) };
    held.handle.handle().flush();
    marker.ok()
}

/// `enqueue` is given where the driver is to put the event, and returns the driver's code.
#[inline]
pub(crate) fn with_event(blocks: u32, event: Word, enqueue: impl FnOnce(Word) -> i32) -> i32 {
    if blocks != 0 || event != 0 || !IS_WANTED.replace(false) {
        return enqueue(event);
    }
    let mut own: Id = 0;
    let code = enqueue(&raw mut own as Word);
    LAST_EVENT.set(if code == CL_SUCCESS { own } else { 0 });
    code
}
