//! The calls that find, make, build and release the objects that Clarion keeps track of.
#![allow(non_snake_case)]

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use opencl3::command_queue::{CL_QUEUE_ON_DEVICE, CL_QUEUE_PROPERTIES};
use opencl3::device::CL_DEVICE_TYPE_ALL;
use opencl3::error_codes::{CL_OUT_OF_HOST_MEMORY, CL_SUCCESS};

use crate::driver::{self, Id, Word};
use crate::handle::{Handle, Owned};
use crate::observed::{commands, disguise};
use crate::{asking, beginnings, binding, context_end, contexts, host, queues, raw_events, untold, user_events};

/// What a call returns if Clarion panics in it.
pub(super) trait Failure {
    const FAILURE: Self;
}

impl Failure for i32 {
    const FAILURE: Self = CL_OUT_OF_HOST_MEMORY;
}

impl Failure for Id {
    const FAILURE: Self = 0;
}

macro_rules! intercepts {
    ($(fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty $body:block)*) => {
        pub fn intercept(name: &str) -> Option<usize> {
            match name {
                $(stringify!($name) => Some($name as *const () as usize),)*
                _ => None,
            }
        }

        $(unsafe extern "system" fn $name($($argument: $type),*) -> $result {
            // SAFETY: the caller follows OpenCL's rules for this function, and the arguments are passed on as it does.
            clarion_core::contain(|| unsafe { $body }).unwrap_or($crate::entry_points::objects::Failure::FAILURE)
        })*
    };
}
pub(super) use intercepts;

intercepts! {
    fn clGetPlatformIDs(room: u32, platforms: Word, count: Word) -> i32 {
        guard(|| driver::clGetPlatformIDs(room, platforms, count))
    }
    fn clGetDeviceIDs(platform: Id, types: u64, room: u32, devices: Word, count: Word) -> i32 {
        guard(|| driver::clGetDeviceIDs(platform, device_types(types), room, devices, count))
    }

    fn clCreateContext(properties: Word, count: u32, devices: Word, notify: Word, data: Word, error: *mut i32) -> Id {
        let create = |code| guard(|| driver::clCreateContext(properties, count, devices, notify, data, code));
        create_context(error, notify, data, create)
    }
    fn clCreateContextFromType(properties: Word, types: u64, notify: Word, data: Word, error: *mut i32) -> Id {
        let types = device_types(types);
        let create = |code| guard(|| driver::clCreateContextFromType(properties, types, notify, data, code));
        create_context(error, notify, data, create)
    }
    fn clRetainContext(context: Id) -> i32 {
        counted(driver::clRetainContext(context), || contexts::count_retain(context))
    }
    fn clReleaseContext(context: Id) -> i32 {
        untold::catch_up();
        match contexts::count_release(context) {
            Some(profile) => {
                commands::conclude(profile.serial);
                context_end::release_last(Owned::new(context), profile)
            }
            None => driver::clReleaseContext(context),
        }
    }

    fn clCreateCommandQueue(context: Id, device: Id, properties: u64, error: *mut i32) -> Id {
        let actual = disguise::queue_properties(properties);
        let create = |code| driver::clCreateCommandQueue(context, device, actual, code);
        create_queue(context, [properties, actual], &[], error, create)
    }
    fn clCreateCommandQueueWithProperties(context: Id, device: Id, list: *const u64, error: *mut i32) -> Id {
        create_queue_from_list(context, device, list, error, driver::clCreateCommandQueueWithProperties)
    }
    fn clCreateCommandQueueWithPropertiesKHR(context: Id, device: Id, list: *const u64, error: *mut i32) -> Id {
        create_queue_from_list(context, device, list, error, driver::clCreateCommandQueueWithPropertiesKHR)
    }
    fn clRetainCommandQueue(queue: Id) -> i32 {
        counted(driver::clRetainCommandQueue(queue), || queues::count_retain(queue))
    }
    fn clReleaseCommandQueue(queue: Id) -> i32 {
        if let Some(it) = queues::find(queue).filter(|it| it.is_awaited.load(Relaxed) && !it.facts.is_in_order) {
            it.context.quirks.drops_unordered_commands.then(|| asking::finish(queue, it.serial));
        }
        let Some(last) = queues::count_release(queue) else { return driver::clReleaseCommandQueue(queue) };
        user_events::before_queue_release(&last);
        commands::forget_queue(last.serial);
        // A thread that is flushing it releases it when that is done.
        (Arc::into_inner(last).map_or(CL_SUCCESS, |last| last.handle.release()), untold::catch_up()).0
    }

    fn clCreateUserEvent(context: Id, error: *mut i32) -> Id {
        created(error, |code| driver::clCreateUserEvent(context, code), |event| {
            if binding::is_raw() {
                beginnings::adopt_context(Handle::new(context));
                raw_events::note_user_event(event, context);
            }
            user_events::begin(event, context)
        })
    }
    fn clSetUserEventStatus(event: Id, status: i32) -> i32 {
        user_events::set(Handle::new(event), status)
    }

    fn clBuildProgram(program: Id, count: u32, devices: Word, options: Word, notify: Word, data: Word) -> i32 {
        compile(notify, || driver::clBuildProgram(program, count, devices, options, notify, data))
    }
    fn clCompileProgram(
        program: Id, count: u32, devices: Word, options: Word, header_count: u32, headers: Word, names: Word,
        notify: Word, data: Word
    ) -> i32 {
        compile(notify, || {
            driver::clCompileProgram(program, count, devices, options, header_count, headers, names, notify, data)
        })
    }
    fn clLinkProgram(
        context: Id, count: u32, devices: Word, options: Word, part_count: u32, parts: Word, notify: Word, data: Word,
        error: *mut i32
    ) -> Id {
        compile(notify, || {
            driver::clLinkProgram(context, count, devices, options, part_count, parts, notify, data, error)
        })
    }
}

/// LWJGL's `CL_DEVICE_TYPE_ALL` is the int -1, which widens to 64 one-bits. Rusticl and clvk refuse that.
fn device_types(types: u64) -> u64 {
    if types == u64::MAX { CL_DEVICE_TYPE_ALL } else { types }
}

fn guard<R: Failure>(call: impl FnOnce() -> R) -> R {
    host::guard(call).unwrap_or(R::FAILURE)
}

/// The guard takes microseconds, so a driver that may only be queueing the build is spared it.
fn compile<R: Failure>(notify: Word, call: impl FnOnce() -> R) -> R {
    if beginnings::build_needs_guard() || notify == 0 { guard(call) } else { call() }
}

pub(super) fn counted(code: i32, count: impl FnOnce()) -> i32 {
    (code == CL_SUCCESS).then(count);
    code
}

/// # Safety
/// `error` must be null or writable.
unsafe fn created(error: *mut i32, create: impl FnOnce(*mut i32) -> Id, begin: impl FnOnce(Id)) -> Id {
    let mut code = CL_SUCCESS;
    let object = create(&mut code);
    // PoCL returns a dummy context when it fails.
    if object != 0 && code == CL_SUCCESS {
        begin(object);
    }
    if !error.is_null() {
        // SAFETY: as the caller promises.
        unsafe { error.write_unaligned(code) };
    }
    object
}

/// # Safety
/// As for [`created`].
unsafe fn create_context(error: *mut i32, notify: Word, data: Word, create: impl FnOnce(*mut i32) -> Id) -> Id {
    let mut made = None;
    // SAFETY: as the caller promises; and the context is alive until the game has been given it.
    let context = unsafe {
        created(error, create, |context| made = Some((context, beginnings::begin_context(Handle::new(context)))))
    };
    host::host().adopt_error_handler(notify, data, made);
    context
}

/// `list` is the game's, if it gave one.
///
/// # Safety
/// As for [`created`].
unsafe fn create_queue(
    context: Id,
    [games, actual]: [u64; 2],
    list: &[u64],
    error: *mut i32,
    create: impl FnOnce(*mut i32) -> Id,
) -> Id {
    // SAFETY: as the caller promises; and the driver has accepted the context, and given a reference to the queue.
    unsafe {
        created(
            error,
            |code| guard(|| create(code)),
            |queue| {
                binding::is_raw().then(|| beginnings::adopt_context(Handle::new(context)));
                disguise::note_queue(queue, (actual != games).then_some(list));
                // The driver hands such a queue out again and again, and only kernels enqueue on it.
                (games & CL_QUEUE_ON_DEVICE == 0).then(|| queues::begin(Owned::new(queue), context, games, actual));
            },
        )
    }
}

/// # Safety
/// As for `clCreateCommandQueueWithProperties`, which `create` must be.
unsafe fn create_queue_from_list(
    context: Id,
    device: Id,
    list: *const u64,
    error: *mut i32,
    create: unsafe fn(Id, Id, *const u64, *mut i32) -> Id,
) -> Id {
    const PROPERTIES: u64 = CL_QUEUE_PROPERTIES as u64;
    // SAFETY: a list is pairs of a name and a value, and ends with the name 0.
    let read = |index| unsafe { list.add(index).read_unaligned() };
    let pairs = (0..).step_by(2).take_while(|&at| !list.is_null() && read(at) != 0).map(|at| [read(at), read(at + 1)]);
    let pairs: Vec<_> = pairs.collect();
    let games = pairs.iter().find(|pair| pair[0] == PROPERTIES).map_or(0, |pair| pair[1]);
    let actual = if games & CL_QUEUE_ON_DEVICE == 0 { disguise::queue_properties(games) } else { games };
    let others = pairs.iter().filter(|pair| pair[0] != PROPERTIES).flatten().copied();
    let changed: Vec<_> = others.chain([PROPERTIES, actual, 0]).collect();
    let asked: Vec<_> = pairs.iter().flatten().copied().chain((!list.is_null()).then_some(0)).collect();
    let list = if actual == games { list } else { changed.as_ptr() };
    // SAFETY: as the caller promises.
    unsafe { create_queue(context, [games, actual], &asked, error, |code| create(context, device, list, code)) }
}
