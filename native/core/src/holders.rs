//! Who has a use for an event's record: the game's references, as far as they were seen, and Clarion's claims. Both
//! counts are one word, so exactly one caller finds that it was the last.

use crate::sync::atomic::AtomicU64;
use crate::sync::atomic::Ordering::SeqCst;

const CLAIMS: u64 = u32::MAX as u64;
const GAME: u64 = 1 << 32;

pub struct Holders(AtomicU64);

/// Who is left after a release of the game's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Left {
    Game,
    Claims,
    Nobody,
    /// The game has released a reference that it was not seen to get.
    Unknown,
}

impl Holders {
    #[inline]
    pub fn new(games: u32) -> Self {
        Self(AtomicU64::new(u64::from(games) * GAME))
    }

    #[inline]
    pub fn has_game(&self) -> bool {
        self.0.load(SeqCst) >= GAME
    }

    #[inline]
    pub fn has_claims(&self) -> bool {
        self.0.load(SeqCst) & CLAIMS != 0
    }

    #[inline]
    pub fn retain(&self) {
        let _ = self.0.fetch_update(SeqCst, SeqCst, |word| word.checked_add(GAME));
    }

    #[inline]
    pub fn release(&self) -> Left {
        match self.0.fetch_update(SeqCst, SeqCst, |word| word.checked_sub(GAME)).map(|before| before - GAME) {
            Ok(0) => Left::Nobody,
            Ok(1..GAME) => Left::Claims,
            Ok(_) => Left::Game,
            Err(_) => Left::Unknown,
        }
    }

    /// Returns whether the game holds the event.
    #[inline]
    pub fn add_claim(&self) -> bool {
        self.0.fetch_add(1, SeqCst) >= GAME
    }

    #[inline]
    pub fn drop_claim(&self) -> Left {
        match self.0.fetch_sub(1, SeqCst) - 1 {
            0 => Left::Nobody,
            1..GAME => Left::Claims,
            _ => Left::Game,
        }
    }
}
