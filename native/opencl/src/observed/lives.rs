//! Counts the game's objects, to name leaks and the uses of released objects.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use clarion_core::lock;
use once_cell::sync::Lazy;
use opencl3::memory::CL_MEM_SIZE;
use rustc_hash::FxHashMap;

use super::listener::{Interest, listener};
use super::{arguments, released};
use crate::binding;
use crate::driver::handle::{Buffer, Handle};
use crate::driver::row::{Call, Returned, Role};
use crate::driver::{Id, Word};
use crate::ledger::events;

const CONTEXT: &str = "context";
const KERNEL: &str = "kernel";

/// An object or a mapped region that the game has not released before its context, or another parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Leak {
    pub kind: &'static str,
    /// The label of the game's line that made it, or 0.
    pub site: u32,
}

/// All of one kind that one line has made.
#[derive(Clone, Copy)]
pub struct Alive {
    pub kind: &'static str,
    pub site: u32,
    pub count: u64,
    pub bytes: u64,
}

struct Life {
    as_leak: Leak,
    /// Of memory that is its own.
    bytes: u64,
    references: u32,
    is_context_released: Arc<AtomicBool>,
}

#[derive(Default)]
struct Lives {
    objects: FxHashMap<Id, Life>,
    /// One address may be mapped several times.
    regions: FxHashMap<Word, Vec<Life>>,
    /// Each sort of leak that a binding has released with its parent, and how many there are of it.
    with_parents: indexmap::IndexMap<(&'static str, u32), u64>,
}

static LIVES: Lazy<Mutex<Lives>> = Lazy::new(Mutex::default);

pub(super) fn are_followed() -> bool {
    Interest::Summary.is_on() || Interest::Errors.is_on()
}

/// For when they are followed no longer, and the counts would go wrong.
pub fn forget() {
    let lives = &mut *lock(&LIVES);
    (lives.objects, lives.regions) = Default::default();
}

/// Each leak with a count.
pub fn leaks() -> Vec<(Leak, u64)> {
    let Lives { objects, regions, with_parents } = &*lock(&LIVES);
    let outliving =
        objects.values().chain(regions.values().flatten()).filter(|it| it.is_context_released.load(Relaxed));
    let released = with_parents.iter().map(|(&(kind, site), &count)| (Leak { kind, site }, count));
    outliving.map(|life| (life.as_leak, 1)).chain(released).filter(|&(_, count)| count > 0).collect()
}

/// What the game has in the contexts that it still holds, the largest first.
pub fn alive() -> Vec<Alive> {
    let Lives { objects, regions, .. } = &*lock(&LIVES);
    let mut sorts = std::collections::BTreeMap::new();
    for life in objects.values().chain(regions.values().flatten()).filter(|it| !it.is_context_released.load(Relaxed)) {
        let Leak { kind, site } = life.as_leak;
        let sort = sorts.entry(life.as_leak).or_insert(Alive { kind, site, count: 0, bytes: 0 });
        sort.count += 1;
        sort.bytes += life.bytes;
    }
    let mut all: Vec<_> = sorts.into_values().collect();
    all.sort_by_key(|sort| std::cmp::Reverse((sort.bytes, sort.count)));
    all
}

/// The binding is about to release an object that the game has not. Returns what [`withdraw`] takes.
pub fn note_going_with_parent(object: Id) -> Option<usize> {
    let Lives { objects, with_parents, .. } = &mut *lock(&LIVES);
    let Leak { kind, site } = objects.get(&object).filter(|_| Interest::Summary.is_on())?.as_leak;
    let entry = with_parents.entry((kind, site));
    let sort = entry.index();
    *entry.or_default() += 1;
    Some(sort)
}

/// By the binding's own count, the release that follows is the game's last.
pub fn note_last_release(object: Id) {
    lock(&LIVES).objects.entry(object).and_modify(|life| life.references = 1);
}

/// The game has released such an object after all.
pub fn withdraw(sort: usize) {
    if let Some((_, count)) = lock(&LIVES).with_parents.get_index_mut(sort) {
        *count = count.saturating_sub(1);
    }
}

/// Comes before the driver's call, after which another object may have the address.
pub(super) fn before(call: &Call) {
    let Some(object) = call.get(Role::Released).map(|object| object as Id) else { return };
    // A binding with objects refuses a release too many, and reports that by itself.
    if let Some(kind) = released::kind_of(object).filter(|_| Interest::Errors.is_on() && binding::is_raw()) {
        return listener().error(&format!("a released {kind} in {}", call.row.name), "", None);
    }
    let objects = &mut lock(&LIVES).objects;
    let Some(life) = objects.get_mut(&object) else { return };
    life.references -= 1;
    if life.references == 0 {
        life.is_context_released.fetch_or(life.as_leak.kind == CONTEXT, Relaxed);
        released::add(object, life.as_leak.kind);
        arguments::end(object);
        objects.remove(&object);
    }
}

/// Comes after a call that has succeeded.
pub(super) fn after(call: &Call, returned: Returned) {
    let parent = call.objects().next().unwrap_or(0);
    let add = |object: Id, kind| {
        let life = new_life(kind, parent, own_bytes(call, object));
        if kind == KERNEL {
            arguments::begin(object, parent);
        } else if let Some(gate) = events::find(object).and_then(|event| event.gate().cloned()) {
            gate.site.store(life.as_leak.site, Relaxed);
        }
        released::remove(object);
        lock(&LIVES).objects.insert(object, life);
    };
    if returned.event != 0 && !returned.is_own_event {
        add(returned.event, "event");
    }
    (0..returned.count as usize).map_while(|index| call.read(Role::KernelsOut, index)).for_each(|it| add(it, KERNEL));
    if let Some(kind) = kind_of(call.row.result).filter(|_| returned.result != 0) {
        add(returned.result as Id, kind);
    } else if call.row.name.starts_with("clRetain") {
        // A handler may so take back an object that the game had released.
        released::remove(parent);
        lock(&LIVES).objects.entry(parent).and_modify(|life| life.references += 1);
    } else if call.row.name == "clEnqueueSVMFree" {
        // SAFETY: the driver has just read as many pointers there.
        let freed = (0..call.words[1] as u32 as usize)
            .map(|it| unsafe { (call.words[2] as *const Id).add(it).read_unaligned() });
        let objects = &mut lock(&LIVES).objects;
        for address in freed {
            objects.remove(&address);
        }
    } else if call.row.result == Role::NewMapping {
        let life = new_life("mapped region", parent, 0);
        lock(&LIVES).regions.entry(returned.result).or_default().push(life);
    } else if let Some(address) = call.get(Role::Mapping) {
        let regions = &mut lock(&LIVES).regions;
        if regions.get_mut(&address).is_some_and(|all| all.pop().is_some() && all.is_empty()) {
            regions.remove(&address);
        }
    }
}

fn kind_of(result: Role) -> Option<&'static str> {
    Some(match result {
        Role::NewContext => CONTEXT,
        Role::NewQueue => "queue",
        Role::NewEvent => "event",
        Role::NewBuffer => "buffer",
        Role::NewProgram => "program",
        Role::NewKernel => KERNEL,
        Role::NewSharedMemory => "block of shared memory",
        Role::NewSampler => "sampler",
        Role::NewObject => "extension's object",
        _ => return None,
    })
}

fn own_bytes(call: &Call, made: Id) -> u64 {
    match call.row.result {
        Role::NewSharedMemory => call.get(Role::Bytes).unwrap_or(0) as u64,
        Role::NewBuffer if call.row.name != "clCreateSubBuffer" => {
            // SAFETY: the driver has just made it.
            unsafe { Handle::<Buffer>::new(made) }.number(CL_MEM_SIZE).unwrap_or(0)
        }
        _ => 0,
    }
}

fn new_life(kind: &'static str, parent: Id, bytes: u64) -> Life {
    let site = if Interest::Summary.is_on() || bytes > 0 { listener().site() } else { 0 };
    let inherited = lock(&LIVES).objects.get(&parent).map(|it| it.is_context_released.clone());
    let is_context_released = inherited.filter(|_| kind != CONTEXT).unwrap_or_default();
    Life { as_leak: Leak { kind, site }, bytes, references: 1, is_context_released }
}
