//! The open mailboxes, by id: posting to one, and the reader's steps that `Inbox.java` takes.

use std::mem::MaybeUninit;
use std::sync::Mutex;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use clarion_core::lock;
use clarion_core::mailbox::{BATCH, Batch, Mailbox};
use clarion_core::pages::Pages;
use clarion_core::presence::Presence;
use clarion_core::tag::{Kind, Role, Tag};
use clarion_jvm::boundary::Result;
use clarion_opencl::contexts;

use crate::registration::{Fired, Reserved};
use crate::slots::{Callback, Entry, Payload, TABLE};
use crate::thread::{self, Thread};
use crate::{java, observe, wire};

/// An id is a place below this limit, plus the limit times a generation that starts at 1.
const LIMIT: usize = 1 << 14;

static MAILBOXES: Pages<Mailbox, 1, LIMIT> = Pages::new();
/// How many places were ever used, and the next id of each one that is free.
static IDS: Mutex<(usize, Vec<u32>)> = Mutex::new((0, Vec::new()));

pub fn open() -> Result<u32> {
    let (used, free) = &mut *lock(&IDS);
    if free.is_empty() && MAILBOXES.get_or_grow(*used).is_some() {
        free.push((LIMIT + *used) as u32);
        *used += 1;
    }
    let id = free.pop().ok_or_else(|| format!("{LIMIT} mailboxes are open, which is the limit: close some"))?;
    find(id)?.open(id);
    Ok(id)
}

#[inline]
pub fn find(id: u32) -> Result<&'static Mailbox> {
    MAILBOXES.get(id as usize % LIMIT).ok_or_else(|| "there is no such mailbox".into())
}

/// Posts a fired callback, or gives it back if it has no mailbox that is open.
#[inline]
pub fn post(thread: &Thread, fired: Fired, status: i32) -> std::result::Result<(), Fired> {
    let callback = *fired.live();
    let id = callback.slot.mailbox.load(Relaxed);
    let Some(mailbox) = (id != 0).then(|| MAILBOXES.get(id as usize % LIMIT)).flatten() else { return Err(fired) };
    observe::posting(callback);
    let envelope = wire::envelope(callback.slot.tag(), callback.token.index(), status);
    // SAFETY: the lane is this thread's, and `senders` lists every thread's presence.
    if unsafe { mailbox.send(id, thread.lane(), thread.shared.sending.enter(), envelope) } {
        Ok(())
    } else {
        Err(fired)
    }
}

/// Posts the `Runnable` in a reserved slot. False if the mailbox has closed; the slot is then freed.
pub fn post_task(thread: &Thread, id: u32, slot: Reserved) -> bool {
    let entry = Entry { mailbox: id, ..Entry::new(Tag::new(Kind::Event, Role::Task), Payload::None) };
    let refuse = |task: Fired| {
        java::clear(thread, *task.live());
        task.finish(thread);
    };
    post(thread, slot.arm_fired(thread, entry), 0).map_err(refuse).is_ok()
}

/// The callback that an envelope stands for, and its status.
#[inline]
pub fn open_envelope(envelope: u64) -> Option<(Callback, i32)> {
    let index = envelope as u32 & wire::INDEX_MASK;
    let slot = TABLE.slot(index)?;
    Some((Callback { token: slot.token(index), slot }, (envelope >> 32) as i32))
}

/// Frees the first `ran` callbacks of the last batch, and says where the next batch lies; 0 if there is none.
///
/// # Safety
/// The caller must be the mailbox's only reader.
pub unsafe fn collect(mailbox: &Mailbox, ran: usize, step: u32) -> u64 {
    if ran > 0 {
        // SAFETY: as the caller promises.
        unsafe { finish_batch(mailbox, ran) };
    }
    match step {
        wire::STOP_DRAIN => return 0,
        wire::START_DRAIN => mailbox.admit(),
        _ => {}
    }
    // SAFETY: as the caller promises.
    unsafe { mailbox.next_batch() }.map_or(0, |Batch { lane, ring, places }| {
        ring.cells[places.clone()].iter().for_each(|cell| prefetch_slot(cell.load(Relaxed)));
        let count = places.len() as u64 | if observe::is_active() { wire::OBSERVED.into() } else { 0 };
        u64::from(ring.serial) << 48 | (lane as u64) << 32 | (places.start as u64) << 16 | count
    })
}

/// The ring that the last batch lies in, for Java to read in place.
///
/// # Safety
/// As for [`collect`]. The ring is valid until a batch of the same lane has another serial.
pub unsafe fn ring(mailbox: &Mailbox) -> Result<&[AtomicU64]> {
    // SAFETY: as the caller promises.
    Ok(&unsafe { mailbox.last_batch() }.ok_or("no batch is being read")?.ring.cells)
}

/// # Safety
/// As for [`collect`].
unsafe fn finish_batch(mailbox: &Mailbox, ran: usize) {
    // Copied and consumed first: freeing can make the driver run a handler, which may drain this mailbox.
    let mut copies = [const { MaybeUninit::<u64>::uninit() }; BATCH];
    // SAFETY: the caller is the only reader.
    let Some(Batch { ring, places, .. }) = (unsafe { mailbox.last_batch() }) else { return };
    let cells = &ring.cells[places][..ran];
    copies.iter_mut().zip(cells).for_each(|(copy, cell)| _ = copy.write(cell.load(Relaxed)));
    mailbox.consume(ran);
    let thread = thread::current();
    // SAFETY: the first `ran` were written just above.
    let envelopes = copies[..ran].iter().map(|copy| unsafe { copy.assume_init() });
    let events = envelopes.filter(|&envelope| envelope as u32 & wire::HAND_BACK == 0).filter_map(open_envelope);
    for (callback, status) in events {
        thread.shared.counters.delivery(Kind::Event, status);
        // SAFETY: `post` let go of it, and its envelope has just left the mailbox.
        unsafe { Fired::from_callback(callback) }.finish(thread);
    }
}

/// A batch's slots and events were last written by the sender. Fetching them together overlaps the cache misses.
#[inline]
fn prefetch_slot(envelope: u64) {
    if let Some(slot) = TABLE.slot(envelope as u32 & wire::INDEX_MASK) {
        prefetch_for_write(std::ptr::from_ref(slot).addr());
    }
}

#[inline]
fn prefetch_for_write(_address: usize) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch is a hint, and never faults.
    unsafe {
        std::arch::asm!("prefetchw [{}]", in(reg) _address, options(nostack, readonly, preserves_flags));
    }
}

pub fn sleep(id: u32, timeout: Duration) -> Result<()> {
    find(id).map(|mailbox| mailbox.sleep(id, timeout, senders()))
}

pub fn close(id: u32) -> Result<()> {
    contexts::remove_routes_to(id);
    find(id).map(|mailbox| mailbox.close(senders()))
}

/// # Safety
/// The mailbox must be closed and drained, and must not be read again.
pub unsafe fn free(id: u32) -> Result<()> {
    // SAFETY: as the caller promises.
    unsafe { find(id)?.free_rings() };
    // A place whose generations have run out stays unused: some pending callback may hold any of its old ids.
    lock(&IDS).1.extend(id.checked_add(LIMIT as u32));
    Ok(())
}

pub fn backlog() -> u64 {
    (0..LIMIT).map_while(|place| MAILBOXES.get(place)).map(Mailbox::backlog).sum()
}

fn senders() -> impl Iterator<Item = &'static Presence> {
    thread::SHARED.iter().map(|thread| &thread.sending)
}
