//! Hearing of many commands through few driver callbacks, for a driver that charges microseconds for each.
//!
//! The registrations of an in-order queue form a chain, of which only the head needs watching: nothing behind it can
//! finish first. While commands finish in quick succession one thread polls the heads; otherwise it leaves a driver
//! callback on each and sleeps. Every event is asked for its own status, since a later one's success does not vouch
//! for an earlier one's.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use dashmap::{DashMap, Entry};
use once_cell::sync::Lazy;
use opencl3::command_queue::{CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, CL_QUEUE_PROPERTIES};
use opencl3::event::CL_COMPLETE;
use rustc_hash::FxBuildHasher;

use super::{Id, driver, events, info};
use crate::callback::Callback;
use crate::jvm::shutdown::GATE;
use crate::service::Service;
use crate::thread::Thread;
use crate::{boundary, trampolines};

/// How long the poller goes on after the last completion.
const LINGER: Duration = Duration::from_micros(100);
/// Between looks, which contend with the enqueueing thread for the driver's locks.
const PAUSE: Duration = Duration::from_micros(5);

static POLLER: Service = Service::new("Clarion poller", poll);

struct Link {
    callback: Callback,
    has_driver_callback: bool,
    /// It was the head when the watcher last looked.
    is_suspect: bool,
}

/// While a queue has an entry, even an empty one, the poller is awake or a driver callback is on its way.
/// The key is never given to the driver, so it need not keep the queue alive. Each look visits all the shards.
static CHAINS: Lazy<DashMap<Id, VecDeque<Link>, FxBuildHasher>> =
    Lazy::new(|| DashMap::with_hasher_and_shard_amount(FxBuildHasher, 2));

/// Adds an armed slot, whose event is the newest of its queue. False if the queue runs out of order.
pub fn join(queue: Id, callback: Callback) -> bool {
    let properties = info::<u64>(driver().queue_info, queue, CL_QUEUE_PROPERTIES);
    if !properties.is_ok_and(|properties| properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE == 0) {
        return false;
    }
    let link = Link { callback, has_driver_callback: false, is_suspect: false };
    match CHAINS.entry(queue) {
        Entry::Occupied(mut chain) => chain.get_mut().push_back(link),
        Entry::Vacant(place) => {
            drop(place.insert([link].into()));
            POLLER.wake();
        }
    }
    true
}

/// The driver's callback for a head.
pub fn head_finished(thread: &Thread, queue: Id) {
    deliver_head(thread, queue);
    if !remove_if_empty(queue) {
        POLLER.wake();
    }
}

/// For the watcher: a chain stands still while a handler blocks, or if the driver refuses or forgets a callback.
pub fn rescue(thread: &Thread) {
    let stands_still = |chain: &mut VecDeque<Link>| Some(std::mem::replace(&mut chain.front_mut()?.is_suspect, true));
    for queue in queues() {
        let is_stalled = CHAINS.get_mut(&queue).and_then(|mut chain| stands_still(&mut chain)) == Some(true);
        if is_stalled && deliver_head(thread, queue) {
            let backlog = CHAINS.get(&queue).map_or(0, |chain| chain.len());
            (0..backlog).all(|_| deliver_head(thread, queue));
            POLLER.wake();
        }
    }
}

fn poll(thread: &Thread) {
    let mut progress = Instant::now();
    // Inside the gate, so that the driver is not called while it shuts down.
    while let Some(inside) = GATE.enter(&thread.shared.in_jvm) {
        let (queues, now) = (queues(), Instant::now());
        let on_each = |step: fn(&Thread, Id) -> bool| {
            boundary::contain(|| queues.iter().filter(|&&queue| step(thread, queue)).count()).unwrap_or(0)
        };
        if on_each(deliver_head) > 0 {
            progress = Instant::now();
        } else if now - progress < LINGER {
            while now.elapsed() < PAUSE {
                std::thread::yield_now();
            }
        } else if on_each(leave_to_driver) == queues.len() {
            drop(inside);
            std::thread::park();
            progress = Instant::now();
        }
    }
}

fn queues() -> Vec<Id> {
    CHAINS.iter().map(|chain| *chain.key()).collect()
}

fn remove_if_empty(queue: Id) -> bool {
    CHAINS.remove_if(&queue, |_, chain| chain.is_empty()).is_some()
}

/// False if the head has not finished, or there is none.
fn deliver_head(thread: &Thread, queue: Id) -> bool {
    let Some(head) = CHAINS.get(&queue).and_then(|chain| Some(chain.front()?.callback)) else { return false };
    let status = head.while_pinned(thread, || events::status_of(head.object()));
    if status.is_some_and(|status| status > CL_COMPLETE) {
        return false;
    }
    if let Some(mut chain) = CHAINS.get_mut(&queue) {
        chain.pop_front_if(|link| link.callback.token == head.token);
    }
    status.inspect(|&status| events::settle(thread, head, status));
    true
}

/// Ends an empty chain, or makes sure that the head has a driver callback. False if the head ended meanwhile.
fn leave_to_driver(thread: &Thread, queue: Id) -> bool {
    if remove_if_empty(queue) {
        return true;
    }
    let unwatched =
        |link: &mut Link| (!std::mem::replace(&mut link.has_driver_callback, true)).then_some(link.callback);
    let Some(head) = CHAINS.get_mut(&queue).and_then(|mut chain| unwatched(chain.front_mut()?)) else { return true };
    let set = || events::set_callback(head.object(), CL_COMPLETE, trampolines::chain as *const (), queue);
    head.while_pinned(thread, set).is_some()
}
