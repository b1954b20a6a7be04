//! A context becomes known when it is made. One that is older than Clarion, and its queues, become known on first use.

use std::sync::Mutex;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use clarion_core::lock;
use opencl3::command_queue::{CL_QUEUE_CONTEXT, CL_QUEUE_PROPERTIES};

use crate::context_end;
use crate::contexts::{self, Profile};
use crate::driver::Id;
use crate::handle::{CommandQueue, Context, Handle, Owned};
use crate::queues::{self, Facts};
use crate::quirks::Quirks;

/// A driver may load its compiler in the first build after a context is made.
static NEXT_BUILD_IS_FIRST: AtomicBool = AtomicBool::new(false);
static GUARDS_EVERY_BUILD: AtomicBool = AtomicBool::new(false);
static ADOPTING: Mutex<()> = Mutex::new(());

/// Returns its serial.
pub(crate) fn begin_context(context: Handle<Context>) -> u32 {
    let (serial, mut quirks) = (contexts::new_serial(), Quirks::of(context));
    quirks.has_context_destructor = quirks.has_context_destructor && context_end::listen(context, serial);
    if let Some(earlier) = contexts::begin(context.id(), Profile { serial, quirks, route: 0 }) {
        context_end::free_message_handlers(earlier);
    }
    NEXT_BUILD_IS_FIRST.store(true, Relaxed);
    GUARDS_EVERY_BUILD.fetch_or(quirks.compiles_in_process, Relaxed);
    serial
}

/// Whether the build that is about to start may take signals.
pub(crate) fn build_needs_guard() -> bool {
    NEXT_BUILD_IS_FIRST.load(Relaxed) && NEXT_BUILD_IS_FIRST.swap(false, Relaxed) || GUARDS_EVERY_BUILD.load(Relaxed)
}

/// The game counts as having one reference. If it has more, its first release only makes Clarion forget too early.
pub(crate) fn adopt_context(context: Handle<Context>) -> Profile {
    if contexts::profile(context.id()).serial == 0 {
        let _alone = lock(&ADOPTING);
        (contexts::profile(context.id()).serial == 0).then(|| begin_context(context));
    }
    contexts::profile(context.id())
}

/// Likewise, for a queue that the game is passing in. `None` if the driver does not answer for it.
#[inline]
pub fn adopt_queue(queue: Handle<CommandQueue>) -> Option<Facts> {
    queues::facts(queue.id()).or_else(|| {
        let context: Id = queue.number(CL_QUEUE_CONTEXT).ok()?;
        let properties = queue.number(CL_QUEUE_PROPERTIES).ok()?;
        // SAFETY: a queue keeps its context alive.
        adopt_context(unsafe { Handle::new(context) });
        let _alone = lock(&ADOPTING);
        if queues::facts(queue.id()).is_none() {
            // SAFETY: as for a new queue, the reference is the game's, and is released when the game asks for that.
            queues::begin(unsafe { Owned::new(queue.id()) }, context, properties, properties);
        }
        queues::facts(queue.id())
    })
}
