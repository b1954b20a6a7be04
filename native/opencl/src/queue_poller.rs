//! Runs many handlers on few driver callbacks, for a driver that charges microseconds for each. A mailbox needs none
//! of this, since its drain asks.
//!
//! The registrations of an in-order queue form a chain, of which only the head needs watching: nothing behind it can
//! finish first. While commands finish in quick succession one thread polls the heads; otherwise it leaves a driver
//! callback on each and sleeps. Every event is asked for its own status, since a later one's success does not vouch
//! for an earlier one's.

use std::collections::VecDeque;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use clarion_core::contain;
use clarion_core::service::Service;
use clarion_core::token::Token;
use dashmap::{DashMap, Entry};
use once_cell::sync::Lazy;
use opencl3::event::CL_COMPLETE;
use rustc_hash::FxBuildHasher;

use crate::driver::{EventCallback, Id};
use crate::host::{self, host};
use crate::{alarm, queues};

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

struct Link {
    token: Token,
    has_driver_callback: bool,
}

/// While a queue has an entry, even an empty one, the poller is awake or a driver callback is on its way.
/// The key is never given to the driver, so it need not keep the queue alive. Each look visits all the shards.
static CHAINS: Lazy<DashMap<Id, VecDeque<Link>, FxBuildHasher>> =
    Lazy::new(|| DashMap::with_hasher_and_shard_amount(FxBuildHasher, 2));

/// Adds a registration that has retained the newest event of this queue. False if it must be left to the driver.
pub fn join(queue: Id, token: Token) -> bool {
    let is_held_up = HELD_UP_AT.load(Relaxed) == STEPS.load(Relaxed);
    (!is_held_up && queues::facts(queue).is_some_and(|it| it.is_in_order)).then(|| push(queue, token)).is_some()
}

/// For the watcher, which keeps `last_step` between its looks. Returns whether any chain is left.
///
/// A driver's threads go on while one handler blocks, so when a handler holds the poller up, all that waits is given
/// back to the driver.
pub fn look(last_step: &mut u64) -> bool {
    let step = STEPS.load(Relaxed);
    if std::mem::replace(last_step, step) == step && step % 2 == 1 {
        HELD_UP_AT.store(step, Relaxed);
        for (queue, chain) in queues().into_iter().filter_map(|queue| CHAINS.remove(&queue)) {
            chain.into_iter().filter(|link| !give_back(link.token)).for_each(|link| push(queue, link.token));
        }
    } else if !CHAINS.is_empty() {
        // In case the driver has refused a head's callback.
        POLLER.wake(poll);
    }
    !CHAINS.is_empty()
}

fn push(queue: Id, token: Token) {
    let link = Link { token, has_driver_callback: false };
    match CHAINS.entry(queue) {
        Entry::Occupied(mut chain) => chain.get_mut().push_back(link),
        Entry::Vacant(place) => {
            drop(place.insert([link].into()));
            POLLER.wake(poll);
            alarm::keep_watching();
        }
    }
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
        let (queues, now) = (queues(), Instant::now());
        if queues.iter().filter(|&&queue| deliver_head(queue)).count() > 0 {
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

fn deliver_head(queue: Id) -> bool {
    let Some((head, status)) = take_ended_head(queue) else { return false };
    STEPS.fetch_add(1, Relaxed);
    contain(|| host().settle_here(head, status));
    STEPS.fetch_add(1, Relaxed);
    true
}

/// The driver's callback for a head.
extern "system" fn head_ended(_event: Id, _status: i32, queue: u64) {
    contain(|| {
        let ended = take_ended_head(queue);
        // Before the handler, which may block.
        if !remove_if_empty(queue) {
            POLLER.wake(poll);
        }
        ended.map(|(head, status)| host().settle_here(head, status))
    });
}

/// Removes the head if its event has ended, and on the way any that wait no longer.
fn take_ended_head(queue: Id) -> Option<(Token, i32)> {
    loop {
        let head = CHAINS.get(&queue)?.front()?.token;
        let status = host::inspect(head, |it| it.is_waiting.then(|| it.subject.event()?.status())).flatten();
        let ended = match status {
            Some(status) => Some(status.filter(|&status| status <= CL_COMPLETE)?),
            None => None,
        };
        CHAINS.get_mut(&queue)?.pop_front_if(|link| link.token == head)?;
        if let Some(status) = ended {
            return Some((head, status));
        }
    }
}

/// Ends an empty chain, or makes sure that the head has a driver callback. False if the head ended meanwhile.
fn leave_to_driver(queue: Id) -> bool {
    if remove_if_empty(queue) {
        return true;
    }
    let unwatched = |link: &mut Link| (!std::mem::replace(&mut link.has_driver_callback, true)).then_some(link.token);
    let Some(head) = CHAINS.get_mut(&queue).and_then(|mut chain| unwatched(chain.front_mut()?)) else { return true };
    set_callback(head, head_ended, queue).is_some()
}

/// Gives a registration its own driver callback. False if the driver refuses.
fn give_back(token: Token) -> bool {
    set_callback(token, host().event_callback(), token.0).unwrap_or_else(|| {
        // The event has ended, and only its answers are left.
        let status = host::inspect(token, |it| it.subject.event()?.status()).flatten();
        status.inspect(|&status| host().settle(token, status));
        true
    })
}

/// Whether the driver accepts; `None` if the registration has no event any more.
fn set_callback(token: Token, function: EventCallback, data: u64) -> Option<bool> {
    let event = host::inspect(token, |it| it.subject.event()?.with_object(|event| event.retain().ok())?)??;
    // SAFETY: the host's callback takes any token, and `head_ended` any number.
    Some(unsafe { event.handle().set_callback(CL_COMPLETE, function, data) }.is_ok())
}

fn queues() -> Vec<Id> {
    CHAINS.iter().map(|chain| *chain.key()).collect()
}

fn remove_if_empty(queue: Id) -> bool {
    CHAINS.remove_if(&queue, |_, chain| chain.is_empty()).is_some()
}
