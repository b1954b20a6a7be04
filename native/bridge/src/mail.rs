//! The open mailboxes, by id. Handlers of events wait in Java's pending lists; all else that a driver fires for a
//! mailbox comes through here.

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

use clarion_core::lock;
use clarion_core::mailbox::Mailbox;
use clarion_core::pages::Pages;
use clarion_jvm::boundary::Result;

use crate::registration::Fired;
use crate::slots::{Callback, Seat, TABLE};
use crate::thread::Thread;
use crate::{java, observe, wire};

/// The most mailboxes that are open at once. An id is a place below this, plus this times a generation from 1 on.
const LIMIT: usize = 1 << 14;
/// The most messages that wait in one.
pub const MOST_MESSAGES: u32 = 10_000;

#[derive(Default)]
struct Place {
    mailbox: Mailbox,
    waiting_messages: AtomicU32,
}

static PLACES: Pages<Place, 1, LIMIT> = Pages::new();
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
    find(id)?.open(id);
    Ok(id)
}

/// Lets the place of a closed and drained mailbox be used again.
pub fn free(id: u32) {
    // A place whose generations have run out stays unused: some pending callback may hold any of its old ids.
    lock(&IDS).1.extend(id.checked_add(LIMIT as u32));
}

pub fn find(id: u32) -> Result<&'static Mailbox> {
    Ok(&place(id).ok_or("there is no such mailbox")?.mailbox)
}

/// Posts a fired callback, or gives it back if it has no mailbox that is open.
pub fn post(thread: &Thread, fired: Fired, status: i32) -> std::result::Result<(), Fired> {
    let callback = *fired.live();
    let id = callback.slot.mailbox.load(Relaxed);
    let Some(Place { mailbox, .. }) = place(id) else { return Err(fired) };
    observe::posting(callback);
    if !mailbox.send(id, wire::envelope(callback.token.index(), status), true) {
        return Err(fired);
    }
    wake(thread, mailbox, id);
    Ok(())
}

/// Tells a mailbox that a witness has heard of its event; with a `hint`, also which witness.
#[inline]
pub fn tell(thread: &Thread, id: u32, hint: Option<u32>) {
    if let Some(Place { mailbox, .. }) = place(id)
        && hint.is_none_or(|index| mailbox.send(id, wire::envelope(index | wire::HINT, 0), false))
    {
        wake(thread, mailbox, id);
    }
}

/// Room for one more message. `None` if too many are waiting.
pub fn seat_for_message(id: u32) -> Option<Seat> {
    Seat::take(&place(id)?.waiting_messages, MOST_MESSAGES)
}

/// The callback that an envelope stands for, and its status.
#[inline]
pub fn open_envelope(envelope: u64) -> Option<(Callback, i32)> {
    let index = envelope as u32 & wire::INDEX_MASK;
    let slot = TABLE.slot(index)?;
    Some((Callback { token: slot.token(index), slot }, (envelope >> 32) as i32))
}

#[inline]
fn place(id: u32) -> Option<&'static Place> {
    PLACES.get(id as usize % LIMIT).filter(|_| id != 0)
}

/// The reader parks in Java, where it sees an interrupt and pins no carrier, so waking it means entering Java.
#[inline]
fn wake(thread: &Thread, mailbox: &Mailbox, id: u32) {
    if mailbox.must_wake() {
        java::enter(thread, |java| java.call(wire::WAKE, 0, [id.into(), 0, 0, 0]));
    }
}
