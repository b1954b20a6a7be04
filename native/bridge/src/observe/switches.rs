//! Which observers are on.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

#[derive(Clone, Copy)]
pub enum Observer {
    Hooks = 1,
    Recorder = 2,
    Diagnostics = 4,
}

static ACTIVE: AtomicU32 = AtomicU32::new(0);

impl Observer {
    #[inline]
    pub fn is_on(self) -> bool {
        cfg!(feature = "hooks") && ACTIVE.load(Relaxed) & self as u32 != 0
    }

    pub fn switch(self, on: bool) {
        if on {
            ACTIVE.fetch_or(self as u32, Relaxed)
        } else {
            ACTIVE.fetch_and(!(self as u32), Relaxed)
        };
    }
}

#[inline(always)]
pub fn is_active() -> bool {
    cfg!(feature = "hooks") && ACTIVE.load(Relaxed) != 0
}
