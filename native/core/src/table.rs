//! The token table: hands out slots and takes them back.

use crate::pages::Pages;
use crate::slot::Slot;
use crate::sync::atomic::AtomicU32;
use crate::sync::atomic::Ordering::{Acquire, Release};
use crate::sync::{Mutex, lock};
use crate::token::Token;

pub const PAGE_SIZE: usize = if cfg!(feature = "loom") { 2 } else { 4096 };
pub const PAGE_COUNT: usize = if cfg!(feature = "loom") { 2 } else { 16384 };
/// How many free slots move between a thread and the table at once.
const BATCH: usize = if cfg!(feature = "loom") { 1 } else { 256 };

/// One thread's own free slots, so that it takes the table's lock only once a batch.
#[derive(Default)]
pub struct Spares(Vec<u32>);

pub struct Table {
    slots: Pages<Slot, PAGE_SIZE, PAGE_COUNT>,
    free: Mutex<Vec<u32>>,
    /// Written under the lock of `free`.
    extent: AtomicU32,
}

/// Loom's primitives cannot be made in a constant.
macro_rules! constructor {
    ($($constness:tt)?) => {
        pub $($constness)? fn new() -> Self {
            Self { slots: Pages::new(), free: Mutex::new(Vec::new()), extent: AtomicU32::new(0) }
        }
    };
}

impl Table {
    #[cfg(not(feature = "loom"))]
    constructor!(const);
    #[cfg(feature = "loom")]
    constructor!();

    /// The slot at an index, whatever its generation. Any number is safe to ask for.
    #[inline]
    pub fn slot(&self, index: u32) -> Option<&Slot> {
        self.slots.get(index as usize)
    }

    pub fn page(&self, number: usize) -> Option<&[Slot; PAGE_SIZE]> {
        self.slots.page(number)
    }

    /// How many slots were ever handed out.
    pub fn extent(&self) -> u32 {
        self.extent.load(Acquire)
    }

    /// Every slot that was ever handed out, with its index.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &Slot)> {
        (0..self.extent()).filter_map(|index| Some((index, self.slot(index)?)))
    }

    /// Takes a free slot. `None` when all are in use.
    #[inline]
    pub fn reserve(&self, spares: &mut Spares) -> Option<(Token, &Slot)> {
        if spares.0.is_empty() {
            self.refill(spares);
        }
        let index = spares.0.pop()?;
        let slot = self.slot(index)?;
        Some((slot.reserve(index), slot))
    }

    /// Takes back a slot whose [`Ending`](crate::slot::Ending) the caller was handed.
    #[inline]
    pub fn recycle(&self, index: u32, slot: &Slot, spares: &mut Spares) {
        slot.set_free();
        spares.0.push(index);
        if spares.0.len() >= 2 * BATCH {
            self.take_back(spares, BATCH);
        }
    }

    /// Takes back all but `keep` of a thread's spares.
    #[cold]
    pub fn take_back(&self, spares: &mut Spares, keep: usize) {
        lock(&self.free).extend(spares.0.drain(keep..));
    }

    #[cold]
    fn refill(&self, spares: &mut Spares) {
        let mut free = lock(&self.free);
        if !free.is_empty() {
            let rest = free.len().saturating_sub(BATCH);
            return spares.0.extend(free.drain(rest..));
        }
        let extent = self.extent();
        if self.slots.get_or_grow(extent as usize).is_some() {
            spares.0.extend((extent..extent + BATCH as u32).rev());
            self.extent.store(extent + BATCH as u32, Release);
        }
    }
}

impl Default for Table {
    fn default() -> Self {
        Self::new()
    }
}
