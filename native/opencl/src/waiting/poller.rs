//! Runs many stock handlers on few driver callbacks, for a driver that charges microseconds for each. A mailbox needs
//! none of this, since its drain asks.
//!
//! Only the first handler of an in-order queue needs watching: nothing behind it can finish first. While commands finish
//! in quick succession one thread polls the first ones; otherwise it leaves a driver callback on each and sleeps. Every
//! event is asked for its own status, since a later one's success says nothing of how an earlier one ended.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use clarion_core::contain;
use clarion_core::service::Service;
use clarion_core::token::Token;
use opencl3::event::CL_COMPLETE;

use super::lists::Lists;
use crate::alarm;
use crate::driver::{EventCallback, Id, nesting};
use crate::host::{self, Untold, host};
use crate::ledger::events::Event;

const NAME: &str = "Clarion poller";
/// How long the poller goes on after the last completion.
const LINGER: Duration = Duration::from_micros(100);
/// Between looks, which contend with the enqueueing thread for the driver's locks.
const PAUSE: Duration = Duration::from_micros(5);

static POLLER: Service = Service::new(NAME);
/// Counts the poller's steps into a handler and out again, so it is odd while one runs.
static STEPS: AtomicU64 = AtomicU64::new(0);
/// The step at which the watcher found the poller held up.
static HELD_UP_AT: AtomicU64 = AtomicU64::new(u64::MAX);

struct Polled {
    event: Arc<Event>,
    token: Token,
    has_driver_callback: bool,
}

/// While a queue has a list, even an empty one, the poller is awake or a driver callback is on its way.
static POLLED: Lists<Polled> = Lists::new();

/// Only the newest event of an in-order queue, since an older one may have ended long ago.
#[inline]
pub fn takes(event: &Event) -> bool {
    let is_newest = event.command().is_some_and(|it| it.queue.is_in_order() && it.number == it.queue.issued());
    is_newest && HELD_UP_AT.load(Relaxed) != STEPS.load(Relaxed)
}

/// Adds a handler whose claim holds its event.
pub fn join(event: &Arc<Event>, token: Token) {
    let polled = Polled { event: event.clone(), token, has_driver_callback: false };
    if POLLED.add(event.queue(), event.number().unwrap_or(0), polled) {
        POLLER.wake(poll);
        alarm::keep_watching();
    }
}

/// For the watcher, which keeps `last_step` between its looks. Returns how many queues are left.
///
/// A driver's threads go on while one handler blocks, so when a handler holds the poller up, all that waits is given
/// back to the driver.
pub fn look(last_step: &mut u64) -> usize {
    let (step, queues) = (STEPS.load(Relaxed), POLLED.queues());
    if std::mem::replace(last_step, step) == step && step % 2 == 1 {
        HELD_UP_AT.store(step, Relaxed);
        for polled in queues.iter().flat_map(|&queue| POLLED.take(queue)).filter(|polled| !give_back(polled)) {
            join(&polled.event, polled.token);
        }
    } else if !queues.is_empty() {
        // In case the driver has refused a callback.
        POLLER.wake(poll);
    }
    queues.len()
}

fn poll() {
    host().adopt_thread(NAME, true);
    while host::before_exit(|| contain(poll_while_busy)).is_some() {
        std::thread::park();
    }
}

fn poll_while_busy() {
    let mut progress = Instant::now();
    while host::before_exit(|| ()).is_some() {
        let (queues, now) = (POLLED.queues(), Instant::now());
        if queues.iter().filter(|&&queue| deliver_first(queue)).count() > 0 {
            progress = Instant::now();
        } else if now - progress < LINGER {
            while now.elapsed() < PAUSE {
                std::thread::yield_now();
            }
        } else if queues.iter().filter(|&&queue| !leave_to_driver(queue)).count() == 0 {
            return;
        }
    }
}

fn deliver_first(queue: u32) -> bool {
    let Some((token, status)) = take_first_if_ended(queue) else { return false };
    STEPS.fetch_add(1, Relaxed);
    contain(|| host().run_here(token, status));
    STEPS.fetch_add(1, Relaxed);
    true
}

extern "system" fn first_ended(_event: Id, _status: i32, queue: u64) {
    nesting::callback(|| {
        let ended = take_first_if_ended(queue as u32);
        // Before the handler, which may block.
        if !POLLED.remove_if_empty(queue as u32) {
            POLLER.wake(poll);
        }
        if let Some((token, status)) = ended {
            host().run_here(token, status);
        }
    });
}

/// On the way it removes those that wait no longer.
fn take_first_if_ended(queue: u32) -> Option<(Token, i32)> {
    loop {
        let (event, token) = POLLED.with(queue, |list| list.get(0).map(|first| (first.event.clone(), first.token)))?;
        let status = event.query();
        if status.is_some_and(|status| status > CL_COMPLETE) {
            return None;
        }
        POLLED.with(queue, |list| list.pop_if(|first| first.token == token))?;
        if let Some(status) = status {
            return Some((token, status));
        }
    }
}

/// Ends an empty list, or makes sure that its first event has a driver callback. False if that has ended meanwhile.
fn leave_to_driver(queue: u32) -> bool {
    let unwatched = |it: &mut Polled| (!std::mem::replace(&mut it.has_driver_callback, true)).then(|| it.event.clone());
    POLLED.remove_if_empty(queue)
        || (POLLED.with(queue, |list| unwatched(list.first_mut()?)))
            .is_none_or(|first| set_callback(&first, first_ended, queue.into()).is_some())
}

/// Gives a handler its own driver callback. False if the driver refuses.
fn give_back(Polled { event, token, .. }: &Polled) -> bool {
    if let Some(status) = event.outcome() {
        host().tell(*token, status, Untold::All);
        return true;
    }
    set_callback(event, host().event_callback(), token.0).unwrap_or(true)
}

/// Whether the driver accepts; `None` if Clarion has no reference to the event any more.
fn set_callback(event: &Event, function: EventCallback, data: u64) -> Option<bool> {
    // SAFETY: the host's callback takes any token, and `first_ended` any number.
    event.with_handle(|handle| unsafe { handle.set_callback(CL_COMPLETE, function, data) }.is_ok())
}
