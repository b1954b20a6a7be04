//! The one way into the JVM. A thread that Java knows goes in by itself, and any other is attached. A driver's thread
//! that cannot be attached borrows a companion, so until the JVM ends no call is ever skipped.

use std::cell::{Cell, OnceCell};
use std::rc::Rc;
use std::sync::Mutex;
use std::time::Duration;

use clarion_core::lock;
use clarion_core::presence::Presence;

use crate::attachment::Attachment;
use crate::boundary::Jni;
use crate::companion::Companion;
use crate::marks::{GATE, Marks};
use crate::{os, vm};

/// HotSpot keeps about 100 KiB of a stack for its guard and shadow pages. The rest is for the handler.
const ROOMY_STACK: usize = 160 * 1024;
const RETRY_PAUSE: Duration = Duration::from_millis(10);

/// A companion that is attached already, for when the heap is too full to attach another thread.
static STANDBY: Mutex<Option<Companion>> = Mutex::new(None);

/// The state of a thread that calls into Java.
pub trait Caller: 'static {
    fn current() -> &'static Self;
    fn visitor(&self) -> &Visitor;
    /// Runs once the thread has been attached.
    fn attached(&self, jni: Jni);
}

/// This crate's part of a [`Caller`].
pub struct Visitor {
    pub(crate) marks: &'static Marks,
    attachment: Rc<Attachment>,
    companion: OnceCell<Companion>,
    /// The lowest address of the stack; 0 until it is needed.
    stack_floor: Cell<usize>,
}

impl Default for Visitor {
    fn default() -> Self {
        let attachment = Attachment::new();
        Self { marks: attachment.marks.record, attachment, companion: OnceCell::new(), stack_floor: Cell::new(0) }
    }
}

impl Visitor {
    /// The thread's mark at the shutdown gate.
    #[inline]
    pub fn presence(&self) -> &Presence {
        &self.marks.in_jvm
    }

    /// Runs `work` unless the JVM has ended. The exit gives it a moment to finish.
    pub fn before_exit<R>(&self, work: impl FnOnce() -> R) -> Option<R> {
        GATE.enter(self.presence()).map(|_inside| work())
    }

    /// Declares the thread one of Clarion's own.
    pub fn name(&self, name: &'static str) {
        self.attachment.own_name.set(Some(name));
    }

    /// Whether the thread is in the JVM only because Clarion attached it.
    pub fn is_own_attachment(&self, jni: Jni) -> bool {
        self.attachment.is(jni)
    }

    /// Whether Java code has room to run, and to report what it throws.
    #[inline]
    pub fn has_roomy_stack(&self) -> bool {
        if self.stack_floor.get() == 0 {
            self.stack_floor.set(os::stack_floor());
        }
        let here = std::mem::MaybeUninit::<u8>::uninit();
        here.as_ptr().addr().wrapping_sub(self.stack_floor.get()) >= ROOMY_STACK
    }
}

/// Runs `work` inside the JVM, and gives it the thread that it runs on. `None` only if the JVM has ended.
#[inline(always)]
pub fn enter<C: Caller, R: Send>(thread: &C, work: impl FnOnce(Jni, &C) -> R + Send) -> Option<R> {
    let _inside = GATE.enter(thread.visitor().presence())?;
    // Asked for every time: a cached environment crashes once other native code has detached the thread.
    match vm::current_jni() {
        Some(jni) => Some(work(jni, thread)),
        None => enter_unattached(thread, work),
    }
}

/// Starts the standby companion, unless it runs. Call it before a driver is given the first callback.
pub fn prepare_standby<C: Caller>() {
    let attach = || {
        C::current().visitor().name("Clarion standby");
        enter(C::current(), |_, _| ());
    };
    let standby = &mut *lock(&STANDBY);
    if standby.is_none() {
        *standby = Companion::start(attach);
    }
}

#[cold]
#[inline(never)]
fn enter_unattached<C: Caller, R: Send>(thread: &C, work: impl FnOnce(Jni, &C) -> R + Send) -> Option<R> {
    let visitor = thread.visitor();
    let lend = |to: &Companion, work| to.run(|| enter(C::current(), work)).flatten();
    while !GATE.is_closed() {
        if !visitor.has_roomy_stack() {
            if let Some(companion) = companion_of(visitor) {
                return lend(companion, work);
            }
        } else if let Some(jni) = visitor.attachment.attach() {
            thread.attached(jni);
            return Some(work(jni, thread));
        }
        // Clarion's own threads hold nobody up, and the standby must not wait for itself.
        if visitor.attachment.own_name.get().is_none()
            && let Ok(standby) = STANDBY.try_lock()
            && let Some(standby) = &*standby
        {
            return lend(standby, work);
        }
        std::thread::sleep(RETRY_PAUSE);
    }
    None
}

fn companion_of(visitor: &Visitor) -> Option<&Companion> {
    visitor.companion.get().or_else(|| Companion::start(|| ()).map(|new| visitor.companion.get_or_init(|| new)))
}
