//! The one platform and its one device.

use crate::abi::{INVALID_VALUE, Opaque, Out, SUCCESS, info, put};
use crate::script::{Pose, Setting};

const INVALID_DEVICE_TYPE: i32 = -31;
const PLATFORM: Opaque = 0x1000;
pub const DEVICE: Opaque = 0x2000;
const EXTENSIONS: &str = "cl_APPLE_ContextLoggingFunctions cl_APPLE_SetMemObjectDestructor";

fn platform_name() -> &'static str {
    match Pose::current() {
        Pose::Unknown => "Scripted",
        Pose::Pocl3 | Pose::Pocl7 => "Portable Computing Language",
        Pose::Nvidia => "NVIDIA CUDA",
        Pose::Amd => "AMD Accelerated Parallel Processing",
        Pose::OpenClOn12 => "OpenCLOn12",
        Pose::Rusticl => "rusticl",
        Pose::Intel => "Intel(R) OpenCL",
    }
}

fn version() -> String {
    let own = match Pose::current() {
        Pose::Amd => return "OpenCL 2.1 AMD-APP".into(),
        Pose::Pocl3 => "PoCL 3.1",
        Pose::Pocl7 => "PoCL 7.1",
        _ => "scripted",
    };
    format!("OpenCL {} {own}", if Setting::OpenCl3.is_on() { "3.0" } else { "1.2" })
}

#[unsafe(no_mangle)]
extern "system" fn clGetPlatformIDs(_room: u32, first: Out<Opaque>, count: Out<u32>) -> i32 {
    put(first, PLATFORM);
    put(count, 1);
    SUCCESS
}

#[unsafe(no_mangle)]
extern "system" fn clGetDeviceIDs(_: Opaque, types: u64, _room: u32, first: Out<Opaque>, count: Out<u32>) -> i32 {
    if Pose::current() == Pose::Rusticl && types > u32::MAX.into() {
        return INVALID_DEVICE_TYPE;
    }
    put(first, DEVICE);
    put(count, 1);
    SUCCESS
}

info!(clGetPlatformInfo(_platform: Opaque) |name, answer| match name {
    0x0900 /* PROFILE */ => answer.text("FULL_PROFILE"),
    0x0901 /* VERSION */ => answer.text(&version()),
    0x0902 /* NAME */ => answer.text(platform_name()),
    0x0903 /* VENDOR */ => answer.text("Scripted"),
    0x0904 /* EXTENSIONS */ => answer.text(EXTENSIONS),
    _ => Err(INVALID_VALUE),
});

info!(clGetDeviceInfo(_device: Opaque) |name, answer| match name {
    0x1000 /* TYPE */ => answer.of(2u64 /* CPU */),
    0x1029 /* EXECUTION_CAPABILITIES */ => answer.of(3u64 /* kernels and native kernels */),
    0x102B /* NAME */ | 0x102C /* VENDOR */ => answer.text("Scripted"),
    0x102F /* VERSION */ => answer.text(&version()),
    0x1030 /* EXTENSIONS */ => answer.text(EXTENSIONS),
    0x1031 /* PLATFORM */ => answer.of(PLATFORM),
    _ => Err(INVALID_VALUE),
});
