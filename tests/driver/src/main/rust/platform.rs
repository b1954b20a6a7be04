//! The one platform and its one device.

use crate::abi::{INVALID_VALUE, Opaque, Out, SUCCESS, info, put};
use crate::script::Setting;

const PLATFORM: Opaque = 0x1000;
pub const DEVICE: Opaque = 0x2000;
const EXTENSIONS: &str = "cl_APPLE_ContextLoggingFunctions cl_APPLE_SetMemObjectDestructor";

fn version() -> &'static str {
    if Setting::OpenCl3.is_on() { "OpenCL 3.0 scripted" } else { "OpenCL 1.2 scripted" }
}

#[unsafe(no_mangle)]
extern "system" fn clGetPlatformIDs(_room: u32, first: Out<Opaque>, count: Out<u32>) -> i32 {
    put(first, PLATFORM);
    put(count, 1);
    SUCCESS
}

#[unsafe(no_mangle)]
extern "system" fn clGetDeviceIDs(_: Opaque, _type: u64, _room: u32, first: Out<Opaque>, count: Out<u32>) -> i32 {
    put(first, DEVICE);
    put(count, 1);
    SUCCESS
}

info!(clGetPlatformInfo(_platform: Opaque) |name, answer| match name {
    0x0900 /* PROFILE */ => answer.text("FULL_PROFILE"),
    0x0901 /* VERSION */ => answer.text(version()),
    0x0902 /* NAME */ if Setting::PosesAsNvidia.is_on() => answer.text("NVIDIA scripted"),
    0x0902 /* NAME */ | 0x0903 /* VENDOR */ => answer.text("Scripted"),
    0x0904 /* EXTENSIONS */ => answer.text(EXTENSIONS),
    _ => Err(INVALID_VALUE),
});

info!(clGetDeviceInfo(_device: Opaque) |name, answer| match name {
    0x1000 /* TYPE */ => answer.of(2u64 /* CPU */),
    0x1029 /* EXECUTION_CAPABILITIES */ => answer.of(3u64 /* kernels and native kernels */),
    0x102B /* NAME */ | 0x102C /* VENDOR */ => answer.text("Scripted"),
    0x102F /* VERSION */ => answer.text(version()),
    0x1030 /* EXTENSIONS */ => answer.text(EXTENSIONS),
    0x1031 /* PLATFORM */ => answer.of(PLATFORM),
    _ => Err(INVALID_VALUE),
});
