//! All that Java can call, as one table for each Java class. A row converts arguments and calls plain Rust.

mod bootstrap;
mod classes;
mod events;
#[cfg(test)]
mod java_sources;
mod mailboxes;
mod objects;
mod observers;
mod registrations;
mod stock;

use clarion_core::token::Token;
use clarion_jvm::boundary::{Jni, Result};
use jni::objects::{JByteBuffer, JLongArray, JString};

use crate::registration::Reserved;
use crate::slots::Callback;
pub use bootstrap::bind_bootstrap;

/// What a table needs in scope.
mod prelude {
    pub use clarion_jvm::boundary::{Jni, Result};
    pub use clarion_jvm::natives;
    pub use jni::objects::{JByteArray, JByteBuffer, JCharArray, JClass, JLongArray, JObject, JString};

    pub(super) use super::{callback, long_array, reserved, text, view};
    pub(crate) use crate::thread::current;
}

#[inline]
fn callback(token: u64) -> Result<Callback> {
    Callback::find(Token(token)).ok_or_else(|| "Clarion never issued this token".into())
}

/// Java takes each such token from `reserve`, and passes it to one native, once.
#[inline]
fn reserved(token: u64) -> Result<Reserved> {
    callback(token).map(Reserved)
}

#[inline(never)]
fn text(jni: Jni, string: &JString) -> Result<String> {
    jni.with_env(|env| Ok(string.try_to_string(env)?))
}

#[inline(never)]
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
