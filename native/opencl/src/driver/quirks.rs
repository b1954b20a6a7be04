//! Where Clarion must treat one driver differently from the others. docs/drivers.md has the evidence.
//!
//! A driver that nobody has tried has no quirk: it is asked for no status that the game did not ask for.

use opencl3::context::context::CL_CONTEXT_DEVICES;
use opencl3::device::CL_DEVICE_PLATFORM;
use opencl3::platform::platform::{CL_PLATFORM_NAME, CL_PLATFORM_VERSION};

use super::Id;
use super::handle::{Context, Device, Handle, Platform};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Quirks {
    pub has_context_destructor: bool,
    /// A query of an event blocks while its command or one of its callbacks is running.
    pub blocks_in_queries: bool,
    /// It passes `CL_COMPLETE` to the callback of an event that failed.
    pub passes_zero_for_failure: bool,
    /// It does that if the callback is set after the failure.
    pub passes_zero_when_late: bool,
    /// It makes no callback for `CL_SUBMITTED` or `CL_RUNNING` when an event fails short of that status.
    pub skips_early_callbacks: bool,
    /// A query says `CL_COMPLETE` for a command that failed, so only a callback hears of that.
    pub hides_failure_from_queries: bool,
    /// It makes no callback for an event that fails.
    pub is_silent_on_failure: bool,
    /// It makes no callback for an event that has already ended.
    pub ignores_late_registration: bool,
    /// An event that the game has released may be invalid inside its own callback.
    pub drops_event_before_callback: bool,
    /// Each callback that is yet to come counts in `CL_EVENT_REFERENCE_COUNT`.
    pub callbacks_are_references: bool,
    /// So does each command that waits for the event.
    pub waits_are_references: bool,
    /// So does being a user event that is not set.
    pub unset_is_reference: bool,
    /// It calls back with an error when a user event is released unset.
    pub calls_back_for_abandoned_events: bool,
    /// It can hang once an unset user event is released, unless that event is failed first. No other driver is told
    /// of such an event: PoCL can crash when one fails.
    pub needs_abandoned_events_failed: bool,
    /// Releasing a queue waits for the queue's commands, also those behind an unset user event.
    pub waits_in_queue_release: bool,
    /// The commands of an out-of-order queue may never run if it is released unfinished, or hang the driver's thread.
    pub drops_unordered_commands: bool,
    /// In an out-of-order queue, no later marker waits for a command that was enqueued at the same time as a marker.
    pub markers_miss_racing_commands: bool,
    /// `clFlush` runs the commands on its caller, and blocks on an unset user event.
    pub flush_runs_commands: bool,
    /// A flush runs none of its commands until all of their user events are set.
    pub flush_waits_for_all_gates: bool,
    /// A command that another thread enqueues and flushes runs on that thread, unguarded against the game's calls.
    pub is_for_one_thread: bool,
    /// `clFinish` does not wait for commands that were flushed before it, unless an unflushed one follows them.
    pub finish_skips_flushed_commands: bool,
    /// The commands behind a user event that fails may still be pending after `clFinish`, or never end.
    pub strands_commands_on_failure: bool,
    /// Once a user event has failed, later commands of an in-order queue do not wait for those ahead of that event.
    pub loses_order_on_failure: bool,
    /// It can crash if a user event fails while a command of a waiting queue is being enqueued, run or released.
    pub has_fragile_failures: bool,
    /// It answers a query of times also for a queue without profiling.
    pub always_gives_times: bool,
    /// Each event callback costs the enqueueing thread microseconds.
    pub has_costly_callbacks: bool,
    /// It crashes if a context's last reference goes inside a callback.
    pub cannot_destroy_in_callback: bool,
    /// It aborts in `clEnqueueNativeKernel`, where it should return an error.
    pub aborts_on_native_kernels: bool,
    /// Its compiler may take signals in any build, and not only in the first.
    pub compiles_in_process: bool,
}

impl Quirks {
    pub(crate) fn of(context: Handle<Context>) -> Self {
        let ask = || {
            let devices: Vec<Id> = context.list(CL_CONTEXT_DEVICES).ok()?;
            // SAFETY: a context keeps its devices alive.
            let platform = unsafe { Handle::<Device>::new(*devices.first()?) }.number(CL_DEVICE_PLATFORM).ok()?;
            // SAFETY: a platform is never destroyed.
            let text = |name| unsafe { Handle::<Platform>::new(platform) }.list::<u8>(name).ok();
            let [name, version] = [text(CL_PLATFORM_NAME)?, text(CL_PLATFORM_VERSION)?];
            Some(Self::of_platform(&String::from_utf8_lossy(&name), &String::from_utf8_lossy(&version)))
        };
        ask().unwrap_or_default()
    }

    /// Whether a mailbox must take an event's status from a callback, and not from a query.
    #[inline]
    pub fn needs_callbacks(&self) -> bool {
        self.hides_failure_from_queries || self.blocks_in_queries
    }

    fn of_platform(name: &str, version: &str) -> Self {
        // The loader exports the function whatever the driver's version, and would jump past an old dispatch table.
        let plain = Self { has_context_destructor: major_after("OpenCL ", version) >= Some(3), ..Self::default() };
        let tried = Self { compiles_in_process: true, ..plain };
        let is = |prefix| name.starts_with(prefix);
        if is("Portable Computing Language") {
            // 3.1 is silent and 7.1 passes 0. Those in between get both remedies.
            let major = major_after(" pocl ", &version.to_lowercase());
            Self {
                passes_zero_for_failure: major.is_none_or(|major| major > 3),
                is_silent_on_failure: major.is_none_or(|major| major < 7),
                passes_zero_when_late: true,
                skips_early_callbacks: true,
                loses_order_on_failure: true,
                has_fragile_failures: true,
                ..tried
            }
        } else if is("NVIDIA") {
            Self {
                // Releasing a context that has one hangs now and then.
                has_context_destructor: false,
                passes_zero_for_failure: true,
                passes_zero_when_late: true,
                needs_abandoned_events_failed: true,
                has_costly_callbacks: true,
                cannot_destroy_in_callback: true,
                ..tried
            }
        } else if is("Intel") {
            Self {
                needs_abandoned_events_failed: true,
                calls_back_for_abandoned_events: true,
                drops_event_before_callback: true,
                hides_failure_from_queries: true,
                drops_unordered_commands: true,
                markers_miss_racing_commands: true,
                ..tried
            }
        } else if is("AMD") {
            Self {
                passes_zero_when_late: true,
                needs_abandoned_events_failed: true,
                waits_are_references: true,
                unset_is_reference: true,
                waits_in_queue_release: true,
                ..tried
            }
        } else if is("Oclgrind") {
            Self {
                // Setting one hangs.
                has_context_destructor: false,
                ignores_late_registration: true,
                flush_runs_commands: true,
                always_gives_times: true,
                flush_waits_for_all_gates: true,
                strands_commands_on_failure: true,
                is_for_one_thread: true,
                ..tried
            }
        } else if is("rusticl") {
            Self {
                is_silent_on_failure: true,
                passes_zero_when_late: true,
                blocks_in_queries: true,
                finish_skips_flushed_commands: true,
                flush_waits_for_all_gates: true,
                waits_are_references: true,
                aborts_on_native_kernels: true,
                always_gives_times: true,
                ..tried
            }
        } else if is("Clover") {
            Self {
                is_silent_on_failure: true,
                passes_zero_when_late: true,
                callbacks_are_references: true,
                waits_are_references: true,
                strands_commands_on_failure: true,
                is_for_one_thread: true,
                ..tried
            }
        } else if is("OpenCLOn12") {
            Self {
                drops_event_before_callback: true,
                needs_abandoned_events_failed: true,
                calls_back_for_abandoned_events: true,
                ..plain
            }
        } else {
            plain
        }
    }
}

fn major_after(marker: &str, version: &str) -> Option<u32> {
    version.split_once(marker)?.1.split_once('.')?.0.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::Quirks;

    #[test]
    fn only_opencl_3_is_asked_for_a_context_destructor() {
        let has = |name, version| Quirks::of_platform(name, version).has_context_destructor;
        assert!(has("Portable Computing Language", "OpenCL 3.0 PoCL 3.1"));
        assert!(!has("NVIDIA CUDA", "OpenCL 3.0 CUDA 13.0"));
        assert!(!has("AMD Accelerated Parallel Processing", "OpenCL 2.1 AMD-APP"));
        assert!(!has("Oclgrind", "OpenCL 3.0 (Oclgrind 21.10)"));
        assert!(!has("", ""));
    }

    #[test]
    fn a_driver_that_nobody_has_tried_has_no_quirk() {
        assert_eq!(Quirks::of_platform("Apple", "OpenCL 1.2 (Jun 23 2023)"), Quirks::default());
    }

    #[test]
    fn pocl_is_told_apart_by_its_own_version() {
        let remedies = |version| {
            let quirks = Quirks::of_platform("Portable Computing Language", version);
            (quirks.is_silent_on_failure, quirks.passes_zero_for_failure)
        };
        assert_eq!(remedies("OpenCL 1.2 pocl 1.8  Linux"), (true, false));
        assert_eq!(remedies("OpenCL 3.0 PoCL 3.1+debian  Linux"), (true, false));
        assert_eq!(remedies("OpenCL 3.0 PoCL 5.0"), (true, true));
        assert_eq!(remedies("OpenCL 3.0 PoCL 10.2"), (false, true));
        assert_eq!(remedies("OpenCL 1.2"), (true, true));
    }
}
