//! Statistics. Each thread counts by itself, without atomic additions, and a snapshot adds the threads up.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use clarion_core::tag::Kind;

#[derive(Clone, Copy)]
enum Count {
    Registered,
    Delivered,
    Failed,
    Threw,
    Ended,
}

#[derive(Default)]
pub struct Counters([[AtomicU64; 5]; Kind::COUNT]);

impl Counters {
    #[inline]
    pub fn registration(&self, kind: Kind) {
        self.add(kind, Count::Registered);
    }

    #[inline]
    pub fn delivery(&self, kind: Kind, status: i32) {
        self.add(kind, Count::Delivered);
        if status < 0 {
            self.failure(kind);
        }
    }

    pub fn failure(&self, kind: Kind) {
        self.add(kind, Count::Failed);
    }

    pub fn exception(&self, kind: Kind) {
        self.add(kind, Count::Threw);
    }

    #[inline]
    pub fn end(&self, kind: Kind) {
        self.add(kind, Count::Ended);
    }

    #[inline]
    fn add(&self, kind: Kind, count: Count) {
        let counter = &self.0[kind as usize][count as usize];
        counter.store(counter.load(Relaxed) + 1, Release);
    }
}

/// For each kind in turn, how many were registered, delivered, failed, threw and are pending, over all `threads`.
pub fn totals<'a, All: Iterator<Item = &'a Counters>>(threads: impl Fn() -> All) -> impl Iterator<Item = i64> {
    (0..Kind::COUNT).flat_map(move |kind| {
        // Later stages are read first, so that none is ever ahead of the registrations.
        let [ended, threw, failed, delivered, registered] =
            [Count::Ended, Count::Threw, Count::Failed, Count::Delivered, Count::Registered]
                .map(|count| threads().map(|it| it.0[kind][count as usize].load(Acquire) as i64).sum::<i64>());
        [registered, delivered, failed, threw, registered - ended]
    })
}
