//! A registration's hold on its event or program. It starts as no hold at all where the driver keeps the object alive
//! through its callback, becomes a reference where Clarion needs the object later, and is exchanged for the object's
//! [`answers`] when its context ends.

use std::marker::PhantomData;
use std::sync::Mutex;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};

use clarion_core::lock;

use crate::answers::{self, Answers, Records};
use crate::driver::Id;
use crate::handle::{Counted, Event, Handle, Owned};

// A claim is one of these, or else the serial of the context under which the answers are kept.
const BORROWED: u64 = 0;
const OWNED: u64 = 1;
const OWNED_AND_SETTLED: u64 = 2;
pub(crate) const FIRST_SERIAL: u32 = 3;

/// Answers that a registration needs no longer, and that could not be removed at the time.
static UNNEEDED: Mutex<Vec<(u32, Id)>> = Mutex::new(Vec::new());

pub struct Held<C: Counted> {
    id: AtomicU64,
    claim: AtomicU64,
    class: PhantomData<C>,
}

impl<C: Counted> Held<C> {
    /// `id` is 0 while the object is not known.
    #[inline]
    pub fn borrowed(id: Id) -> Self {
        Self { id: id.into(), claim: BORROWED.into(), class: PhantomData }
    }

    #[inline]
    pub fn owned(reference: Owned<C>) -> Self {
        Self { id: reference.into_id().into(), claim: OWNED.into(), class: PhantomData }
    }

    #[inline]
    pub fn id(&self) -> Id {
        self.id.load(Relaxed)
    }

    #[inline]
    pub fn is_borrowed(&self) -> bool {
        self.claim.load(Acquire) == BORROWED
    }

    pub(crate) fn is_owned(&self) -> bool {
        matches!(self.claim.load(Acquire), OWNED | OWNED_AND_SETTLED)
    }

    /// Names the object of a hold that began without one.
    pub fn name(&self, id: Id) {
        if self.is_borrowed() {
            self.id.store(id, Relaxed);
        }
    }

    /// Takes a reference, unless it has one. Only one thread may do so.
    pub fn keep(&self, object: Handle<C>) {
        if self.is_borrowed()
            && let Ok(reference) = object.retain()
        {
            self.id.store(reference.into_id(), Relaxed);
            self.claim.store(OWNED, Release);
        }
    }

    /// `None` unless the hold is a reference.
    pub(crate) fn with_object<R>(&self, work: impl FnOnce(Handle<C>) -> R) -> Option<R> {
        let _keeps_reference = answers::read();
        // SAFETY: the reference is given up only by a writer, or by the drop.
        self.is_owned().then(|| work(unsafe { Handle::new(self.id()) }))
    }

    /// Returns the reference, for the caller to drop once it has unlocked the records.
    pub(crate) fn exchange(&self, records: &mut Records, context: u32, answers: Answers) -> Option<Owned<C>> {
        self.is_owned().then(|| {
            records.entry((context, self.id())).or_insert((answers, 0)).1 += 1;
            self.claim.store(context.into(), Release);
            // SAFETY: the hold owned this reference, and no longer does.
            unsafe { Owned::new(self.id()) }
        })
    }

    #[inline(never)]
    fn let_go(id: Id, claim: u32) {
        if claim < FIRST_SERIAL {
            // SAFETY: the hold owns this reference.
            return drop(unsafe { Owned::<C>::new(id) });
        }
        let unneeded = &mut *lock(&UNNEEDED);
        unneeded.push((claim, id));
        let Some(mut records) = answers::try_write() else { return };
        for key in unneeded.drain(..) {
            if let Some((_, needs)) = records.get_mut(&key) {
                *needs -= 1;
                (*needs == 0).then(|| records.remove(&key));
            }
        }
    }
}

impl Held<Event> {
    /// What the driver says or said. `None` if the event is only borrowed, or the driver does not say.
    pub(crate) fn status(&self) -> Option<i32> {
        self.with_object(|event| event.status()).unwrap_or_else(|| self.recorded(|answers| answers.event_status().ok()))
    }

    /// The status as the driver's callback for `event` finds it.
    pub(crate) fn status_in_callback(&self, event: Handle<Event>) -> Option<i32> {
        if self.is_borrowed() { event.status() } else { self.status() }
    }

    /// Notes that Clarion is passing on the event's end, and so that the driver is in no callback for it.
    pub(crate) fn note_settled(&self) {
        let _ = self.claim.compare_exchange(OWNED, OWNED_AND_SETTLED, AcqRel, Relaxed);
    }

    pub(crate) fn is_settled(&self) -> bool {
        self.claim.load(Acquire) == OWNED_AND_SETTLED
    }

    fn recorded<R>(&self, read: impl FnOnce(&Answers) -> Option<R>) -> Option<R> {
        read(&answers::read().get(&(self.claim.load(Acquire) as u32, self.id()))?.0)
    }
}

impl<C: Counted> Drop for Held<C> {
    #[inline]
    fn drop(&mut self) {
        match *self.claim.get_mut() {
            BORROWED => {}
            claim => Self::let_go(*self.id.get_mut(), claim as u32),
        }
    }
}
