//! Shows Java the classes that LWJGL's loader is about to define, as a Java agent would see them, and defines what
//! Java gives back.

use std::ffi::{CStr, c_char};

use clarion_core::contain;
use jni::objects::{Global, JByteArray, JClass, JObject};
use jni::sys::jobject;
use jni::{Env, jni_sig, jni_str};
use once_cell::sync::OnceCell;

use crate::boundary::{Jni, Result};
use crate::classfile::ClassFile;
use crate::jvmti::Jvmti;
pub use crate::jvmti::{is_initialized, listen_for_classes as listen};

/// The loader, and the class whose `loading(String, byte[])` is asked.
static LISTENER: OnceCell<(Global<JObject<'static>>, Global<JClass<'static>>)> = OnceCell::new();

pub fn connect(env: &mut Env, loader: &JObject, listener: &JClass) -> Result<()> {
    LISTENER.get_or_try_init(|| Result::Ok((env.new_global_ref(loader)?, env.new_global_ref(listener)?)))?;
    Ok(())
}

/// # Safety
/// For JVMTI to call.
#[allow(clippy::too_many_arguments)]
pub(crate) unsafe extern "system" fn hook(
    jvmti: Jvmti,
    jni: Jni,
    redefined: jobject,
    loader: jobject,
    name: *const c_char,
    _domain: jobject,
    length: i32,
    code: *const u8,
    new_length: *mut i32,
    new_code: *mut *mut u8,
) {
    if !redefined.is_null() || loader.is_null() {
        return;
    }
    // SAFETY: JVMTI passes a local reference, a terminated name or null, the class file, and two places to write.
    contain(|| unsafe {
        let name = (!name.is_null()).then(|| CStr::from_ptr(name).to_string_lossy().into());
        let changed = jni.with_env(|env| {
            let loader = JObject::from_raw(env, loader);
            let changed = ask(env, &loader, name, std::slice::from_raw_parts(code, length as usize));
            env.exception_clear();
            changed
        });
        let changed = changed.ok()??;
        (*new_code, *new_length) = (jvmti.copy(&changed)?, changed.len() as i32);
        Some(())
    });
}

fn ask(env: &mut Env, loader: &JObject, name: Option<String>, code: &[u8]) -> Result<Option<Vec<u8>>> {
    let (lwjgls, listener) = LISTENER.get().ok_or("nobody listens")?;
    if !env.is_same_object(loader, lwjgls)? {
        return Ok(None);
    }
    let name = name.map_or_else(|| ClassFile::parse(code).map(|class| class.name()), Ok)?;
    if !name.starts_with("org/lwjgl/opencl/") {
        return Ok(None);
    }
    let (name, code) = (env.new_string(name)?, env.byte_array_from_slice(code)?);
    let (method, signature) = (jni_str!("loading"), jni_sig!("(Ljava/lang/String;[B)[B"));
    let changed = env.call_static_method(listener, method, signature, &[(&name).into(), (&code).into()])?.l()?;
    // SAFETY: as the signature says. A checked cast would ask the thread's context loader.
    let changed = unsafe { JByteArray::from_raw(env, changed.into_raw()) };
    Ok(if changed.is_null() { None } else { Some(env.convert_byte_array(&changed)?) })
}
