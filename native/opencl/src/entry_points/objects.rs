//! The calls that find, make, build and release the objects that Clarion keeps track of.
#![allow(non_snake_case)]

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use clarion_core::contain;
use opencl3::device::CL_DEVICE_TYPE_ALL;
use opencl3::error_codes::{CL_OUT_OF_HOST_MEMORY, CL_SUCCESS};

use crate::contexts::{self, Profile};
use crate::driver::{self, Id, Word};
use crate::handle::{Context, Handle, Owned};
use crate::observed::{commands, disguise};
use crate::quirks::Quirks;
use crate::{context_end, host, queues, user_events};

/// A driver may load its compiler in the first build after a context is made.
static NEXT_BUILD_IS_FIRST: AtomicBool = AtomicBool::new(false);
static GUARDS_EVERY_BUILD: AtomicBool = AtomicBool::new(false);

/// What a call returns if Clarion panics in it.
trait Failure {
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
            contain(|| unsafe { $body }).unwrap_or(Failure::FAILURE)
        })*
    };
}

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
        let create = |code| guard(|| driver::clCreateCommandQueue(context, device, actual, code));
        created(error, create, |queue| {
            disguise::note_queue(queue, actual != properties);
            queues::begin(Owned::new(queue), context, properties, actual)
        })
    }
    fn clRetainCommandQueue(queue: Id) -> i32 {
        counted(driver::clRetainCommandQueue(queue), || queues::count_retain(queue))
    }
    fn clReleaseCommandQueue(queue: Id) -> i32 {
        let Some(last) = queues::count_release(queue) else { return driver::clReleaseCommandQueue(queue) };
        user_events::before_queue_release(&last);
        commands::forget_queue(last.serial);
        // A thread that is flushing it releases it when that is done.
        Arc::into_inner(last).map_or(CL_SUCCESS, |last| last.handle.release())
    }

    fn clCreateUserEvent(context: Id, error: *mut i32) -> Id {
        created(error, |code| driver::clCreateUserEvent(context, code), |event| user_events::begin(event, context))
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
    let is_first = || NEXT_BUILD_IS_FIRST.load(Relaxed) && NEXT_BUILD_IS_FIRST.swap(false, Relaxed);
    if is_first() || notify == 0 || GUARDS_EVERY_BUILD.load(Relaxed) { guard(call) } else { call() }
}

fn counted(code: i32, count: impl FnOnce()) -> i32 {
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
    let context =
        unsafe { created(error, create, |context| made = Some((context, begin_context(Handle::new(context))))) };
    host::host().adopt_error_handler(notify, data, made);
    context
}

/// Returns its serial.
fn begin_context(context: Handle<Context>) -> u32 {
    let (serial, mut quirks) = (contexts::new_serial(), Quirks::of(context));
    quirks.has_context_destructor = quirks.has_context_destructor && context_end::listen(context, serial);
    if let Some(earlier) = contexts::begin(context.id(), Profile { serial, quirks, route: 0 }) {
        context_end::free_message_handlers(earlier);
    }
    NEXT_BUILD_IS_FIRST.store(true, Relaxed);
    GUARDS_EVERY_BUILD.fetch_or(quirks.compiles_in_process, Relaxed);
    serial
}
