//! A stock handler hears of its event through the driver's own callback, but for a driver's known quirk.

use std::sync::Arc;

use clarion_core::token::Token;
use opencl3::event::CL_COMPLETE;

use super::{failures, listeners, poller};
use crate::driver::Outcome;
use crate::driver::handle::{self, Handle};
use crate::host::host;
use crate::ledger::events::{Event, Origin};

/// How one handler is going to hear of its event.
#[derive(Clone, Copy)]
pub struct Plan {
    awaited: i32,
    is_watched: bool,
    is_polled: bool,
    /// Whether its claim must hold the event.
    pub holds: bool,
}

impl Plan {
    /// A native handler stays on the driver's own thread, whatever that costs.
    #[inline]
    pub fn new(event: &Event, awaited: i32, is_native: bool) -> Self {
        let quirks = &event.context().quirks;
        let is_watched = match event.origin {
            Origin::Fence(_) => false,
            // A driver need never call back for such a status of a user event, and a reference would then stay.
            Origin::User(..) => quirks.is_silent_on_failure && awaited == CL_COMPLETE,
            _ => quirks.is_silent_on_failure || quirks.skips_early_callbacks && awaited != CL_COMPLETE,
        };
        let is_polled = quirks.has_costly_callbacks && awaited == CL_COMPLETE && !is_native && poller::takes(event);
        Self { awaited, is_watched, is_polled, holds: is_watched || is_polled || quirks.drops_event_before_callback }
    }

    /// Has the host's callback called for an armed token. Also returns the status if the event had reached it already.
    /// The handler is then the caller's to run, even if the driver returns an error.
    #[inline(always)]
    pub fn listen(self, event: &Arc<Event>, handle: Handle<handle::Event>, token: Token) -> (Outcome<()>, Option<i32>) {
        if self.is_polled {
            poller::join(event, token);
            return (Ok(()), None);
        }
        // SAFETY: the host's callback takes any token.
        let (listened, late) =
            unsafe { listeners::set_callback(event, handle, self.awaited, host().event_callback(), token.0) };
        if let Some(status) = late {
            note(event, status);
        } else if self.is_watched && listened.is_ok() {
            failures::watch(event);
            // Its other claims may have been told of the failure before it had one.
            return (listened, event.outcome().filter(|&status| status < CL_COMPLETE));
        }
        (listened, late)
    }
}

/// Like [`Plan::listen`], for a handler that a mailbox gives back. Its claim holds the event, or that is gone.
pub fn listen_again(event: &Arc<Event>, token: Token) -> Option<i32> {
    let plan = Plan::new(event, CL_COMPLETE, false);
    match event.outcome().is_none().then(|| event.with_handle(|handle| plan.listen(event, handle, token))).flatten() {
        None => Some(event.last_status()),
        Some((Err(_), None)) => {
            poller::join(event, token);
            None
        }
        Some((_, late)) => late,
    }
}

/// Whether [`hear`] could have anything to do for a handler that is being registered.
#[inline]
pub fn must_hear(event: &Event) -> bool {
    event.context().quirks.passes_zero_for_failure || has_transfers(event)
}

/// For the host's callback, before the handler runs. Returns the status that the driver means.
#[inline(always)]
pub fn hear(event: &Event, handle: Handle<handle::Event>, passed: i32) -> i32 {
    let status = listeners::meaning_of(event, handle, passed);
    note(event, status);
    status
}

/// The handler may count on its transfer's buffer being free.
#[inline(always)]
fn note(event: &Event, status: i32) {
    if status <= CL_COMPLETE && has_transfers(event) {
        event.vouch(status == CL_COMPLETE);
    }
}

#[inline]
fn has_transfers(event: &Event) -> bool {
    event.command().is_some_and(|command| command.queue.transfers.are_pending())
}
