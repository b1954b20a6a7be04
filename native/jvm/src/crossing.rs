//! The call into Java itself, through JNI or an FFM upcall stub. Both reach the same two methods of `Dispatch`.

use std::mem::transmute;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{Acquire, Release};

use jni::objects::{Global, JByteArray, JClass, JObject, JStaticMethodID};
use jni::sys::{JNI_ABORT, jvalue};
use jni::{Env, jni_sig, jni_str};
use once_cell::sync::OnceCell;

use crate::boundary::{Jni, Result};
use crate::entry::Visitor;
use crate::jvmti;

/// What `Dispatch` returns is never 0, which is what JNI gives for a call that ends in an exception.
pub type Outcome = std::result::Result<u32, Uncaught>;

/// What came out of `Dispatch`, which catches all that it has the stack to report.
pub struct Uncaught(Option<Box<[Global<JObject<'static>>; 2]>>);

type CallStub = extern "C" fn(u64, u64, u64, u64, u64) -> u32;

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
pub fn event(jni: Jni, visitor: &Visitor, envelope: u64) -> Outcome {
    match stub(&EVENT_STUB, visitor) {
        0 => through_jni(jni, |dispatch| dispatch.event, [envelope]),
        // SAFETY: the stub has this signature, and lets nothing be thrown into it.
        stub => Ok(unsafe { transmute::<usize, extern "C" fn(u64) -> u32>(stub)(envelope) }),
    }
}

/// Does any other operation, on the slot with this index.
#[inline]
pub fn call(jni: Jni, visitor: &Visitor, operation: u32, index: u32, [a, b, c, d]: [u64; 4]) -> Outcome {
    let head = u64::from(operation) << 32 | u64::from(index);
    match stub(&CALL_STUB, visitor) {
        0 => through_jni(jni, |dispatch| dispatch.call, [head, a, b, c, d]),
        // SAFETY: as in `event`.
        stub => Ok(unsafe { transmute::<usize, CallStub>(stub)(head, a, b, c, d) }),
    }
}

/// 0 for JNI, which turns a lack of stack into a `StackOverflowError` where a stub would end the process.
#[inline(always)]
fn stub(stub: &AtomicUsize, visitor: &Visitor) -> usize {
    Some(stub.load(Acquire)).filter(|&stub| stub != 0 && visitor.has_roomy_stack()).unwrap_or(0)
}

/// Only numbers cross, so no local reference is made.
#[inline(always)]
fn through_jni<const N: usize>(
    jni: Jni,
    method: impl Fn(&Dispatch) -> JStaticMethodID,
    arguments: [u64; N],
) -> Outcome {
    let dispatch = DISPATCH.get().ok_or(Uncaught(None))?;
    let (env, functions) = (jni.raw(), jni.functions());
    let arguments = arguments.map(|argument| jvalue { j: argument as i64 });
    // SAFETY: the method belongs to the class, takes N longs and returns an int.
    unsafe {
        let (class, method) = (dispatch.class.as_raw(), method(dispatch).into_raw());
        let result = (functions.CallStaticIntMethodA)(env, class, method, arguments.as_ptr()) as u32;
        if (result == 0 || dispatch.is_checked) && (functions.ExceptionCheck)(env) {
            return Err(Uncaught::take(jni));
        }
        Ok(result)
    }
}

impl Uncaught {
    /// The exception that a native function has left pending, if any.
    #[inline]
    pub fn pending(jni: Jni) -> Option<Self> {
        // SAFETY: this may be asked at any time.
        unsafe { (jni.functions().ExceptionCheck)(jni.raw()) }.then(|| Self::take(jni))
    }

    /// Leaves it pending again.
    pub fn rethrow(self, jni: Jni) {
        // SAFETY: the reference is to a `Throwable`.
        self.0.inspect(|both| _ = unsafe { (jni.functions().Throw)(jni.raw(), both[1].as_raw()) });
    }

    /// Takes the pending exception, and notes its thread. This runs no Java code.
    #[cold]
    fn take(jni: Jni) -> Self {
        let take = |env: &mut Env| -> Result<_> {
            let thrown = env.exception_occurred().ok_or("nothing was thrown")?;
            env.exception_clear();
            // SAFETY: JVMTI gives a new local reference, or null.
            let thread = unsafe { JObject::from_raw(env, jvmti::current_thread()) };
            Ok(Box::new([env.new_global_ref(thread)?, env.new_global_ref(JObject::from(thrown))?]))
        };
        Self(jni.with_env(|env| env.with_local_frame(2, take)).ok())
    }

    /// Gives the exception to the uncaught-exception handler of the thread that it was thrown on.
    pub fn report(self, jni: Jni) {
        let (Some(dispatch), Some([thread, thrown])) = (DISPATCH.get(), self.0.as_deref()) else { return };
        let signature = jni_sig!("(Ljava/lang/Thread;Ljava/lang/Throwable;)V");
        let _ = jni.with_env(|env| {
            let arguments = [thread.as_obj().into(), thrown.as_obj().into()];
            let called = env.call_static_method(&dispatch.class, jni_str!("reportFor"), signature, &arguments);
            env.exception_clear();
            Ok(called.map(drop)?)
        });
    }
}
