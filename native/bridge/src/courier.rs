//! A thread for Java work that belongs to no thread of the game's or the driver's: the handlers that Clarion fires in
//! a silent driver's place, and reports from a thread that has no stack left to make them.

use std::sync::Mutex;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::mpsc::RecvTimeoutError;
use std::time::Duration;

use clarion_core::service::Service;
use clarion_core::{contain, lock};

use crate::thread::{self, Thread};

const NAME: &str = "Clarion courier";
const PATIENCE: Duration = Duration::from_millis(100);

type Job = Box<dyn FnOnce(&Thread) + Send>;

static JOBS: Mutex<Vec<Job>> = Mutex::new(Vec::new());
static UNFINISHED: AtomicUsize = AtomicUsize::new(0);
/// Somebody has waited in vain for the job that is running.
static IS_BLOCKED: AtomicBool = AtomicBool::new(false);
static COURIER: Service = Service::new(NAME);

#[cold]
pub fn run(job: impl FnOnce(&Thread) + Send + 'static) {
    UNFINISHED.fetch_add(1, SeqCst);
    lock(&JOBS).push(Box::new(job));
    COURIER.wake(serve);
}

/// Waits for the jobs so far, unless one of them blocks: it may be waiting for the caller.
pub fn await_jobs() {
    if UNFINISHED.load(SeqCst) == 0 || IS_BLOCKED.load(SeqCst) {
        return;
    }
    let (done, wait) = std::sync::mpsc::channel::<()>();
    run(move |_| drop(done));
    if wait.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
        IS_BLOCKED.store(true, SeqCst);
        // If it has just ended, this undoes that.
        run(|_| {});
    }
}

fn serve() {
    let thread = thread::current();
    thread.visitor.name(NAME);
    loop {
        let jobs = std::mem::take(&mut *lock(&JOBS));
        if jobs.is_empty() {
            std::thread::park();
        }
        for job in jobs {
            contain(|| job(thread));
            IS_BLOCKED.store(false, SeqCst);
            UNFINISHED.fetch_sub(1, SeqCst);
        }
    }
}
