//! The queues that only Clarion asked to profile. The game's queries answer as if nobody had.

use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use clarion_core::lock;
use once_cell::sync::Lazy;
use opencl3::event::CL_EVENT_COMMAND_QUEUE;
use rustc_hash::FxHashMap;

use crate::driver::Id;
use crate::handle::{Event, Handle};

/// Each with the list of properties that the game gave. One stays until its address is reused, as its events may
/// outlive it.
static QUEUES: Lazy<Mutex<FxHashMap<Id, Box<[u64]>>>> = Lazy::new(Mutex::default);
static WAS_ANY: AtomicBool = AtomicBool::new(false);

pub fn note_new_queue(queue: Id, list_if_secret: Option<&[u64]>) {
    if let Some(list) = list_if_secret {
        WAS_ANY.store(true, Relaxed);
        lock(&QUEUES).insert(queue, list.into());
    } else if WAS_ANY.load(Relaxed) {
        lock(&QUEUES).remove(&queue);
    }
}

pub fn is_of_queue(queue: Id) -> bool {
    WAS_ANY.load(Relaxed) && lock(&QUEUES).contains_key(&queue)
}

pub fn games_list(queue: Id) -> Option<Box<[u64]>> {
    lock(&QUEUES).get(&queue).cloned()
}

/// Whether the game must be told that the event has no times.
pub fn hides_times(event: Handle<Event>) -> bool {
    WAS_ANY.load(Relaxed) && event.number(CL_EVENT_COMMAND_QUEUE).is_ok_and(is_of_queue)
}
