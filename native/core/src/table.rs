//! The token table: hands out slots and takes them back. It knows which blocks of slots are in use, and by whom, so
//! that listing an owner's slots costs what is pending now and not what once was.

use std::collections::BTreeSet;

use crate::pages::Pages;
use crate::slot::{Entry, Slot, Start};
use crate::sync::atomic::AtomicU64;
use crate::sync::atomic::Ordering::Relaxed;
use crate::sync::{Mutex, lock};
use crate::token::Token;

pub const PAGE_SIZE: usize = if cfg!(feature = "loom") { 2 } else { 4096 };
pub const PAGE_COUNT: usize = if cfg!(feature = "loom") { 2 } else { 16384 };
/// How many neighbouring slots are accounted for together, one bit each.
const BLOCK: u32 = if cfg!(feature = "loom") { 1 } else { u64::BITS };
const WHOLE_BLOCK: u64 = u64::MAX >> (u64::BITS - BLOCK);
const BLOCKS_PER_PAGE: usize = PAGE_SIZE / BLOCK as usize;
/// How many free slots move between a thread and the table at once.
const BATCH: usize = if cfg!(feature = "loom") { 1 } else { 256 };

/// One thread's own free slots, each as its last token, so that it takes the table's lock only once a batch.
#[derive(Default)]
pub struct Spares(Vec<Token>);

struct Blocks {
    /// For each block, the slots that no thread has.
    free: Vec<u64>,
    /// The last generation of each free slot. The slot itself is not read, since another core wrote it last.
    generations: Vec<[u32; BLOCK as usize]>,
    with_room: BTreeSet<u32>,
    in_use: BTreeSet<u32>,
}

pub struct Table<Payload> {
    slots: Pages<Slot<Payload>, PAGE_SIZE, PAGE_COUNT>,
    /// For each block in use, the [`owner_bit`] of all that have armed a slot of it.
    owners: Pages<AtomicU64, BLOCKS_PER_PAGE, PAGE_COUNT>,
    blocks: Mutex<Blocks>,
}

/// Loom's primitives cannot be made in a constant.
macro_rules! constructor {
    ($($constness:tt)?) => {
        pub $($constness)? fn new() -> Self {
            let with_room = BTreeSet::new();
            let blocks = Blocks { free: Vec::new(), generations: Vec::new(), with_room, in_use: BTreeSet::new() };
            Self { slots: Pages::new(), owners: Pages::new(), blocks: Mutex::new(blocks) }
        }
    };
}

impl<Payload: Default> Table<Payload> {
    #[cfg(not(feature = "loom"))]
    constructor!(const);
    #[cfg(feature = "loom")]
    constructor!();

    /// The slot at an index, whatever its generation. Any number is safe to ask for.
    #[inline]
    pub fn slot(&self, index: u32) -> Option<&Slot<Payload>> {
        self.slots.get(index as usize)
    }

    /// Callbacks mostly come in the order of their slots, so those after this one will be needed soon.
    #[inline(always)]
    pub fn prefetch_after(&self, slot: &Slot<Payload>) {
        crate::prefetch(std::ptr::from_ref(slot).wrapping_add(6).addr());
    }

    /// Every slot that is armed and not yet recycled.
    pub fn occupied(&self) -> impl Iterator<Item = (Token, &Slot<Payload>)> {
        self.occupied_where(|_| true)
    }

    /// Those of one owner.
    pub fn owned_by(&self, owner: u32) -> impl Iterator<Item = (Token, &Slot<Payload>)> {
        let has_owner = move |block| self.owners_of(block).is_some_and(|it| it.load(Relaxed) & owner_bit(owner) != 0);
        self.occupied_where(has_owner).filter(move |(_, slot)| slot.owner() == owner)
    }

    /// How many slots a listing has to visit at most.
    pub fn slots_in_use(&self) -> usize {
        lock(&self.blocks).in_use.len() * BLOCK as usize
    }

    /// Takes a free slot. `None` when all are in use.
    #[inline]
    pub fn reserve(&self, spares: &mut Spares) -> Option<(Token, &Slot<Payload>)> {
        if spares.0.is_empty() {
            self.refill(spares);
        }
        let token = spares.0.pop()?.successor();
        Some((token, self.slot(token.index())?))
    }

    /// Fills in a slot, and publishes it.
    ///
    /// # Safety
    /// The caller must have reserved the slot under this token, and not armed it yet.
    #[inline(always)]
    pub unsafe fn arm(&self, token: Token, slot: &Slot<Payload>, entry: Entry<Payload>, start: Start) {
        self.prefetch_after(slot);
        self.set_owner(token, slot, entry.owner);
        // SAFETY: as the caller promises.
        unsafe { slot.arm(token, entry, start) }
    }

    /// For a slot that the caller has reserved or pinned.
    #[inline(always)]
    pub fn set_owner(&self, token: Token, slot: &Slot<Payload>, owner: u32) {
        let bit = owner_bit(owner);
        if let Some(owners) = self.owners_of(token.index() / BLOCK).filter(|it| it.load(Relaxed) & bit == 0) {
            owners.fetch_or(bit, Relaxed);
        }
        slot.owner.store(owner, Relaxed);
    }

    /// Takes back a slot that the caller reserved and never armed, or whose ending it was handed.
    #[inline(always)]
    pub fn recycle(&self, token: Token, slot: &Slot<Payload>, spares: &mut Spares) {
        slot.set_free();
        spares.0.push(token);
        if spares.0.len() >= BATCH + BLOCK as usize * 2 {
            self.take_back(spares);
        }
    }

    /// Takes back all of a thread's spares.
    #[cold]
    pub fn take_back(&self, spares: &mut Spares) {
        let blocks = &mut *lock(&self.blocks);
        for neighbours in spares.0.chunk_by(|one, next| one.index() / BLOCK == next.index() / BLOCK) {
            let block = neighbours[0].index() / BLOCK;
            let (free, generations) = (&mut blocks.free[block as usize], &mut blocks.generations[block as usize]);
            if *free == 0 {
                blocks.with_room.insert(block);
            }
            *free |= neighbours.iter().fold(0, |bits, token| {
                generations[(token.index() % BLOCK) as usize] = token.generation();
                bits | 1 << (token.index() % BLOCK)
            });
            if *free == WHOLE_BLOCK {
                blocks.in_use.remove(&block);
                self.owners_of(block).inspect(|owners| owners.store(0, Relaxed));
            }
        }
        spares.0.clear();
    }

    /// The lowest blocks go first, so that the high ones fall out of use after a peak.
    #[cold]
    fn refill(&self, spares: &mut Spares) {
        let blocks = &mut *lock(&self.blocks);
        while spares.0.len() < BATCH
            && let Some(block) = blocks.with_room.pop_first().or_else(|| self.grow(blocks))
        {
            let free = std::mem::take(&mut blocks.free[block as usize]);
            let last = |place| Token::new(block * BLOCK + place, blocks.generations[block as usize][place as usize]);
            if free == WHOLE_BLOCK {
                spares.0.extend((0..BLOCK).map(last));
            } else {
                spares.0.extend((0..BLOCK).filter(|place| free >> place & 1 != 0).map(last));
            }
            blocks.in_use.insert(block);
        }
        spares.0.reverse();
    }

    fn grow(&self, blocks: &mut Blocks) -> Option<u32> {
        let block = blocks.free.len();
        self.slots.get_or_grow(block * BLOCK as usize)?;
        self.owners.get_or_grow(block)?;
        blocks.free.push(WHOLE_BLOCK);
        blocks.generations.push([0; BLOCK as usize]);
        Some(block as u32)
    }

    #[inline]
    fn owners_of(&self, block: u32) -> Option<&AtomicU64> {
        self.owners.get(block as usize)
    }

    fn occupied_where(&self, wants: impl Fn(u32) -> bool) -> impl Iterator<Item = (Token, &Slot<Payload>)> {
        let blocks: Vec<u32> = lock(&self.blocks).in_use.iter().copied().filter(|&block| wants(block)).collect();
        blocks.into_iter().flat_map(|block| block * BLOCK..(block + 1) * BLOCK).filter_map(|index| {
            let slot = self.slot(index)?;
            Some((slot.occupant(index)?, slot))
        })
    }
}

impl<Payload: Default> Default for Table<Payload> {
    fn default() -> Self {
        Self::new()
    }
}

#[inline]
fn owner_bit(owner: u32) -> u64 {
    1 << (owner % u64::BITS)
}
