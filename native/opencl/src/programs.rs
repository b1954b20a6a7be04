//! How a build, compile or link ended.

use opencl3::error_codes::{CL_BUILD_PROGRAM_FAILURE, CL_COMPILE_PROGRAM_FAILURE, CL_LINK_PROGRAM_FAILURE, CL_SUCCESS};
use opencl3::program::{CL_BUILD_ERROR, CL_PROGRAM_BUILD_LOG, CL_PROGRAM_BUILD_STATUS, CL_PROGRAM_DEVICES};

use crate::driver::handle::{Handle, Program};
use crate::driver::{self, Id, Word};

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
    driver::text(driver::list(question(program, device, CL_PROGRAM_BUILD_LOG)))
}

pub(crate) fn has_failed(program: Handle<Program>, device: Id) -> bool {
    driver::number(question(program, device, CL_PROGRAM_BUILD_STATUS)) == Ok(CL_BUILD_ERROR)
}

fn question(program: Handle<Program>, device: Id, name: u32) -> impl Fn(usize, Word, Word) -> i32 {
    // SAFETY: the program is alive, and the driver writes no more than it has room for.
    move |room, value, size| unsafe { driver::clGetProgramBuildInfo(program.id(), device, name, room, value, size) }
}
