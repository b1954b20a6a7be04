//! Tables of native methods. A row is written once, in Rust: its JNI descriptor and its Java declaration are both
//! derived from it.

use jni::Env;
use jni::objects::{JByteArray, JByteBuffer, JCharArray, JClass, JLongArray, JObject, JString};
use jni::strings::JNIString;

use crate::boundary::Result;

/// A Rust type that has the ABI of a Java type.
pub trait JavaType {
    const DESCRIPTOR: &'static str;
    const NAME: &'static str;
}

macro_rules! java_types {
    ($($rust:ty = $descriptor:literal $name:literal),* $(,)?) => {
        $(impl JavaType for $rust {
            const DESCRIPTOR: &'static str = $descriptor;
            const NAME: &'static str = $name;
        })*
    };
}

java_types! {
    () = "V" "void",
    bool = "Z" "boolean",
    i32 = "I" "int",
    u32 = "I" "int",
    u64 = "J" "long",
    JByteArray<'_> = "[B" "byte[]",
    JCharArray<'_> = "[C" "char[]",
    JLongArray<'_> = "[J" "long[]",
    JObject<'_> = "Ljava/lang/Object;" "Object",
    JClass<'_> = "Ljava/lang/Class;" "Class<?>",
    JString<'_> = "Ljava/lang/String;" "String",
    JByteBuffer<'_> = "Ljava/nio/ByteBuffer;" "java.nio.ByteBuffer",
}

/// One row of a table.
pub struct Native {
    pub name: &'static str,
    pub descriptor: String,
    pub function: *mut std::ffi::c_void,
}

/// A row as Java declares it. Only tests ask for it, so the library holds none of this text.
pub struct Declaration {
    pub comment: &'static [&'static str],
    pub result: &'static str,
    pub name: &'static str,
    /// Each one's Java type and Rust name.
    pub parameters: Vec<(&'static str, &'static str)>,
}

/// Defines a module whose `table()` holds these static native methods, and whose `declarations()` describes them.
#[macro_export]
macro_rules! natives {
    (
        $visibility:vis mod $module:ident($jni:ident);
        $($(#[doc = $comment:literal])* fn $name:ident($($argument:ident: $type:ty),*) -> $result:ty $body:block)*
    ) => {
        #[allow(non_snake_case, clippy::extra_unused_lifetimes, clippy::unused_unit, clippy::unit_arg)]
        $visibility mod $module {
            use $crate::natives::{JavaType, Native};

            use super::*;

            pub fn table<'a>() -> Vec<Native> {
                vec![$({
                    extern "system" fn native<'a>(
                        $jni: $crate::boundary::Jni, _class: ::jni::objects::JClass<'a>, $($argument: $type),*
                    ) -> $result {
                        $jni.answer(|| $body)
                    }
                    let descriptor = ["(", $(<$type>::DESCRIPTOR,)* ")", <$result>::DESCRIPTOR].concat();
                    Native { name: stringify!($name), descriptor, function: native as *mut _ }
                }),*]
            }

            #[cfg(test)]
            #[allow(dead_code)]
            pub fn declarations<'a>() -> Vec<$crate::natives::Declaration> {
                vec![$($crate::natives::Declaration {
                    comment: &[$($comment),*],
                    result: <$result>::NAME,
                    name: stringify!($name),
                    parameters: vec![$((<$type>::NAME, stringify!($argument))),*],
                }),*]
            }
        }
    };
}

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
