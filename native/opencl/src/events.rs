//! Hearing of an event: through the driver's own callback, but for a driver's known quirk.

use clarion_core::token::Token;
use opencl3::event::CL_COMPLETE;

use crate::driver::{EventCallback, Id, Outcome};
use crate::handle::{Event, Handle};
use crate::host::{self, Registration, host};
use crate::quirks::Quirks;
use crate::{alarm, queue_poller, user_events};

/// What a registration waits for.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub event: Handle<'a, Event>,
    /// 0 for a user event.
    pub queue: Id,
    /// No later event of that queue is known.
    pub is_newest: bool,
    pub awaited: i32,
}

/// Has `callback` called for an armed registration, or its status settled.
///
/// # Safety
/// `callback` must be sound to call with this event and token, on any thread, at any later time.
#[inline]
pub unsafe fn listen(target: Target, quirks: Quirks, token: Token, callback: EventCallback) -> Outcome<()> {
    let Target { event, queue, is_newest, awaited } = target;
    if quirks.has_costly_callbacks && is_newest && awaited == CL_COMPLETE && queue_poller::join(queue, token) {
        return Ok(());
    }
    // SAFETY: as the caller promises.
    unsafe { event.set_callback(awaited, callback, token.0) }?;
    if queue == 0 {
        user_events::add_holder(event.id(), token, Some(awaited));
    }
    if quirks.is_silent_on_failure {
        alarm::keep_watching();
    }
    Ok(())
}

/// The status to deliver once [`listen`] has returned, if the event had reached it already. `passed` is what the
/// driver called back with meanwhile on this thread. Most drivers pass 0 for an event that failed earlier, and asking
/// is safe only now that the callback is over.
#[inline]
pub fn status_if_late(target: Target, quirks: Quirks, passed: Option<i32>) -> Option<i32> {
    let reached = |status: i32| if status < CL_COMPLETE { status } else { target.awaited };
    match passed {
        Some(CL_COMPLETE) => Some(target.event.status().map_or(CL_COMPLETE, |status| status.min(CL_COMPLETE))),
        None if quirks.ignores_late_registration => {
            target.event.status().filter(|&it| it <= target.awaited).map(reached)
        }
        passed => passed,
    }
}

/// Passes on the failures of a context whose driver is silent about them. Returns how many events are still pending.
/// `may_wait` if the caller can be held up by a handler that is running for the same event.
pub(crate) fn find_failures(context: u32, may_wait: bool) -> usize {
    let is_pending = |&token: &Token| {
        let asks = |it: Registration| it.is_waiting && (may_wait || !it.runs_in_callback);
        let status = host::inspect(token, |it| it.subject.event().filter(|_| asks(it))?.status()).flatten();
        status.filter(|&status| status < CL_COMPLETE).inspect(|&status| host::settle_untold(token, status));
        status.is_some_and(|status| status > CL_COMPLETE)
    };
    host().registrations(context).into_iter().filter(is_pending).count()
}
