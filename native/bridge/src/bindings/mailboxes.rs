//! The natives of `org.lwjgl.clarion.Native` for mailboxes. Each does nothing to one that has been freed.

use std::sync::atomic::Ordering::Relaxed;

use clarion_core::mailbox::Stage;
use clarion_core::tag::{Role, Tag};
use clarion_core::token::Token;
use clarion_opencl::adoption;
use clarion_opencl::ledger::contexts;

use super::prelude::*;
use crate::{away, drain, mail, tickets, waits, wire};

natives! {
    pub mod rows(jni);

    fn openMailbox() -> u32 { mail::open() }
    /// Adds a task that waits for a queue, as `addWait` adds a handler. Returns 0, `CLOSED` or `UNKNOWN`.
    fn addAfter(id: u32, token: u64, tag: u32, queue: u64, is_raw: bool) -> i32 {
        let (thread, slot) = (current(), reserved(token)?);
        // SAFETY: only a binding with raw handles has adopted queues, and there the game holds this one.
        let Some(commands) = (unsafe { adoption::present_commands(queue, is_raw) }) else {
            return Ok(slot.refuse(thread, wire::UNKNOWN as i32).unwrap_or_else(|error| error));
        };
        let is_added = waits::add_after(thread, id, slot, Tag(tag).with_role(Role::Wait), queue, commands);
        Ok(if is_added { 0 } else { wire::CLOSED as i32 })
    }
    /// False if the mailbox is closing. A task that is not due waits for `fulfil`.
    fn addTask(id: u32, token: u64, is_due: bool) -> bool { Ok(waits::add_task(current(), id, reserved(token)?, is_due)) }
    fn fulfil(id: u32, token: u64) -> () { Ok(waits::fulfil(current(), id, Token(token))) }
    fn pending(id: u32) -> u64 { Ok(away::pending(id) as u64) }

    /// False if there is nothing to do.
    fn beginDrain(id: u32, depth: u32) -> bool { Ok(drain::begin(id, depth as usize)) }
    /// The next envelope of the drain at this depth, or 0. `result` is that of the one before, if any. Once the
    /// time that is left is negative, nothing more is given out.
    fn nextMail(id: u32, depth: u32, result: u32, nanos_left: u64) -> u64 {
        Ok(drain::next(current(), id, depth as usize, result, nanos_left as i64))
    }
    fn deliver(id: u32, depth: u32) -> () { Ok(drain::deliver(current(), id, depth as usize)) }
    /// Has the next mail or news wake the mailbox's sleepers.
    fn announceSleep(id: u32) -> () { Ok(_ = mail::find(id).map(|mut mailbox| mailbox.announce_sleep())) }
    /// Sees to it that there will be news of each queue. False if there is some already.
    fn prepareSleep(id: u32) -> bool { Ok(drain::prepare_sleep(id)) }
    /// Whether anything there will end without a user event being set.
    fn hasWorkUnderWay(id: u32) -> bool { Ok(drain::has_work_under_way(id)) }

    /// Cancels the handlers and tasks, and forgets the tickets. True if the background mailbox has been given any.
    fn cancelPending(id: u32) -> bool {
        tickets::forget_all(current(), id);
        Ok(waits::cancel(current(), id))
    }
    /// From here on it takes nothing more from the game.
    fn beginClosing(id: u32) -> () {
        mail::change(current(), id, |mailbox| mailbox.advance_to(Stage::Closing));
        Ok(contexts::remove_routes_to(id))
    }
    fn giveRoutedBack(id: u32) -> () { Ok(waits::hand_over(current(), id, 0, None)) }
    /// From here on it takes nothing at all.
    fn endClosing(id: u32) -> () { Ok(_ = mail::change(current(), id, |mailbox| mailbox.advance_to(Stage::Closed))) }
    fn freeMailbox(id: u32) -> () { Ok(mail::free(id)) }

    /// The mailbox 0 is none.
    fn route(id: u32, context: u64) -> () { Ok(waits::route(current(), context, id)) }
    fn routeOf(context: u64) -> u32 { Ok(contexts::find(context).map_or(0, |context| context.route.load(Relaxed))) }
    fn routeHandler(id: u32, token: u64) -> () { Ok(waits::route_handler(current(), callback(token)?, id)) }
}
