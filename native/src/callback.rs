//! A registration from its token to its end, for every kind: where it runs, and what is freed after it.

use std::sync::atomic::Ordering::Relaxed;

use clarion_core::presence::{Inside, Presence};
use clarion_core::slot::{Ending, Entry, Slot, Start};
use clarion_core::table::Table;
use clarion_core::tag::{Kind, Role, Tag};
use clarion_core::token::Token;

use crate::jvm::{self, Jvm, crossing, handlers};
use crate::opencl::handle::{Event, Program};
use crate::thread::Thread;
use crate::{courier, mail, message, observe, wire};

pub static TABLE: Table = Table::new();

/// A token and the slot that it points at. The token may be stale; the slot's own methods tell.
#[derive(Clone, Copy)]
pub struct Callback {
    pub token: Token,
    pub slot: &'static Slot,
}

impl Callback {
    #[inline]
    pub fn find(token: u64) -> Option<Self> {
        let token = Token(token);
        Some(Self { token, slot: TABLE.slot(token.index())? })
    }

    /// The registration of this kind that the token stands for, unless it is stale.
    #[inline(always)]
    pub fn of_kind(token: u64, kind: Kind) -> Option<Self> {
        Self::find(token).filter(|found| found.slot.tag_of(found.token).is_some_and(|tag| tag.kind() == kind))
    }

    /// The callback that an envelope stands for.
    #[inline]
    pub fn in_envelope(envelope: u64) -> Option<(Self, i32)> {
        let index = envelope as u32 & wire::INDEX_MASK;
        let slot = TABLE.slot(index)?;
        Some((Self { token: slot.token(index), slot }, (envelope >> 32) as i32))
    }

    /// Every callback that waits for the driver.
    pub fn armed() -> impl Iterator<Item = Self> {
        TABLE.iter().filter_map(|(index, slot)| Some(Self { token: slot.armed(index)?, slot }))
    }

    #[inline]
    pub fn reserve(thread: &Thread) -> Option<Self> {
        TABLE.reserve(&mut thread.spares.borrow_mut()).map(|(token, slot)| Self { token, slot })
    }

    /// Gives back a slot that has ended, or was reserved and never used.
    #[inline]
    pub fn recycle(self, thread: &Thread) {
        TABLE.recycle(self.token.index(), self.slot, &mut thread.spares.borrow_mut());
    }

    #[inline]
    pub fn object(self) -> u64 {
        self.slot.object.load(Relaxed)
    }

    #[inline]
    pub fn context(self) -> u64 {
        self.slot.context.load(Relaxed)
    }

    /// Arms a reserved slot. Where [`holds_event`] is true, the entry's object is a reference that the slot now owns.
    #[inline]
    pub fn register(self, thread: &Thread, entry: Entry, start: Start) {
        observe::registered(thread, self.token, entry.tag, entry.object);
        self.slot.arm(self.token, entry, start);
    }

    /// Delivers a one-shot callback, unless it has fired or ended before.
    #[inline(always)]
    pub fn fire(self, thread: &Thread, status: i32) {
        let sections = [&thread.shared.sending, &thread.shared.in_jvm];
        if let Some([sending, _at_gate]) = Presence::enter_if(sections, || self.slot.fire(self.token)) {
            self.send_or_run(thread, sending, status);
        }
    }

    /// Delivers a callback that the caller has fired.
    pub fn dispatch(self, thread: &Thread, status: i32) {
        self.send_or_run(thread, thread.shared.sending.enter(), status);
    }

    /// Sends a fired callback to its mailbox, or runs it here if it has none that is open.
    #[inline(always)]
    fn send_or_run(self, thread: &Thread, sending: Inside, status: i32) {
        if !mail::post(thread, sending, self, status) {
            self.run(thread, status);
        }
    }

    /// Runs a fired callback on this thread, or else on the courier.
    #[inline]
    pub fn run(self, thread: &Thread, status: i32) {
        let ran = if thread.is_watcher.get() { None } else { jvm::enter(thread, |jvm| self.call_java(jvm, status)) };
        match ran {
            Some(()) => self.finish(thread),
            None => courier::take(self, status),
        }
    }

    #[inline(always)]
    fn call_java(self, jvm: Jvm, status: i32) {
        let (tag, index) = (self.slot.tag(), self.token.index());
        match (tag.role(), tag.kind()) {
            (Role::Copy, _) => message::deliver_copy(jvm, self),
            (Role::Task, _) => _ = crossing::call(jvm, wire::RUN_TASK, index, [0; 4]),
            (_, Kind::Event) => {
                observe::handler(jvm, self, self, status, || crossing::event(jvm, self.envelope(status)))
            }
            (_, kind) => {
                let call = || crossing::call(jvm, kind as u32, index, [self.object(), 0, 0, 0]);
                observe::handler(jvm, self, self, status, call);
            }
        }
    }

    /// All that Java needs to run this callback.
    #[inline]
    pub fn envelope(self, status: i32) -> u64 {
        let tag = self.slot.tag();
        let flag = match (tag.role(), tag.kind()) {
            (Role::Stock, Kind::Event) => 0,
            (Role::Own, Kind::Event) => wire::OWN_HANDLER,
            _ => wire::HAND_BACK,
        };
        u64::from(status as u32) << 32 | u64::from(flag | self.token.index())
    }

    /// Ends a callback that has run.
    #[inline(always)]
    pub fn finish(self, thread: &Thread) {
        self.end(thread, self.slot.finish());
    }

    /// Ends a callback that will not run. Does nothing to one that has fired or ended.
    pub fn cancel(self, thread: &Thread) {
        self.end(thread, self.slot.cancel(self.token));
    }

    #[inline]
    pub fn unpin(self, thread: &Thread) {
        self.end(thread, self.slot.unpin());
    }

    /// Runs `work` while the slot cannot be freed. `None` if it is no longer armed.
    #[inline]
    pub fn while_pinned<R>(self, thread: &Thread, work: impl FnOnce() -> R) -> Option<R> {
        let result = self.slot.pin(self.token).then(work)?;
        self.unpin(thread);
        Some(result)
    }

    #[inline(always)]
    fn end(self, thread: &Thread, ending: Option<Ending>) {
        let Some(ending) = ending else { return };
        let (tag, object) = (self.slot.tag(), self.object());
        if ending == Ending::Cancelled && tag.role() != Role::Ticket {
            self.clear_handler(thread);
        }
        observe::freed(thread, self.token, tag, object);
        self.recycle(thread);
        // Last, since a release can make the driver call back.
        if holds_event(tag) {
            // SAFETY: the slot owned this reference, and has ended.
            drop(unsafe { Event::from_owned(object) });
        } else if tag.0 & Tag::HOLDS_PROGRAM != 0 {
            // SAFETY: likewise.
            drop(unsafe { Program::from_owned(object) });
        } else if tag.role() == Role::Copy {
            // SAFETY: likewise.
            unsafe { message::free_copy(thread, object) };
        }
    }

    #[cold]
    pub fn clear_handler(self, thread: &Thread) {
        jvm::enter(thread, |jvm| handlers::clear(jvm.jni, self.token.index()));
    }
}

/// Whether a slot's object, unless it is 0, is an event that the slot keeps alive.
#[inline]
pub fn holds_event(tag: Tag) -> bool {
    matches!(tag.kind(), Kind::Event | Kind::NativeKernel) && (tag.is_handler() || tag.role() == Role::Ticket)
}

/// An entry that is about nothing and goes nowhere, to be filled in from.
#[inline]
pub fn blank(tag: Tag) -> Entry {
    Entry { tag, object: 0, context: 0, mailbox: 0, note: 0 }
}
