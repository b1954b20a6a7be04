//! The objects that the game has released. A use of one is reported before it can crash.

use std::sync::Mutex;

use clarion_core::lock;
use once_cell::sync::Lazy;
use rustc_hash::FxHashMap;

use crate::driver::Id;

/// At least this many of the latest are remembered.
const GENERATION: usize = 1 << 16;

type Kinds = FxHashMap<Id, &'static str>;

/// The newer generation and the older.
static RELEASED: Lazy<Mutex<[Kinds; 2]>> = Lazy::new(Mutex::default);

pub fn add(object: Id, kind: &'static str) {
    let [newer, older] = &mut *lock(&RELEASED);
    if newer.len() >= GENERATION {
        *older = std::mem::take(newer);
    }
    newer.insert(object, kind);
}

/// A new object has this address.
pub fn remove(object: Id) {
    lock(&RELEASED).iter_mut().for_each(|generation| _ = generation.remove(&object));
}

pub fn kind_of(object: Id) -> Option<&'static str> {
    lock(&RELEASED).iter().find_map(|generation| generation.get(&object).copied())
}
