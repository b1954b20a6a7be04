//! What the driver has been told to do, and the work it has been told to put off.

use crate::abi::SUCCESS;
use crate::object::Lock;
use std::mem;
use std::sync::atomic::{AtomicI32, Ordering::Relaxed};

/// In the order of `Setting.java`, which describes each.
#[derive(Clone, Copy)]
pub enum Setting {
    OpenCl3,
    Refusal,
    FireWhenRefusing,
    ExtraFirings,
    CompleteAtOnce,
    FailedEventsPassZero,
    FailedEventsAreSilent,
    LateFailuresPassZero,
    QueriesOfFailuresSayZero,
    DeferLateEventCallbacks,
    DeferDestructors,
    DeferBuilds,
    BuildsFail,
    BuildResult,
    FailedLinkPassesNull,
    ContextResult,
    ErrorsHaveDetails,
    BuildsBlock,
    BuildMillis,
    #[cfg_attr(windows, allow(dead_code))]
    BuildsTakeFaults,
    Pose,
    CountsCalls,
}

/// The real driver whose name this one takes, in the order of `Pose.java`.
#[derive(Clone, Copy, PartialEq)]
pub enum Pose {
    Unknown,
    Pocl3,
    Pocl7,
    Nvidia,
    Amd,
    OpenClOn12,
    Rusticl,
    Intel,
}

impl Pose {
    #[inline]
    pub fn current() -> Self {
        use Pose::*;
        [Unknown, Pocl3, Pocl7, Nvidia, Amd, OpenClOn12, Rusticl, Intel][Setting::Pose.get() as usize]
    }
}

const COUNT: usize = Setting::CountsCalls as usize + 1;
pub static SETTINGS: [AtomicI32; COUNT] = [const { AtomicI32::new(0) }; COUNT];

pub type Job = Box<dyn FnOnce() + Send>;
static DEFERRED: Lock<Vec<Job>> = Lock::new(Vec::new());

impl Setting {
    pub fn get(self) -> i32 {
        SETTINGS[self as usize].load(Relaxed)
    }

    pub fn is_on(self) -> bool {
        self.get() != 0
    }

    /// Reads the setting as the status that a call returns.
    pub fn result(self) -> Result<(), i32> {
        match self.get() {
            SUCCESS => Ok(()),
            error => Err(error),
        }
    }

    /// Puts `job` off if the setting is on, and otherwise runs it here.
    pub fn defer_or_run(self, job: impl FnOnce() + Send + 'static) {
        if self.is_on() { DEFERRED.lock().push(Box::new(job)) } else { job() }
    }
}

pub fn take_deferred() -> Vec<Job> {
    mem::take(&mut DEFERRED.lock())
}

/// Calls a one-shot callback as many times as the script says.
#[inline]
pub fn fire(callback: impl Fn()) {
    for _ in 0..1 + Setting::ExtraFirings.get() {
        callback();
    }
}

/// Refuses a registration if the script says so, perhaps after firing its callback.
#[inline]
pub fn admit(callback: impl Fn()) -> Result<(), i32> {
    Setting::Refusal.result().inspect_err(|_| {
        if Setting::FireWhenRefusing.is_on() {
            callback();
        }
    })
}
