//! The events of a binding with raw handles: each one's queue, its place in that queue, and the game's count.
//!
//! Java reads the records in place, and marks one while a handler needs its event, so registering takes no native call
//! and no reference. If the game releases a marked event, that reference is taken over until the mark is gone.

use std::collections::hash_map::Entry;
use std::sync::Mutex;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64};

use clarion_core::lock;
use clarion_core::pages::Pages;
use once_cell::sync::Lazy;
use opencl3::error_codes::{CL_OUT_OF_HOST_MEMORY, CL_SUCCESS};
use opencl3::event::{CL_COMMAND_USER, CL_EVENT_COMMAND_QUEUE, CL_EVENT_COMMAND_TYPE, CL_EVENT_CONTEXT};
use rustc_hash::FxHashMap;

use crate::driver::{self, Id, Outcome};
use crate::handle::{Event, Handle, Owned};
use crate::queues::{self, Facts};
use crate::waiters::{CLOCK, COMMAND_BITS};
use crate::{beginnings, contexts, user_events};

pub const PAGE_SIZE: usize = 1 << 12;
const PAGE_COUNT: usize = 1 << 14;
pub const HINT_BITS: u32 = 15;
pub const GOLDEN_RATIO: u64 = 0x9E37_79B9_7F4A_7C15;

#[derive(Default)]
#[repr(C)]
pub struct Record {
    /// 0 unless the game holds the event through the entry points, and so cannot release it unseen.
    pub event: AtomicU64,
    pub order: AtomicU64,
    /// Equal for the events of one queue, and for those of one context that have none.
    pub origin: AtomicU64,
    /// How often Java has begun to need the event. Only Java writes it.
    pub marks: AtomicU64,
    /// The place of the event that came next, which a game is likely to register next.
    pub successor: AtomicU64,
    context: AtomicU64,
    queue: AtomicU64,
}

/// Where an event belongs. The queue is 0 for a user event.
#[derive(Clone, Copy)]
pub struct Home {
    pub context: Id,
    pub queue: Id,
    /// `None` if there is no queue, or Clarion does not know it.
    pub facts: Option<Facts>,
}

struct Count {
    event: Id,
    home: Home,
    /// The game's, as far as they were seen.
    references: u32,
    /// How many of the marks have ended.
    unmarks: u64,
    /// Clarion has a reference.
    is_taken: bool,
}

#[derive(Default)]
struct Table {
    places: FxHashMap<Id, u32>,
    counts: Vec<Count>,
    free: Vec<u32>,
    last_order: u64,
    last_place: u32,
    /// With the queues' revision at the time. It spares most commands a second lock.
    last_home: Option<(u64, Home)>,
}

pub static RECORDS: Pages<Record, PAGE_SIZE, PAGE_COUNT> = Pages::new();
/// By a hash of an event's address, the place where it probably is.
pub static HINTS: [AtomicU32; 1 << HINT_BITS] = [const { AtomicU32::new(0) }; 1 << HINT_BITS];
static TABLE: Lazy<Mutex<Table>> = Lazy::new(Mutex::default);

/// The game has just been given this event by an enqueue on this queue.
pub(crate) fn note_command(event: Id, queue: Id) {
    let (revision, mut table) = (queues::revision(), lock(&TABLE));
    let home = match table.last_home {
        Some((known_at, home)) if known_at == revision && home.queue == queue => home,
        _ => {
            drop(table);
            // SAFETY: the driver has just accepted the queue.
            let Some(facts) = beginnings::adopt_queue(unsafe { Handle::new(queue) }) else { return };
            table = lock(&TABLE);
            table.last_home.insert((revision, Home { context: facts.context, queue, facts: Some(facts) })).1
        }
    };
    table.add(event, home, false);
}

pub(crate) fn note_user_event(event: Id, context: Id) {
    lock(&TABLE).add(event, Home { context, queue: 0, facts: None }, false);
}

pub(crate) fn count_retain(event: Id) {
    let Table { places, counts, .. } = &mut *lock(&TABLE);
    if let Some(&place) = places.get(&event).filter(|&&place| record(place).event.load(Relaxed) != 0) {
        counts[place as usize].references += 1;
    }
}

/// `clReleaseEvent`.
pub(crate) fn release(event: Owned<Event>) -> i32 {
    let mut table = lock(&TABLE);
    let Some(&place) = table.places.get(&event.handle().id()) else { return (drop(table), event.release()).1 };
    let is_marked = table.is_marked(place);
    let count = &mut table.counts[place as usize];
    let ends_user_event = count.references == 1 && count.home.queue == 0;
    count.references = count.references.saturating_sub(1);
    // A user event's last release must be seen for what it is. Its handlers have references of their own.
    if is_marked && !count.is_taken && count.home.queue != 0 {
        count.is_taken = true;
        event.into_id();
        return CL_SUCCESS;
    }
    table.tidy(place);
    drop(table);
    if ends_user_event { user_events::release_last(event) } else { event.release() }
}

/// Ends one mark at each of these places.
pub fn unmark(places: &mut [u64]) {
    let mut taken = 0;
    {
        let table = &mut *lock(&TABLE);
        for index in 0..places.len() {
            let place = places[index] as u32;
            let count = &mut table.counts[place as usize];
            count.unmarks = count.unmarks.wrapping_add(1);
            let Count { event, references, is_taken, .. } = *count;
            if (is_taken || references == 0) && !table.is_marked(place) {
                table.counts[place as usize].is_taken = false;
                places[taken] = event;
                taken += usize::from(is_taken);
                table.tidy(place);
            }
        }
    }
    // SAFETY: the table owned these references.
    places[..taken].iter().for_each(|&event| drop(unsafe { Owned::<Event>::new(event) }));
}

/// The place of an event that its hint has missed. Where the record does not show the event, it has a mark for the
/// caller to end: it comes from native code, from an extension or from before Clarion, and so is retained.
pub fn find(event: Handle<Event>) -> Outcome<u32> {
    if let Some(place) = lock(&TABLE).find(event.id()) {
        return Ok(place);
    }
    let home = ask_home(event)?;
    let is_unset = event.number(CL_EVENT_COMMAND_TYPE) == Ok(CL_COMMAND_USER) && !event.has_ended();
    if is_unset {
        user_events::begin(event.id(), home.context);
    } else if home.queue != 0 && home.facts.is_none() {
        flush_for(event, home);
    }
    let reference = (!is_unset).then(|| event.retain()).transpose()?;
    let table = &mut *lock(&TABLE);
    if !table.places.contains_key(&event.id()) {
        table.add(event.id(), home, !is_unset).ok_or(CL_OUT_OF_HOST_MEMORY)?;
        reference.map(Owned::into_id);
    }
    table.find(event.id()).ok_or(CL_OUT_OF_HOST_MEMORY)
}

/// Of a place that Java has found.
pub fn home_at(place: u32) -> Option<Home> {
    lock(&TABLE).counts.get(place as usize).map(|count| count.home)
}

/// The context and the queue of an event that the game is passing in.
#[inline]
pub fn context_and_queue(event: Handle<Event>) -> Outcome<(Id, Id)> {
    match RECORDS.get(hint(event.id()).load(Relaxed) as usize).filter(|it| it.event.load(Acquire) == event.id()) {
        Some(record) => Ok((record.context.load(Relaxed), record.queue.load(Relaxed))),
        None => ask_home(event).map(|home| (home.context, home.queue)),
    }
}

#[inline(never)]
fn ask_home(event: Handle<Event>) -> Outcome<Home> {
    let (context, queue) = (event.number(CL_EVENT_CONTEXT)?, event.number(CL_EVENT_COMMAND_QUEUE)?);
    // SAFETY: an event keeps its context alive.
    beginnings::adopt_context(unsafe { Handle::new(context) });
    Ok(Home { context, queue, facts: queues::facts(queue).filter(|facts| facts.context == context) })
}

/// No drain will flush a queue that is not known.
fn flush_for(event: Handle<Event>, home: Home) {
    if !contexts::profile(home.context).quirks.flush_runs_commands && !event.has_ended() {
        // SAFETY: a queue lives until its commands have ended.
        unsafe { driver::clFlush(home.queue) };
    }
}

#[inline]
fn hint(event: Id) -> &'static AtomicU32 {
    &HINTS[(event.wrapping_mul(GOLDEN_RATIO) >> (64 - HINT_BITS)) as usize]
}

fn record(place: u32) -> &'static Record {
    RECORDS.get(place as usize).expect("a place has its record")
}

impl Table {
    /// `None` if the table is full.
    fn add(&mut self, event: Id, home: Home, is_foreign: bool) -> Option<()> {
        let place = self.free.pop().unwrap_or(self.counts.len() as u32);
        let record = RECORDS.get_or_grow(place as usize)?;
        let unmarks = record.marks.load(Relaxed);
        let count = Count { event, home, references: (!is_foreign).into(), unmarks, is_taken: is_foreign };
        match self.counts.get_mut(place as usize) {
            Some(earlier) => *earlier = count,
            None => self.counts.push(count),
        }
        if let Some(stale) = self.places.insert(event, place) {
            // Native code has released the event that had this address.
            self.counts[stale as usize].references = 0;
            self.counts[stale as usize].is_taken = false;
            self.tidy(stale);
        }
        self.last_order = (self.last_order + 1).max(CLOCK.load(Relaxed) << COMMAND_BITS);
        let of_context = || u64::from(contexts::profile(home.context).serial);
        record.order.store(self.last_order, Relaxed);
        record.origin.store(home.facts.map_or_else(of_context, |it| u64::from(it.serial) << 32), Relaxed);
        record.successor.store(place.into(), Relaxed);
        RECORDS.get(std::mem::replace(&mut self.last_place, place) as usize)?.successor.store(place.into(), Relaxed);
        record.context.store(home.context, Relaxed);
        record.queue.store(home.queue, Relaxed);
        record.event.store(if is_foreign { 0 } else { event }, Release);
        hint(event).store(place, Relaxed);
        Some(())
    }

    fn find(&mut self, event: Id) -> Option<u32> {
        let place = *self.places.get(&event)?;
        let unmarks = &mut self.counts[place as usize].unmarks;
        *unmarks = unmarks.wrapping_sub((record(place).event.load(Relaxed) == 0).into());
        hint(event).store(place, Relaxed);
        Some(place)
    }

    fn is_marked(&self, place: u32) -> bool {
        record(place).marks.load(Relaxed) != self.counts[place as usize].unmarks
    }

    /// Forgets an event that nobody has a reference to, and frees its place once Java is done with that.
    fn tidy(&mut self, place: u32) {
        let Count { event, references: 0, is_taken: false, .. } = self.counts[place as usize] else { return };
        record(place).event.store(0, Relaxed);
        if let Entry::Occupied(listed) = self.places.entry(event)
            && *listed.get() == place
        {
            listed.remove();
        }
        if !self.is_marked(place) {
            self.free.push(place);
        }
    }
}
