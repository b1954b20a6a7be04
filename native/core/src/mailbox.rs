//! The native half of a mailbox: one first-in, first-out queue of envelopes from any thread, closing without loss,
//! and telling a sender when the reader must be woken.
//!
//! A `Mailbox` can be opened again after it was closed, under a new id, so a thread that still holds an old id never
//! touches freed memory.

use std::collections::VecDeque;

use crate::sync::atomic::Ordering::{Relaxed, Release, SeqCst};
use crate::sync::atomic::{AtomicBool, AtomicU64, fence};
use crate::sync::{Mutex, lock};

const CLOSED: u32 = 0;
/// How many envelopes an empty queue keeps room for.
const IDLE_ROOM: usize = 1 << 14;

#[derive(Default)]
pub struct Mailbox {
    /// The id that it is open under, and its envelopes.
    queue: Mutex<(u32, VecDeque<u64>)>,
    /// How many envelopes were ever accepted, and how many of those were parcels. The reader reads both in place.
    pub accepted: [AtomicU64; 2],
    reader_sleeps: AtomicBool,
}

impl Mailbox {
    /// Opens under an id that is not 0 and that this mailbox never had.
    pub fn open(&self, id: u32) {
        self.reader_sleeps.store(false, Relaxed);
        lock(&self.queue).0 = id;
    }

    /// False if the mailbox is not open under this id. A parcel is something to run, and not only news.
    #[must_use]
    pub fn send(&self, id: u32, envelope: u64, is_parcel: bool) -> bool {
        let (open_as, envelopes) = &mut *lock(&self.queue);
        if *open_as == id {
            envelopes.push_back(envelope);
            let counts = &self.accepted[..1 + usize::from(is_parcel)];
            counts.iter().rev().for_each(|count| count.store(count.load(Relaxed) + 1, Release));
        }
        *open_as == id
    }

    /// Moves the oldest envelopes into `room`, and returns how many.
    pub fn take(&self, room: &mut [u64]) -> usize {
        let envelopes = &mut lock(&self.queue).1;
        let count = room.len().min(envelopes.len());
        room.iter_mut().zip(envelopes.drain(..count)).for_each(|(place, envelope)| *place = envelope);
        if envelopes.is_empty() {
            envelopes.shrink_to(IDLE_ROOM);
        }
        count
    }

    /// Refuses further mail. All that was accepted is there for a last drain.
    pub fn close(&self) {
        lock(&self.queue).0 = CLOSED;
    }

    /// The reader calls this, looks for mail and news once more, and only then sleeps.
    pub fn announce_sleep(&self) {
        self.reader_sleeps.store(true, Relaxed);
        fence(SeqCst);
    }

    /// For whoever has just left mail or news. True for the one caller that must wake the reader.
    #[inline]
    pub fn must_wake(&self) -> bool {
        fence(SeqCst);
        self.reader_sleeps.load(Relaxed) && self.reader_sleeps.swap(false, Relaxed)
    }
}
