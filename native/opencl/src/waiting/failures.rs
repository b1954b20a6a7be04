//! Finds the failures that a driver makes no callback for. The watcher asks after the events that somebody waits for.
//!
//! A game frees a native callback once it knows that the work has ended. So after a user event has been failed, a thread
//! of the game's that is about to find that out asks first.

use std::sync::Arc;
use std::sync::atomic::Ordering::Acquire;

use opencl3::event::CL_COMPLETE;

use super::lists::Lists;
use crate::driver::nesting;
use crate::host::host;
use crate::ledger::events::Event;
use crate::ledger::queues::Queue;
use crate::{alarm, binding};

static WATCHED: Lists<Arc<Event>> = Lists::new();

/// For an event that a claim with a token holds. It is watched for as long as such a token waits.
#[inline]
pub fn watch(event: &Arc<Event>) {
    if WATCHED.add(event.queue(), number_of(event), event.clone()) {
        alarm::keep_watching();
    }
}

/// For the watcher. Returns how many events are left.
pub fn look() -> usize {
    for queue in WATCHED.queues() {
        let all: Vec<_> = WATCHED.with(queue, |list| Some(list.iter().cloned().collect())).unwrap_or_default();
        all.iter().for_each(|event| _ = is_pending(event));
        let _dropped_outside_the_lock = WATCHED.with(queue, |list| Some(list.extract(|event| !is_awaited(event))));
        WATCHED.remove_if_empty(queue);
    }
    WATCHED.total()
}

/// Comes before the return of a call from which the game may learn that the commands up to this number have ended.
#[inline]
pub fn catch_up(queue: &Queue, last: u64) {
    #[cold]
    fn ask(queue: &Queue, last: u64) {
        let first = || WATCHED.with(queue.serial, |list| list.get(0).filter(|it| number_of(it) <= last).cloned());
        while let Some(event) = first().filter(|event| !is_pending(event)) {
            WATCHED.with(queue.serial, |list| list.pop_if(|first| Arc::ptr_eq(first, &event)));
        }
        await_watcher();
    }
    if may_be_untold(queue) {
        ask(queue, last);
    }
}

/// The same for a call that waits for nothing.
pub fn catch_up_without_waiting(queue: &Queue) {
    catch_up(queue, if queue.context.quirks.blocks_in_queries { queue.reached() } else { u64::MAX });
}

/// The same for one event that has been waited for.
pub fn catch_up_with(event: &Event) {
    if let Some(command) = event.command().filter(|command| may_be_untold(&command.queue)) {
        is_pending(event);
        catch_up(&command.queue, if command.queue.is_in_order() { command.number } else { 0 });
    }
}

/// The watcher may have found a failure first, and passed its handler on.
pub fn await_watcher() {
    if binding::is_raw() && !nesting::is_in_callback() {
        host().await_told();
    }
}

#[inline]
fn may_be_untold(queue: &Queue) -> bool {
    let quirks = &queue.context.quirks;
    queue.may_have_failed.load(Acquire)
        && binding::is_raw()
        && (quirks.is_silent_on_failure || quirks.skips_early_callbacks)
        && !(quirks.blocks_in_queries && nesting::is_in_callback())
}

/// Asks the driver, which tells the event's claims of a failure.
fn is_pending(event: &Event) -> bool {
    is_awaited(event) && event.query().is_some_and(|status| status > CL_COMPLETE)
}

fn is_awaited(event: &Event) -> bool {
    let is_waiting = |token| host().is_waiting(token).then_some(());
    event.is_held() && event.outcome().is_none() && event.find_token(is_waiting).is_some()
}

fn number_of(event: &Event) -> u64 {
    event.command().map_or(0, |command| command.number)
}
