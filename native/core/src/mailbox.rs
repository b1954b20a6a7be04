//! Many senders, one reader: a lane for each sender, closing without loss, and waking a reader that sleeps.
//!
//! A `Mailbox` can be opened again after it was closed, under a new id. Only its rings are freed, so a thread that
//! still holds an old id never touches freed memory.

use std::ops::Range;
use std::time::Duration;

use crate::lane::{Lane, Ring};
use crate::pages::Pages;
use crate::presence::{Inside, Presence};
use crate::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use crate::sync::atomic::{AtomicBool, AtomicU32, AtomicUsize, fence};
use crate::sync::{Condvar, Mutex, lock};

/// The most envelopes that are read at once.
pub const BATCH: usize = 256;
const CLOSED: u32 = 0;
const LANES_PER_PAGE: usize = if cfg!(feature = "loom") { 2 } else { 64 };
const LANE_PAGES: usize = if cfg!(feature = "loom") { 1 } else { 1024 };

/// Envelopes that lie ready to be read, in place.
pub struct Batch<'a> {
    pub lane: usize,
    pub ring: &'a Ring,
    pub places: Range<usize>,
}

#[derive(Default)]
pub struct Mailbox {
    /// The id it is open under.
    id: AtomicU32,
    reader_sleeps: AtomicBool,
    lanes_in_use: AtomicUsize,
    lanes: Pages<Lane, LANES_PER_PAGE, LANE_PAGES>,
    /// The lane that was read last. The next batch comes from a later one, so that no sender starves.
    turn: AtomicUsize,
    bedroom: Mutex<()>,
    bell: Condvar,
}

impl Mailbox {
    /// Opens under an id that is not 0 and that this mailbox never had.
    pub fn open(&self, id: u32) {
        self.id.store(id, Release);
    }

    /// Posts an envelope. False if the mailbox is not open under this id: the caller then delivers it itself.
    ///
    /// # Safety
    /// `lane` must be the calling thread's alone, and `sending` of a presence that `close` is given.
    #[inline(always)]
    #[must_use]
    pub unsafe fn send(&self, id: u32, lane: usize, sending: Inside, envelope: u64) -> bool {
        if self.id.load(Acquire) != id {
            return false;
        }
        let Some(own) = self.lanes.get_or_grow(lane) else { return false };
        if lane >= self.lanes_in_use.load(Relaxed) {
            self.lanes_in_use.fetch_max(lane + 1, Release);
        }
        // SAFETY: the lane is this thread's, and `close` waits out this visit before any ring is freed.
        unsafe { own.push(envelope) };
        drop(sending);
        if self.reader_sleeps.load(Relaxed) {
            self.wake();
        }
        true
    }

    #[inline]
    pub fn has_mail(&self) -> bool {
        self.lanes().any(|lane| lane.backlog() != 0)
    }

    pub fn backlog(&self) -> u64 {
        self.lanes().map(Lane::backlog).sum()
    }

    /// Sleeps until there is mail, the mailbox closes or the time is up. May return early.
    pub fn sleep<'a>(&self, id: u32, timeout: Duration, senders: impl Iterator<Item = &'a Presence>) {
        let bedroom = lock(&self.bedroom);
        self.reader_sleeps.store(true, Relaxed);
        wait_out(senders);
        if !self.has_mail() && self.id.load(Relaxed) == id {
            drop(self.bell.wait_timeout(bedroom, timeout));
        }
    }

    /// Starts a drain, which reads what has arrived by now. Later mail waits for the next, so a drain always ends.
    pub fn admit(&self) {
        self.lanes().for_each(Lane::admit);
    }

    /// The next admitted envelopes.
    ///
    /// # Safety
    /// One thread at a time may read, and a batch is valid until the next is asked for.
    pub unsafe fn next_batch(&self) -> Option<Batch<'_>> {
        let (count, turn) = (self.lanes_in_use.load(Acquire), self.turn.load(Relaxed));
        let batch = (turn + 1..count).chain(0..count.min(turn + 1)).find_map(|lane| {
            // SAFETY: the caller is the only reader.
            let (ring, places) = unsafe { self.lanes.get(lane)?.peek(BATCH) }?;
            Some(Batch { lane, ring, places })
        })?;
        self.turn.store(batch.lane, Relaxed);
        Some(batch)
    }

    /// The last batch again.
    ///
    /// # Safety
    /// As for [`next_batch`](Self::next_batch).
    pub unsafe fn last_batch(&self) -> Option<Batch<'_>> {
        let lane = self.turn.load(Relaxed);
        // SAFETY: the caller is the only reader.
        let (ring, places) = unsafe { self.lanes.get(lane)?.peek(BATCH) }?;
        Some(Batch { lane, ring, places })
    }

    /// Removes the first `count` envelopes of the last batch.
    pub fn consume(&self, count: usize) {
        if let Some(lane) = self.lanes.get(self.turn.load(Relaxed)) {
            lane.consume(count);
        }
    }

    /// Refuses further mail. On return, all that was accepted is there for a last drain.
    pub fn close<'a>(&self, senders: impl Iterator<Item = &'a Presence>) {
        self.id.store(CLOSED, Relaxed);
        wait_out(senders);
        self.wake();
    }

    /// # Safety
    /// The mailbox must be closed, with no reader.
    pub unsafe fn free_rings(&self) {
        // SAFETY: `close` has waited out the senders, and the caller vouches for the reader.
        self.lanes().for_each(|lane| unsafe { lane.free_rings() });
    }

    #[inline]
    fn lanes(&self) -> impl Iterator<Item = &Lane> {
        (0..self.lanes_in_use.load(Acquire)).filter_map(|lane| self.lanes.get(lane))
    }

    #[cold]
    fn wake(&self) {
        let bedroom = lock(&self.bedroom);
        self.reader_sleeps.store(false, Relaxed);
        drop(bedroom);
        self.bell.notify_all();
    }
}

/// After this, each sender has either finished its envelope or will see the flag that the caller just set.
fn wait_out<'a>(senders: impl Iterator<Item = &'a Presence>) {
    fence(SeqCst);
    senders.for_each(Presence::wait_out);
}
