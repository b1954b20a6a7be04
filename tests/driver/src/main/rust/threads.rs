//! The native threads that fire callbacks. The JVM knows nothing of them until a binding attaches them.

use crate::script::Job;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};
use std::{iter, mem};

/// How long a waiting thread yields before it sleeps, so that a benchmark does not time wake-ups.
const PATIENCE: Duration = Duration::from_millis(2);

static CREWS: Mutex<Vec<&'static Crew>> = Mutex::new(Vec::new());

/// A set of threads. With a size of 0, work runs on the caller.
pub struct Crew {
    size: usize,
    stack: usize,
    /// Whether each piece of work gets new threads, which end after it.
    fresh: bool,
    senders: Mutex<Vec<Sender<Job>>>,
    threads: Mutex<Vec<JoinHandle<()>>>,
    unfinished: AtomicUsize,
}

impl Crew {
    pub fn start(size: usize, stack: usize, fresh: bool) -> &'static Self {
        let (senders, threads, unfinished) = Default::default();
        let crew = Box::leak(Box::new(Self { size, stack, fresh, senders, threads, unfinished }));
        CREWS.lock().unwrap().push(crew);
        crew
    }

    fn spawn(&'static self) -> Sender<Job> {
        let (sender, jobs) = mpsc::channel();
        let thread = thread::Builder::new().name("scripted".into()).stack_size(self.stack).spawn(move || {
            while let Some(job) = next(&jobs) {
                job();
                self.unfinished.fetch_sub(1, Release);
            }
        });
        self.threads.lock().unwrap().push(thread.expect("cannot start a driver thread"));
        sender
    }

    fn assign(&'static self, jobs: impl Iterator<Item = Job>) {
        if self.size == 0 {
            return jobs.for_each(|job| job());
        }
        let mut senders = self.senders.lock().unwrap();
        senders.resize_with(self.size, || self.spawn());
        for (sender, job) in senders.iter().zip(jobs) {
            self.unfinished.fetch_add(1, Relaxed);
            sender.send(job).expect("a driver thread died");
        }
        if self.fresh {
            senders.clear();
        }
    }

    /// Gives each thread one run of neighbouring items, and returns how many items there were.
    pub fn share<T: Send + 'static>(
        &'static self,
        mut items: Vec<T>,
        work: impl Fn(T) + Send + Copy + 'static,
    ) -> usize {
        let count = items.len();
        let each = count.div_ceil(self.size.max(1));
        self.assign(iter::from_fn(|| {
            let part = match items.len() {
                0 => return None,
                left if left <= each => mem::take(&mut items),
                left => items.split_off(left - each),
            };
            Some(Box::new(move || part.into_iter().for_each(work)) as Job)
        }));
        count
    }

    /// Has every thread do `work`, `times` times.
    pub fn repeat(&'static self, times: i32, work: impl Fn() + Send + Sync + 'static) {
        let copies = iter::repeat_n(Arc::new(work), self.size.max(1));
        self.assign(copies.map(|work| Box::new(move || (0..times).for_each(|_| work())) as Job));
    }

    /// Waits until all work is done, and fresh threads have ended.
    pub fn wait(&self) {
        let start = Instant::now();
        while self.unfinished.load(Acquire) > 0 {
            if start.elapsed() < PATIENCE { thread::yield_now() } else { thread::sleep(Duration::from_micros(50)) }
        }
        if self.fresh {
            self.join();
        }
    }

    /// Lets the threads finish their work, and waits until they have ended.
    pub fn join(&self) {
        self.senders.lock().unwrap().clear();
        let threads = mem::take(&mut *self.threads.lock().unwrap());
        threads.into_iter().for_each(|thread| thread.join().expect("a driver thread died"));
    }
}

fn next(jobs: &Receiver<Job>) -> Option<Job> {
    let start = Instant::now();
    loop {
        match jobs.try_recv() {
            Err(TryRecvError::Empty) if start.elapsed() < PATIENCE => thread::yield_now(),
            Err(TryRecvError::Empty) => return jobs.recv().ok(),
            other => return other.ok(),
        }
    }
}

/// Joins every thread while the process exits, as Intel's runtime does.
pub fn join_at_exit() {
    extern "C" fn join_all() {
        let crews = CREWS.lock().unwrap().clone();
        crews.iter().for_each(|crew| crew.join());
    }
    // Windows has ended the threads before a library's exit handlers run, and joining such a thread panics.
    if !cfg!(windows) {
        // SAFETY: the library stays loaded until the process ends.
        unsafe { libc::atexit(join_all) };
    }
}
