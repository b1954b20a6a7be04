//! The one native of `dev.clarion.boot.Bootstrap`, which starts the runtime in LWJGL's class loader.
//!
//! No cast here is checked. The `jni` crate would look the class up through the thread's context loader, and wait for
//! the lock of a thread that is waiting for this one.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use clarion_jvm::natives::{Native, bind};
use clarion_jvm::{class_loading, crossing, handlers, shutdown};
use jni::objects::{JObjectArray, JValue};
use jni::strings::JNIString;
use jni::{Env, jni_sig, jni_str};

use super::classes::define_in;
use super::prelude::*;
use super::{classes, events, mailboxes, objects, observers, registrations};
use crate::host::Bridge;
use crate::observe;
use crate::thread::Thread;

/// This copy of the library serves one class loader.
static IS_TAKEN: AtomicBool = AtomicBool::new(false);

/// Java leaves the names of the class and the method in a property of the loading thread's.
pub fn bind_bootstrap(jni: Jni) -> Result<()> {
    jni.with_env(|env| {
        let signature = jni_sig!("()Ljava/lang/Thread;");
        let thread = env.call_static_method(jni_str!("java/lang/Thread"), jni_str!("currentThread"), signature, &[])?;
        let id = env.call_method(thread.l()?, jni_str!("getId"), jni_sig!("()J"), &[])?.j()?;
        let key = env.new_string(format!("clarion.loading.{id}"))?;
        let names = env.call_static_method(
            jni_str!("java/lang/System"),
            jni_str!("getProperty"),
            jni_sig!("(Ljava/lang/String;)Ljava/lang/String;"),
            &[JValue::Object(&key)],
        )?;
        // SAFETY: the method returns a string.
        let names = unsafe { JString::from_raw(env, names.l()?.into_raw()) }.try_to_string(env)?;
        let (class, name) = names.leak().split_once(' ').ok_or("the property is not Clarion's")?;
        let class = env.find_class(JNIString::new(class.replace('.', "/")))?;
        // Keeps the class loader, and with it this library, for good: drivers hold addresses in it.
        std::mem::forget(env.new_global_ref(&class)?);
        bind(env, &class, &rows::table().into_iter().map(|row| Native { name, ..row }).collect::<Vec<_>>())
    })
}

natives! {
    pub mod rows(jni);

    /// Defines the classes in `shared`, an array, and then `control`, unless the loader has a runtime. `rest` goes to
    /// that runtime. False if this copy of the library serves another loader.
    fn start(loader: JObject<'a>, shared: JObject<'a>, control: JByteArray<'a>, rest: JObject<'a>) -> bool {
        jni.with_env(|env| {
            // Nothing below needs another lock than this loader's, so its holder never waits for a mod's loader.
            let _alone = env.lock_obj(&loader)?;
            if !find(env, &loader, "Control")?.is_null() {
                return Ok(true);
            } else if IS_TAKEN.swap(true, Relaxed) {
                return Ok(false);
            }
            // SAFETY: Java passes an array of byte arrays.
            let shared = unsafe { JObjectArray::<JByteArray>::from_raw(env, shared.into_raw()) };
            for index in 0..shared.len(env)? {
                env.with_local_frame(8, |env| {
                    let code = shared.get_element(env, index)?;
                    define_in(env, &loader, &code)
                })?;
            }
            start_runtime(env, &loader, &rest)?;
            define_in(env, &loader, &control).map(|()| true)
        })
    }
}

/// A class of the runtime, or null. The method is protected, which JNI does not mind.
fn find<'a>(env: &mut Env<'a>, loader: &JObject, simple_name: &str) -> Result<JClass<'a>> {
    let name = env.new_string(format!("org.lwjgl.clarion.{simple_name}"))?;
    let (method, signature) = (jni_str!("findLoadedClass"), jni_sig!("(Ljava/lang/String;)Ljava/lang/Class;"));
    let found = env.call_method(loader, method, signature, &[(&name).into()])?.l()?;
    // SAFETY: the method returns a class.
    Ok(unsafe { JClass::from_raw(env, found.into_raw()) })
}

fn start_runtime(env: &mut Env, loader: &JObject, rest: &JObject) -> Result<()> {
    let tables = [
        classes::rows::table(),
        registrations::rows::table(),
        objects::rows::table(),
        mailboxes::rows::table(),
        events::rows::table(),
        observers::rows::table(),
    ];
    let (natives, dispatch) = (find(env, loader, "Native")?, find(env, loader, "Dispatch")?);
    bind(env, &natives, &tables.into_iter().flatten().collect::<Vec<_>>())?;
    clarion_opencl::start(&Bridge);
    clarion_opencl::observed::listener::set(&observe::calls::Calls);
    crossing::connect(env, &dispatch)?;
    let installation = find(env, loader, "Installation")?;
    class_loading::connect(env, loader, &installation)?;
    shutdown::listen::<Thread>(observe::exit::report, observe::conclude)?;
    let signature = jni_sig!("(Ljava/lang/Object;)Ljava/lang/Object;");
    let pages = env.call_static_method(&dispatch, jni_str!("start"), signature, &[rest.into()])?.l()?;
    handlers::connect(env, pages)
}
