//! The ledger: what Clarion knows of each context, queue and event. The entry points feed it, for both bindings.
//!
//! A command has a rising number in its queue. Each queue knows how far it has got, from what the driver has told the
//! game or Clarion. No lock here is held across a call to the driver or the host.

pub mod answers;
pub mod claims;
pub mod contexts;
pub mod events;
pub(crate) mod gates;
pub(crate) mod leftovers;
pub mod programs;
pub mod queues;
pub(crate) mod tasks;
pub mod transfers;

use std::hash::Hash;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use dashmap::DashMap;
use rustc_hash::FxBuildHasher;

pub(crate) type Map<K, V> = DashMap<K, V, FxBuildHasher>;

/// For a map that every thread's calls use. Threads seldom meet in one of this many shards.
pub(crate) fn busy_map<K: Eq + Hash, V>() -> Map<K, V> {
    Map::with_hasher_and_shard_amount(FxBuildHasher, 64)
}

/// Tells a context or a queue from every other of both kinds, also from an earlier one at its address. Never 0.
pub(crate) fn new_serial() -> u32 {
    static MADE: AtomicU32 = AtomicU32::new(0);
    1 + MADE.fetch_add(1, Relaxed) % u32::MAX
}
