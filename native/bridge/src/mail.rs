//! The open mailboxes, by id, and the ways in for what a driver sends.

use std::collections::HashSet;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};
use std::sync::{Mutex, MutexGuard};

use clarion_core::lock;
use clarion_core::mailbox::{self, Mail, Shared, Stage};
use clarion_core::pages::Pages;
use clarion_core::token::Token;
use clarion_jvm::boundary::Result;
use clarion_opencl::waiting::asking::Asker;
use clarion_opencl::waiting::awaited::Awaited;
use once_cell::sync::Lazy;

use crate::registration::Fired;
use crate::slots::{Callback, Seat};
use crate::thread::Thread;
use crate::{java, observe, wire};

/// The most mailboxes that are open at once. An id is a place below this, plus this times a generation from 1 on.
const LIMIT: usize = 1 << 14;
/// The most messages that wait in one.
pub const MOST_MESSAGES: u32 = 10_000;

pub type Mailbox = mailbox::Mailbox<Awaited>;

#[derive(Default)]
struct Place {
    mailbox: Shared<Awaited>,
    waiting_messages: AtomicU32,
    tickets: Mutex<HashSet<Token>>,
}

static PLACES: Pages<Place, 1, LIMIT> = Pages::new();
static BACKGROUND: Lazy<Place> = Lazy::new(|| {
    let place = Place::default();
    place.mailbox.open(wire::BACKGROUND);
    place
});
/// How many places were ever used, and the next id of each one that is free.
static IDS: Mutex<(usize, Vec<u32>)> = Mutex::new((0, Vec::new()));
pub static DROPPED_MESSAGES: AtomicU64 = AtomicU64::new(0);

pub fn open() -> Result<u32> {
    let (used, free) = &mut *lock(&IDS);
    if free.is_empty() && PLACES.get_or_grow(*used).is_some() {
        free.push((LIMIT + *used) as u32);
        *used += 1;
    }
    let id = free.pop().ok_or_else(|| format!("{LIMIT} mailboxes are open, which is the limit: close some"))?;
    place(id).ok_or("there is no such mailbox")?.mailbox.open(id);
    Ok(id)
}

/// Lets the place of a closed and drained mailbox be used again.
pub fn free(id: u32) {
    if find(id).map(|mut mailbox| mailbox.free()).is_some() {
        // A place whose generations have run out stays unused: some pending callback may hold any of its old ids.
        lock(&IDS).1.extend(id.checked_add(LIMIT as u32));
    }
}

/// Locks a mailbox. `None` once it has been freed.
#[inline]
pub fn find(id: u32) -> Option<MutexGuard<'static, Mailbox>> {
    place(id)?.mailbox.lock(id)
}

/// Makes a change after which a reader that sleeps must look again.
#[inline(always)]
pub fn change<R>(thread: &Thread, id: u32, work: impl FnOnce(&mut Mailbox) -> R) -> Option<R> {
    let mut mailbox = find(id)?;
    let result = work(&mut mailbox);
    leave_changed(thread, id, mailbox);
    Some(result)
}

/// Unlocks a mailbox after such a change.
#[inline(always)]
pub fn leave_changed(thread: &Thread, id: u32, mut mailbox: MutexGuard<Mailbox>) {
    let must_wake = mailbox.must_wake();
    drop(mailbox);
    if must_wake {
        wake(thread, id);
    }
}

/// A reader parks in Java, where it sees an interrupt and pins no carrier.
pub fn wake(thread: &Thread, id: u32) {
    java::insist(thread, wire::WAKE, 0, id.into());
}

/// The ids of the game's own.
pub fn all() -> Vec<u32> {
    let used = lock(&IDS).0;
    (0..used).filter_map(|index| PLACES.get(index)).map(|place| place.mailbox.id()).collect()
}

#[inline]
pub fn asker(id: u32) -> Asker {
    if id == wire::BACKGROUND { Asker::Background } else { Asker::Game }
}

pub fn tickets(id: u32) -> Option<MutexGuard<'static, HashSet<Token>>> {
    place(id).map(|place| lock(&place.tickets))
}

/// Posts a fired callback, or gives it back if it has no mailbox that takes it.
pub fn post(thread: &Thread, fired: Fired, status: i32) -> std::result::Result<(), Fired> {
    let callback = *fired.live();
    let (id, mail) = (callback.slot.mailbox.load(Relaxed), Mail { token: callback.token, status });
    observe::arriving(callback);
    if change(thread, id, |mailbox| mailbox.post(mail, Stage::Closing)) == Some(true) { Ok(()) } else { Err(fired) }
}

/// Tells a wait's mailbox how its event has ended.
#[inline]
pub fn tell(thread: &Thread, wait: Callback, status: i32) {
    observe::arriving(wait);
    change(thread, wait.slot.mailbox.load(Relaxed), |mailbox| mailbox.hear(Mail { token: wait.token, status }));
}

/// Room for one more message. `None` if too many are waiting.
pub fn seat_for_message(id: u32) -> Option<Seat> {
    Seat::take(&place(id)?.waiting_messages, MOST_MESSAGES)
}

#[inline]
fn place(id: u32) -> Option<&'static Place> {
    match id {
        0 => None,
        wire::BACKGROUND => Some(&BACKGROUND),
        _ => PLACES.get(id as usize % LIMIT),
    }
}
