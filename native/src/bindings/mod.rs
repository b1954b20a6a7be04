//! All that Java can call, as one table for each Java class. A row converts arguments and calls plain Rust.

mod installer;
mod mailboxes;
mod observers;
mod registrations;
mod stock;

use jni::objects::{JByteBuffer, JLongArray};

use crate::boundary::{Jni, Result};
use crate::callback::Callback;
pub use installer::bind_installer;

/// What a table needs in scope.
mod prelude {
    pub use jni::objects::{JByteArray, JByteBuffer, JCharArray, JClass, JLongArray, JObject, JString};

    pub(super) use super::{callback, long_array, view};
    pub(crate) use crate::boundary::{JavaType, Jni, Native, natives};
    pub(crate) use crate::thread::current;
}

#[inline]
fn callback(token: u64) -> Result<Callback> {
    Callback::find(token).ok_or_else(|| "Clarion never issued this token".into())
}

fn long_array<'a>(jni: Jni, numbers: &[i64]) -> Result<JLongArray<'a>> {
    jni.with_env(|env| {
        let array = JLongArray::new(env, numbers.len())?;
        array.set_region(env, 0, numbers)?;
        Ok(array)
    })
}

/// A direct buffer over native memory.
///
/// # Safety
/// Java must stop using the buffer before the memory is freed.
unsafe fn view<'a, T>(jni: Jni, memory: *const [T]) -> Result<JByteBuffer<'a>> {
    // SAFETY: as the caller promises.
    jni.with_env(|env| Ok(unsafe { env.new_direct_byte_buffer(memory as *mut u8, memory.len() * size_of::<T>()) }?))
}
