//! How a build, compile or link ended.

use opencl3::error_codes::{CL_BUILD_PROGRAM_FAILURE, CL_LINK_PROGRAM_FAILURE, CL_SUCCESS};
use opencl3::program::{CL_BUILD_ERROR, CL_PROGRAM_BUILD_STATUS, CL_PROGRAM_DEVICES};

use crate::driver::{self, Id};
use crate::handle::{Handle, Program};

/// `CL_SUCCESS`, or the error that the program's last build amounts to. `None` is a link that made no program.
pub fn outcome(program: Option<Handle<Program>>) -> i32 {
    let Some(program) = program else { return CL_LINK_PROGRAM_FAILURE };
    let failed_on = |device: Id| {
        // SAFETY: the program is alive, and the driver writes no more than it has room for.
        let ask = |room, value, size| unsafe {
            driver::clGetProgramBuildInfo(program.id(), device, CL_PROGRAM_BUILD_STATUS, room, value, size)
        };
        driver::number(ask) == Ok(CL_BUILD_ERROR)
    };
    let devices = program.list(CL_PROGRAM_DEVICES).unwrap_or_default();
    if devices.into_iter().any(failed_on) { CL_BUILD_PROGRAM_FAILURE } else { CL_SUCCESS }
}
