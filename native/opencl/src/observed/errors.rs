//! Which of a call's outcomes are errors of the game's, and what the driver has to say of them.

use std::hash::BuildHasher;

use opencl3::error_codes::{
    CL_BUILD_PROGRAM_FAILURE, CL_COMPILE_PROGRAM_FAILURE, CL_DEVICE_NOT_FOUND, CL_INVALID_VALUE,
    CL_KERNEL_ARG_INFO_NOT_AVAILABLE, CL_LINK_PROGRAM_FAILURE, CL_PLATFORM_NOT_FOUND_KHR, CL_SUCCESS,
};
use opencl3::program::CL_PROGRAM_SOURCE;
use rustc_hash::FxBuildHasher;

use super::listener::{error_name, listener};
use super::{arguments, causes, released};
use crate::driver::Id;
use crate::driver::handle::{Handle, Program};
use crate::driver::row::{Call, Returned, Role};
use crate::ledger::events;
use crate::programs;

pub fn check_handles(call: &Call) {
    let function = call.row.name;
    if let Some(address) = address_on_java_heap(call) {
        let detail = format!("the driver was given the address {address:#x}; use a direct buffer");
        return listener().error(&format!("a null pointer or a buffer on the Java heap in {function}"), &detail, None);
    }
    // A handler may use its event, which the game has released.
    let kind_of =
        |object| released::kind_of(object).filter(|_| !events::find(object).is_some_and(|it| it.has_claims()));
    if let Some(kind) = call.objects().chain(call.wait_list().events()).chain(kernel_argument(call)).find_map(kind_of) {
        listener().error(&format!("a released {kind} in {function}"), "", None);
    } else if let Some((place, kind)) = call.get(Role::Kernel).and_then(|kernel| arguments::released(kernel as Id)) {
        let detail = format!("it was set on the kernel {}, which does not keep it alive", causes::kernel_name(call));
        listener().error(&format!("a released {kind} as argument {place} in {function}"), &detail, None);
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
        listener().error(&format!("{name} in {function} (source {source:08x})"), &causes::errors_first(&log), None);
    } else if code != CL_SUCCESS && !is_healthy(function, code) {
        listener().error(&format!("{} in {function}", error_name(code)), &causes::explain(call, code), None);
    } else if call.row.result == Role::NewSharedMemory && result == 0 {
        listener().error(&format!("no memory from {function}"), &causes::memory(call).unwrap_or_default(), None);
    } else if let Some((kernel, place)) = call.get(Role::Object).zip(call.number(Role::ArgumentIndex)) {
        arguments::set(kernel as Id, place, kernel_argument(call));
    }
}

/// LWJGL 3 gives such a buffer's offset in its array for its address.
fn address_on_java_heap(call: &Call) -> Option<usize> {
    /// No system puts memory below this.
    const LOWEST_ADDRESS: usize = 1 << 16;
    let address = call.get(Role::HostMemory).or(call.get(Role::ArgumentValue))?;
    (address < LOWEST_ADDRESS && (address != 0 || call.row.is_enqueue())).then_some(address)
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
