//! Events and their callbacks.

use crate::abi::{self, COMPLETE, INVALID_OPERATION, INVALID_VALUE, Opaque, Out, SUBMITTED, code, created, info};
use crate::command;
use crate::context::Context;
use crate::object::{Handle, Held, Object, Raw, handle, kind, live};
use crate::queue::Queue;
use crate::script::{self, Setting};
use smallvec::SmallVec;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::{mem, thread};

const USER: u32 = 0x1204;
const PROFILING_INFO_NOT_AVAILABLE: i32 = -7;

/// Counted only while posing as NVIDIA, so that the benchmark does not pay for it.
pub static CALLBACKS_SET: AtomicU64 = AtomicU64::new(0);

type OnStatus = extern "system" fn(Handle<Event>, i32, Opaque);

struct Callback {
    function: OnStatus,
    data: Opaque,
    trigger: i32,
}

impl Callback {
    #[inline]
    fn fire(&self, event: Handle<Event>, status: i32) {
        let passed = match status {
            COMPLETE.. => self.trigger,
            _ if Setting::FailedEventsAreSilent.is_on() => return,
            _ if Setting::FailedEventsPassZero.is_on() => COMPLETE,
            error => error,
        };
        script::fire(|| (self.function)(event, passed, self.data));
    }
}

#[derive(Default)]
pub struct Event {
    context: Option<Held<Context>>,
    queue: Option<Held<Queue>>,
    command_type: u32,
    callbacks: SmallVec<[Callback; 1]>,
}

kind!(Event, -58, clRetainEvent, clReleaseEvent, |_, _| ());

impl Object<Event> {
    pub fn of_command(queue: Handle<Queue>, command_type: u32) -> Handle<Event> {
        Object::create(SUBMITTED, Event { queue: Some(queue.retain()), command_type, ..Event::default() })
    }

    pub fn is_user(&self) -> bool {
        self.state.lock().command_type == USER
    }

    /// The caller holds a reference.
    #[inline]
    pub fn finish(&'static self, status: i32) {
        let mut state = self.state.lock();
        self.set_status(status);
        let callbacks = mem::take(&mut state.callbacks);
        drop(state);
        callbacks.iter().for_each(|callback| callback.fire(self, status));
    }
}

impl Event {
    fn context(&self) -> Raw<Context> {
        handle(&self.queue).map_or(handle(&self.context), |queue| handle(&queue.state.lock().context))
    }
}

#[unsafe(no_mangle)]
extern "system" fn clSetEventCallback(raw: Raw<Event>, trigger: i32, function: Option<OnStatus>, data: Opaque) -> i32 {
    code(|| {
        let event = live(raw)?;
        let function = function.filter(|_| (COMPLETE..=SUBMITTED).contains(&trigger)).ok_or(INVALID_VALUE)?;
        script::admit(|| function(event, trigger, data))?;
        if Setting::PosesAsNvidia.is_on() {
            CALLBACKS_SET.fetch_add(1, Relaxed);
        }
        let callback = Callback { function, data, trigger };
        let mut state = event.state.lock();
        let status = event.status();
        if status > trigger {
            state.callbacks.push(callback);
            return Ok(());
        }
        drop(state);
        let held = event.retain();
        Setting::DeferLateEventCallbacks.defer_or_run(move || {
            callback.fire(event, status);
            drop(held);
        });
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "system" fn clCreateUserEvent(context: Raw<Context>, error: Out<i32>) -> Raw<Event> {
    created(error, || {
        let context = Some(live(context)?.retain());
        Ok(Object::create(SUBMITTED, Event { context, command_type: USER, ..Event::default() }))
    })
}

#[unsafe(no_mangle)]
extern "system" fn clSetUserEventStatus(event: Raw<Event>, status: i32) -> i32 {
    code(|| match live(event)?.retain() {
        _ if status > COMPLETE => Err(INVALID_VALUE),
        event if event.0.status() <= COMPLETE || !event.0.is_user() => Err(INVALID_OPERATION),
        event => {
            event.0.finish(status);
            Ok(())
        }
    })
}

#[unsafe(no_mangle)]
unsafe extern "system" fn clWaitForEvents(count: u32, events: *const Raw<Event>) -> i32 {
    // SAFETY: the application passes `count` events.
    let events = unsafe { abi::list(events, count as usize) };
    code(|| {
        events.iter().try_for_each(|&event| {
            let event = live(event)?.retain();
            while event.0.status() > COMPLETE {
                command::take_ready(None).into_iter().for_each(|command| command.run(COMPLETE));
                thread::yield_now();
            }
            if event.0.status() < COMPLETE { Err(abi::FAILED_WAIT_LIST) } else { Ok(()) }
        })
    })
}

info!(clGetEventInfo(event: Raw<Event>) |name, answer| match (live(event)?, name) {
    (event, 0x11D3 /* COMMAND_EXECUTION_STATUS */) => answer.of(event.status()),
    (event, 0x11D0 /* COMMAND_QUEUE */) => answer.of(handle(&event.state.lock().queue)),
    (event, 0x11D1 /* COMMAND_TYPE */) => answer.of(event.state.lock().command_type),
    (event, 0x11D2 /* REFERENCE_COUNT */) => answer.of(event.references()),
    (event, 0x11D4 /* CONTEXT */) => answer.of(event.state.lock().context()),
    _ => Err(INVALID_VALUE),
});

info!(clGetEventProfilingInfo(event: Raw<Event>) |_name, _answer| live(event).and(Err(PROFILING_INFO_NOT_AVAILABLE)));
