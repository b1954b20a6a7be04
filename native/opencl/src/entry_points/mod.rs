//! The table of OpenCL's entry points. A binding shows Clarion each address that it has found, and calls the one that
//! it gets back: the driver's own, or one of Clarion's that passes the call on.

mod commands;
mod objects;

use crate::driver;
use crate::observed::table;

/// # Safety
/// `found` must be 0 or the address of the OpenCL function with this name, for the life of the process.
pub unsafe fn address_for(name: &str, found: usize) -> usize {
    if found == 0 {
        return 0;
    }
    // SAFETY: as the caller promises.
    unsafe {
        let observed = table::around(name, objects::intercept(name).unwrap_or(found));
        // Clarion enqueues native kernels for the game. Its other calls are its own, and are not observed.
        driver::learn(name, if name == "clEnqueueNativeKernel" { observed } else { found });
        // These come first, so that an event that they ask for is like one of the game's to an observer.
        commands::intercept(name, observed).unwrap_or(observed)
    }
}
