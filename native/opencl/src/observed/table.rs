//! Every function of OpenCL's that a game can call, with a letter for each argument:
//!
//! | letter | argument |
//! | --- | --- |
//! | `h`, `q`, `k`, `i`, `p` | a handle: any, a queue, a kernel, an image, a program that is built |
//! | `n`, `l` | the length of a list of events, and the list |
//! | `e`, `E` | where the driver puts an event, and an error code |
//! | `b` | whether the call blocks |
//! | `z`, `r` | a size in bytes; a region, in pixels if there is an image and else in bytes |
//! | `d`, `g`, `s` | a kernel's dimensions, global size and local size |
//! | `?`, `v` | what a query asks, and where the answer goes; `v` after `z` is a kernel's argument |
//! | `x` | the place of that argument |
//! | `K`, `c` | where the driver puts kernels, and their count |
//! | `_` | anything else |
//!
//! Each argument is an integer or a pointer, so all are passed on as words.
#![allow(clippy::too_many_arguments)]

use std::mem::transmute;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::call;
use super::listener::has_any_interest;
use crate::driver::Word;

macro_rules! table {
    (fn $around:ident; $($words:tt: $($name:ident $letters:literal)*;)*) => {
        /// The address to call in place of `next`, which may be Clarion's own function for this name.
        ///
        /// # Safety
        /// `next` must have the type of the OpenCL function with this name.
        pub unsafe fn $around(name: &str, next: usize) -> usize {
            match name {
                $($(stringify!($name) => row!($name $letters $words next),)*)*
                _ => next,
            }
        }
    };
}

macro_rules! row {
    ($name:ident $letters:literal ($($word:ident)*) $next:ident) => {{
        const _: () = assert!($letters.len() == [$(stringify!($word)),*].len());
        type Function = unsafe extern "system" fn($($word: Word),*) -> Word;
        const IS_QUERY: bool = matches!($letters.as_bytes(), [_, b'?', ..]);
        static NEXT: AtomicUsize = AtomicUsize::new(0);

        #[inline(always)]
        unsafe fn pass_on($($word: Word),*) -> Word {
            // SAFETY: the address was stored before anybody had ours. A narrower result leaves the rest of the word
            // undefined, and the caller does not read that.
            unsafe { transmute::<usize, Function>(NEXT.load(Relaxed))($($word),*) }
        }

        #[inline(never)]
        unsafe extern "system" fn watch($($word: Word),*) -> Word {
            // SAFETY: the caller follows OpenCL's rules, and the letters are this function's.
            unsafe {
                call::observe(stringify!($name), $letters, &mut [$($word),*], |words| match *words {
                    [$($word),*] => pass_on($($word),*),
                    _ => unreachable!(),
                })
            }
        }

        unsafe extern "system" fn entry($($word: Word),*) -> Word {
            // SAFETY: the caller follows OpenCL's rules.
            unsafe { if has_any_interest(IS_QUERY) { watch($($word),*) } else { pass_on($($word),*) } }
        }

        NEXT.store($next, Relaxed);
        entry as *const () as usize
    }};
}

// A release is refused before it gets here if it is one too many, and a handler may retain its released event.
table! {
    fn around;
    (a): clFlush "h" clFinish "h" clEnqueueBarrier "h" clUnloadPlatformCompiler "_" clTerminateContextKHR "h"
        clRetainContext "h" clRetainCommandQueue "h" clRetainMemObject "h" clRetainSampler "h" clRetainProgram "h"
        clRetainKernel "h" clRetainDevice "h" clRetainDeviceEXT "h" clReleaseMemObject "_";
    (a b): clWaitForEvents "nl" clEnqueueMarker "qe" clCreateUserEvent "hE" clSetUserEventStatus "h_";
    (a b c): clGetPlatformIDs "___" clCreateKernel "h_E" clEnqueueWaitForEvents "hnl" clGetGLObjectInfo "h__"
        clSetMemObjectDestructorCallback "h__" clSetMemObjectDestructorAPPLE "h__" clSetPrintfCallback "h__"
        clCreateEventFromGLsyncKHR "h_E";
    (a b c d): clCreateCommandQueue "hh_E" clSetKernelArg "hxzv" clCreateKernelsInProgram "h_Kc"
        clEnqueueMarkerWithWaitList "qnle" clEnqueueBarrierWithWaitList "qnle" clCreateFromGLBuffer "h__E"
        clCreateFromGLRenderbuffer "h__E";
    (a b c d e): clGetDeviceIDs "_____" clCreateContextFromType "____E" clCreateBuffer "h___E" clCreateSubBuffer "h___E"
        clCreateSampler "h___E" clCreateProgramWithSource "h___E" clCreateProgramWithBuiltInKernels "h___E"
        clCreateSubDevices "h____" clCreateSubDevicesEXT "h____" clEnqueueTask "qknle" clGetPlatformInfo "_?_v_"
        clGetDeviceInfo "h?_v_" clGetContextInfo "h?_v_" clGetCommandQueueInfo "h?_v_" clGetMemObjectInfo "h?_v_"
        clGetImageInfo "h?_v_" clGetSamplerInfo "h?_v_" clGetProgramInfo "h?_v_" clGetKernelInfo "h?_v_"
        clGetEventInfo "h?_v_" clGetEventProfilingInfo "h?_v_" clGetGLTextureInfo "h?_v_" clGetGLContextInfoKHR "_____";
    (a b c d e f): clCreateContext "_____E" clCreateImage "h____E" clBuildProgram "p_____"
        clGetSupportedImageFormats "h_____" clGetProgramBuildInfo "hh____" clGetKernelArgInfo "h_____"
        clGetKernelWorkGroupInfo "hh____" clEnqueueUnmapMemObject "qh_nle" clEnqueueAcquireGLObjects "q__nle"
        clEnqueueReleaseGLObjects "q__nle" clCreateFromGLTexture "h____E" clCreateFromGLTexture2D "h____E"
        clCreateFromGLTexture3D "h____E" clGetGLContextInfoAPPLE "h_____";
    (a b c d e f g): clCreateProgramWithBinary "h_____E" clEnqueueMigrateMemObjects "q___nle"
        clEnqueueMigrateMemObjectEXT "q___nle";
    (a b c d e f g h): clCreateImage2D "h______E" clEnqueueFillImage "qi__rnle";
    (a b c d e f g h i): clEnqueueNDRangeKernel "qkd_gsnle" clEnqueueReadBuffer "qhb_z_nle"
        clEnqueueWriteBuffer "qhb_z_nle" clEnqueueCopyBuffer "qhh__znle" clEnqueueFillBuffer "qh___znle"
        clEnqueueCopyImage "qih__rnle" clEnqueueCopyImageToBuffer "qih_r_nle" clEnqueueCopyBufferToImage "qhi__rnle"
        clCompileProgram "p________" clLinkProgram "h_______E";
    (a b c d e f g h i j): clCreateImage3D "h________E" clEnqueueMapBuffer "qhb__znleE"
        clEnqueueNativeKernel "q______nle";
    (a b c d e f g h i j k): clEnqueueReadImage "qib_r___nle" clEnqueueWriteImage "qib_r___nle";
    (a b c d e f g h i j k l): clEnqueueMapImage "qib__r__nleE";
    (a b c d e f g h i j k l m): clEnqueueCopyBufferRect "qhh__r____nle";
    (a b c d e f g h i j k l m n): clEnqueueReadBufferRect "qhb__r_____nle" clEnqueueWriteBufferRect "qhb__r_____nle";
}

// What a binding with objects sees for itself, and what is newer than LWJGL 2.
table! {
    fn around_raw;
    (a): clReleaseContext "_" clReleaseCommandQueue "_" clReleaseSampler "_" clReleaseProgram "_" clReleaseKernel "_"
        clReleaseEvent "_" clRetainEvent "h" clReleaseDevice "_";
    (a b): clCloneKernel "hE";
    (a b c): clCreateSamplerWithProperties "h_E" clSetKernelArgSVMPointer "hx_" clSetProgramReleaseCallback "h__"
        clSetContextDestructorCallback "h__" clSetDefaultDeviceCommandQueue "hhh";
    (a b c d): clCreateCommandQueueWithProperties "hh_E" clCreateCommandQueueWithPropertiesKHR "hh_E"
        clCreateProgramWithIL "h__E" clCreateProgramWithILKHR "h__E" clSetKernelExecInfo "h___"
        clSetProgramSpecializationConstant "h___";
    (a b c d e): clEnqueueSVMUnmap "q_nle" clGetPipeInfo "h?_v_";
    (a b c d e f): clCreateBufferWithProperties "h____E" clCreatePipe "h____E" clCreateBufferNV "h____E";
    (a b c d e f g): clCreateImageWithProperties "h_____E";
    (a b c d e f g h): clEnqueueSVMFree "q____nle" clEnqueueSVMMemcpy "qb__znle" clEnqueueSVMMemFill "q___znle"
        clEnqueueSVMMap "qb__znle" clEnqueueSVMMigrateMem "q____nle" clGetKernelSubGroupInfo "h_______";
}
