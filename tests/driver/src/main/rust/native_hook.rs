//! A profiler's native hook. It comes in two variants, so that a test can tell whose argument each was given.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Relaxed, Release};

pub type Function = extern "C" fn(&Log, &[u64; RECORD_WORDS]);
pub const VARIANTS: [Function; 2] = [hear::<0>, hear::<1>];

const RECORD_WORDS: usize = 5;
const KEPT_RECORDS: usize = 4;

/// The hook's argument, laid out as `NativeHook.java` reads it.
#[repr(C)]
pub struct Log {
    variant: u64,
    strays: AtomicU64,
    calls: AtomicU64,
    first_records: [[AtomicU64; RECORD_WORDS]; KEPT_RECORDS],
}

extern "C" fn hear<const VARIANT: u64>(log: &Log, record: &[u64; RECORD_WORDS]) {
    if log.variant != VARIANT {
        log.strays.fetch_add(1, Relaxed);
    }
    if let Some(copy) = log.first_records.get(log.calls.fetch_add(1, Relaxed) as usize) {
        copy.iter().zip(record).for_each(|(to, &word)| to.store(word, Release));
    }
}
