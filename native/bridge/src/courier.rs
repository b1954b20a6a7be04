//! A thread for Java work that belongs to no thread of the game's or the driver's: the handlers that Clarion fires in
//! a silent driver's place, and reports from a thread that has no stack left to make them.

use std::sync::Mutex;

use clarion_core::service::Service;
use clarion_core::{contain, lock};

use crate::thread::{self, Thread};

const NAME: &str = "Clarion courier";

type Job = Box<dyn FnOnce(&Thread) + Send>;

static JOBS: Mutex<Vec<Job>> = Mutex::new(Vec::new());
static COURIER: Service = Service::new(NAME);

#[cold]
pub fn run(job: impl FnOnce(&Thread) + Send + 'static) {
    lock(&JOBS).push(Box::new(job));
    COURIER.wake(serve);
}

fn serve() {
    let thread = thread::current();
    thread.visitor.name(NAME);
    loop {
        let jobs = std::mem::take(&mut *lock(&JOBS));
        if jobs.is_empty() {
            std::thread::park();
        }
        jobs.into_iter().for_each(|job| _ = contain(|| job(thread)));
    }
}
