//! What Clarion keeps for each thread that reaches it, and the clean-up when that thread ends.

use std::cell::{Cell, OnceCell, RefCell};
use std::ffi::c_void;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicUsize};

use clarion_core::lock;
use clarion_core::presence::Presence;
use clarion_core::table::Spares;
use crossbeam_utils::CachePadded;
use once_cell::sync::Lazy;

use crate::callback::TABLE;
use crate::jvm::companion::Companion;
use crate::jvm::{self, Attachment};
use crate::observe::counters::Counters;
use crate::observe::recorder::Feed;
use crate::{boundary, os};

/// The part that other threads read. It is never freed, but passed on to a later thread.
#[derive(Default)]
pub struct Shared {
    pub in_jvm: Presence,
    pub sending: Presence,
    pub counters: Counters,
    /// One more than the thread's lane in every mailbox; 0 until it first sends.
    lane: AtomicUsize,
}

pub struct Thread {
    pub shared: &'static Shared,
    /// Counts threads from 1, for names, hooks and the timeline.
    pub number: u32,
    pub is_watcher: Cell<bool>,
    pub spares: RefCell<Spares>,
    pub attachment: Attachment,
    pub companion: OnceCell<Option<Companion>>,
    pub feed: RefCell<Option<Feed>>,
    /// The lowest address of the stack; 0 until it is needed.
    stack_floor: Cell<usize>,
}

static ALL: boxcar::Vec<CachePadded<Shared>> = boxcar::Vec::new();
static UNUSED: Mutex<Vec<&'static Shared>> = Mutex::new(Vec::new());
/// The system's own thread-local slot: Rust's would run its destructor under the loader lock on Windows.
static KEY: Lazy<os::ThreadKey> = Lazy::new(os::ThreadKey::new);

/// The calling thread's state. `Thread` is not `Sync`, so the reference cannot outlive the thread.
#[inline]
pub fn current() -> &'static Thread {
    // SAFETY: the key holds null or what `begin` stored, which lives until the thread ends.
    unsafe { KEY.get().cast::<Thread>().as_ref() }.unwrap_or_else(begin)
}

pub fn all() -> impl Iterator<Item = &'static Shared> {
    ALL.iter().map(|(_, shared)| &**shared)
}

#[cold]
fn begin() -> &'static Thread {
    static BEGUN: AtomicU32 = AtomicU32::new(0);
    let shared = lock(&UNUSED).pop().unwrap_or_else(|| &ALL[ALL.push(Default::default())]);
    let thread = Box::into_raw(Box::new(Thread {
        shared,
        number: BEGUN.fetch_add(1, Relaxed) + 1,
        is_watcher: Cell::new(false),
        spares: Default::default(),
        attachment: Default::default(),
        companion: Default::default(),
        feed: Default::default(),
        stack_floor: Cell::new(0),
    }));
    KEY.set(thread.cast());
    // SAFETY: just allocated, and freed only by `end`.
    unsafe { &*thread }
}

/// # Safety
/// For the key's destructor to call, once, with what `begin` stored.
pub unsafe fn end(state: *mut c_void) {
    // SAFETY: as the caller promises.
    let thread = unsafe { Box::from_raw(state.cast::<Thread>()) };
    boundary::contain(|| {
        jvm::detach(&thread);
        TABLE.take_back(&mut thread.spares.borrow_mut(), 0);
        lock(&UNUSED).push(thread.shared);
        drop(thread);
    });
}

impl Thread {
    #[inline]
    pub fn lane(&self) -> usize {
        static LANES: AtomicUsize = AtomicUsize::new(0);
        if self.shared.lane.load(Relaxed) == 0 {
            self.shared.lane.store(LANES.fetch_add(1, Relaxed) + 1, Relaxed);
        }
        self.shared.lane.load(Relaxed) - 1
    }

    #[inline]
    pub fn stack_left(&self) -> usize {
        if self.stack_floor.get() == 0 {
            self.stack_floor.set(os::stack_floor());
        }
        let here = std::mem::MaybeUninit::<u8>::uninit();
        here.as_ptr().addr().wrapping_sub(self.stack_floor.get())
    }

    /// Whether any other thread has passed the shutdown gate and not come back.
    pub fn others_are_in_jvm(&self) -> bool {
        all().any(|other| !std::ptr::eq(other, self.shared) && other.in_jvm.is_inside())
    }
}
