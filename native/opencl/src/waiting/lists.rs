//! A pending list for each queue, by the queue's serial. Nothing that may call the driver is dropped under its locks.

use clarion_core::pending::PendingList;
use once_cell::sync::Lazy;

use crate::ledger::Map;

pub struct Lists<T>(Lazy<Map<u32, PendingList<T>>>);

impl<T> Lists<T> {
    pub const fn new() -> Self {
        Self(Lazy::new(Map::default))
    }

    /// True if the queue had no list.
    #[inline]
    pub fn add(&self, queue: u32, number: u64, wait: T) -> bool {
        let mut is_new = false;
        let mut list = self.0.entry(queue).or_insert_with(|| {
            is_new = true;
            PendingList::default()
        });
        list.add(number, wait);
        is_new
    }

    /// `work` runs under a lock.
    #[inline]
    pub fn with<R>(&self, queue: u32, work: impl FnOnce(&mut PendingList<T>) -> Option<R>) -> Option<R> {
        let mut list = self.0.get_mut(&queue)?;
        list.sort_in();
        work(&mut list)
    }

    pub fn take(&self, queue: u32) -> Vec<T> {
        self.0.remove(&queue).map_or_else(Vec::new, |(_, mut list)| list.extract(|_| true))
    }

    /// True if the queue has no list afterwards.
    pub fn remove_if_empty(&self, queue: u32) -> bool {
        self.0.remove_if(&queue, |_, list| list.is_empty()).is_some() || !self.0.contains_key(&queue)
    }

    pub fn queues(&self) -> Vec<u32> {
        self.0.iter().map(|list| *list.key()).collect()
    }

    pub fn total(&self) -> usize {
        self.0.iter().map(|list| list.len()).sum()
    }
}
