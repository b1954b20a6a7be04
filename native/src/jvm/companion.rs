//! A thread with a roomy stack, which enters Java on behalf of one that has too little. The small one waits, so
//! order is kept and the driver's pointers stay valid.

use std::sync::mpsc::{Receiver, Sender, channel};

use super::Jvm;
use crate::boundary;
use crate::thread::{self, Thread};

const STACK_SIZE: usize = 2 << 20;

type Job<'a> = &'a mut (dyn FnMut(Jvm) + Send);

/// Its thread ends when this is dropped.
pub struct Companion {
    jobs: Sender<Job<'static>>,
    done: Receiver<()>,
}

#[cold]
#[inline(never)]
pub fn run<R: Send>(small: &Thread, work: impl FnOnce(Jvm) -> R + Send) -> Option<R> {
    let (mut work, mut result) = (Some(work), None);
    small.companion.get_or_init(Companion::start).as_ref()?.wait_for(&mut |jvm| result = work.take().map(|it| it(jvm)));
    result
}

impl Companion {
    fn start() -> Option<Self> {
        let ((jobs, inbox), (outbox, done)) = (channel::<Job>(), channel());
        let serve = move || {
            for job in inbox {
                boundary::contain(|| super::enter(thread::current(), job));
                let _ = outbox.send(());
            }
        };
        std::thread::Builder::new().stack_size(STACK_SIZE).spawn(serve).ok()?;
        Some(Self { jobs, done })
    }

    fn wait_for(&self, job: Job<'_>) {
        // SAFETY: only the lifetime changes, and this returns only after the companion has let go of the job.
        let job = unsafe { std::mem::transmute::<Job<'_>, Job<'static>>(job) };
        if self.jobs.send(job).is_ok() {
            let _ = self.done.recv();
        }
    }
}
