//! Buffers and their destructor callbacks.

use crate::abi::{self, INVALID_VALUE, Opaque, Out, code, created, info};
use crate::context::Context;
use crate::object::{Handle, Held, Object, Raw, handle, kind, live};
use crate::script::{self, Setting};
use smallvec::SmallVec;

pub type OnDestroy = extern "system" fn(Handle<Buffer>, Opaque);

#[derive(Default)]
pub struct Buffer {
    context: Option<Held<Context>>,
    pub bytes: Vec<u8>,
    destructors: SmallVec<[(OnDestroy, Opaque); 1]>,
}

kind!(Buffer, -38, clRetainMemObject, clReleaseMemObject, |buffer, handle| {
    Setting::DeferDestructors.defer_or_run(move || {
        buffer.destructors.iter().rev().for_each(|&(function, data)| script::fire(|| function(handle, data)));
        drop(buffer);
    });
});

/// Host memory is always copied, whatever the flags.
#[unsafe(no_mangle)]
unsafe extern "system" fn clCreateBuffer(
    context: Raw<Context>,
    _flags: u64,
    size: usize,
    host: *const u8,
    error: Out<i32>,
) -> Raw<Buffer> {
    // SAFETY: the application passes null or `size` bytes.
    let bytes = if host.is_null() { vec![0; size] } else { unsafe { abi::list(host, size) }.to_vec() };
    created(error, || {
        Ok(Object::create(0, Buffer { context: Some(live(context)?.retain()), bytes, ..Buffer::default() }))
    })
}

#[unsafe(no_mangle)]
pub extern "system" fn clSetMemObjectDestructorCallback(
    buffer: Raw<Buffer>,
    function: Option<OnDestroy>,
    data: Opaque,
) -> i32 {
    code(|| {
        let (buffer, function) = (live(buffer)?, function.ok_or(INVALID_VALUE)?);
        script::admit(|| function(buffer, data))?;
        buffer.state.lock().destructors.push((function, data));
        Ok(())
    })
}

info!(clGetMemObjectInfo(buffer: Raw<Buffer>) |name, answer| match (live(buffer)?, name) {
    (buffer, 0x1102 /* SIZE */) => answer.of(buffer.state.lock().bytes.len()),
    (buffer, 0x1105 /* REFERENCE_COUNT */) => answer.of(buffer.references()),
    (buffer, 0x1106 /* CONTEXT */) => answer.of(handle(&buffer.state.lock().context)),
    _ => Err(INVALID_VALUE),
});
