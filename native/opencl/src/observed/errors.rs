//! Which of a call's outcomes are errors of the game's, and what the driver has to say of them.

use std::hash::BuildHasher;

use opencl3::error_codes::{
    CL_BUILD_PROGRAM_FAILURE, CL_COMPILE_PROGRAM_FAILURE, CL_DEVICE_NOT_FOUND, CL_INVALID_VALUE,
    CL_KERNEL_ARG_INFO_NOT_AVAILABLE, CL_LINK_PROGRAM_FAILURE, CL_PLATFORM_NOT_FOUND_KHR, CL_SUCCESS,
};
use opencl3::program::CL_PROGRAM_SOURCE;
use rustc_hash::FxBuildHasher;

use super::arguments::Arguments;
use super::listener::{error_name, listener};
use super::released;
use crate::driver::Id;
use crate::handle::{Handle, Program};
use crate::{binding, programs};

pub fn check_handles(arguments: &Arguments) {
    // A handler may ask after its event, which the game has released.
    if binding::is_raw() && ["clGetEventInfo", "clGetEventProfilingInfo", "clRetainEvent"].contains(&arguments.function)
    {
    } else if let Some(kind) = arguments.handles().find_map(released::kind_of) {
        listener().error(&format!("a released {kind} in {}", arguments.function), "", None);
    } else if let Some((place, kind)) = arguments.get(b'k').and_then(|kernel| released::argument_of(kernel as Id)) {
        listener().error(&format!("a released {kind} as argument {place} in {}", arguments.function), "", None);
    }
}

/// `made` is the call's result, if that is an object.
pub fn check_outcome(arguments: &Arguments, code: i32, made: Id) {
    let function = arguments.function;
    let built = if function == "clLinkProgram" { Some(made) } else { arguments.get(b'p').map(|it| it as Id) };
    let may_have_log =
        [CL_SUCCESS, CL_BUILD_PROGRAM_FAILURE, CL_COMPILE_PROGRAM_FAILURE, CL_LINK_PROGRAM_FAILURE].contains(&code);
    // SAFETY: the driver has just built the program for the game.
    let built = built.filter(|&it| it != 0 && may_have_log).map(|it| unsafe { Handle::<Program>::new(it) });
    if let Some((program, log)) = built.and_then(|program| Some((program, log_of_failure(program)?))) {
        // Intel returns success from a failed build that has a callback.
        let name = error_name(if code == CL_SUCCESS { CL_BUILD_PROGRAM_FAILURE } else { code });
        // One line of the game's often builds many sources, and each has its own log.
        let source = FxBuildHasher.hash_one(program.list::<u8>(CL_PROGRAM_SOURCE).unwrap_or_default()) as u32;
        listener().error(&format!("{name} in {function} (source {source:08x})"), &log, None);
    } else if code != CL_SUCCESS && !is_healthy(function, code) {
        listener().error(&format!("{} in {function}", error_name(code)), "", None);
    } else if let Some((kernel, place)) = arguments.get(b'h').zip(arguments.number(b'x')) {
        released::note_argument(kernel as Id, place, arguments.kernel_argument());
    }
}

/// The answers to a program that is finding out what there is.
fn is_healthy(function: &str, code: i32) -> bool {
    matches!(code, CL_DEVICE_NOT_FOUND | CL_PLATFORM_NOT_FOUND_KHR | CL_KERNEL_ARG_INFO_NOT_AVAILABLE)
        || code == CL_INVALID_VALUE && matches!(function, "clGetDeviceInfo" | "clGetPlatformInfo")
}

/// The logs of the devices for which the build has failed, if any.
fn log_of_failure(program: Handle<Program>) -> Option<String> {
    let failed = programs::devices(program).into_iter().filter(|&device| programs::has_failed(program, device));
    failed.map(|device| programs::log(program, device)).reduce(|all, next| all + "\n" + &next)
}
