//! What the driver said of an event or a program just before its context ended. A handler that runs later is answered
//! from here, so that its object need not keep the context alive.

use std::collections::BTreeMap;
use std::ffi::c_void;
use std::sync::{PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard, TryLockError};

use opencl3::error_codes::{
    CL_INVALID_EVENT, CL_INVALID_PROGRAM, CL_INVALID_VALUE, CL_PROFILING_INFO_NOT_AVAILABLE, CL_SUCCESS,
};
use opencl3::event::{
    CL_EVENT_COMMAND_EXECUTION_STATUS, CL_EVENT_COMMAND_QUEUE, CL_EVENT_COMMAND_TYPE, CL_EVENT_CONTEXT,
    CL_EVENT_REFERENCE_COUNT, CL_PROFILING_COMMAND_END, CL_PROFILING_COMMAND_QUEUED, CL_PROFILING_COMMAND_START,
    CL_PROFILING_COMMAND_SUBMIT,
};
use opencl3::program::{
    CL_PROGRAM_BUILD_LOG, CL_PROGRAM_BUILD_OPTIONS, CL_PROGRAM_BUILD_STATUS, CL_PROGRAM_CONTEXT, CL_PROGRAM_DEVICES,
    CL_PROGRAM_NUM_DEVICES, CL_PROGRAM_REFERENCE_COUNT, CL_PROGRAM_SOURCE,
};

use crate::driver::{self, Id, Outcome};
use crate::handle::{Event, Handle, Owned, Program};
use crate::secret_profiling;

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

/// By a context's serial and an object's id: the answers, and how many registrations need them.
pub(crate) type Records = BTreeMap<(u32, Id), (Answers, usize)>;

/// Whoever asks the driver about an object that may be replaced by its answers reads this meanwhile. A writer never
/// waits in line, so a reader that a driver holds up blocks no other reader.
static RECORDS: RwLock<Records> = RwLock::new(BTreeMap::new());

pub(crate) fn read() -> RwLockReadGuard<'static, Records> {
    RECORDS.read().unwrap_or_else(PoisonError::into_inner)
}

pub(crate) fn try_write() -> Option<RwLockWriteGuard<'static, Records>> {
    match RECORDS.try_write() {
        Ok(records) => Some(records),
        Err(TryLockError::Poisoned(poisoned)) => Some(poisoned.into_inner()),
        Err(TryLockError::WouldBlock) => None,
    }
}

/// Whether the object of the context with this serial is gone, and only its answers are left.
pub fn are_all_that_is_left(context: u32, object: Id) -> bool {
    read().contains_key(&(context, object))
}

/// # Safety
/// The event must be alive, unless it has been exchanged for its answers.
pub unsafe fn retain_unless_gone(context: u32, event: Id) -> Outcome<Owned<Event>> {
    let records = read();
    // SAFETY: as the caller promises; and no event is exchanged while the records are read.
    if records.contains_key(&(context, event)) { Err(CL_INVALID_EVENT) } else { unsafe { Handle::new(event) }.retain() }
}

/// A `clGet*Info` for an object that the game has released.
///
/// # Safety
/// As for that function, unless the object has been replaced by its answers.
pub unsafe fn ask(
    context: u32,
    object: Id,
    topic: Topic,
    name: u32,
    room: usize,
    value: *mut u8,
    size: *mut usize,
) -> i32 {
    let records = read();
    let Some((answers, _)) = records.get(&(context, object)) else {
        // SAFETY: as the caller promises.
        return unsafe { ask_driver(object, topic, name, room, value.cast(), size) };
    };
    // SAFETY: as the caller promises.
    answers.to(topic, name).map_or_else(|error| error, |answer| unsafe { write(answer, room, value, size) })
}

/// The queued, submitted, start and end times.
///
/// # Safety
/// As for [`retain_unless_gone`].
pub unsafe fn times(context: u32, event: Id) -> Outcome<Vec<i64>> {
    let time = |name| {
        // SAFETY: as the caller promises.
        driver::number(|room, value, size| unsafe {
            ask(context, event, Topic::Profiling, name, room, value.cast(), size)
        })
    };
    (CL_PROFILING_COMMAND_QUEUED..=CL_PROFILING_COMMAND_END).map(time).collect()
}

/// Answers a `clGet*Info`, and returns its code.
///
/// # Safety
/// The last three arguments must be that query's.
pub(crate) unsafe fn write(answer: &[u8], room: usize, value: *mut u8, size: *mut usize) -> i32 {
    if !value.is_null() && room < answer.len() {
        return CL_INVALID_VALUE;
    }
    // SAFETY: each is null or writable, and `value` has room for the answer.
    unsafe {
        (!value.is_null()).then(|| value.copy_from(answer.as_ptr(), answer.len()));
        (!size.is_null()).then(|| size.write_unaligned(answer.len()));
    }
    CL_SUCCESS
}

unsafe fn ask_driver(object: Id, topic: Topic, name: u32, room: usize, value: *mut c_void, size: *mut usize) -> i32 {
    // SAFETY: the caller follows OpenCL's rules.
    unsafe {
        match topic {
            Topic::Event => driver::clGetEventInfo(object, name, room, value, size),
            Topic::Profiling if secret_profiling::hides_times(Handle::new(object)) => CL_PROFILING_INFO_NOT_AVAILABLE,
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
            driver::number(|_, value, size| unsafe { ask_driver(event.id(), topic, name, room, value, size) })
        }))
    }

    pub(crate) fn of_program(program: Handle<Program>) -> Self {
        let devices: Vec<Id> = program.list(CL_PROGRAM_DEVICES).unwrap_or_default();
        let of_builds = devices.into_iter().flat_map(|device| OF_BUILDS.map(|name| (Topic::Build(device), name)));
        let answer = |(topic, name)| {
            // SAFETY: the program is alive, and the driver writes no more than it has room for.
            (
                topic,
                name,
                driver::list(|room, value, size| unsafe { ask_driver(program.id(), topic, name, room, value, size) }),
            )
        };
        Self::Program(OF_PROGRAMS.map(|name| (Topic::Program, name)).into_iter().chain(of_builds).map(answer).collect())
    }

    pub(crate) fn event_status(&self) -> Outcome<i32> {
        let bytes = self.to(Topic::Event, CL_EVENT_COMMAND_EXECUTION_STATUS)?;
        bytes.try_into().map(i32::from_ne_bytes).map_err(|_| CL_INVALID_EVENT)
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
