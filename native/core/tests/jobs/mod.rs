//! Work for a mailbox, and a drain of it.

use std::sync::Arc;

use clarion_core::mailbox::{Shared, Step, Work};
use clarion_core::token::Token;

#[cfg(feature = "loom")]
use loom::sync::atomic::{AtomicBool, Ordering::SeqCst};
#[cfg(not(feature = "loom"))]
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

pub const ID: u32 = 7;

#[derive(Clone)]
pub struct Job {
    queue: u32,
    number: Option<u64>,
    has_ended: Arc<AtomicBool>,
}

impl Job {
    pub fn new(queue: u32, number: Option<u64>, has_ended: bool) -> Self {
        Self { queue, number, has_ended: Arc::new(AtomicBool::new(has_ended)) }
    }

    pub fn end(&self) {
        self.has_ended.store(true, SeqCst);
    }
}

impl Work for Job {
    fn queue(&self) -> u32 {
        self.queue
    }

    fn number(&self) -> u64 {
        self.number.unwrap_or(0)
    }

    fn is_in_order(&self) -> bool {
        self.number.is_some()
    }

    fn outcome(&self) -> Option<i32> {
        self.has_ended.load(SeqCst).then_some(0)
    }
}

pub fn open() -> Shared<Job> {
    let mailbox = Shared::default();
    mailbox.open(ID);
    mailbox
}

/// Runs each thing with no lock held, until `run` says that something was thrown before it could.
pub fn drain(mailbox: &Shared<Job>, depth: usize, run: &mut dyn FnMut(Token) -> bool) {
    let lock = || mailbox.lock(ID).unwrap();
    if !lock().begin_drain(depth) {
        return;
    }
    loop {
        let step = lock().step(depth);
        match step {
            Step::Run(mail) if run(mail.token) => assert_eq!(lock().finish(depth), Some(mail)),
            Step::Ask(job) if job.outcome().is_none() => lock().pass(depth),
            Step::Ask(_) => {}
            Step::Run(_) | Step::Done => return,
        }
    }
}

pub fn drained(mailbox: &Shared<Job>) -> Vec<u64> {
    let mut ran = Vec::new();
    drain(mailbox, 0, &mut |token| {
        ran.push(token.0);
        true
    });
    ran
}
