//! The table of OpenCL's entry points. A binding shows Clarion each address that it has found, and calls the one that
//! it gets back: the driver's own, or one of Clarion's that passes the call on.

mod commands;
mod objects;

use crate::driver;

/// # Safety
/// `found` must be 0 or the address of the OpenCL function with this name, for the life of the process.
pub unsafe fn address_for(name: &str, found: usize) -> usize {
    if found == 0 {
        return 0;
    }
    // SAFETY: as the caller promises.
    unsafe {
        driver::learn(name, found);
        objects::intercept(name).or_else(|| commands::intercept(name, found)).unwrap_or(found)
    }
}
