//! A background thread of Clarion's own, started when it is first needed.

use once_cell::sync::OnceCell;

use crate::thread::{self, Thread};

pub struct Service {
    name: &'static str,
    body: fn(&Thread),
    running: OnceCell<std::thread::Thread>,
}

impl Service {
    /// `body` waits with `std::thread::park`.
    pub const fn new(name: &'static str, body: fn(&Thread)) -> Self {
        Self { name, body, running: OnceCell::new() }
    }

    /// If the system has no thread to give, the next call tries again.
    pub fn wake(&'static self) {
        let run = || {
            let thread = thread::current();
            thread.attachment.own_name.set(Some(self.name));
            (self.body)(thread);
        };
        let start = || std::thread::Builder::new().name(self.name.into()).spawn(run).map(|it| it.thread().clone());
        if let Ok(running) = self.running.get_or_try_init(start) {
            running.unpark();
        }
    }
}
