//! The natives of `org.lwjgl.clarion.Native` that change LWJGL's classes, or reach into the JDK.

use clarion_jvm::natives::bind;
use clarion_jvm::{class_loading, wrap};
use jni::signature::RuntimeFieldSignature;
use jni::{Env, jni_sig, jni_str};

use super::prelude::*;
use super::stock;

natives! {
    pub mod rows(jni);

    /// Defines a class, also in a sealed package.
    fn define(loader: JObject<'a>, code: JByteArray<'a>) -> () { jni.with_env(|env| define_in(env, &loader, &code)) }
    /// Does what `setAccessible` does, also where modules forbid that.
    fn open(member: JObject<'a>) -> () {
        jni.with_env(|env| Ok(env.set_field(&member, jni_str!("override"), jni_sig!("Z"), true.into())?))
    }
    /// Collects even under `-XX:+DisableExplicitGC`.
    fn collectGarbage() -> () { Ok(clarion_jvm::collect_garbage()) }
    /// Replaces the helper that a class of LWJGL's keeps in its field `util`. JNI does not mind that it is final.
    fn setHelper(owner: JClass<'a>, descriptor: JString<'a>, helper: JObject<'a>) -> () {
        let kind: RuntimeFieldSignature = text(jni, &descriptor)?.parse()?;
        let name = jni_str!("util");
        jni.with_env(|env| Ok(env.set_static_field(&owner, name, kind.field_signature(), (&helper).into())?))
    }
    fn isInitialized(loaded: JClass<'a>) -> bool { Ok(class_loading::is_initialized(&loaded)) }
    /// Switches the calls of `Installation.loading`.
    fn listenForClasses(on: bool) -> () { class_loading::listen(on) }
    /// `inJar` is the stock class before any mod had changed it.
    fn forwardToWrappers(stock: JByteArray<'a>, in_jar: JByteArray<'a>, wrappers: JByteArray<'a>) -> JByteArray<'a> {
        array(jni, &wrap::forward_to_wrappers(&bytes(jni, &stock)?, &bytes(jni, &in_jar)?, &bytes(jni, &wrappers)?)?)
    }
    fn callStockBodies(stock: JByteArray<'a>, wrappers: JByteArray<'a>) -> JByteArray<'a> {
        array(jni, &wrap::call_stock_bodies(&bytes(jni, &stock)?, &bytes(jni, &wrappers)?)?)
    }
    fn checkStandIn(stock: JByteArray<'a>, in_jar: JByteArray<'a>, stand_in: JByteArray<'a>) -> () {
        Ok(wrap::check_stand_in(&bytes(jni, &stock)?, &bytes(jni, &in_jar)?, &bytes(jni, &stand_in)?)?)
    }
    fn bindOpenCl(callback_util: JClass<'a>) -> () {
        jni.with_env(|env| bind(env, &callback_util, &stock::opencl::table()))
    }
    fn bindOpenGl(khr: JClass<'a>, arb: JClass<'a>, amd: JClass<'a>, callback_util: JClass<'a>) -> () {
        let mut classes = [callback_util, khr, arb, amd].into_iter().zip(stock::opengl::table());
        jni.with_env(|env| classes.try_for_each(|(class, native)| bind(env, &class, &[native])))
    }
}

/// The JVM's own error stays pending. The `jni` crate would replace it with one that does not name the cause.
pub fn define_in(env: &mut Env, loader: &JObject, code: &JByteArray) -> Result<()> {
    let (code, env) = (env.convert_byte_array(code)?, env.get_raw());
    // SAFETY: Java passes a class loader, and the JVM only reads the bytes.
    let class = unsafe {
        ((**env).v1_2.DefineClass)(env, std::ptr::null(), loader.as_raw(), code.as_ptr().cast(), code.len() as i32)
    };
    if class.is_null() { Err("the class was refused".into()) } else { Ok(()) }
}

fn bytes(jni: Jni, array: &JByteArray) -> Result<Vec<u8>> {
    jni.with_env(|env| Ok(env.convert_byte_array(array)?))
}

fn array<'a>(jni: Jni, bytes: &[u8]) -> Result<JByteArray<'a>> {
    jni.with_env(|env| Ok(env.byte_array_from_slice(bytes)?))
}
