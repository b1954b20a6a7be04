//! The driver's functions that Clarion calls, at the addresses that the binding found. `opencl3` would load a second
//! OpenCL library, which need not be the same one, so only its constants and error names serve here.
#![allow(non_snake_case, clippy::too_many_arguments)]

use std::ffi::c_void;
use std::ptr::null_mut;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use opencl3::error_codes::{CL_INVALID_OPERATION, CL_SUCCESS};

/// A handle, or 0. Clarion runs only where pointers have 64 bits, and never reads through one.
pub type Id = u64;
/// A pointer or a `size_t` that Clarion only passes on.
pub type Word = usize;
pub type Outcome<T> = Result<T, i32>;
pub type EventCallback = unsafe extern "system" fn(event: Id, status: i32, user_data: u64);

/// What a function gives that the OpenCL library lacks.
trait Absent {
    const ABSENT: Self;
}

impl Absent for i32 {
    const ABSENT: Self = CL_INVALID_OPERATION;
}

impl Absent for Id {
    const ABSENT: Self = 0;
}

macro_rules! functions {
    ($($name:ident($($argument:ident: $type:ty),*) -> $result:ty;)*) => {
        struct Addresses {
            $($name: AtomicUsize,)*
        }

        static ADDRESSES: Addresses = Addresses { $($name: AtomicUsize::new(0),)* };

        /// The functions that Clarion needs the addresses of.
        pub const NAMES: &[&str] = &[$(stringify!($name)),*];

        /// # Safety
        /// `address` must be 0 or that of the OpenCL function with this name, for the life of the process.
        pub(crate) unsafe fn learn(name: &str, address: usize) {
            match name {
                $(stringify!($name) => ADDRESSES.$name.store(address, Relaxed),)*
                _ => {}
            }
        }

        $(#[inline]
        pub(crate) unsafe fn $name($($argument: $type),*) -> $result {
            type Function = unsafe extern "system" fn($($type),*) -> $result;
            // SAFETY: OpenCL gives the function this type, and 0 becomes `None`. The caller follows OpenCL's rules.
            unsafe {
                std::mem::transmute::<usize, Option<Function>>(ADDRESSES.$name.load(Relaxed))
                    .map_or(Absent::ABSENT, |function| function($($argument),*))
            }
        })*
    };
}

functions! {
    clGetPlatformIDs(room: u32, platforms: Word, count: Word) -> i32;
    clGetDeviceIDs(platform: Id, types: u64, room: u32, devices: Word, count: Word) -> i32;
    clCreateContext(properties: Word, count: u32, devices: Word, notify: Word, data: Word, error: *mut i32) -> Id;
    clCreateContextFromType(properties: Word, types: u64, notify: Word, data: Word, error: *mut i32) -> Id;
    clCreateCommandQueue(context: Id, device: Id, properties: u64, error: *mut i32) -> Id;
    clCreateCommandQueueWithProperties(context: Id, device: Id, properties: *const u64, error: *mut i32) -> Id;
    clCreateCommandQueueWithPropertiesKHR(context: Id, device: Id, properties: *const u64, error: *mut i32) -> Id;
    clCreateUserEvent(context: Id, error: *mut i32) -> Id;

    clRetainContext(context: Id) -> i32;
    clReleaseContext(context: Id) -> i32;
    clRetainCommandQueue(queue: Id) -> i32;
    clReleaseCommandQueue(queue: Id) -> i32;
    clRetainEvent(event: Id) -> i32;
    clReleaseEvent(event: Id) -> i32;
    clRetainProgram(program: Id) -> i32;
    clReleaseProgram(program: Id) -> i32;

    clGetPlatformInfo(platform: Id, name: u32, room: usize, value: *mut c_void, size: *mut usize) -> i32;
    clGetDeviceInfo(device: Id, name: u32, room: usize, value: *mut c_void, size: *mut usize) -> i32;
    clGetContextInfo(context: Id, name: u32, room: usize, value: *mut c_void, size: *mut usize) -> i32;
    clGetCommandQueueInfo(queue: Id, name: u32, room: usize, value: *mut c_void, size: *mut usize) -> i32;
    clGetMemObjectInfo(buffer: Id, name: u32, room: usize, value: *mut c_void, size: *mut usize) -> i32;
    clGetImageInfo(image: Id, name: u32, room: usize, value: *mut c_void, size: *mut usize) -> i32;
    clGetKernelInfo(kernel: Id, name: u32, room: usize, value: *mut c_void, size: *mut usize) -> i32;
    clGetEventInfo(event: Id, name: u32, room: usize, value: *mut c_void, size: *mut usize) -> i32;
    clGetEventProfilingInfo(event: Id, name: u32, room: usize, value: *mut c_void, size: *mut usize) -> i32;
    clGetProgramInfo(program: Id, name: u32, room: usize, value: *mut c_void, size: *mut usize) -> i32;
    clGetProgramBuildInfo(program: Id, device: Id, name: u32, room: usize, value: *mut c_void, size: *mut usize) -> i32;

    clFlush(queue: Id) -> i32;
    clFinish(queue: Id) -> i32;
    clWaitForEvents(count: u32, events: Word) -> i32;
    clEnqueueMarker(queue: Id, event: *mut Id) -> i32;
    clSetEventCallback(event: Id, awaited: i32, function: EventCallback, data: u64) -> i32;
    clSetUserEventStatus(event: Id, status: i32) -> i32;
    clSetContextDestructorCallback(context: Id, function: extern "system" fn(Id, u64), data: u64) -> i32;

    clBuildProgram(program: Id, count: u32, devices: Word, options: Word, notify: Word, data: Word) -> i32;
    clCompileProgram(
        program: Id, count: u32, devices: Word, options: Word, header_count: u32, headers: Word, names: Word,
        notify: Word, data: Word
    ) -> i32;
    clLinkProgram(
        context: Id, count: u32, devices: Word, options: Word, part_count: u32, parts: Word, notify: Word, data: Word,
        error: *mut i32
    ) -> Id;
    clEnqueueNativeKernel(
        queue: Id, function: Word, block: *const u8, size: usize, count: u32, buffers: *const Id,
        places: *const *const u8, wait_count: u32, wait_list: *const Id, event: *mut Id
    ) -> i32;
}

#[inline]
pub(crate) fn check(code: i32) -> Outcome<()> {
    if code == CL_SUCCESS { Ok(()) } else { Err(code) }
}

/// One number from `ask`, which passes the last three arguments on to a `clGet*Info`.
#[inline]
pub(crate) fn number<T: Copy + Default>(ask: impl FnOnce(usize, *mut c_void, *mut usize) -> i32) -> Outcome<T> {
    let mut value = T::default();
    check(ask(size_of::<T>(), (&raw mut value).cast(), null_mut()))?;
    Ok(value)
}

/// An array or a text, likewise.
pub(crate) fn list<T: Copy + Default>(ask: impl Fn(usize, *mut c_void, *mut usize) -> i32) -> Outcome<Vec<T>> {
    let mut size = 0;
    check(ask(0, null_mut(), &mut size))?;
    let mut list = vec![T::default(); size.div_ceil(size_of::<T>())];
    if size > 0 {
        check(ask(size, list.as_mut_ptr().cast(), null_mut()))?;
    }
    Ok(list)
}
