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
    /// AMD's reference to a user event that is not set.
    own: Option<Held<Event>>,
}

kind!(Event, -58, clRetainEvent, clReleaseEvent, |_, _| (), fail_as_opencl_on_12_does);

/// It fails a user event that is released unset, and calls back.
fn fail_as_opencl_on_12_does(event: Handle<Event>) {
    if Pose::current() == Pose::OpenClOn12 && event.status() > COMPLETE && event.is_user() && event.shown_count() == 1 {
        event.retain().finish(-1);
    }
}

impl Object<Event> {
    pub fn of_command(queue: Handle<Queue>, command_type: u32) -> Handle<Event> {
        Object::create(SUBMITTED, Event { queue: Some(queue.retain()), command_type, ..Event::default() })
    }

    fn shown_count(&'static self) -> i32 {
        let counts_waits = matches!(Pose::current(), Pose::Unknown | Pose::Amd | Pose::Rusticl);
        self.references() - if counts_waits { 0 } else { command::waits_for(self) as i32 }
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
        let (callbacks, _own) = (mem::take(&mut state.callbacks), state.own.take());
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
        let event = Object::create(SUBMITTED, Event { context, command_type: USER, ..Event::default() });
        event.state.lock().own = (Pose::current() == Pose::Amd).then(|| event.retain());
        Ok(event)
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
        calls::count_status_query(event.status() > COMPLETE && !event.is_user());
        let hides_failure = Setting::QueriesOfFailuresSayZero.is_on() && !event.is_user();
        answer.of(if hides_failure { event.status().max(COMPLETE) } else { event.status() })
    }
    (event, 0x11D0 /* COMMAND_QUEUE */) => answer.of(handle(&event.state.lock().queue)),
    (event, 0x11D1 /* COMMAND_TYPE */) => answer.of(event.state.lock().command_type),
    (event, 0x11D2 /* REFERENCE_COUNT */) => answer.of(event.shown_count()),
    (event, 0x11D4 /* CONTEXT */) => answer.of(event.state.lock().context()),
    _ => Err(INVALID_VALUE),
});

info!(clGetEventProfilingInfo(event: Raw<Event>) |_name, answer| match (live(event)?, Pose::current()) {
    (_, Pose::Rusticl) => answer.of(0u64),
    (event, pose) => {
        let context = event.state.lock().context().filter(|_| pose == Pose::OpenClOn12);
        context.inspect(|context| context.report_error(Some(b"no times\0"), false));
        Err(PROFILING_INFO_NOT_AVAILABLE)
    }
});
