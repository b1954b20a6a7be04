//! Programs. The script, not the source, decides how a build, compile or link ends.

use crate::abi::{INVALID_VALUE, Opaque, Out, code, created, info};
use crate::context::Context;
use crate::object::{Handle, Held, Object, Raw, handle, kind, live};
use crate::platform::DEVICE;
use crate::script::{self, Setting};

const BUILT: i32 = 0;
const NOT_BUILT: i32 = -1;
const FAILED: i32 = -2;
const IN_PROGRESS: i32 = -3;

type OnBuilt = Option<extern "system" fn(Raw<Program>, Opaque)>;

#[derive(Default)]
pub struct Program {
    context: Option<Held<Context>>,
}

kind!(Program, -44, clRetainProgram, clReleaseProgram, |_, _| ());

fn create(context: Raw<Context>) -> Result<Handle<Program>, i32> {
    Ok(Object::create(NOT_BUILT, Program { context: Some(live(context)?.retain()) }))
}

/// `passed` is the program that the callback is given.
fn build(program: Handle<Program>, passed: Raw<Program>, notify: OnBuilt, data: Opaque) -> Result<(), i32> {
    while Setting::BuildsBlock.is_on() {
        program.set_status(IN_PROGRESS);
        std::thread::yield_now();
    }
    if Setting::BuildMillis.is_on() {
        program.set_status(IN_PROGRESS);
        std::thread::sleep(std::time::Duration::from_millis(Setting::BuildMillis.get() as u64));
    }
    #[cfg(unix)]
    if Setting::BuildsTakeFaults.is_on() {
        crate::process::take_faults(Setting::BuildsTakeFaults.get() as usize - 1);
    }
    let outcome = if Setting::BuildsFail.is_on() { FAILED } else { BUILT };
    if let Some(notify) = notify {
        script::admit(|| notify(passed, data))?;
        program.set_status(IN_PROGRESS);
        let held = program.retain();
        Setting::DeferBuilds.defer_or_run(move || {
            program.set_status(outcome);
            script::fire(|| notify(passed, data));
            drop(held);
        });
    } else {
        program.set_status(outcome);
    }
    Setting::BuildResult.result()
}

#[unsafe(no_mangle)]
extern "system" fn clCreateProgramWithSource(
    context: Raw<Context>,
    _count: u32,
    _strings: Opaque,
    _lengths: Opaque,
    error: Out<i32>,
) -> Raw<Program> {
    created(error, || create(context))
}

#[unsafe(no_mangle)]
extern "system" fn clBuildProgram(
    program: Raw<Program>,
    _device_count: u32,
    _devices: Opaque,
    _options: Opaque,
    notify: OnBuilt,
    data: Opaque,
) -> i32 {
    code(|| build(live(program)?, program, notify, data))
}

#[unsafe(no_mangle)]
extern "system" fn clCompileProgram(
    program: Raw<Program>,
    device_count: u32,
    devices: Opaque,
    options: Opaque,
    _header_count: u32,
    _headers: Opaque,
    _header_names: Opaque,
    notify: OnBuilt,
    data: Opaque,
) -> i32 {
    clBuildProgram(program, device_count, devices, options, notify, data)
}

#[unsafe(no_mangle)]
extern "system" fn clLinkProgram(
    context: Raw<Context>,
    _device_count: u32,
    _devices: Opaque,
    _options: Opaque,
    _input_count: u32,
    _inputs: Opaque,
    notify: OnBuilt,
    data: Opaque,
    error: Out<i32>,
) -> Raw<Program> {
    created(error, || {
        let program = create(context)?;
        let hidden = Setting::BuildsFail.is_on() && Setting::FailedLinkPassesNull.is_on();
        build(program, (!hidden).then_some(program), notify, data).inspect_err(|_| program.release())?;
        Ok(program)
    })
}

info!(clGetProgramInfo(program: Raw<Program>) |name, answer| match (live(program)?, name) {
    (program, 0x1160 /* REFERENCE_COUNT */) => answer.of(program.references()),
    (program, 0x1161 /* CONTEXT */) => answer.of(handle(&program.state.lock().context)),
    (_, 0x1162 /* NUM_DEVICES */) => answer.of(1u32),
    (_, 0x1163 /* DEVICES */) => answer.of(DEVICE),
    _ => Err(INVALID_VALUE),
});

info!(clGetProgramBuildInfo(program: Raw<Program>, _device: Opaque) |name, answer| {
    match (live(program)?.status(), name) {
        (status, 0x1181 /* STATUS */) => answer.of(status),
        (FAILED, 0x1183 /* LOG */) => answer.text("scripted failure"),
        (_, 0x1182 /* OPTIONS */ | 0x1183 /* LOG */) => answer.text(""),
        _ => Err(INVALID_VALUE),
    }
});
