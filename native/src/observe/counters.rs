//! Statistics. Each thread counts by itself, without atomic additions, and a snapshot adds the threads up.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use clarion_core::tag::Kind;

use crate::{jvm, mail, thread};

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

/// What `dev.clarion.Statistics` reads: attached threads, backlog, then for each kind how many were registered,
/// delivered, failed, threw and are pending, then the percentiles.
pub fn snapshot() -> Vec<i64> {
    let mut numbers = vec![jvm::attached_driver_threads().into(), mail::backlog() as i64];
    for kind in 0..Kind::COUNT {
        // Later stages are read first, so that none is ever ahead of the registrations.
        let [ended, threw, failed, delivered, registered] =
            [Count::Ended, Count::Threw, Count::Failed, Count::Delivered, Count::Registered].map(|count| {
                thread::all().map(|it| it.counters.0[kind][count as usize].load(Acquire) as i64).sum::<i64>()
            });
        numbers.extend([registered, delivered, failed, threw, registered - ended]);
    }
    numbers.extend(super::diagnostics::percentiles());
    numbers
}
