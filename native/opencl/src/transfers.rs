//! Only its event tells when a non-blocking transfer is done with its host memory. Where the game asks for none,
//! Clarion does.

use std::cell::Cell;

use opencl3::error_codes::CL_SUCCESS;

use crate::driver::{Id, Word};
use crate::handle::{Event, Owned};

// A plain number, so that the thread has no destructor to run.
thread_local!(static LAST_EVENT: Cell<Id> = const { Cell::new(0) });

/// The event of this thread's last such transfer, once.
#[inline]
pub fn take_event() -> Option<Owned<Event>> {
    // SAFETY: the cell owned this reference.
    Some(LAST_EVENT.replace(0)).filter(|&event| event != 0).map(|event| unsafe { Owned::new(event) })
}

/// `enqueue` is given where the driver is to put the event, and returns the driver's code.
#[inline]
pub(crate) fn with_event(blocks: u32, event: Word, enqueue: impl FnOnce(Word) -> i32) -> i32 {
    if blocks != 0 || event != 0 {
        return enqueue(event);
    }
    let mut own: Id = 0;
    let code = enqueue(&raw mut own as Word);
    // One that nobody took is of a call that went past the binding's public methods.
    drop(take_event());
    LAST_EVENT.set(if code == CL_SUCCESS { own } else { 0 });
    code
}
