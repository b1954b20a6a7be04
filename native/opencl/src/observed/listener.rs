//! Who is told what the game does, and what they want to know.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use clarion_core::command::{Command, Span, Untimed};
use once_cell::sync::OnceCell;
use opencl3::error_codes::error_text;

/// Each method is called on the thread of one of the game's calls, unless it says otherwise.
pub trait Listener: Sync {
    fn now(&self) -> u64;
    /// `call` is the time in the driver. If `is_timed`, [`ran`](Self::ran) is to follow.
    fn enqueued(&self, command: &Command, call: Span, has_blocked: bool, is_timed: bool);
    fn ran(&self, command: &Command, on_device: Span);
    /// In place of that, for a command that has no time on the device.
    fn untimed(&self, command: &Command, why: Untimed);
    fn blocked(&self, function: &'static str, call: Span);
    /// For each call of the game's that blocks, with the label of its line.
    fn held_up(&self, name: &'static str, site: u32, call: Span);
    /// Notes where the game is, in case this command fails.
    fn note_site(&self, command: u64);
    /// The label of the game's line that is making the call.
    fn site(&self) -> u32;
    /// The label of the calling thread's name.
    fn thread(&self) -> u32;
    fn text(&self, label: u32) -> String;
    /// The error is of the command with this number, on any thread; or else of the call that is under way.
    fn error(&self, heading: &str, detail: &str, command: Option<u64>);
}

#[derive(Clone, Copy)]
pub enum Interest {
    Timeline = 1,
    Summary = 2,
    Errors = 4,
    /// An observer has done something that the game's queries must not show, which outlasts it.
    Disguise = 8,
}

static LISTENER: OnceCell<&'static dyn Listener> = OnceCell::new();
static INTERESTS: AtomicU32 = AtomicU32::new(0);

impl Interest {
    #[inline]
    pub fn is_on(self) -> bool {
        INTERESTS.load(Relaxed) & self as u32 != 0
    }

    pub fn switch(self, on: bool) {
        if on {
            INTERESTS.fetch_or(self as u32, Relaxed)
        } else {
            INTERESTS.fetch_and(!(self as u32), Relaxed)
        };
    }
}

/// With its number, if OpenCL has no name for it.
pub fn error_name(code: i32) -> String {
    Some(error_text(code)).filter(|name| name.starts_with("CL_")).map_or(format!("error {code}"), String::from)
}

/// Comes before any interest is switched on. Only the first call counts.
pub fn set(listener: &'static dyn Listener) {
    LISTENER.get_or_init(|| listener);
}

pub(crate) fn listener() -> &'static dyn Listener {
    *LISTENER.get().expect("the listener is set before it is interested")
}

#[inline(always)]
pub(crate) fn has_any_interest(is_query: bool) -> bool {
    INTERESTS.load(Relaxed) & if is_query { !0 } else { !(Interest::Disguise as u32) } != 0
}

pub(crate) fn wants_times() -> bool {
    Interest::Timeline.is_on() || Interest::Summary.is_on()
}
