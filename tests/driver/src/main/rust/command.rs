//! Pending commands, of all queues, in the order they were enqueued.

use crate::abi::{self, COMPLETE, FAILED_WAIT_LIST, Out, code, put};
use crate::calls::Call;
use crate::event::Event;
use crate::object::{Handle, Held, Lock, Object, Raw, live};
use crate::queue::Queue;
use crate::script::{Job, Pose, Setting};
use std::{mem, ptr};

const MARKER: u32 = 0x11FE;
const BARRIER: u32 = 0x1205;
const MIGRATE_EXT: u32 = 0x4040;

static PENDING: Lock<Vec<Command>> = Lock::new(Vec::new());

pub struct Command {
    event: Held<Event>,
    queue: Handle<Queue>,
    /// Boxed, to keep a plain marker small.
    detail: Option<Box<Detail>>,
}

struct Detail {
    waits: Vec<Held<Event>>,
    work: Option<Job>,
}

impl Command {
    #[inline]
    pub fn run(self, mut status: i32) {
        if let Some(detail) = self.detail {
            if detail.waits.iter().any(|wait| wait.0.status() < COMPLETE) {
                status = FAILED_WAIT_LIST;
            }
            if let (COMPLETE, Some(work)) = (status, detail.work) {
                work();
            }
        }
        self.event.finish(status);
    }

    fn is_stuck(&self, stuck: &[Command]) -> bool {
        let blocks = |wait: &Held<Event>| {
            wait.0.status() > COMPLETE && (wait.0.is_user() || stuck.iter().any(|it| ptr::eq(it.event.0, wait.0)))
        };
        stuck.iter().any(|earlier| ptr::eq(earlier.queue, self.queue))
            || self.detail.as_ref().is_some_and(|detail| detail.waits.iter().any(blocks))
    }
}

/// Takes the commands, of one queue or all, that are not behind an unset user event.
pub fn take_ready(queue: Raw<Queue>) -> Vec<Command> {
    let mut pending = PENDING.lock();
    let room = pending.len();
    let mut ready = mem::replace(&mut *pending, Vec::with_capacity(room));
    let stays = |command: &Command, left: &[Command]| {
        queue.is_some_and(|queue| !ptr::eq(queue, command.queue)) || command.is_stuck(left)
    };
    if let Some(first) = ready.iter().position(|command| stays(command, &[])) {
        for command in ready.split_off(first) {
            if stays(&command, &pending) { pending.push(command) } else { ready.push(command) }
        }
    }
    ready
}

pub fn waits_for(event: Handle<Event>) -> usize {
    let waits =
        |command: &Command| command.detail.iter().flat_map(|it| &it.waits).filter(|it| ptr::eq(it.0, event)).count();
    PENDING.lock().iter().map(waits).sum()
}

pub fn has_pending(queue: Handle<Queue>) -> bool {
    PENDING.lock().iter().any(|command| ptr::eq(command.queue, queue))
}

/// Fails every pending command, stuck ones too.
pub fn cancel_all() {
    let pending = mem::take(&mut *PENDING.lock());
    pending.into_iter().for_each(|command| command.run(FAILED_WAIT_LIST));
}

/// The three arguments that end every `clEnqueue*` call.
pub struct Tail<'a>(pub u32, pub *const Raw<Event>, pub Out<'a, Handle<Event>>);

pub fn enqueue(queue: Raw<Queue>, command_type: u32, work: Option<Job>, tail: Tail) -> Result<(), i32> {
    let (queue, Tail(count, waits, out)) = (live(queue)?, tail);
    // SAFETY: the application passes `count` events.
    let waits = unsafe { abi::list(waits, count as usize) };
    let waits = waits.iter().map(|&wait| Ok(live(wait)?.retain())).collect::<Result<Vec<_>, i32>>()?;
    let detail = (work.is_some() || !waits.is_empty()).then(|| Box::new(Detail { waits, work }));
    if Pose::current() == Pose::Rusticl {
        queue.state.lock().is_flushed = false;
    }
    if command_type == MARKER || command_type == BARRIER {
        Call::Marker.count();
    }
    let event = Object::of_command(queue, command_type);
    let held = if out.is_some() { event.retain() } else { Held(event) };
    put(out, event);
    let command = Command { event: held, queue, detail };
    if Setting::CompleteAtOnce.is_on() && !command.is_stuck(&[]) {
        command.run(COMPLETE);
    } else {
        PENDING.lock().push(command);
    }
    Ok(())
}

#[unsafe(no_mangle)]
extern "system" fn clEnqueueMarker(queue: Raw<Queue>, out: Out<Handle<Event>>) -> i32 {
    code(|| enqueue(queue, MARKER, None, Tail(0, ptr::null(), out)))
}

macro_rules! synchronisation {
    ($($export:ident = $type:expr),*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "system" fn $export(
            queue: Raw<Queue>, count: u32, waits: *const Raw<Event>, out: Out<Handle<Event>>,
        ) -> i32 {
            code(|| enqueue(queue, $type, None, Tail(count, waits, out)))
        }
    )*};
}
synchronisation!(clEnqueueMarkerWithWaitList = MARKER, clEnqueueBarrierWithWaitList = BARRIER);

/// The one command of an extension. It moves nothing.
#[unsafe(no_mangle)]
unsafe extern "system" fn clEnqueueMigrateMemObjectEXT(
    queue: Raw<Queue>,
    _buffer_count: u32,
    _buffers: abi::Opaque,
    _flags: u64,
    count: u32,
    waits: *const Raw<Event>,
    out: Out<Handle<Event>>,
) -> i32 {
    code(|| enqueue(queue, MIGRATE_EXT, None, Tail(count, waits, out)))
}
