//! Which address each entry point leads to.

use std::collections::BTreeMap;
use std::sync::Mutex;

use clarion_core::lock;

use crate::driver;

static FOUND: Mutex<BTreeMap<String, usize>> = Mutex::new(BTreeMap::new());

/// The address to call in place of the one that was found.
///
/// An entry point leads to one address, and only that of the OpenCL library replaces an earlier one. Another may be a
/// second platform's, or a provider's of the game's that leads back to the entry point, and so it stays as it is.
///
/// # Safety
/// `found` must be 0 or the address of the OpenCL function with this name, for the life of the process.
pub unsafe fn address_for(name: &str, found: usize, is_of_library: bool) -> usize {
    let Some(own) = super::entry_point(name).filter(|&own| found != 0 && found != own) else { return found };
    let known = &mut *lock(&FOUND);
    if known.get(name).is_some_and(|&earlier| earlier != found && !is_of_library) {
        return found;
    }
    known.insert(name.into(), found);
    // SAFETY: as the caller promises.
    unsafe { driver::learn(name, found) };
    own
}
