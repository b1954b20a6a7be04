//! The command queues that the game holds.

use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};

use dashmap::DashMap;
use once_cell::sync::Lazy;
use opencl3::command_queue::{CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, CL_QUEUE_PROFILING_ENABLE};
use rustc_hash::FxBuildHasher;

use crate::contexts::{self, Profile};
use crate::driver::Id;
use crate::handle::{CommandQueue, Owned};

/// Owns the reference that the queue was created with, so the game's counts read as they would without Clarion, and a
/// queue that Clarion is flushing cannot be destroyed meanwhile.
pub struct Queue {
    pub(crate) handle: Owned<CommandQueue>,
    /// Tells this queue from an earlier one at the same address. Never 0.
    pub serial: u32,
    pub context: Profile,
    /// The driver profiles it, if only for Clarion.
    pub(crate) has_times: bool,
    pub facts: Facts,
    /// A mailbox has waited for one of its commands.
    pub(crate) is_awaited: AtomicBool,
}

/// What an event has of its queue, which the game may release first.
#[derive(Clone, Copy)]
pub struct Facts {
    pub serial: u32,
    pub is_in_order: bool,
    /// As the game asked for it.
    pub is_profiled: bool,
    pub context: Id,
}

/// Each with the game's count of references. A drain may walk the map, which takes a lock for each shard.
static QUEUES: Lazy<DashMap<Id, (Arc<Queue>, u32), FxBuildHasher>> =
    Lazy::new(|| DashMap::with_hasher_and_shard_amount(FxBuildHasher, 2));

/// Rises whenever a queue comes or goes.
static REVISION: AtomicU64 = AtomicU64::new(0);

#[inline]
pub(crate) fn revision() -> u64 {
    REVISION.load(Acquire)
}

pub(crate) fn begin(handle: Owned<CommandQueue>, context: Id, properties: u64, actual: u64) {
    static MADE: AtomicU32 = AtomicU32::new(0);
    let (id, serial) = (handle.handle().id(), 1 + MADE.fetch_add(1, Relaxed) % u32::MAX);
    let has_times = actual & CL_QUEUE_PROFILING_ENABLE != 0;
    let is_in_order = properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE == 0;
    let facts = Facts { serial, is_in_order, is_profiled: properties & CL_QUEUE_PROFILING_ENABLE != 0, context };
    let context = contexts::profile(context);
    let queue = Arc::new(Queue { handle, serial, context, has_times, facts, is_awaited: false.into() });
    // An earlier queue at this address was released by native code, so its reference is not Clarion's to release.
    std::mem::forget(QUEUES.insert(id, (queue, 1)));
    REVISION.fetch_add(1, Release);
}

pub fn find(queue: Id) -> Option<Arc<Queue>> {
    QUEUES.get(&queue).map(|entry| entry.0.clone())
}

/// The queue with this serial, unless the game has released it.
pub(crate) fn with_serial(queue: Id, serial: u32) -> Option<Arc<Queue>> {
    find(queue).filter(|queue| queue.serial == serial)
}

#[inline]
pub fn facts(queue: Id) -> Option<Facts> {
    QUEUES.get(&queue).map(|entry| entry.0.facts)
}

pub fn note_awaited(queue: Id, serial: u32) {
    with_serial(queue, serial).inspect(|queue| queue.is_awaited.store(true, Relaxed));
}

pub(crate) fn all_in(context: u32) -> Vec<Arc<Queue>> {
    QUEUES.iter().filter(|entry| entry.0.context.serial == context).map(|entry| entry.0.clone()).collect()
}

pub(crate) fn count_retain(queue: Id) {
    QUEUES.alter(&queue, |_, (queue, references)| (queue, references + 1));
}

/// The queue, if this is the game's last reference.
pub(crate) fn count_release(queue: Id) -> Option<Arc<Queue>> {
    let is_last = |_: &Id, (_, references): &mut (Arc<Queue>, u32)| {
        *references -= 1;
        *references == 0
    };
    QUEUES.remove_if_mut(&queue, is_last).map(|(_, (queue, _))| queue).inspect(|_| _ = REVISION.fetch_add(1, Release))
}
