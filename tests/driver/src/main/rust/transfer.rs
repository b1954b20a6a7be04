//! Reads and writes of buffers.

use crate::abi::{INVALID_VALUE, Opaque, Out, SUCCESS, code};
use crate::buffer::Buffer;
use crate::command::{self, Tail};
use crate::event::Event;
use crate::object::{Handle, Raw, live};
use crate::queue::{Queue, clFinish};
use std::slice;

macro_rules! transfers {
    ($($export:ident = $type:expr, |$device:ident, $host:ident| $copy:expr;)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "system" fn $export(
            queue: Raw<Queue>, buffer: Raw<Buffer>, blocking: u32, offset: usize, size: usize, host: Opaque,
            count: u32, waits: *const Raw<Event>, out: Out<Handle<Event>>,
        ) -> i32 {
            let result = code(|| {
                let buffer = live(buffer)?.retain();
                buffer.get().state.lock().bytes.get(offset..offset + size).ok_or(INVALID_VALUE)?;
                let work = Box::new(move || {
                    let $device = &mut buffer.get().state.lock().bytes[offset..offset + size];
                    // SAFETY: the application leaves `size` bytes at `host` to the command until it has finished.
                    let $host = unsafe { slice::from_raw_parts_mut(host as *mut u8, size) };
                    $copy
                });
                command::enqueue(queue, $type, Some(work), Tail(count, waits, out))
            });
            if result == SUCCESS && blocking != 0 { clFinish(queue) } else { result }
        }
    )*};
}

transfers! {
    clEnqueueReadBuffer = 0x11F3, |device, host| host.copy_from_slice(device);
    clEnqueueWriteBuffer = 0x11F4, |device, host| device.copy_from_slice(host);
}
