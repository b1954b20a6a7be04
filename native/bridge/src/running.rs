//! Which event handlers are running. An event that the game has released is alive for as long as one of its own is.

use std::sync::Mutex;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use clarion_core::lock;
use clarion_core::pool::{Lease, Pool};

static THREADS: Pool<Running> = Pool::new();

/// The slots of one thread's handlers. They seldom nest, so only those that do take a lock.
#[derive(Default)]
pub struct Running {
    depth: AtomicU32,
    outermost: AtomicU32,
    nested: Mutex<Vec<u32>>,
}

pub fn lease() -> Lease<Running> {
    THREADS.lease()
}

/// Java compares each slot's event with the one that it asks about, so a slot that has just ended does no harm.
pub fn all() -> Vec<i64> {
    let mut all = Vec::new();
    for thread in THREADS.iter().filter(|thread| thread.depth.load(Relaxed) > 0) {
        all.push(thread.outermost.load(Relaxed).into());
        all.extend(lock(&thread.nested).iter().map(|&index| i64::from(index)));
    }
    all
}

impl Running {
    #[inline(always)]
    pub fn push(&self, index: u32) {
        let depth = self.depth.load(Relaxed);
        if depth == 0 {
            self.outermost.store(index, Relaxed)
        } else {
            self.nest(Some(index))
        }
        self.depth.store(depth + 1, Relaxed);
    }

    #[inline(always)]
    pub fn pop(&self) {
        let depth = self.depth.load(Relaxed) - 1;
        self.depth.store(depth, Relaxed);
        if depth > 0 {
            self.nest(None);
        }
    }

    #[cold]
    fn nest(&self, index: Option<u32>) {
        let nested = &mut *lock(&self.nested);
        match index {
            Some(index) => nested.push(index),
            None => _ = nested.pop(),
        }
    }
}
