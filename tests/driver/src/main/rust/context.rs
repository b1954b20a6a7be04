//! Contexts, with their error, printf and destructor callbacks. Every child holds a reference to its context.

use crate::abi::{INVALID_OPERATION, INVALID_VALUE, Opaque, Out, code, created, info};
use crate::object::{Handle, Object, Raw, kind, live};
use crate::platform::DEVICE;
use crate::script::{self, Setting};
use std::ptr;

type OnError = extern "system" fn(*const u8, Opaque, usize, Opaque);
type OnPrintf = extern "system" fn(Handle<Context>, u32, *const u8, Opaque);
type OnDestroy = extern "system" fn(Handle<Context>, Opaque);

#[derive(Default)]
pub struct Context {
    on_error: Option<(OnError, Opaque)>,
    on_printf: Option<(OnPrintf, Opaque)>,
    destructors: Vec<(OnDestroy, Opaque)>,
}

kind!(Context, -34, clRetainContext, clReleaseContext, |context, handle| {
    Setting::DeferDestructors.defer_or_run(move || {
        context.destructors.iter().rev().for_each(|&(function, data)| function(handle, data));
    });
});

impl Object<Context> {
    /// With `misplace`, `user_data` is NULL and its value arrives as `private_info`, as on Oclgrind.
    pub fn report_error(&self, message: Option<&[u8]>, misplace: bool) {
        let Some((function, data)) = self.state.lock().on_error else { return };
        let details = message.filter(|_| Setting::ErrorsHaveDetails.is_on());
        let (details, size) = details.map_or((0, 0), |bytes| (bytes.as_ptr() as Opaque, bytes.len()));
        let message = message.map_or(ptr::null(), <[u8]>::as_ptr);
        if misplace { function(message, data, 0, 0) } else { function(message, details, size, data) }
    }

    pub fn print(&'static self, text: Option<&[u8]>, length: u32) {
        let Some((function, data)) = self.state.lock().on_printf else { return };
        function(self, length, text.map_or(ptr::null(), <[u8]>::as_ptr), data);
    }
}

fn create(on_error: Option<OnError>, data: Opaque, error: Out<i32>) -> Raw<Context> {
    created(error, || {
        Setting::ContextResult.result().inspect_err(|_| {
            if let Some(function) = on_error {
                function(c"no context".as_ptr().cast(), 0, 0, data);
            }
        })?;
        Ok(Object::create(0, Context { on_error: on_error.map(|function| (function, data)), ..Context::default() }))
    })
}

#[unsafe(no_mangle)]
extern "system" fn clCreateContext(
    _properties: Opaque,
    _count: u32,
    _devices: Opaque,
    on_error: Option<OnError>,
    data: Opaque,
    error: Out<i32>,
) -> Raw<Context> {
    create(on_error, data, error)
}

#[unsafe(no_mangle)]
extern "system" fn clCreateContextFromType(
    _properties: Opaque,
    _type: u64,
    on_error: Option<OnError>,
    data: Opaque,
    error: Out<i32>,
) -> Raw<Context> {
    create(on_error, data, error)
}

#[unsafe(no_mangle)]
extern "system" fn clSetPrintfCallback(context: Raw<Context>, function: Option<OnPrintf>, data: Opaque) -> i32 {
    code(|| {
        Setting::Refusal.result()?;
        live(context)?.state.lock().on_printf = Some((function.ok_or(INVALID_VALUE)?, data));
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "system" fn clSetContextDestructorCallback(raw: Raw<Context>, function: Option<OnDestroy>, data: Opaque) -> i32 {
    code(|| {
        if !Setting::OpenCl3.is_on() {
            return Err(INVALID_OPERATION);
        }
        let (context, function) = (live(raw)?, function.ok_or(INVALID_VALUE)?);
        script::admit(|| function(context, data))?;
        context.state.lock().destructors.push((function, data));
        Ok(())
    })
}

info!(clGetContextInfo(context: Raw<Context>) |name, answer| match (live(context)?, name) {
    (context, 0x1080 /* REFERENCE_COUNT */) => answer.of(context.references()),
    (_, 0x1081 /* DEVICES */) => answer.of(DEVICE),
    (_, 0x1083 /* NUM_DEVICES */) => answer.of(1u32),
    _ => Err(INVALID_VALUE),
});
