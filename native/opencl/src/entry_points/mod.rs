//! The table of OpenCL's entry points. A binding shows Clarion each address that it has found, and calls the one that
//! it gets back: the driver's own, or one of Clarion's that passes the call on.

mod commands;
mod objects;
mod raw;

use crate::observed::table;
use crate::{binding, driver, programs};

/// # Safety
/// `found` must be 0 or the address of the OpenCL function with this name, for the life of the process.
pub unsafe fn address_for(name: &str, found: usize) -> usize {
    if found == 0 {
        return 0;
    }
    // SAFETY: as the caller promises.
    unsafe {
        let own = objects::intercept(name).or_else(|| raw::intercept(name).filter(|_| binding::is_raw()));
        let observed = table::around(name, own.unwrap_or(found));
        let observed = if binding::is_raw() { table::around_raw(name, observed) } else { observed };
        (name == "clBuildProgram").then(|| programs::learn_build(observed));
        // Clarion enqueues native kernels for a binding with objects. Its other calls are its own, and not observed.
        let is_for_game = name == "clEnqueueNativeKernel" && !binding::is_raw();
        driver::learn(name, if is_for_game { observed } else { found });
        // These come first, so that an event that they ask for is like one of the game's to an observer.
        commands::intercept(name, observed).filter(|_| !is_for_game).unwrap_or(observed)
    }
}
