//! One sender's way into a mailbox: a ring of 8-byte envelopes with one writer and one reader.
//!
//! A full ring spills: the sender links a larger one and carries on there, and the reader frees the old one when it
//! has read it to its end. Envelopes are numbered from the lane's start, across rings.

use std::ops::Range;
use std::ptr::null_mut;

use crossbeam_utils::CachePadded;

use crate::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use crate::sync::atomic::{AtomicPtr, AtomicU64};

const FIRST_RING: usize = if cfg!(feature = "loom") { 1 } else { 4096 };
pub const LARGEST_RING: usize = if cfg!(feature = "loom") { 2 } else { 65536 };

pub struct Ring {
    pub cells: Box<[AtomicU64]>,
    /// Tells this ring from the lane's earlier ones.
    pub serial: u16,
    /// The number of the first envelope written here.
    first: u64,
    /// The number of the first envelope written to `next`.
    end: AtomicU64,
    next: AtomicPtr<Ring>,
}

impl Ring {
    fn allocate(capacity: usize, first: u64, serial: u16) -> *mut Self {
        let cells = std::iter::repeat_with(AtomicU64::default).take(capacity).collect();
        Box::into_raw(Box::new(Self { cells, serial, first, end: AtomicU64::new(u64::MAX), next: Default::default() }))
    }

    /// The only address arithmetic: where the envelope with this number lies. Capacities are powers of two.
    #[inline]
    fn place(&self, number: u64) -> usize {
        number as usize & (self.cells.len() - 1)
    }
}

/// One side's position: how many envelopes it has handled, and in which ring it stands.
#[derive(Default)]
struct Position {
    count: AtomicU64,
    ring: AtomicPtr<Ring>,
    /// The sender has room up to here; the reader's present drain stops here.
    limit: AtomicU64,
}

#[derive(Default)]
pub struct Lane {
    sender: CachePadded<Position>,
    reader: CachePadded<Position>,
}

impl Lane {
    /// How many envelopes were sent and not yet consumed. Any thread may ask.
    #[inline]
    pub fn backlog(&self) -> u64 {
        let consumed = self.reader.count.load(Acquire);
        self.sender.count.load(Acquire).saturating_sub(consumed)
    }

    /// # Safety
    /// One thread at a time may push, and none during [`free_rings`](Self::free_rings).
    #[inline]
    pub unsafe fn push(&self, envelope: u64) {
        let number = self.sender.count.load(Relaxed);
        if number == self.sender.limit.load(Relaxed) {
            self.make_room(number);
        }
        // SAFETY: there is room, so there is a ring; and the reader frees only rings that the sender has left.
        let ring = unsafe { &*self.sender.ring.load(Relaxed) };
        ring.cells[ring.place(number)].store(envelope, Relaxed);
        self.sender.count.store(number + 1, Release);
    }

    #[cold]
    fn make_room(&self, number: u64) {
        // SAFETY: called by the sender alone, whose ring the reader does not free.
        let (ring, room) = match unsafe { self.sender.ring.load(Relaxed).as_ref() } {
            None => {
                let first = Ring::allocate(FIRST_RING, number, 0);
                self.reader.ring.store(first, Relaxed);
                (first, FIRST_RING)
            }
            Some(full) => {
                let limit = self.reader.count.load(Acquire).max(full.first) + full.cells.len() as u64;
                if limit > number {
                    return self.sender.limit.store(limit, Relaxed);
                }
                let capacity = (2 * full.cells.len()).min(LARGEST_RING);
                let next = Ring::allocate(capacity, number, full.serial.wrapping_add(1));
                full.next.store(next, Relaxed);
                full.end.store(number, Relaxed);
                (next, capacity)
            }
        };
        self.sender.ring.store(ring, Relaxed);
        self.sender.limit.store(number + room as u64, Relaxed);
    }

    /// Makes what has arrived so far, and no more, available to [`peek`](Self::peek).
    pub fn admit(&self) {
        self.reader.limit.store(self.sender.count.load(Acquire), Relaxed);
    }

    /// Where up to `most` of the oldest admitted envelopes lie.
    ///
    /// # Safety
    /// One thread at a time may read. The ring is valid until the next `peek` or `free_rings`.
    pub unsafe fn peek(&self, most: usize) -> Option<(&Ring, Range<usize>)> {
        let (number, limit) = (self.reader.count.load(Relaxed), self.reader.limit.load(Relaxed));
        if number == limit {
            return None;
        }
        let mut ring = self.reader.ring.load(Relaxed);
        // SAFETY: an envelope was published, so the reader has a ring, which only the reader frees.
        if unsafe { &*ring }.end.load(Relaxed) == number {
            // SAFETY: the admitted envelope lies in the next ring, so the sender has left this one for good.
            ring = unsafe { Box::from_raw(ring) }.next.load(Relaxed);
            self.reader.ring.store(ring, Relaxed);
        }
        // SAFETY: as above; the count that `admit` acquired published this ring.
        let ring = unsafe { &*ring };
        let start = ring.place(number);
        let available = (limit.min(ring.end.load(Relaxed)) - number) as usize;
        Some((ring, start..ring.cells.len().min(start + available.min(most))))
    }

    /// Gives the cells of `count` peeked envelopes back to the sender.
    pub fn consume(&self, count: usize) {
        self.reader.count.store(self.reader.count.load(Relaxed) + count as u64, Release);
    }

    /// Frees the lane's memory. The lane can be used again afterwards.
    ///
    /// # Safety
    /// No thread may be pushing or reading.
    pub unsafe fn free_rings(&self) {
        let mut ring = self.reader.ring.swap(null_mut(), Relaxed);
        while !ring.is_null() {
            // SAFETY: every ring came from `Ring::allocate`, is linked once, and is no longer in use.
            ring = unsafe { Box::from_raw(ring) }.next.load(Relaxed);
        }
        self.sender.ring.store(null_mut(), Relaxed);
        let sent = self.sender.count.load(Relaxed);
        for position in [&self.sender.limit, &self.reader.limit, &self.reader.count] {
            position.store(sent, Relaxed);
        }
    }
}

impl Drop for Lane {
    fn drop(&mut self) {
        // SAFETY: `&mut self` excludes every other user.
        unsafe { self.free_rings() }
    }
}
