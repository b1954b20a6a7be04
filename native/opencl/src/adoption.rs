//! Finds the record of an object that the game is passing in. One that is older than Clarion, or that native code has
//! made, gets its record on first use.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use clarion_core::lock;
use opencl3::command_queue::{CL_QUEUE_CONTEXT, CL_QUEUE_PROPERTIES};
use opencl3::event::{CL_COMMAND_USER, CL_COMPLETE, CL_EVENT_COMMAND_QUEUE, CL_EVENT_COMMAND_TYPE, CL_EVENT_CONTEXT};

use crate::context_end;
use crate::driver::handle::{self, CommandQueue, Handle};
use crate::driver::quirks::Quirks;
use crate::driver::row::{Call, Role};
use crate::driver::{self, Id, Outcome};
use crate::ledger::contexts::{self, Context};
use crate::ledger::events::{self, Event, Origin};
use crate::ledger::new_serial;
use crate::ledger::queues::{self, Properties, Queue};
use crate::waiting::awaited::Awaited;
use crate::waiting::{asking, markers, user_events};

/// From cl_ext.h.
const CL_COMMAND_BUFFER_QUEUES_KHR: u32 = 0x1294;

/// A driver may load its compiler in the first build after a context is made.
static NEXT_BUILD_IS_FIRST: AtomicBool = AtomicBool::new(false);
static GUARDS_EVERY_BUILD: AtomicBool = AtomicBool::new(false);
static ADOPTING: Mutex<()> = Mutex::new(());

pub(crate) fn begin_context(handle: Handle<handle::Context>) -> Arc<Context> {
    let (serial, mut quirks) = (new_serial(), Quirks::of(handle));
    quirks.has_context_destructor = quirks.has_context_destructor && context_end::listen(handle, serial);
    let (context, earlier) = contexts::begin(handle.id(), serial, quirks);
    if let Some(earlier) = earlier {
        context_end::free_message_handlers(earlier.serial);
    }
    NEXT_BUILD_IS_FIRST.store(true, Relaxed);
    GUARDS_EVERY_BUILD.fetch_or(quirks.compiles_in_process, Relaxed);
    context
}

/// Whether the build that is about to start may take signals.
pub(crate) fn build_needs_guard() -> bool {
    NEXT_BUILD_IS_FIRST.load(Relaxed) && NEXT_BUILD_IS_FIRST.swap(false, Relaxed) || GUARDS_EVERY_BUILD.load(Relaxed)
}

/// The game counts as having one reference. If it has more, its first release only makes Clarion forget too early.
pub(crate) fn context(handle: Handle<handle::Context>) -> Arc<Context> {
    contexts::find(handle.id()).unwrap_or_else(|| {
        let _alone = lock(&ADOPTING);
        contexts::find(handle.id()).unwrap_or_else(|| begin_context(handle))
    })
}

/// `None` if the driver does not answer for it.
#[inline]
pub fn queue(handle: Handle<CommandQueue>) -> Option<Arc<Queue>> {
    match queues::find(handle.id()) {
        Some(known) if !known.is_adopted => Some(known),
        _ if handle.id() == 0 => None,
        _ => adopt_queue(handle),
    }
}

/// The queue of a call that enqueues.
pub(crate) fn queue_of(call: &Call) -> Option<Arc<Queue>> {
    queue(queue_named_by(call)?)
}

#[inline(always)]
pub(crate) fn queue_named_by<'a>(call: &Call<'a>) -> Option<Handle<'a, CommandQueue>> {
    let id = match call.get(Role::Queue) {
        Some(queue) => queue as Id,
        None => clarion_core::contain(|| first_queue_of_buffer(call))??,
    };
    // SAFETY: the game is passing the queue to the driver, or a command buffer that keeps it alive.
    Some(unsafe { Handle::new(id) })
}

/// All that a queue has been given so far. `None` if the ledger lacks it and, with `may_adopt`, the driver too.
///
/// # Safety
/// With `may_adopt`, the game must be passing the queue in.
#[inline]
pub unsafe fn present_commands(id: Id, may_adopt: bool) -> Option<Awaited> {
    if let Some((queue, number)) = queues::number_task(id) {
        return Some(Awaited::Queue(queue, number));
    }
    // SAFETY: as the caller promises.
    let handle = may_adopt.then(|| unsafe { Handle::new(id) })?;
    let queue = queue(handle)?;
    let number = queue.issue_for_task();
    // By the next drain it may have been released unseen.
    markers::send_through(&queue, handle);
    Some(Awaited::Queue(queue, number))
}

/// The game's references to an adopted event are not known, so its record lasts only as long as a claim.
#[inline]
pub fn event(handle: Handle<handle::Event>) -> Outcome<Arc<Event>> {
    events::find(handle.id()).filter(|known| known.is_current()).map_or_else(|| adopt_event(handle), Ok)
}

/// Native code may release such a queue unseen, and make another at its address. So the driver is asked each time.
#[cold]
fn adopt_queue(handle: Handle<CommandQueue>) -> Option<Arc<Queue>> {
    let (context_id, games) = (handle.number(CL_QUEUE_CONTEXT).ok()?, handle.number(CL_QUEUE_PROPERTIES).ok()?);
    // SAFETY: a queue keeps its context alive.
    let context = context(unsafe { Handle::new(context_id) });
    let _alone = lock(&ADOPTING);
    let is_same = |known: &Arc<Queue>| known.context.serial == context.serial && known.properties.games == games;
    let known = queues::find(handle.id()).filter(is_same);
    Some(known.unwrap_or_else(|| queues::begin(handle.id(), None, context, Properties { games, hidden_list: None })))
}

#[cold]
fn adopt_event(handle: Handle<handle::Event>) -> Outcome<Arc<Event>> {
    let (context_id, queue): (Id, Id) = (handle.number(CL_EVENT_CONTEXT)?, handle.number(CL_EVENT_COMMAND_QUEUE)?);
    // SAFETY: an event keeps its context alive.
    let context = context(unsafe { Handle::new(context_id) });
    let origin = match handle.number(CL_EVENT_COMMAND_TYPE)? {
        CL_COMMAND_USER => user_events::origin(context),
        _ if queue == 0 => Origin::Fence(context),
        _ => Origin::Foreign(context),
    };
    let record = events::record(handle.id(), origin, 0);
    events::list(record.clone());
    Ok(record)
}

/// No drain knows the command of a foreign event, so it is flushed when something begins to wait for it.
pub fn flush_if_foreign(event: &Event) {
    if !matches!(event.origin, Origin::Foreign(_)) {
        return;
    }
    event.with_handle(|handle| {
        let id = handle.number(CL_EVENT_COMMAND_QUEUE).ok()?;
        match queues::find(id).filter(|queue| !queue.is_adopted && queue.context.serial == event.context().serial) {
            Some(queue) => asking::flush(&queue),
            None if event.context().quirks.flush_runs_commands || handle.status()? <= CL_COMPLETE => {}
            // SAFETY: a queue lives until its commands have ended, and Clarion holds this one's event.
            None => _ = unsafe { Handle::<CommandQueue>::new(id) }.flush(),
        }
        Some(())
    });
}

#[cold]
fn first_queue_of_buffer(call: &Call) -> Option<Id> {
    let buffer = call.get(Role::CommandBuffer).filter(|&buffer| buffer != 0)? as Id;
    // SAFETY: the game is passing the buffer to the driver, which writes no more than it has room for.
    let own = |room, value, size| unsafe {
        driver::clGetCommandBufferInfoKHR(buffer, CL_COMMAND_BUFFER_QUEUES_KHR, room, value, size)
    };
    let given = call.number(Role::Uint).filter(|&count| count > 0).and_then(|_| call.read(Role::QueueList, 0));
    given.or_else(|| driver::list(own).ok()?.first().copied())
}
