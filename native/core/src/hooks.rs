//! The hook table: one function and its argument for each kind of callback.

use std::sync::Arc;

use arc_swap::{ArcSwapOption, Guard};

use crate::tag::Kind;

#[derive(Debug, PartialEq, Eq)]
pub struct OutOfRange(pub i32);

impl std::fmt::Display for OutOfRange {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "there is no hook {}: the ids are 0 to {}", self.0, Kind::COUNT - 1)
    }
}

impl std::error::Error for OutOfRange {}

/// A hook is replaced whole, so a reader never pairs one's function with another's argument. It is dropped when it
/// has left the table and its last reader has let go.
pub struct HookTable<Hook>([ArcSwapOption<Hook>; Kind::COUNT]);

impl<Hook> HookTable<Hook> {
    pub const fn new() -> Self {
        Self([const { ArcSwapOption::const_empty() }; Kind::COUNT])
    }

    /// Sets or clears an entry, and returns what was there. Waits for no reader, so a hook may call it.
    pub fn set(&self, id: i32, hook: Option<Arc<Hook>>) -> Result<Option<Arc<Hook>>, OutOfRange> {
        Ok(self.entry(id)?.swap(hook))
    }

    /// Reads an entry without a lock.
    pub fn get(&self, id: i32) -> Result<Guard<Option<Arc<Hook>>>, OutOfRange> {
        Ok(self.entry(id)?.load())
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(|entry| entry.load().is_none())
    }

    fn entry(&self, id: i32) -> Result<&ArcSwapOption<Hook>, OutOfRange> {
        usize::try_from(id).ok().and_then(|id| self.0.get(id)).ok_or(OutOfRange(id))
    }
}

impl<Hook> Default for HookTable<Hook> {
    fn default() -> Self {
        Self::new()
    }
}
