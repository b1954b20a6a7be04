//! Clarion's own calls to the driver. They go to the addresses that LWJGL uses: `opencl3` would load a second OpenCL
//! library, which need not be the same one, so only its constants and error names serve here.

pub mod chains;
pub mod contexts;
pub mod events;
pub mod handle;
pub mod kernels;
pub mod programs;
mod quirks;
pub mod remains;

use std::ffi::c_void;
use std::ptr::null_mut;

use jni::objects::JValue;
use jni::{jni_sig, jni_str};
use once_cell::sync::OnceCell;
use opencl3::error_codes::{CL_INVALID_OPERATION, CL_SUCCESS};

use crate::boundary::{Jni, Result};

/// A handle, or 0. Clarion runs only where pointers have 64 bits, and never reads through one.
pub type Id = u64;
pub type Outcome<T> = std::result::Result<T, i32>;
pub type Count = unsafe extern "system" fn(Id) -> i32;
pub type Info = unsafe extern "system" fn(Id, u32, usize, *mut c_void, *mut usize) -> i32;
type Enqueue = unsafe extern "system" fn(
    Id,
    usize,
    *mut c_void,
    usize,
    u32,
    *const Id,
    *const *const c_void,
    u32,
    u64,
    *mut Id,
) -> i32;

macro_rules! driver {
    ($($field:ident: $type:ty = $symbol:literal,)*) => {
        /// Each is `None` if the OpenCL library lacks it.
        pub struct Driver {
            $(pub $field: Option<$type>,)*
        }

        impl Driver {
            const ABSENT: Self = Self { $($field: None,)* };

            fn find(jni: Jni) -> Result<Self> {
                Ok(Self {$($field: {
                    let address = function_address(jni, $symbol)?;
                    // SAFETY: OpenCL gives the symbol this type, and 0 becomes `None`.
                    unsafe { std::mem::transmute::<u64, Option<$type>>(address) }
                },)*})
            }
        }
    };
}

driver! {
    retain_event: Count = "clRetainEvent",
    release_event: Count = "clReleaseEvent",
    retain_program: Count = "clRetainProgram",
    release_program: Count = "clReleaseProgram",
    retain_context: Count = "clRetainContext",
    release_context: Count = "clReleaseContext",
    event_info: Info = "clGetEventInfo",
    event_profiling_info: Info = "clGetEventProfilingInfo",
    queue_info: Info = "clGetCommandQueueInfo",
    context_info: Info = "clGetContextInfo",
    device_info: Info = "clGetDeviceInfo",
    platform_info: Info = "clGetPlatformInfo",
    buffer_info: Info = "clGetMemObjectInfo",
    program_info: Info = "clGetProgramInfo",
    build_info: unsafe extern "system" fn(Id, Id, u32, usize, *mut c_void, *mut usize) -> i32 = "clGetProgramBuildInfo",
    set_event_callback: unsafe extern "system" fn(Id, i32, usize, u64) -> i32 = "clSetEventCallback",
    set_user_event_status: unsafe extern "system" fn(Id, i32) -> i32 = "clSetUserEventStatus",
    set_context_destructor: unsafe extern "system" fn(Id, usize, u64) -> i32 = "clSetContextDestructorCallback",
    enqueue_native_kernel: Enqueue = "clEnqueueNativeKernel",
}

static DRIVER: OnceCell<Driver> = OnceCell::new();

/// Looks the functions up, once. Every OpenCL object descends from a context, so creating one is early enough.
pub fn connect(jni: Jni) -> Result<()> {
    DRIVER.get_or_try_init(|| Driver::find(jni)).map(drop)
}

#[inline]
pub fn driver() -> &'static Driver {
    DRIVER.get().unwrap_or(&Driver::ABSENT)
}

pub fn function_address(jni: Jni, symbol: &str) -> Result<u64> {
    let ask = |env: &mut jni::Env| -> Result<u64> {
        let (class, symbol) = (jni_str!("org/lwjgl/opencl/CL"), env.new_string(symbol)?);
        let signature = jni_sig!("(Ljava/lang/String;)J");
        Ok(env.call_static_method(class, jni_str!("getFunctionAddress"), signature, &[JValue::Object(&symbol)])?.j()?
            as u64)
    };
    jni.with_env(|env| env.with_local_frame(4, ask))
}

#[inline]
pub fn check(code: i32) -> Outcome<()> {
    if code == CL_SUCCESS { Ok(()) } else { Err(code) }
}

#[inline]
pub fn present<F>(function: Option<F>) -> Outcome<F> {
    function.ok_or(CL_INVALID_OPERATION)
}

/// One number from a `clGet*Info`. As in every OpenCL call, `object` must be alive.
#[inline]
pub fn info<T: Copy + Default>(function: Option<Info>, object: Id, name: u32) -> Outcome<T> {
    let mut value = T::default();
    // SAFETY: the driver writes no more than the size that it is given.
    check(unsafe { present(function)?(object, name, size_of::<T>(), (&raw mut value).cast(), null_mut()) })?;
    Ok(value)
}

/// An array or a text from a `clGet*Info`.
pub fn info_list<T: Copy + Default>(function: Option<Info>, object: Id, name: u32) -> Outcome<Vec<T>> {
    let (function, mut size) = (present(function)?, 0);
    // SAFETY: only the size is written.
    check(unsafe { function(object, name, 0, null_mut(), &mut size) })?;
    let mut list = vec![T::default(); size.div_ceil(size_of::<T>())];
    // SAFETY: the list has room for `size` bytes.
    check(unsafe { function(object, name, size, list.as_mut_ptr().cast(), null_mut()) })?;
    Ok(list)
}
