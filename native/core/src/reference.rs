//! Clarion's one reference to a driver's object, which any number of users share. This only counts: its caller
//! retains and releases as it is told, with no lock held.

use crate::sync::atomic::AtomicU64;
use crate::sync::atomic::Ordering::{AcqRel, Acquire};

// The word: the threads that are retaining (31 bits from bit 33), one flag, and the users (32 bits).
const USER: u64 = 1;
const USERS: u64 = u32::MAX as u64;
/// The game has released its last reference, and the last thread to finish retaining must pass that on.
const IS_OWED: u64 = 1 << 32;
const RETAINER: u64 = 1 << 33;

#[derive(Default)]
pub struct SharedReference(AtomicU64);

impl SharedReference {
    #[inline]
    pub fn is_held(&self) -> bool {
        self.0.load(Acquire) & USERS != 0
    }

    pub fn is_being_retained(&self) -> bool {
        self.0.load(Acquire) >= RETAINER
    }

    /// Becomes a user, if there is a reference.
    #[inline]
    pub fn share(&self) -> bool {
        self.0.fetch_update(AcqRel, Acquire, |word| (word & USERS != 0).then_some(word + USER)).is_ok()
    }

    /// True for the last user, which must release the reference.
    #[inline]
    #[must_use]
    pub fn leave(&self) -> bool {
        self.0.fetch_sub(USER, AcqRel) & USERS == USER
    }

    /// Comes while the game still holds the object. It then stays alive until [`end_retain`](Self::end_retain).
    #[inline]
    pub fn begin_retain(&self) {
        self.0.fetch_add(RETAINER, AcqRel);
    }

    /// Becomes a user, if the driver has given a reference. Returns how many references the caller must release.
    #[inline]
    #[must_use]
    pub fn end_retain(&self, has_retained: bool) -> u32 {
        let pays = |word: u64| word & !USERS == RETAINER | IS_OWED;
        let after = |word| word - RETAINER + u64::from(has_retained) - if pays(word) { IS_OWED } else { 0 };
        let (Ok(before) | Err(before)) = self.0.fetch_update(AcqRel, Acquire, |word| Some(after(word)));
        u32::from(pays(before)) + u32::from(has_retained && before & USERS != 0)
    }

    /// The game is releasing its last reference. True if a thread that is retaining will do that in its place.
    #[inline]
    #[must_use]
    pub fn takes_over_release(&self) -> bool {
        let takes = |word| word >= RETAINER && word & IS_OWED == 0;
        self.0.fetch_update(AcqRel, Acquire, |word| takes(word).then_some(word | IS_OWED)).is_ok()
    }
}
