//! What each kernel's arguments have been set to. A kernel that is older than the observer has no entry.

use std::collections::BTreeMap;
use std::sync::Mutex;

use clarion_core::lock;
use once_cell::sync::Lazy;
use rustc_hash::FxHashMap;

use super::released;
use crate::driver::Id;

/// By their places: the value if that may be an object, and otherwise 0.
static KERNELS: Lazy<Mutex<FxHashMap<Id, BTreeMap<u32, Id>>>> = Lazy::new(Mutex::default);

/// A clone has the arguments of the kernel that it is made from.
pub fn begin(kernel: Id, made_from: Id) {
    let kernels = &mut *lock(&KERNELS);
    kernels.insert(kernel, kernels.get(&made_from).cloned().unwrap_or_default());
}

pub fn end(kernel: Id) {
    lock(&KERNELS).remove(&kernel);
}

pub fn set(kernel: Id, place: u32, value: Option<Id>) {
    if let Some(arguments) = lock(&KERNELS).get_mut(&kernel) {
        arguments.insert(place, value.unwrap_or(0));
    }
}

pub fn unset(kernel: Id, count: u32) -> Vec<u32> {
    let missing = |arguments: &BTreeMap<u32, Id>| (0..count).filter(|place| !arguments.contains_key(place)).collect();
    lock(&KERNELS).get(&kernel).map(missing).unwrap_or_default()
}

/// The place and the kind of one that has been released since it was set. A kernel does not keep them alive.
pub fn released(kernel: Id) -> Option<(u32, &'static str)> {
    lock(&KERNELS).get(&kernel)?.iter().find_map(|(&place, &value)| Some((place, released::kind_of(value)?)))
}
