//! A thread that enters Java on behalf of a driver's thread that cannot. The driver's thread waits, so order is kept
//! and the driver's pointers stay valid.

use std::sync::mpsc::{Receiver, Sender, channel};

use clarion_core::contain;

const STACK_SIZE: usize = 2 << 20;

type Job<'a> = &'a mut (dyn FnMut() + Send);

/// Its thread ends when this is dropped.
pub struct Companion {
    jobs: Sender<Job<'static>>,
    done: Receiver<()>,
}

impl Companion {
    /// `None` if the system has no thread to give. The thread begins with `prepare`.
    pub fn start(prepare: impl FnOnce() + Send + 'static) -> Option<Self> {
        let ((jobs, inbox), (outbox, done)) = (channel::<Job>(), channel());
        let serve = move || {
            contain(prepare);
            for job in inbox {
                contain(job);
                let _ = outbox.send(());
            }
        };
        std::thread::Builder::new().name("Clarion helper".into()).stack_size(STACK_SIZE).spawn(serve).ok()?;
        Some(Self { jobs, done })
    }

    /// `None` if `work` panicked.
    pub fn run<R: Send>(&self, work: impl FnOnce() -> R + Send) -> Option<R> {
        let (mut work, mut result) = (Some(work), None);
        let mut job = || result = work.take().map(|work| work());
        // SAFETY: only the lifetime changes, and this returns only after the companion has let go of the job.
        if self.jobs.send(unsafe { std::mem::transmute::<Job<'_>, Job<'static>>(&mut job) }).is_ok() {
            let _ = self.done.recv();
        }
        result
    }
}
