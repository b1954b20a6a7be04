//! A pending list: what waits for the commands of one queue, in the order of those commands.

use std::collections::VecDeque;

pub struct PendingList<T> {
    /// Each with its command's number.
    waits: VecDeque<(u64, T)>,
    /// Those that came after a later command's. They take their places in [`sort_in`](Self::sort_in).
    latecomers: Vec<(u64, T)>,
}

impl<T> Default for PendingList<T> {
    fn default() -> Self {
        Self { waits: VecDeque::new(), latecomers: Vec::new() }
    }
}

impl<T> PendingList<T> {
    #[inline(always)]
    pub fn add(&mut self, number: u64, wait: T) {
        if self.latecomers.is_empty() && self.waits.back().is_none_or(|&(last, _)| last <= number) {
            self.waits.push_back((number, wait));
        } else {
            self.latecomers.push((number, wait));
        }
    }

    /// Waits with equal numbers stay in the order in which they were added.
    #[inline]
    pub fn sort_in(&mut self) {
        let Some(least) = self.latecomers.iter().map(|&(number, _)| number).min() else { return };
        let mut later: Vec<_> =
            self.waits.drain(self.waits.partition_point(|&(number, _)| number <= least)..).collect();
        later.append(&mut self.latecomers);
        later.sort_by_key(|&(number, _)| number);
        self.waits.extend(later);
    }

    /// Counts from the oldest, and leaves out the latecomers.
    #[inline]
    pub fn get(&self, place: usize) -> Option<&T> {
        self.waits.get(place).map(|(_, wait)| wait)
    }

    pub fn first_mut(&mut self) -> Option<&mut T> {
        self.waits.front_mut().map(|(_, wait)| wait)
    }

    #[inline]
    pub fn pop(&mut self) -> Option<T> {
        self.waits.pop_front().map(|(_, wait)| wait)
    }

    #[inline]
    pub fn pop_if(&mut self, condition: impl FnOnce(&T) -> bool) -> Option<T> {
        self.waits.pop_front_if(|(_, wait)| condition(wait)).map(|(_, wait)| wait)
    }

    /// Takes out those that match, in order.
    pub fn extract(&mut self, mut condition: impl FnMut(&T) -> bool) -> Vec<T> {
        self.sort_in();
        let (taken, kept): (VecDeque<_>, _) = self.waits.drain(..).partition(|(_, wait)| condition(wait));
        self.waits = kept;
        taken.into_iter().map(|(_, wait)| wait).collect()
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.waits.iter().chain(&self.latecomers).map(|(_, wait)| wait)
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.waits.len() + self.latecomers.len()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }
}
