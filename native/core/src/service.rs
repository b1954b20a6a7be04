//! A background thread of Clarion's own, started when it is first needed.

use std::thread::Thread;

use once_cell::sync::OnceCell;

pub struct Service {
    name: &'static str,
    running: OnceCell<Thread>,
}

impl Service {
    pub const fn new(name: &'static str) -> Self {
        Self { name, running: OnceCell::new() }
    }

    /// Unparks the thread, which the first call starts on `body`. If the system has no thread to give, the next call
    /// tries again.
    pub fn wake(&self, body: fn()) {
        let start = || std::thread::Builder::new().name(self.name.into()).spawn(body).map(|it| it.thread().clone());
        if let Ok(running) = self.running.get_or_try_init(start) {
            running.unpark();
        }
    }
}
