//! Records that each belong to one thread at a time, and that any thread may read. None is ever freed: it passes on
//! to a later thread.

use std::ops::Deref;
use std::sync::{Mutex, PoisonError};

use crossbeam_utils::CachePadded;

pub struct Pool<T: 'static> {
    all: boxcar::Vec<CachePadded<T>>,
    unused: Mutex<Vec<&'static T>>,
}

/// Gives its record back when dropped.
pub struct Lease<T: 'static> {
    pub record: &'static T,
    pool: &'static Pool<T>,
}

impl<T: Default> Pool<T> {
    pub const fn new() -> Self {
        Self { all: boxcar::Vec::new(), unused: Mutex::new(Vec::new()) }
    }

    pub fn lease(&'static self) -> Lease<T> {
        let unused = self.unused.lock().unwrap_or_else(PoisonError::into_inner).pop();
        Lease { record: unused.unwrap_or_else(|| &self.all[self.all.push(Default::default())]), pool: self }
    }

    pub fn iter(&'static self) -> impl Iterator<Item = &'static T> {
        self.all.iter().map(|(_, record)| &**record)
    }
}

impl<T: Default> Default for Pool<T> {
    fn default() -> Self {
        Self::new()
    }
}

impl<T> Deref for Lease<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        self.record
    }
}

impl<T> Drop for Lease<T> {
    fn drop(&mut self) {
        self.pool.unused.lock().unwrap_or_else(PoisonError::into_inner).push(self.record);
    }
}
