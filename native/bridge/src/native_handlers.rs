//! Runs a handler that is a native function, as LWJGL 3's callbacks are. It enters Java by itself, and finds its thread
//! attached by Clarion: an attachment of LWJGL's or of FFM's hangs a driver that joins its threads at exit.

use clarion_jvm::crossing::Uncaught;

use crate::java::{self, Java};
use crate::registration::Fired;
use crate::slots::Live;
use crate::thread::Thread;
use crate::{observe, wire};

/// `arguments` come before the user data.
#[inline(always)]
pub fn run<const N: usize>(thread: &Thread, fired: Fired, status: i32, arguments: [u64; N]) {
    java::enter(
        thread,
        #[inline(always)]
        |java| {
            let thrown = observed(java, fired.live(), status, arguments);
            fired.finish(java.thread);
            pass_on(java, thrown);
        },
    );
}

/// The same for a handler that is called any number of times.
pub fn repeat<const N: usize>(thread: &Thread, handler: Live, arguments: [u64; N]) {
    java::enter(thread, |java| pass_on(java, observed(java, handler, 0, arguments)));
}

/// The same for a function that has no slot.
///
/// # Safety
/// The function must take the first of these words.
#[inline(always)]
pub unsafe fn run_bare(thread: &Thread, function: u64, words: [u64; 4]) {
    // SAFETY: as the caller promises.
    java::enter(
        thread,
        #[inline(always)]
        |java| pass_on(java, unsafe { call(java, function, words) }),
    );
}

#[inline(always)]
fn observed<const N: usize>(java: Java, handler: Live, status: i32, arguments: [u64; N]) -> Option<Uncaught> {
    let native = handler.payload.native?;
    let (mut words, mut thrown) = ([native.data as u64; 4], None);
    words[..N].copy_from_slice(&arguments);
    observe::handler(java.thread, handler, *handler, status, || {
        // SAFETY: the game gave this function to the driver for these arguments.
        thrown = unsafe { call(java, native.function.get() as u64, words) };
        wire::RETURNED | if thrown.is_some() { wire::THREW } else { 0 }
    });
    thrown
}

/// On a Java thread an exception stays pending, as it does without Clarion. It is only set aside while observers run.
///
/// # Safety
/// The function must take the first of these words, or all.
#[inline(always)]
unsafe fn call(java: Java, function: u64, [a, b, c, d]: [u64; 4]) -> Option<Uncaught> {
    // SAFETY: as the caller promises. On each platform four words go in registers, so the surplus does no harm.
    unsafe { std::mem::transmute::<u64, extern "system" fn(u64, u64, u64, u64)>(function)(a, b, c, d) };
    (java.thread.visitor.is_own_attachment(java.jni) || observe::is_active()).then(|| Uncaught::pending(java.jni))?
}

#[inline(always)]
fn pass_on(java: Java, thrown: Option<Uncaught>) {
    if let Some(thrown) = thrown {
        thrown.rethrow(java.jni);
        if java.thread.visitor.is_own_attachment(java.jni) {
            // SAFETY: an exception is pending. This prints and clears it, as LWJGL does on a thread that it attached.
            unsafe { (java.jni.functions().ExceptionDescribe)(java.jni.raw()) };
        }
    }
}
