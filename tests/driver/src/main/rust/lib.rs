//! An OpenCL driver for what no real one shows, steered from Java by `dev.clarion.driver`.
//!
//! It runs no OpenCL C. Commands stay pending until the controls, `clFinish` or `clWaitForEvents` complete them.
//! The safety contract of every `cl*` export is the OpenCL specification's.
#![allow(non_snake_case)]

mod abi;
mod apple;
mod bare;
mod buffer;
mod calls;
mod command;
mod context;
mod controls;
mod event;
mod native_hook;
mod native_kernel;
mod object;
mod opengl;
mod platform;
#[cfg(unix)]
mod process;
mod program;
mod queue;
mod script;
#[cfg(target_os = "linux")]
mod spy;
mod threads;
mod transfer;
mod unsupported;
