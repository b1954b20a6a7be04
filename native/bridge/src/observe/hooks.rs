//! Users' hooks: a native function and its argument, or a Java listener behind one.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};

use clarion_core::hooks::HookTable;
use clarion_core::tag::Tag;
use clarion_core::token::Token;
use clarion_core::{contain, lock};
use clarion_jvm::boundary::Result;
use clarion_trace::clock;

use super::switches::Observer;
use crate::slots::Callback;
use crate::thread::{self, Thread};
use crate::{java, wire};

/// In the order of `dev.clarion.Phase`.
#[derive(Clone, Copy)]
#[repr(u32)]
pub enum Phase {
    Register,
    Enter,
    Exit,
    Free,
}

/// What a hook is told. The layout is public: docs/observing.md has it in C.
#[repr(C)]
pub struct Record {
    phase: Phase,
    kind: u32,
    object: u64,
    status: i32,
    thread: u32,
    nanos: u64,
    correlation: u64,
}

pub type Function = unsafe extern "C" fn(argument: u64, record: &Record);

struct Hook {
    serial: u64,
    function: Function,
    argument: u64,
    /// The reserved slot of a Java listener, which is given back with the hook.
    listener: Option<Callback>,
}

static TABLE: HookTable<Hook> = HookTable::new();
/// The serials of the hooks that are set or still running.
static LIVE: Mutex<Vec<u64>> = Mutex::new(Vec::new());

impl Drop for Hook {
    fn drop(&mut self) {
        if let Some(listener) = self.listener {
            java::clear(thread::current(), listener);
            thread::current().recycle(listener);
        }
        lock(&LIVE).retain(|&serial| serial != self.serial);
    }
}

/// Returns the hook's serial.
///
/// # Safety
/// `function` must be callable with `argument`, on any thread, until the hook is no longer live.
pub unsafe fn set_native(id: i32, function: Function, argument: u64) -> Result<u64> {
    set(id, function, argument, None)
}

/// `listener` is a reserved slot with the listener in it.
pub fn set_listener(id: i32, listener: Callback) -> Result<u64> {
    set(id, tell_listener, listener.token.index().into(), Some(listener))
}

pub fn clear(id: i32) -> Result<()> {
    replace(id, None)
}

/// The serial, function and argument of the hook that is set.
pub fn get(id: i32) -> Result<Option<[u64; 3]>> {
    Ok(TABLE.get(id)?.as_ref().map(|hook| [hook.serial, hook.function as usize as u64, hook.argument]))
}

pub fn is_live(serial: u64) -> bool {
    lock(&LIVE).contains(&serial)
}

fn set(id: i32, function: Function, argument: u64, listener: Option<Callback>) -> Result<u64> {
    static SERIAL: AtomicU64 = AtomicU64::new(1);
    let serial = SERIAL.fetch_add(1, Relaxed);
    lock(&LIVE).push(serial);
    replace(id, Some(Arc::new(Hook { serial, function, argument, listener }))).map(|()| serial)
}

fn replace(id: i32, hook: Option<Arc<Hook>>) -> Result<()> {
    static SWITCHING: Mutex<()> = Mutex::new(());
    let _old = TABLE.set(id, hook)?;
    let _one_at_a_time = lock(&SWITCHING);
    Observer::Hooks.switch(!TABLE.is_empty());
    Ok(())
}

#[inline]
pub fn tell(thread: &Thread, phase: Phase, token: Token, tag: Tag, object: u64, status: i32) {
    let kind = tag.kind() as u32;
    if Observer::Hooks.is_on()
        && let Ok(entry) = TABLE.get(kind as i32)
        && let Some(hook) = &*entry
    {
        let nanos = clock::java_now();
        let record = Record { phase, kind, object, status, thread: thread.number, nanos, correlation: token.0 };
        // SAFETY: whoever set the hook vouched for it, and `entry` keeps it live.
        unsafe { (hook.function)(hook.argument, &record) };
    }
}

extern "C" fn tell_listener(index: u64, record: &Record) {
    let small =
        u64::from(record.status as u32) << 32 | u64::from(record.thread << 8 | record.kind << 4 | record.phase as u32);
    let arguments = [small, record.object, record.nanos, record.correlation];
    contain(|| java::enter(thread::current(), |java| java.call(wire::TELL_LISTENER, index as u32, arguments)));
}
