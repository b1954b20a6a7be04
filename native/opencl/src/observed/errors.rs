//! Which of a call's outcomes are errors of the game's, and what the driver has to say of them.

use std::hash::BuildHasher;

use opencl3::error_codes::{
    CL_BUILD_PROGRAM_FAILURE, CL_COMPILE_PROGRAM_FAILURE, CL_DEVICE_NOT_FOUND, CL_INVALID_VALUE,
    CL_KERNEL_ARG_INFO_NOT_AVAILABLE, CL_LINK_PROGRAM_FAILURE, CL_PLATFORM_NOT_FOUND_KHR, CL_SUCCESS,
};
use opencl3::program::CL_PROGRAM_SOURCE;
use rustc_hash::FxBuildHasher;

use super::listener::{error_name, listener};
use super::released;
use crate::driver::Id;
use crate::driver::handle::{Handle, Program};
use crate::driver::row::{Call, Returned, Role};
use crate::ledger::events;
use crate::programs;

pub fn check_handles(call: &Call) {
    let function = call.row.name;
    // A handler may use its event, which the game has released.
    let kind_of =
        |object| released::kind_of(object).filter(|_| !events::find(object).is_some_and(|it| it.has_claims()));
    if let Some(kind) = call.objects().chain(call.wait_list().events()).chain(kernel_argument(call)).find_map(kind_of) {
        listener().error(&format!("a released {kind} in {function}"), "", None);
    } else if let Some((place, kind)) = call.get(Role::Kernel).and_then(|kernel| released::argument_of(kernel as Id)) {
        listener().error(&format!("a released {kind} as argument {place} in {function}"), "", None);
    }
}

pub fn check_outcome(call: &Call, Returned { code, result, .. }: Returned) {
    let function = call.row.name;
    let built = if function == "clLinkProgram" { Some(result) } else { call.get(Role::Built) };
    let may_have_log =
        [CL_SUCCESS, CL_BUILD_PROGRAM_FAILURE, CL_COMPILE_PROGRAM_FAILURE, CL_LINK_PROGRAM_FAILURE].contains(&code);
    // SAFETY: the driver has just built the program for the game.
    let built = built.filter(|&it| it != 0 && may_have_log).map(|it| unsafe { Handle::<Program>::new(it as Id) });
    if let Some((program, log)) = built.and_then(|program| Some((program, log_of_failure(program)?))) {
        // Intel returns success from a failed build that has a callback.
        let name = error_name(if code == CL_SUCCESS { CL_BUILD_PROGRAM_FAILURE } else { code });
        // One line of the game's often builds many sources, and each has its own log.
        let source = FxBuildHasher.hash_one(program.list::<u8>(CL_PROGRAM_SOURCE).unwrap_or_default()) as u32;
        listener().error(&format!("{name} in {function} (source {source:08x})"), &log, None);
    } else if code != CL_SUCCESS && !is_healthy(function, code) {
        listener().error(&format!("{} in {function}", error_name(code)), "", None);
    } else if let Some((kernel, place)) = call.get(Role::Object).zip(call.number(Role::ArgumentIndex)) {
        released::note_argument(kernel as Id, place, kernel_argument(call));
    }
}

/// What `clSetKernelArg` sets, if that has the size of a handle.
fn kernel_argument(call: &Call) -> Option<Id> {
    (call.get(Role::Bytes) == Some(size_of::<Id>())).then(|| call.read(Role::ArgumentValue, 0)).flatten()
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
