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

/// For each live kernel, those of its arguments that may be objects, by their places.
static ARGUMENTS: Lazy<Mutex<FxHashMap<Id, FxHashMap<u32, Id>>>> = Lazy::new(Mutex::default);

pub fn add(object: Id, kind: &'static str) {
    lock(&ARGUMENTS).remove(&object);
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

/// A kernel does not keep its arguments alive.
pub fn note_argument(kernel: Id, place: u32, value: Option<Id>) {
    lock(&ARGUMENTS).entry(kernel).or_default().insert(place, value.unwrap_or(0));
}

/// The place and the kind of an argument that has been released since it was set.
pub fn argument_of(kernel: Id) -> Option<(u32, &'static str)> {
    lock(&ARGUMENTS).get(&kernel)?.iter().find_map(|(&place, &value)| Some((place, kind_of(value)?)))
}
