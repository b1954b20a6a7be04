//! Where Clarion must treat one driver differently from the others. docs/drivers.md has the evidence.

use opencl3::context::context::CL_CONTEXT_DEVICES;
use opencl3::device::CL_DEVICE_PLATFORM;
use opencl3::platform::platform::{CL_PLATFORM_NAME, CL_PLATFORM_VERSION};

use super::{Id, driver, info, info_list};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Quirks {
    pub has_context_destructor: bool,
    /// It never fires for an event that is already complete.
    pub ignores_late_registration: bool,
    /// It hangs once an unset user event is released, unless that event is failed first. Elsewhere that is not done:
    /// a failed event may cost the game its context, and PoCL 3.1 can abort on one.
    pub needs_abandoned_events_failed: bool,
    /// Each event callback costs the enqueueing thread microseconds.
    pub has_costly_callbacks: bool,
    /// It crashes if a context's last reference goes while one of its threads is in a callback, or just leaving one.
    pub needs_quiet_to_destroy: bool,
}

impl Quirks {
    pub fn of(context: Id) -> Self {
        let ask = || {
            let devices: Vec<Id> = info_list(driver().context_info, context, CL_CONTEXT_DEVICES).ok()?;
            let platform = info(driver().device_info, *devices.first()?, CL_DEVICE_PLATFORM).ok()?;
            let text = |name| info_list::<u8>(driver().platform_info, platform, name).ok();
            Some(Self::of_platform(&text(CL_PLATFORM_NAME)?, &text(CL_PLATFORM_VERSION)?))
        };
        ask().unwrap_or_default()
    }

    fn of_platform(name: &[u8], version: &[u8]) -> Self {
        let (is_oclgrind, is_nvidia) = (name.starts_with(b"Oclgrind"), name.starts_with(b"NVIDIA"));
        // The loader exports the function whatever the driver's version, and would jump past an old dispatch table.
        let is_opencl_3 = matches!(version.strip_prefix(b"OpenCL "), Some([b'3'..=b'9', ..]));
        Self {
            // Oclgrind hangs in setting one, and NVIDIA now and then in releasing a context that has one.
            has_context_destructor: is_opencl_3 && !is_oclgrind && !is_nvidia,
            ignores_late_registration: is_oclgrind,
            needs_abandoned_events_failed: is_nvidia || name.starts_with(b"Intel"),
            has_costly_callbacks: is_nvidia,
            needs_quiet_to_destroy: is_nvidia,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Quirks;

    #[test]
    fn only_opencl_3_is_asked_for_a_context_destructor() {
        let has =
            |name: &str, version: &str| Quirks::of_platform(name.as_bytes(), version.as_bytes()).has_context_destructor;
        assert!(has("Portable Computing Language", "OpenCL 3.0 PoCL 3.1"));
        assert!(!has("NVIDIA CUDA", "OpenCL 3.0 CUDA 13.0"));
        assert!(!has("AMD Accelerated Parallel Processing", "OpenCL 2.1 AMD-APP"));
        assert!(!has("Oclgrind", "OpenCL 3.0 (Oclgrind 21.10)"));
        assert!(!has("", ""));
    }
}
