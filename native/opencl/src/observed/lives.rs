//! Counts the objects of a binding with raw handles, to name leaks and the uses of released objects. A binding with
//! objects does that for itself.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use clarion_core::lock;
use once_cell::sync::Lazy;
use rustc_hash::FxHashMap;

use super::arguments::Arguments;
use super::listener::{Interest, listener};
use super::released;
use crate::binding;
use crate::driver::{Id, Word};

/// What a function makes, by the first of these that its name has.
const KINDS: [(&str, &str); 7] = [
    ("clCreateContext", "context"),
    ("Queue", "queue"),
    ("Kernel", "kernel"),
    ("Program", "program"),
    ("Sampler", "sampler"),
    ("Event", "event"),
    ("", "buffer"),
];

struct Life {
    kind: &'static str,
    references: u32,
    /// The label of the game's line that made it, or 0.
    site: u32,
    is_context_released: Arc<AtomicBool>,
}

#[derive(Default)]
struct Lives {
    objects: FxHashMap<Id, Life>,
    /// One address may be mapped several times.
    regions: FxHashMap<Word, Vec<Life>>,
}

static LIVES: Lazy<Mutex<Lives>> = Lazy::new(Mutex::default);

pub(super) fn are_followed() -> bool {
    binding::is_raw() && (Interest::Summary.is_on() || Interest::Errors.is_on())
}

/// For when they are followed no longer, and the counts would go wrong.
pub fn forget() {
    *lock(&LIVES) = Lives::default();
}

/// The kind and the site of each object and mapped region that has outlived the game's last release of its context.
pub fn leaks() -> Vec<(&'static str, u32)> {
    let Lives { objects, regions } = &*lock(&LIVES);
    let all = objects.values().chain(regions.values().flatten());
    all.filter(|it| it.is_context_released.load(Relaxed)).map(|it| (it.kind, it.site)).collect()
}

/// Comes before the driver's call, after which another object may have the address.
pub(super) fn before(arguments: &Arguments) {
    let object = arguments.words[0] as Id;
    if !arguments.function.starts_with("clRelease") {
        return;
    } else if let Some(kind) = released::kind_of(object).filter(|_| Interest::Errors.is_on()) {
        return listener().error(&format!("a released {kind} in {}", arguments.function), "", None);
    }
    let objects = &mut lock(&LIVES).objects;
    let Some(life) = objects.get_mut(&object) else { return };
    life.references -= 1;
    if life.references == 0 {
        (life.kind == "context").then(|| life.is_context_released.store(true, Relaxed));
        released::add(object, life.kind);
        objects.remove(&object);
    }
}

/// Comes after a call that has succeeded. `event` is the one that the game was given.
pub(super) fn after(arguments: &Arguments, result: Word, event: Option<Id>) {
    let (function, first) = (arguments.function, arguments.words[0] as Id);
    let add = |object: Id, kind| {
        let life = new_life(kind, first);
        released::remove(object);
        lock(&LIVES).objects.insert(object, life);
    };
    event.inspect(|&event| add(event, "event"));
    if function.starts_with("clRetain") {
        // A handler may so take back an object that the game had released.
        released::remove(first);
        lock(&LIVES).objects.entry(first).and_modify(|life| life.references += 1);
    } else if function.starts_with("clEnqueueMap") {
        let life = new_life("mapped region", first);
        lock(&LIVES).regions.entry(result).or_default().push(life);
    } else if function == "clEnqueueUnmapMemObject" {
        let regions = &mut lock(&LIVES).regions;
        if regions.get_mut(&arguments.words[2]).is_some_and(|all| (all.pop(), all.is_empty()).1) {
            regions.remove(&arguments.words[2]);
        }
    } else if function == "clCreateKernelsInProgram" {
        arguments.kernels_made().for_each(|kernel| add(kernel, "kernel"));
    } else if arguments.place(b'E').is_some() {
        let name = function.replace("BuiltInKernels", "");
        KINDS.iter().find(|(word, _)| name.contains(word)).inspect(|(_, kind)| add(result as Id, kind));
    }
}

fn new_life(kind: &'static str, parent: Id) -> Life {
    let site = if Interest::Summary.is_on() { listener().site() } else { 0 };
    let inherited = lock(&LIVES).objects.get(&parent).map(|it| it.is_context_released.clone());
    Life { kind, references: 1, site, is_context_released: inherited.filter(|_| kind != "context").unwrap_or_default() }
}
