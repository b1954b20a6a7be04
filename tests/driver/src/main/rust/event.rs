//! Events and their callbacks.

use crate::abi::{self, COMPLETE, INVALID_OPERATION, INVALID_VALUE, Opaque, Out, SUBMITTED, code, created, info};
use crate::calls::{self, Call};
use crate::command;
use crate::context::Context;
use crate::object::{Handle, Held, Object, Raw, handle, kind, live};
use crate::queue::Queue;
use crate::script::{self, Pose, Setting};
use smallvec::SmallVec;
use std::{mem, thread};

const USER: u32 = 0x1204;
const PROFILING_INFO_NOT_AVAILABLE: i32 = -7;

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
        calls::in_callback(|| script::fire(|| (self.function)(event, passed, self.data)));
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
}

impl Held<Event> {
    #[inline]
    pub fn finish(self, status: i32) {
        let event = self.0;
        let mut state = event.state.lock();
        event.set_status(status);
        let callbacks = mem::take(&mut state.callbacks);
        drop(state);
        let _alive = (Pose::current() != Pose::OpenClOn12).then_some(self);
        callbacks.iter().for_each(|callback| callback.fire(event, status));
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
        Call::EventCallbackSet.count();
        let callback = Callback { function, data, trigger };
        let mut state = event.state.lock();
        let status = event.status();
        if status > trigger {
            state.callbacks.push(callback);
            return Ok(());
        }
        drop(state);
        let status = if Setting::LateFailuresPassZero.is_on() { status.max(COMPLETE) } else { status };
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
            event.finish(status);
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
    (event, 0x11D3 /* COMMAND_EXECUTION_STATUS */) => {
        calls::count_status_query();
        let hides_failure = Setting::QueriesOfFailuresSayZero.is_on() && !event.is_user();
        answer.of(if hides_failure { event.status().max(COMPLETE) } else { event.status() })
    }
    (event, 0x11D0 /* COMMAND_QUEUE */) => answer.of(handle(&event.state.lock().queue)),
    (event, 0x11D1 /* COMMAND_TYPE */) => answer.of(event.state.lock().command_type),
    (event, 0x11D2 /* REFERENCE_COUNT */) => {
        let hides_waits = matches!(Pose::current(), Pose::Pocl3 | Pose::Pocl7 | Pose::Nvidia | Pose::Intel);
        let references = event.references();
        answer.of(references - if hides_waits { command::waits_for(event) as i32 } else { 0 })
    }
    (event, 0x11D4 /* CONTEXT */) => answer.of(event.state.lock().context()),
    _ => Err(INVALID_VALUE),
});

info!(clGetEventProfilingInfo(event: Raw<Event>) |_name, _answer| live(event).and(Err(PROFILING_INFO_NOT_AVAILABLE)));
