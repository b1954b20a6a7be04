//! A thread's JNI environment, and the edge of a native method: no panic crosses, and an error becomes a Java exception.

use clarion_core::contain;
use jni::strings::JNIString;
use jni::sys::JNIEnv;
use jni::{AttachGuard, Env, jni_str};

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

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
