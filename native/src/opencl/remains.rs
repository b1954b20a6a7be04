//! Contexts that the game has released, on drivers without a destructor callback. Clarion keeps a last reference to
//! each, and gives it up once nothing is left that could call back.

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use clarion_core::lock;
use clarion_core::slot::Slot;
use opencl3::context::context::CL_CONTEXT_REFERENCE_COUNT;

use super::handle::Context;
use super::{contexts, driver, info};
use crate::callback::{Callback, TABLE, holds_event};
use crate::os::signals;
use crate::watcher;

/// Time for a driver's thread to finish a short callback, or to leave one that has returned.
const SETTLING: Duration = Duration::from_millis(20);

struct Remains {
    context: Context,
    since: Instant,
}

static KEPT: Mutex<Vec<Remains>> = Mutex::new(Vec::new());

/// The releasing thread makes the first attempt, since it may destroy a shared OpenGL context next.
pub fn adopt(context: Context) {
    let remains = Remains { context, since: Instant::now() };
    remains.let_driver_settle();
    remains.end_or_keep();
}

/// Ends the contexts that have become ready.
pub fn reap() {
    // Moved out, not cloned: Oclgrind's counts are not atomic, so no thread may change one that the game still shares.
    let all = std::mem::take(&mut *lock(&KEPT));
    all.into_iter().for_each(Remains::end_or_keep);
}

impl Remains {
    /// Not every driver counts a context's objects, so the pending callbacks are looked at as well.
    fn is_in_use(&self) -> bool {
        let is_patient = self.since.elapsed() < watcher::PATIENCE;
        let is_expected = |index: u32, slot: &'static Slot| match slot.armed(index) {
            Some(token) if holds_event(slot.tag()) => watcher::awaits_event(Callback { token, slot }),
            Some(_) => is_patient && !slot.tag().kind().repeats(),
            None => slot.is_fired(),
        };
        let id = self.context.id();
        info::<u32>(driver().context_info, id, CL_CONTEXT_REFERENCE_COUNT).unwrap_or(0) > 1
            || TABLE.iter().any(|(index, slot)| slot.context.load(Relaxed) == id && is_expected(index, slot))
    }

    fn let_driver_settle(&self) {
        if contexts::quirks(self.context.id()).needs_quiet_to_destroy {
            std::thread::sleep(SETTLING);
        }
    }

    fn end_or_keep(self) {
        if self.is_in_use() {
            return lock(&KEPT).push(self);
        }
        self.let_driver_settle();
        contexts::end(self.context.id(), None);
        // Destroying takes long enough for the process to start exiting meanwhile.
        signals::enter_driver();
        drop(self.context);
        signals::leave_driver();
    }
}
