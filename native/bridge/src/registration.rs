//! A registration from its token to its end, for every kind.

use std::mem::ManuallyDrop;

use clarion_core::presence::Inside;
use clarion_core::slot::{Ending, Start};
use clarion_core::table::{PAGE_COUNT, PAGE_SIZE};
use clarion_jvm::boundary::{Jni, Result};
use clarion_jvm::{entry, handlers};
use clarion_opencl::driver::Outcome;

use crate::slots::{Callback, Entry, Live, TABLE};
use crate::thread::Thread;
use crate::{java, observe};

/// A slot that is the holder's alone, to arm.
pub struct Reserved(pub Callback);

/// A callback that its holder must deliver, and then [`finish`](Self::finish).
pub struct Fired(Callback);

/// Reserves a slot, and makes sure that Java has the page for it.
#[inline(always)]
pub fn reserve(jni: Jni, thread: &Thread) -> Result<Reserved> {
    #[cold]
    fn make_page(jni: Jni, thread: &Thread, callback: Callback) -> Result<()> {
        entry::prepare_standby::<Thread>();
        handlers::make_page(jni, callback.token.index()).inspect_err(|_| thread.recycle(callback))
    }
    let full = || format!("Clarion holds its limit of {} pending callbacks", PAGE_SIZE * PAGE_COUNT);
    let callback = thread.reserve().ok_or_else(full)?;
    if !handlers::has_page(callback.token.index()) {
        make_page(jni, thread, callback)?;
    }
    Ok(Reserved(callback))
}

impl Reserved {
    #[inline(always)]
    pub fn arm(self, thread: &Thread, entry: Entry, start: Start) -> Callback {
        // With nothing to drop should an observer panic, the entry can stay in registers.
        let (Self(callback), object, entry) = (self, entry.payload.object(), ManuallyDrop::new(entry));
        observe::registered(thread, callback.token, entry.tag, object);
        // SAFETY: `self` was the one claim to the reserved slot.
        unsafe { TABLE.arm(callback.token, callback.slot, ManuallyDrop::into_inner(entry), start) };
        callback
    }

    /// For what no driver is going to fire.
    #[inline(always)]
    pub fn arm_fired(self, thread: &Thread, entry: Entry) -> Fired {
        Fired(self.arm(thread, entry, Start::Fired))
    }

    /// Gives the slot back unused.
    #[cold]
    pub fn refuse<T>(self, thread: &Thread, error: i32) -> Outcome<T> {
        java::clear(thread, self.0);
        thread.recycle(self.0);
        Err(error)
    }
}

impl Callback {
    /// `Some` for the one caller that must deliver. That thread is then at the shutdown gate, which so needs no fence
    /// of its own.
    #[inline(always)]
    pub fn fire(self, thread: &Thread) -> Option<(Fired, Inside<'_>)> {
        TABLE.prefetch_after(self.slot);
        thread.visitor.presence().enter_if(|| self.slot.fire(self.token)).map(|inside| (Fired(self), inside))
    }

    /// Ends a hold. `Some` if the driver fired meanwhile.
    pub fn unhold(self) -> Option<Fired> {
        self.slot.unhold(self.token).then_some(Fired(self))
    }

    /// Ends a callback that will not run. Does nothing to one that has fired or ended.
    pub fn cancel(self, thread: &Thread) {
        self.end(thread, self.slot.cancel(self.token));
    }

    /// Runs `work` while the slot cannot be freed. `None` if it waits no longer.
    #[inline]
    pub fn while_waiting<R>(self, thread: &Thread, work: impl FnOnce(Live) -> R) -> Option<R> {
        self.with_pin(thread, self.slot.pin(self.token), work)
    }

    /// The same, but also for a fired slot that has kept its subject.
    pub fn while_live<R>(self, thread: &Thread, work: impl FnOnce(Live) -> R) -> Option<R> {
        self.with_pin(thread, self.slot.pin_even_if_fired(self.token), work)
    }

    /// # Safety
    /// The caller must give up a pin that it owns.
    #[inline]
    pub unsafe fn unpin(self, thread: &Thread) {
        self.end(thread, self.slot.unpin());
    }

    #[inline]
    fn with_pin<R>(self, thread: &Thread, is_pinned: bool, work: impl FnOnce(Live) -> R) -> Option<R> {
        // SAFETY: the pin is this call's, and lasts as long as `work`.
        is_pinned.then(|| unsafe { (work(self.live()), self.unpin(thread)).0 })
    }

    #[inline(always)]
    fn end(self, thread: &Thread, ending: Option<Ending>) {
        let Some(ending) = ending else { return };
        // SAFETY: this thread was handed the ending.
        let (tag, payload) = (self.slot.tag(), unsafe { self.slot.take_payload() });
        if ending == Ending::Cancelled && payload.native.is_none() {
            java::clear(thread, self);
        }
        observe::freed(thread, self.token, tag, payload.object());
        // The payload goes before the slot is free, so that a context's release can wait for its references.
        if let Some(handler) = payload.into_pinned_handler() {
            handler.unpin_for_letter(thread);
        }
        thread.recycle(self);
    }

    #[inline(never)]
    fn unpin_for_letter(self, thread: &Thread) {
        // SAFETY: a letter owns a pin on its handler.
        unsafe { self.unpin(thread) }
    }
}

impl Fired {
    /// # Safety
    /// The callback must be one whose `Fired` was dropped unfinished, and be taken up only once.
    #[inline]
    pub unsafe fn from_callback(callback: Callback) -> Self {
        Self(callback)
    }

    #[inline]
    pub fn live(&self) -> Live<'_> {
        // SAFETY: the slot stays fired until `self` is used up.
        unsafe { self.0.live() }
    }

    #[inline(always)]
    pub fn finish(self, thread: &Thread) {
        self.0.end(thread, self.0.slot.finish());
    }

    #[cold]
    pub fn drop_unrun(self, thread: &Thread) {
        java::clear(thread, self.0);
        self.finish(thread);
    }
}
