//! What observers are told of a command that the game has enqueued.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Command {
    /// Counts the observed commands from 1.
    pub number: u64,
    /// The serial of its queue.
    pub queue: u32,
    /// A kernel's own name, or else that of the call.
    pub name: &'static str,
    pub size: Size,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Size {
    None,
    Bytes(u64),
    /// A kernel's. `local` is all 0 if the driver chooses.
    Work {
        dimensions: u8,
        global: [u64; 3],
        local: [u32; 3],
    },
}

/// Why a command has no time on the device.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Untimed {
    NeverRan,
    NoTimesKept,
}

/// Nanoseconds, on the host's clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub began: u64,
    pub ended: u64,
}

impl Span {
    pub fn nanos(self) -> u64 {
        self.ended.saturating_sub(self.began)
    }
}
