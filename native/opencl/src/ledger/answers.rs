//! What the driver said of an event or a program just before its context ended. A handler that runs later is answered
//! from here, so that its object need not keep the context alive.

use opencl3::error_codes::{CL_INVALID_EVENT, CL_INVALID_PROGRAM};
use opencl3::event::{
    CL_EVENT_COMMAND_EXECUTION_STATUS, CL_EVENT_COMMAND_QUEUE, CL_EVENT_COMMAND_TYPE, CL_EVENT_CONTEXT,
    CL_EVENT_REFERENCE_COUNT, CL_PROFILING_COMMAND_END, CL_PROFILING_COMMAND_QUEUED, CL_PROFILING_COMMAND_START,
    CL_PROFILING_COMMAND_SUBMIT,
};
use opencl3::program::{
    CL_PROGRAM_BUILD_LOG, CL_PROGRAM_BUILD_OPTIONS, CL_PROGRAM_BUILD_STATUS, CL_PROGRAM_CONTEXT, CL_PROGRAM_DEVICES,
    CL_PROGRAM_NUM_DEVICES, CL_PROGRAM_REFERENCE_COUNT, CL_PROGRAM_SOURCE,
};

use crate::driver::handle::{Event, Handle, Program};
use crate::driver::{self, Id, Outcome, Reply};

/// Which `clGet*Info` is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    Event,
    Profiling,
    Program,
    /// Of the program's build for this device.
    Build(Id),
}

/// Each question about an event, and the size of its answer.
const OF_EVENTS: [(Topic, u32, usize); 9] = [
    (Topic::Event, CL_EVENT_COMMAND_EXECUTION_STATUS, 4),
    (Topic::Event, CL_EVENT_COMMAND_TYPE, 4),
    (Topic::Event, CL_EVENT_REFERENCE_COUNT, 4),
    (Topic::Event, CL_EVENT_COMMAND_QUEUE, 8),
    (Topic::Event, CL_EVENT_CONTEXT, 8),
    (Topic::Profiling, CL_PROFILING_COMMAND_QUEUED, 8),
    (Topic::Profiling, CL_PROFILING_COMMAND_SUBMIT, 8),
    (Topic::Profiling, CL_PROFILING_COMMAND_START, 8),
    (Topic::Profiling, CL_PROFILING_COMMAND_END, 8),
];
const OF_PROGRAMS: [u32; 5] =
    [CL_PROGRAM_REFERENCE_COUNT, CL_PROGRAM_CONTEXT, CL_PROGRAM_NUM_DEVICES, CL_PROGRAM_DEVICES, CL_PROGRAM_SOURCE];
const OF_BUILDS: [u32; 3] = [CL_PROGRAM_BUILD_STATUS, CL_PROGRAM_BUILD_OPTIONS, CL_PROGRAM_BUILD_LOG];

pub enum Answers {
    Event([Outcome<[u8; 8]>; OF_EVENTS.len()]),
    Program(Vec<(Topic, u32, Outcome<Vec<u8>>)>),
}

/// # Safety
/// As for the `clGet*Info` of this topic.
pub(crate) unsafe fn ask_driver(object: Id, topic: Topic, name: u32, Reply { room, value, size }: Reply) -> i32 {
    // SAFETY: as the caller promises.
    unsafe {
        match topic {
            Topic::Event => driver::clGetEventInfo(object, name, room, value, size),
            Topic::Profiling => driver::clGetEventProfilingInfo(object, name, room, value, size),
            Topic::Program => driver::clGetProgramInfo(object, name, room, value, size),
            Topic::Build(device) => driver::clGetProgramBuildInfo(object, device, name, room, value, size),
        }
    }
}

impl Answers {
    pub(crate) fn of_event(event: Handle<Event>) -> Self {
        Self::Event(OF_EVENTS.map(|(topic, name, room)| {
            // SAFETY: the event is alive, and no answer is longer than the eight bytes given.
            driver::number(|_, value, size| unsafe { ask_driver(event.id(), topic, name, Reply { room, value, size }) })
        }))
    }

    pub(crate) fn of_program(program: Handle<Program>) -> Self {
        let devices: Vec<Id> = program.list(CL_PROGRAM_DEVICES).unwrap_or_default();
        let of_builds = devices.into_iter().flat_map(|device| OF_BUILDS.map(|name| (Topic::Build(device), name)));
        let answer = |(topic, name)| {
            // SAFETY: the program is alive, and the driver writes no more than it has room for.
            let ask = |room, value, size| unsafe { ask_driver(program.id(), topic, name, Reply { room, value, size }) };
            (topic, name, driver::list(ask))
        };
        Self::Program(OF_PROGRAMS.map(|name| (Topic::Program, name)).into_iter().chain(of_builds).map(answer).collect())
    }

    /// Returns the query's code.
    ///
    /// # Safety
    /// As for [`Reply::give`].
    pub(crate) unsafe fn give(&self, topic: Topic, name: u32, reply: Reply) -> i32 {
        match self.to(topic, name) {
            // SAFETY: as the caller promises.
            Ok(answer) => unsafe { reply.give(answer) },
            Err(error) => error,
        }
    }

    pub(crate) fn event_status(&self) -> i32 {
        let answer = self.to(Topic::Event, CL_EVENT_COMMAND_EXECUTION_STATUS);
        answer.map_or_else(|error| error, |bytes| bytes.try_into().map_or(CL_INVALID_EVENT, i32::from_ne_bytes))
    }

    fn to(&self, topic: Topic, name: u32) -> Outcome<&[u8]> {
        match self {
            Self::Event(answers) => {
                let mut all = OF_EVENTS.iter().zip(answers);
                let (&(.., size), answer) =
                    all.find(|(it, _)| (it.0, it.1) == (topic, name)).ok_or(CL_INVALID_EVENT)?;
                answer.as_ref().map(|bytes| &bytes[..size]).map_err(|&error| error)
            }
            Self::Program(answers) => {
                let (.., answer) = answers.iter().find(|it| (it.0, it.1) == (topic, name)).ok_or(CL_INVALID_PROGRAM)?;
                answer.as_deref().map_err(|&error| error)
            }
        }
    }
}
