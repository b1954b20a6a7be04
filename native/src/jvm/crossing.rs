//! The call into Java itself, through JNI or an FFM upcall stub. Both reach the same two methods of `Dispatch`.

use std::mem::transmute;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{Acquire, Release};

use jni::objects::{Global, JByteArray, JClass, JStaticMethodID};
use jni::sys::{JNI_ABORT, jvalue};
use jni::{Env, jni_sig, jni_str};
use once_cell::sync::OnceCell;

use super::Jvm;
use crate::boundary::Result;
use crate::wire;

struct Dispatch {
    class: Global<JClass<'static>>,
    event: JStaticMethodID,
    call: JStaticMethodID,
    /// `-Xcheck:jni` wants an exception check after every call, also one whose result shows that there is none.
    is_checked: bool,
}

static DISPATCH: OnceCell<Dispatch> = OnceCell::new();
static EVENT_STUB: AtomicUsize = AtomicUsize::new(0);
static CALL_STUB: AtomicUsize = AtomicUsize::new(0);

pub fn connect(env: &mut Env, class: &JClass) -> Result<()> {
    let event = env.get_static_method_id(class, jni_str!("event"), jni_sig!("(J)I"))?;
    let call = env.get_static_method_id(class, jni_str!("call"), jni_sig!("(JJJJJ)I"))?;
    let dispatch = Dispatch { class: env.new_global_ref(class)?, event, call, is_checked: is_checked(env)? };
    DISPATCH.set(dispatch).map_err(|_| "this copy of the native library serves another class loader".into())
}

/// Only a checking JVM, or one that is not HotSpot, copies an array for each critical section.
fn is_checked(env: &mut Env) -> Result<bool> {
    let array = JByteArray::new(env, 1)?;
    // SAFETY: the sections nest, as JNI allows, and nothing else is called inside them.
    unsafe {
        let (env, array, functions) = (env.get_raw(), array.as_raw(), &(**env.get_raw()).v1_2);
        let views = [(); 2].map(|()| (functions.GetPrimitiveArrayCritical)(env, array, std::ptr::null_mut()));
        let taken = views.iter().rev().filter(|view| !view.is_null());
        taken.for_each(|&view| (functions.ReleasePrimitiveArrayCritical)(env, array, view, JNI_ABORT));
        Ok(views[0] != views[1])
    }
}

/// # Safety
/// Both must be upcall stubs that are never freed, for `Dispatch.event` and `Dispatch.call`.
pub unsafe fn use_stubs(event: usize, call: usize) {
    EVENT_STUB.store(event, Release);
    CALL_STUB.store(call, Release);
}

/// Runs an event's handler. It has an entry of its own because JNI charges for each argument.
#[inline(always)]
pub fn event(jvm: Jvm, envelope: u64) -> u32 {
    match EVENT_STUB.load(Acquire) {
        0 => through_jni(jvm, |dispatch| dispatch.event, [envelope]),
        // SAFETY: the stub has this signature, and `Dispatch` lets nothing be thrown into it.
        stub => unsafe { transmute::<usize, extern "C" fn(u64) -> u32>(stub)(envelope) },
    }
}

/// Does one of the other operations in `wire`, on the slot with this index.
#[inline]
pub fn call(jvm: Jvm, operation: u32, index: u32, [a, b, c, d]: [u64; 4]) -> u32 {
    let head = u64::from(operation) << 32 | u64::from(index);
    match CALL_STUB.load(Acquire) {
        0 => through_jni(jvm, |dispatch| dispatch.call, [head, a, b, c, d]),
        // SAFETY: as in `event`.
        stub => unsafe { transmute::<usize, extern "C" fn(u64, u64, u64, u64, u64) -> u32>(stub)(head, a, b, c, d) },
    }
}

/// Only numbers cross, so no local reference is made.
#[inline(always)]
fn through_jni<const N: usize>(jvm: Jvm, method: impl Fn(&Dispatch) -> JStaticMethodID, arguments: [u64; N]) -> u32 {
    let Some(dispatch) = DISPATCH.get() else { return 0 };
    let (env, functions) = (jvm.jni.raw(), jvm.jni.functions());
    let arguments = arguments.map(|argument| jvalue { j: argument as i64 });
    // SAFETY: the method belongs to the class, takes N longs and returns an int.
    unsafe {
        let (class, method) = (dispatch.class.as_raw(), method(dispatch).into_raw());
        let result = (functions.CallStaticIntMethodA)(env, class, method, arguments.as_ptr()) as u32;
        // `Dispatch` catches everything, but the JVM itself can throw on the way in. Describing also clears.
        if (result & wire::RETURNED == 0 || dispatch.is_checked) && (functions.ExceptionCheck)(env) {
            (functions.ExceptionDescribe)(env);
            return wire::THREW;
        }
        result
    }
}
