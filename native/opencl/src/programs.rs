//! Builds, and how a build, compile or link ended.

use std::ffi::{CStr, c_char, c_void};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use opencl3::error_codes::{
    CL_BUILD_PROGRAM_FAILURE, CL_COMPILE_PROGRAM_FAILURE, CL_INVALID_OPERATION, CL_LINK_PROGRAM_FAILURE, CL_SUCCESS,
};
use opencl3::program::{CL_BUILD_ERROR, CL_PROGRAM_BUILD_LOG, CL_PROGRAM_BUILD_STATUS, CL_PROGRAM_DEVICES};

use crate::driver::{self, Id, Word};
use crate::handle::{Handle, Program};

/// `clBuildProgram` as the game calls it, guarded and observed.
static BUILD: AtomicUsize = AtomicUsize::new(0);

/// # Safety
/// The address must be that of a `clBuildProgram`.
pub(crate) unsafe fn learn_build(address: usize) {
    BUILD.store(address, Relaxed);
}

/// Builds for all of the program's devices, and returns the driver's code.
pub fn build(program: Handle<Program>, options: &CStr) -> i32 {
    type Build = unsafe extern "system" fn(Id, u32, Word, *const c_char, Word, Word) -> i32;
    // SAFETY: the address has this type, and 0 becomes `None`. The program is alive.
    unsafe {
        let build = std::mem::transmute::<usize, Option<Build>>(BUILD.load(Relaxed));
        build.map_or(CL_INVALID_OPERATION, |build| build(program.id(), 0, 0, options.as_ptr(), 0, 0))
    }
}

/// `CL_SUCCESS`, or the error that the program's last build amounts to. `None` is a link that made no program.
pub fn outcome(program: Option<Handle<Program>>) -> i32 {
    let Some(program) = program else { return CL_LINK_PROGRAM_FAILURE };
    if devices(program).into_iter().any(|it| has_failed(program, it)) { CL_BUILD_PROGRAM_FAILURE } else { CL_SUCCESS }
}

/// Whether a call that has returned this code may still make its callback.
pub fn may_call_back(code: i32) -> bool {
    matches!(code, CL_SUCCESS | CL_BUILD_PROGRAM_FAILURE | CL_COMPILE_PROGRAM_FAILURE)
}

pub fn devices(program: Handle<Program>) -> Vec<Id> {
    program.list(CL_PROGRAM_DEVICES).unwrap_or_default()
}

/// Empty if the driver has none.
pub fn log(program: Handle<Program>, device: Id) -> String {
    let bytes = driver::list::<u8>(question(program, device, CL_PROGRAM_BUILD_LOG)).unwrap_or_default();
    String::from_utf8_lossy(&bytes).trim_end_matches('\0').to_string()
}

pub(crate) fn has_failed(program: Handle<Program>, device: Id) -> bool {
    driver::number(question(program, device, CL_PROGRAM_BUILD_STATUS)) == Ok(CL_BUILD_ERROR)
}

fn question(program: Handle<Program>, device: Id, name: u32) -> impl Fn(usize, *mut c_void, *mut usize) -> i32 {
    // SAFETY: the program is alive, and the driver writes no more than it has room for.
    move |room, value, size| unsafe { driver::clGetProgramBuildInfo(program.id(), device, name, room, value, size) }
}
