//! The natives of `org.lwjgl.clarion.Native` for mailboxes, and for the events that they wait for.

use std::mem::MaybeUninit;

use clarion_core::tag::{Role, Tag};
use clarion_opencl::handle::{Event, Owned};
use clarion_opencl::{answers, asking, contexts, queues, user_events, waiters};

use super::prelude::*;
use crate::registration::Fired;
use crate::slots::{Callback, TABLE};
use crate::{delivery, events, mail, observe, routing, wire, witnesses};

const BATCH: usize = wire::BATCH as usize;

natives! {
    pub mod rows(jni);

    fn openMailbox() -> u32 { mail::open() }
    /// Two longs: how many envelopes were ever accepted, and how many of those were no hints.
    fn mailCounts(id: u32) -> JByteBuffer<'a> {
        // SAFETY: a mailbox's memory is never freed.
        unsafe { view(jni, &mail::find(id)?.accepted) }
    }
    fn takeMail(id: u32, into: JLongArray<'a>, most: u32) -> u32 {
        let mut envelopes = [0; BATCH];
        let count = mail::find(id)?.take(&mut envelopes[..most as usize]);
        write(jni, &into, &envelopes[..count]);
        Ok(count as u32)
    }
    fn deliver(envelope: u64) -> () {
        let (callback, status) = opened(envelope)?;
        // SAFETY: Java hands back, once, each envelope that is no hint.
        Ok(delivery::run(current(), unsafe { Fired::from_callback(callback) }, status))
    }
    /// Has the next mail or news wake the mailbox's sleepers.
    fn announceSleep(id: u32) -> () { Ok(mail::find(id)?.announce_sleep()) }
    fn closeMailbox(id: u32) -> () { Ok(mail::find(id)?.close()) }
    fn freeMailbox(id: u32) -> () { Ok(mail::free(id)) }
    /// The mailbox 0 is none.
    fn route(id: u32, context: u64) -> () { Ok(routing::route_context(current(), context, id)) }
    fn routeHandler(id: u32, token: u64) -> () { Ok(routing::route(current(), callback(token)?, id)) }
    fn removeRoutesTo(id: u32) -> () { Ok(contexts::remove_routes_to(id)) }

    /// The queue's serial in the high half, and the `QUEUE_` flags; 0 if the game has released it.
    fn describeQueue(queue: u64) -> u64 { Ok(queues::facts(queue).map_or(0, wire::description)) }
    /// Replaces the addresses of events with their statuses, up to the first that has not ended. Returns how many have.
    fn askStatuses(context_serial: u32, events: JLongArray<'a>, count: u32) -> u32 {
        with_numbers(jni, &events, count, |numbers| {
            // SAFETY: Java keeps each of them alive, or else its answers.
            let ended = unsafe { asking::statuses(context_serial, numbers) };
            write(jni, &events, &numbers[..numbers.len().min(ended + 1)]);
            ended as u32
        })
    }
    fn askStatus(context_serial: u32, event: u64) -> i32 {
        let mut status = [event];
        // SAFETY: as in `askStatuses`.
        unsafe { asking::statuses(context_serial, &mut status) };
        Ok(status[0] as i32)
    }
    /// False if that must wait, because the driver would block on an unset user event.
    fn flush(queue: u64, queue_serial: u32, others: bool) -> bool {
        Ok(asking::flush(queue, queue_serial, others))
    }
    /// Does nothing if that might block on an unset user event, or inside a callback.
    fn finish(queue: u64, queue_serial: u32) -> () { Ok(asking::finish(queue, queue_serial)) }
    /// One long, which rises whenever a command may be waiting for an unset user event.
    fn waitClock() -> JByteBuffer<'a> {
        // SAFETY: the clock is a static.
        unsafe { view(jni, std::slice::from_ref(&waiters::CLOCK)) }
    }
    /// A command of the queue may wait for an unset user event if the clock read more than this after its enqueue.
    fn gatedSince(queue_serial: u32) -> u64 { Ok(user_events::gated_since(queue_serial).unwrap_or(i64::MAX as u64)) }
    /// Likewise for a user event that nobody can set any more, which the queue waits for directly; -1 if there is none.
    fn strandedSince(queue_serial: u32) -> u64 { Ok(user_events::stranded_since(queue_serial).unwrap_or(u64::MAX)) }
    /// Like `gatedSince`, for an event of no known queue, which may be an unset user event itself.
    fn mayBeGated(context_serial: u32, event: u64) -> bool {
        // SAFETY: a witness keeps the event alive, or else its answers.
        let event = unsafe { answers::retain_unless_gone(context_serial, event) };
        Ok(event.is_ok_and(|event| user_events::may_be_gated(event.handle(), context_serial)))
    }

    /// Returns the OpenCL error code.
    fn witness(token: u64, tag: u32, event: u64, context: u64, context_serial: u32, queue: u64, mailbox: u32) -> i32 {
        let (thread, slot) = (current(), reserved(token)?);
        // SAFETY: Java keeps the event alive, or else its answers.
        Ok(match unsafe { answers::retain_unless_gone(context_serial, event) } {
            Ok(event) => events::witness(thread, slot, Tag(tag), event, context, queue, mailbox).err().unwrap_or(0),
            Err(error) => (slot.discard(thread), error).1,
        })
    }
    /// Takes over the game's last reference to an event, until `letGo`.
    fn adopt(token: u64, event: u64, context: u64) -> () {
        // SAFETY: Java has just counted that reference off.
        Ok(events::hold(current(), reserved(token)?, unsafe { Owned::new(event) }, context))
    }
    /// Keeps an event alive until `letGo`. Returns the OpenCL error code.
    fn hold(token: u64, event: u64, context: u64, context_serial: u32) -> i32 {
        let (thread, slot) = (current(), reserved(token)?);
        // SAFETY: Java has checked that the event is alive, or else its answers.
        Ok(match unsafe { answers::retain_unless_gone(context_serial, event) } {
            Ok(event) => (events::hold(thread, slot, event, context), 0).1,
            Err(error) => (slot.discard(thread), error).1,
        })
    }
    /// Frees a witness or a hold.
    fn letGo(token: u64) -> () { let_go(token) }
    fn letGoOfAll(tokens: JLongArray<'a>, count: u32) -> () {
        with_numbers(jni, &tokens, count, |tokens| tokens.iter().try_for_each(|&token| let_go(token)))?
    }
    /// Releases the references that Java took over from the game.
    fn releaseEvents(events: JLongArray<'a>, count: u32) -> () {
        // SAFETY: Java owns one reference to each, and gives it up.
        with_numbers(jni, &events, count, |ids| ids.iter().for_each(|&id| drop(unsafe { Owned::<Event>::new(id) })))
    }
    fn slotPage(number: u32) -> JByteBuffer<'a> {
        // SAFETY: the table's pages are never freed.
        TABLE.page(number as usize).map_or(Ok(JByteBuffer::null()), |page| unsafe { view(jni, page) })
    }

    /// Tells the observers that Java is about to run the handler of a witness or a late callback. Returns the time.
    fn entering(envelope: u64) -> u64 {
        // SAFETY: Java has not let go of the slot.
        opened(envelope).map(|(it, status)| observe::entering(current(), unsafe { it.live() }, it, status))
    }
    fn left(envelope: u64, began: u64, result: u32) -> () {
        // SAFETY: likewise.
        opened(envelope).map(|(it, status)| observe::left(current(), unsafe { it.live() }, status, began, result))
    }
}

fn let_go(token: u64) -> Result<()> {
    let (thread, callback) = (current(), callback(token)?);
    if callback.slot.tag().role() == Role::Witness {
        witnesses::dismiss(thread, callback);
    } else {
        // SAFETY: Java lets go of each hold once.
        unsafe { Fired::from_callback(callback) }.finish(thread);
    }
    Ok(())
}

#[inline]
fn opened(envelope: u64) -> Result<(Callback, i32)> {
    mail::open_envelope(envelope).ok_or_else(|| "Clarion never sent this envelope".into())
}

/// Lends out a copy of the array's first numbers. The array must have that many.
#[inline]
pub(super) fn with_numbers<R>(
    jni: Jni,
    array: &JLongArray,
    count: u32,
    work: impl FnOnce(&mut [u64]) -> R,
) -> Result<R> {
    let mut room = [MaybeUninit::<u64>::uninit(); 2 * BATCH];
    let room = room.get_mut(..count as usize).ok_or("the batch is too long")?;
    // SAFETY: the JVM fills the room.
    Ok(work(unsafe {
        (jni.functions().GetLongArrayRegion)(jni.raw(), array.as_raw(), 0, count as i32, room.as_mut_ptr().cast());
        std::slice::from_raw_parts_mut(room.as_mut_ptr().cast(), room.len())
    }))
}

#[inline]
fn write(jni: Jni, array: &JLongArray, numbers: &[u64]) {
    let (count, start) = (numbers.len() as i32, numbers.as_ptr().cast());
    // SAFETY: the JVM checks the array's bounds.
    unsafe { (jni.functions().SetLongArrayRegion)(jni.raw(), array.as_raw(), 0, count, start) };
}
