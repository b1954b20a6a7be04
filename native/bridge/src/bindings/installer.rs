//! The natives of `dev.clarion.boot.ClassSurgery`.

use clarion_jvm::natives::bind;
use clarion_jvm::{crossing, handlers, shutdown, wrap};
use jni::objects::{JClassLoader, JValue};
use jni::strings::{JNIStr, JNIString};
use jni::{Env, jni_sig, jni_str};

use super::prelude::*;
use super::{mailboxes, objects, observers, registrations, stock};
use crate::host::Bridge;
use crate::observe;
use crate::thread::Thread;

/// Shading may have moved the class, so Java leaves its name in a property while the library loads.
pub fn bind_installer(jni: Jni) -> Result<()> {
    jni.with_env(|env| {
        let (key, signature) = (env.new_string("clarion.loading")?, jni_sig!("(Ljava/lang/String;)Ljava/lang/String;"));
        let name = env.call_static_method(
            jni_str!("java/lang/System"),
            jni_str!("getProperty"),
            signature,
            &[JValue::Object(&key)],
        )?;
        let name = env.cast_local::<JString>(name.l()?)?.try_to_string(env)?;
        let class = env.find_class(JNIString::new(name.replace('.', "/")))?;
        // Keeps the class loader, and with it this library, for good: drivers hold addresses in it.
        std::mem::forget(env.new_global_ref(&class)?);
        bind(env, &class, &rows::table())
    })
}

natives! {
    pub mod rows(jni);

    fn isLoaded(loader: JObject<'a>, name: JString<'a>) -> bool {
        // The method is protected, which JNI does not mind.
        let (method, signature) = (jni_str!("findLoadedClass"), jni_sig!("(Ljava/lang/String;)Ljava/lang/Class;"));
        jni.with_env(|env| Ok(!env.call_method(&loader, method, signature, &[(&name).into()])?.l()?.is_null()))
    }
    /// Defines a class in any loader, also in a sealed package.
    fn define(loader: JObject<'a>, code: JByteArray<'a>) -> JClass<'a> {
        jni.with_env(|env| {
            let (loader, code) = (env.cast_local::<JClassLoader>(loader)?, env.convert_byte_array(&code)?);
            Ok(env.define_class(None::<&JNIStr>, &loader, &code)?)
        })
    }
    fn forwardToWrappers(stock: JByteArray<'a>, wrappers: JByteArray<'a>) -> JByteArray<'a> {
        jni.with_env(|env| rewrite(env, &stock, &wrappers, wrap::forward_to_wrappers))
    }
    fn callStockBodies(stock: JByteArray<'a>, wrappers: JByteArray<'a>) -> JByteArray<'a> {
        jni.with_env(|env| rewrite(env, &stock, &wrappers, wrap::call_stock_bodies))
    }
    fn checkStandIn(stock: JByteArray<'a>, stand_in: JByteArray<'a>) -> () {
        jni.with_env(|env| {
            Ok(wrap::check_stand_in(&env.convert_byte_array(&stock)?, &env.convert_byte_array(&stand_in)?)?)
        })
    }
    fn bindOpenGl(callback_util: JClass<'a>) -> () {
        jni.with_env(|env| bind(env, &callback_util, &stock::opengl()))
    }
    fn start(natives: JClass<'a>, dispatch: JClass<'a>, installation: JObject<'a>) -> () {
        jni.with_env(|env| start_runtime(env, &natives, &dispatch, &installation))
    }
}

fn start_runtime(env: &mut Env, natives: &JClass, dispatch: &JClass, installation: &JObject) -> Result<()> {
    let tables =
        [registrations::rows::table(), objects::rows::table(), mailboxes::rows::table(), observers::rows::table()];
    bind(env, natives, &tables.into_iter().flatten().collect::<Vec<_>>())?;
    clarion_opencl::start(&Bridge);
    clarion_opencl::observed::listener::set(&observe::calls::Calls);
    crossing::connect(env, dispatch)?;
    shutdown::listen::<Thread>(observe::conclude)?;
    let signature = jni_sig!("(Ljava/lang/Object;)Ljava/lang/Object;");
    let pages = env.call_static_method(dispatch, jni_str!("start"), signature, &[installation.into()])?.l()?;
    handlers::connect(env, pages)
}

type Rewrite = fn(&[u8], &[u8]) -> clarion_jvm::classfile::Result<Vec<u8>>;

fn rewrite<'a>(env: &mut Env<'a>, stock: &JByteArray, wrappers: &JByteArray, how: Rewrite) -> Result<JByteArray<'a>> {
    let code = how(&env.convert_byte_array(stock)?, &env.convert_byte_array(wrappers)?)?;
    Ok(env.byte_array_from_slice(&code)?)
}
