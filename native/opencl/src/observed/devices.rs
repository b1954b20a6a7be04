//! What platforms and devices there are, for a game that finds none that it can use.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use once_cell::sync::OnceCell;
use opencl3::device::{
    CL_DEVICE_NAME, CL_DEVICE_TYPE, CL_DEVICE_TYPE_ACCELERATOR, CL_DEVICE_TYPE_ALL, CL_DEVICE_TYPE_CPU,
    CL_DEVICE_TYPE_GPU,
};
use opencl3::error_codes::CL_PLATFORM_NOT_FOUND_KHR;
use opencl3::platform::platform::{CL_PLATFORM_NAME, CL_PLATFORM_VERSION};

use crate::driver::handle::{Device, Handle, Platform};
use crate::driver::row::Call;
use crate::driver::{self, Id, Word, nesting};
use crate::host;

static HAS_TRIED_TO_LOAD: AtomicBool = AtomicBool::new(false);
static HAS_LIBRARY: AtomicBool = AtomicBool::new(false);
static FOUND: OnceCell<Vec<String>> = OnceCell::new();

pub fn note_loading() {
    HAS_TRIED_TO_LOAD.store(true, Relaxed);
}

pub fn note_library() {
    HAS_LIBRARY.store(true, Relaxed);
}

/// Looks once, when the game has done so: by then the binding has found the functions.
pub(super) fn note(call: &Call, code: i32) {
    let has_looked = matches!(call.row.name, "clGetDeviceIDs" | "clCreateContextFromType");
    if has_looked || code == CL_PLATFORM_NOT_FOUND_KHR {
        FOUND.get_or_init(|| host::guard(|| platforms().into_iter().flat_map(describe).collect()).unwrap_or_default());
    }
}

/// A line for each. None if the game has not looked.
pub fn lines() -> Vec<String> {
    match FOUND.get() {
        Some(found) if found.is_empty() => vec!["OpenCL has no platform: no driver is installed".into()],
        Some(found) => found.clone(),
        None if HAS_TRIED_TO_LOAD.load(Relaxed) && !HAS_LIBRARY.load(Relaxed) => {
            vec!["there is no OpenCL library".into()]
        }
        None => Vec::new(),
    }
}

fn platforms() -> Vec<Id> {
    // SAFETY: the driver writes no more than it has room for.
    handles(|room, list, count| unsafe { driver::clGetPlatformIDs(room, list, count) })
}

fn describe(id: Id) -> Vec<String> {
    // SAFETY: a platform and its root devices are never destroyed, and the driver writes no more than it has room for.
    let (platform, devices) = unsafe {
        let devices = handles(|room, list, count| driver::clGetDeviceIDs(id, CL_DEVICE_TYPE_ALL, room, list, count));
        (Handle::<Platform>::new(id), devices.into_iter().map(|it| Handle::<Device>::new(it)).collect::<Vec<_>>())
    };
    let name = format!("platform {} ({})", platform.text(CL_PLATFORM_NAME), platform.text(CL_PLATFORM_VERSION));
    if devices.is_empty() {
        return vec![format!("{name} has no device")];
    }
    let line = |device: Handle<Device>| format!("{name} has the {} {}", kind_of(device), device.text(CL_DEVICE_NAME));
    devices.into_iter().map(line).collect()
}

fn kind_of(device: Handle<Device>) -> &'static str {
    let kinds = [(CL_DEVICE_TYPE_GPU, "GPU"), (CL_DEVICE_TYPE_CPU, "CPU"), (CL_DEVICE_TYPE_ACCELERATOR, "accelerator")];
    let bits: u64 = device.number(CL_DEVICE_TYPE).unwrap_or(0);
    kinds.into_iter().find(|&(bit, _)| bits & bit != 0).map_or("device", |(_, kind)| kind)
}

fn handles(ask: impl Fn(u32, Word, Word) -> i32) -> Vec<Id> {
    nesting::quietly(|| {
        let mut count: u32 = 0;
        driver::check(ask(0, 0, &raw mut count as Word)).ok()?;
        let mut all: Vec<Id> = vec![0; count as usize];
        driver::check(ask(count, all.as_mut_ptr() as Word, 0)).ok()?;
        Some(all)
    })
    .unwrap_or_default()
}
