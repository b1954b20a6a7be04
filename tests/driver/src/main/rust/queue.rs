//! Command queues.

use crate::abi::{COMPLETE, INVALID_VALUE, Opaque, Out, code, created, info};
use crate::calls::{Call, HAS_MADE_QUEUE};
use crate::command;
use crate::context::Context;
use crate::object::{Handle, Held, Object, Raw, handle, kind, live};
use crate::platform::DEVICE;
use crate::script::Pose;

#[derive(Default)]
pub struct Queue {
    pub context: Option<Held<Context>>,
    properties: u64,
    /// Nothing has been enqueued since the last flush. Kept only for Rusticl.
    pub is_flushed: bool,
}

kind!(Queue, -36, clRetainCommandQueue, clReleaseCommandQueue, |_, _| (), finish_as_amd_does);

/// AMD's release waits for every command, also for one behind a user event that is never set.
fn finish_as_amd_does(queue: Handle<Queue>) {
    while Pose::current() == Pose::Amd && command::has_pending(queue) {
        command::take_ready(None).into_iter().for_each(|command| command.run(COMPLETE));
        std::thread::yield_now();
    }
}

#[unsafe(no_mangle)]
extern "system" fn clCreateCommandQueue(raw: Raw<Context>, _: Opaque, properties: u64, error: Out<i32>) -> Raw<Queue> {
    HAS_MADE_QUEUE.set(true);
    created(error, || {
        Ok(Object::create(0, Queue { context: Some(live(raw)?.retain()), properties, is_flushed: false }))
    })
}

#[unsafe(no_mangle)]
extern "system" fn clFlush(queue: Raw<Queue>) -> i32 {
    Call::Flush.count();
    code(|| live(queue).map(|queue| queue.state.lock().is_flushed = Pose::current() == Pose::Rusticl))
}

/// Runs the queue's commands on the caller. Those behind an unset user event stay pending.
#[unsafe(no_mangle)]
pub extern "system" fn clFinish(queue: Raw<Queue>) -> i32 {
    Call::Finish.count();
    code(|| {
        if !live(queue)?.state.lock().is_flushed {
            command::take_ready(queue).into_iter().for_each(|command| command.run(COMPLETE));
        }
        Ok(())
    })
}

info!(clGetCommandQueueInfo(queue: Raw<Queue>) |name, answer| match (live(queue)?, name) {
    (queue, 0x1090 /* CONTEXT */) => answer.of(handle(&queue.state.lock().context)),
    (_, 0x1091 /* DEVICE */) => answer.of(DEVICE),
    (queue, 0x1092 /* REFERENCE_COUNT */) => answer.of(queue.references()),
    (queue, 0x1093 /* PROPERTIES */) => answer.of(queue.state.lock().properties),
    _ => Err(INVALID_VALUE),
});
