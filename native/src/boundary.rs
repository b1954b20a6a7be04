//! Where Rust meets the JVM and the driver: no panic crosses, and an error becomes a Java exception.

use std::panic::{AssertUnwindSafe, catch_unwind};

use jni::objects::{JByteArray, JByteBuffer, JCharArray, JClass, JLongArray, JObject, JString};
use jni::strings::JNIString;
use jni::sys::JNIEnv;
use jni::{AttachGuard, Env, jni_str};

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Runs `work`, and turns a panic into `None`. Rust has printed the panic's message by then.
#[inline(always)]
pub fn contain<T>(work: impl FnOnce() -> T) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()
}

/// The JNI environment of the calling thread, which is attached for as long as this value lives.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Jni(*mut JNIEnv);

impl Jni {
    /// # Safety
    /// `env` must be the calling thread's.
    #[inline]
    pub unsafe fn new(env: *mut JNIEnv) -> Self {
        Self(env)
    }

    #[inline]
    pub fn raw(self) -> *mut JNIEnv {
        self.0
    }

    /// The JNI function table, for hot paths: the `jni` crate's checks cost more than the rest of a callback.
    #[inline]
    pub fn functions(&self) -> &jni::sys::JNINativeInterface__1_2 {
        // SAFETY: the environment is live, and every JVM since 1.2 has this table.
        unsafe { &(**self.0).v1_2 }
    }

    /// The `jni` crate's checked interface, for everything else.
    pub fn with_env<'local, T>(self, work: impl FnOnce(&mut Env<'local>) -> Result<T>) -> Result<T> {
        // SAFETY: the thread is attached, and the guard does not outlive this call.
        let mut guard = unsafe { AttachGuard::from_unowned(self.0) };
        work(guard.borrow_env_mut())
    }

    /// The body of every native method.
    #[inline(always)]
    pub fn answer<T: Default>(self, body: impl FnOnce() -> Result<T>) -> T {
        match contain(body) {
            Some(Ok(value)) => return value,
            Some(Err(error)) => self.throw(&error.to_string()),
            None => self.throw("Clarion failed internally; standard error has the details"),
        }
        T::default()
    }

    /// An exception that is already pending says more, so it stays.
    #[cold]
    fn throw(self, message: &str) {
        contain(|| {
            self.with_env(|env| {
                if !env.exception_check() {
                    env.throw_new(jni_str!("java/lang/IllegalStateException"), JNIString::new(message))?;
                }
                Ok(())
            })
        });
    }
}

/// A Rust type that has the ABI of a Java type.
pub trait JavaType {
    const DESCRIPTOR: &'static str;
}

macro_rules! java_types {
    ($($rust:ty = $descriptor:literal),* $(,)?) => {
        $(impl JavaType for $rust {
            const DESCRIPTOR: &'static str = $descriptor;
        })*
    };
}

java_types! {
    () = "V", bool = "Z", i32 = "I", u32 = "I", u64 = "J", JByteArray<'_> = "[B", JCharArray<'_> = "[C",
    JLongArray<'_> = "[J", JObject<'_> = "Ljava/lang/Object;", JClass<'_> = "Ljava/lang/Class;",
    JString<'_> = "Ljava/lang/String;", JByteBuffer<'_> = "Ljava/nio/ByteBuffer;",
}

/// One row of a binding table.
pub struct Native {
    pub name: &'static str,
    pub descriptor: String,
    pub function: *mut std::ffi::c_void,
}

/// A table of static native methods. Each descriptor is derived from the Rust types, so the two cannot disagree, and
/// the JVM checks it against Java's declaration when it is bound.
macro_rules! natives {
    ($jni:ident; $(fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty $body:block)*) => {
        vec![$({
            #[allow(non_snake_case, clippy::extra_unused_lifetimes, clippy::unused_unit, clippy::unit_arg)]
            extern "system" fn $name<'a>($jni: Jni, _class: JClass<'a>, $($argument: $type),*) -> $result {
                $jni.answer(|| $body)
            }
            fn descriptor<'a>() -> String where &'a (): Sized {
                ["(", $(<$type>::DESCRIPTOR,)* ")", <$result>::DESCRIPTOR].concat()
            }
            Native { name: stringify!($name), descriptor: descriptor(), function: $name as *mut _ }
        }),*]
    };
}
pub(crate) use natives;

/// Binds a whole table, or leaves the class as it was.
pub fn bind(env: &mut Env, class: &JClass, natives: &[Native]) -> Result<()> {
    let names: Vec<_> = natives.iter().map(|it| (JNIString::new(it.name), JNIString::new(&it.descriptor))).collect();
    let rows = natives.iter().zip(&names).map(|(native, (name, descriptor))| {
        // SAFETY: `natives!` derived the descriptor from the function's own types.
        unsafe { jni::NativeMethod::from_raw_parts(name, descriptor, native.function) }
    });
    // SAFETY: the functions take a class, and every native that Clarion binds is static.
    if let Err(error) = unsafe { env.register_native_methods(class, &rows.collect::<Vec<_>>()) } {
        env.exception_clear();
        env.unregister_native_methods(class)?;
        return Err(format!("its native methods differ from those that Clarion knows ({error})").into());
    }
    Ok(())
}
