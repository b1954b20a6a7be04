//! A binding and a host with no JVM: OpenCL through Clarion's entry points, on the system's first driver.

use std::collections::BTreeMap;
use std::mem::transmute_copy;
use std::ptr::{null, null_mut};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, LazyLock, Mutex};
use std::time::Duration;

use clarion_core::token::Token;
use clarion_opencl::driver::{self, EventCallback, Id};
use clarion_opencl::events::{self, Target};
use clarion_opencl::handle::Handle;
use clarion_opencl::host::{Host, Registration, Stage};
use clarion_opencl::subject::{EventWait, Subject};
use clarion_opencl::{contexts, entry_points};
use libloading::Library;

static OPENCL: LazyLock<Library> = LazyLock::new(|| {
    clarion_opencl::start(&Recorder);
    // SAFETY: loading the system's OpenCL library is what every OpenCL program does.
    let library = unsafe { Library::new("libOpenCL.so.1") }.expect("these tests need an OpenCL driver");
    // SAFETY: the library is never unloaded.
    driver::NAMES.iter().for_each(|name| _ = unsafe { entry_points::address_for(name, found(&library, name)) });
    library
});

fn found(library: &Library, name: &str) -> usize {
    // SAFETY: the symbol is only taken as an address.
    unsafe { library.get::<*const ()>(name.as_bytes()) }.map_or(0, |symbol| *symbol as usize)
}

/// # Safety
/// `F` must be the function's type.
pub unsafe fn function<F>(name: &str, as_native_code: bool) -> F {
    let address = found(&OPENCL, name);
    // SAFETY: as the caller promises; the library is never unloaded.
    unsafe { transmute_copy(&if as_native_code { address } else { entry_points::address_for(name, address) }) }
}

/// Calls an OpenCL function as a binding does, or with `native` straight into the driver.
macro_rules! cl {
    ($name:ident($($argument:expr),*)) => { cl!(@ false, $name($($argument),*)) };
    (native $name:ident($($argument:expr),*)) => { cl!(@ true, $name($($argument),*)) };
    (@ $native:literal, $name:ident($($argument:expr),*)) => {
        // SAFETY: each test passes the arguments that OpenCL asks for.
        unsafe {
            $crate::rig::function::<unsafe extern "system" fn($(cl!(@ any $argument)),*) -> _>(stringify!($name), $native)
                ($($argument),*)
        }
    };
    (@ any $argument:expr) => { _ };
}
pub(crate) use cl;

pub fn check(code: i32) {
    assert_eq!(code, 0);
}

struct Entry {
    context: u32,
    subject: Subject,
    /// Until it has been settled.
    news: Mutex<Option<Sender<i32>>>,
}

static ENTRIES: Mutex<BTreeMap<u64, Arc<Entry>>> = Mutex::new(BTreeMap::new());

/// Keeps each registration until its test drops it, as an undrained mailbox does.
struct Recorder;

fn entry(token: Token) -> Option<Arc<Entry>> {
    ENTRIES.lock().unwrap().get(&token.0).cloned()
}

unsafe extern "system" fn callback(event: Id, passed: i32, token: u64) {
    if let Some(Entry { subject: Subject::Event(wait), .. }) = entry(Token(token)).as_deref() {
        // SAFETY: the driver keeps the event alive during its callback.
        Recorder.settle(Token(token), wait.meaning_of(unsafe { Handle::new(event) }, passed));
    }
}

impl Host for Recorder {
    fn registrations(&self, context: u32) -> Vec<Token> {
        ENTRIES.lock().unwrap().iter().filter(|(_, it)| it.context == context).map(|(&token, _)| Token(token)).collect()
    }

    fn stage(&self, token: Token) -> Stage {
        entry(token).map_or(Stage::Gone, |_| Stage::Current)
    }

    fn inspect(&self, token: Token, look: &mut dyn FnMut(Registration)) {
        if let Some(entry) = entry(token) {
            let is_waiting = entry.news.lock().unwrap().is_some();
            look(Registration { subject: &entry.subject, is_waiting, is_native: false, runs_in_callback: false });
        }
    }

    fn event_callback(&self) -> EventCallback {
        callback
    }

    fn settle(&self, token: Token, status: i32) {
        entry(token).and_then(|entry| entry.news.lock().unwrap().take()).map(|news| news.send(status));
    }

    fn settle_here(&self, token: Token, status: i32) {
        self.settle(token, status);
    }

    fn adopt_error_handler(&self, _notify: usize, _data: usize, _context: Option<(Id, u32)>) {}

    fn cancel(&self, token: Token) {
        let _dropped_without_the_lock = ENTRIES.lock().unwrap().remove(&token.0);
    }

    fn is_in_callback(&self) -> bool {
        false
    }

    fn guard(&self, call: &mut dyn FnMut()) {
        call();
    }

    fn await_settled(&self) {}

    fn adopt_thread(&self, _name: &'static str, _runs_handlers: bool) {}

    fn before_exit(&self, work: &mut dyn FnMut()) {
        work();
    }
}

/// A registration for an event's end.
pub struct Listener(Token, Receiver<i32>);

impl Listener {
    pub fn status(&self) -> i32 {
        self.1.recv_timeout(Duration::from_secs(30)).expect("no status came")
    }

    pub fn hears_nothing(&self) -> bool {
        self.1.recv_timeout(Duration::from_secs(2)).is_err()
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        Recorder.cancel(self.0);
    }
}

pub struct Rig {
    pub context: Id,
    pub queue: Id,
}

impl Rig {
    pub fn new() -> Self {
        // Drivers are not all safe to start from several threads.
        static STARTING: Mutex<()> = Mutex::new(());
        let _one_at_a_time = STARTING.lock();
        let (mut platform, mut device, none): (Id, Id, *mut i32) = (0, 0, null_mut());
        check(cl!(clGetPlatformIDs(1u32, &raw mut platform, none)));
        check(cl!(clGetDeviceIDs(platform, u64::MAX, 1u32, &raw mut device, none)));
        let context = cl!(clCreateContext(none, 1u32, &raw const device, none, none, none));
        Self { context, queue: cl!(clCreateCommandQueue(context, device, 0u64, none)) }
    }

    pub fn user_event(&self) -> Id {
        cl!(clCreateUserEvent(self.context, null_mut::<i32>()))
    }

    pub fn marker(&self, gate: Option<Id>) -> Id {
        let (mut event, list): (Id, *const Id) = (0, gate.as_ref().map_or(null(), |gate| gate));
        check(cl!(clEnqueueMarkerWithWaitList(self.queue, u32::from(gate.is_some()), list, &raw mut event)));
        event
    }

    /// `queue` is 0 for a user event.
    pub fn listen(&self, event: Id, queue: Id) -> Listener {
        static TOKENS: AtomicU64 = AtomicU64::new(1);
        let (token, profile) = (Token(TOKENS.fetch_add(1, Relaxed)), contexts::profile(self.context));
        // SAFETY: the test holds the event.
        let target = Target { event: unsafe { Handle::new(event) }, queue, is_newest: false, awaited: 0 };
        let (news, heard) = channel();
        let subject = Subject::Event(EventWait::new(target.event, 0, profile.quirks, true).unwrap());
        let entry = Entry { context: profile.serial, subject, news: Mutex::new(Some(news)) };
        ENTRIES.lock().unwrap().insert(token.0, Arc::new(entry));
        // SAFETY: the callback takes any token.
        unsafe { events::listen(target, profile.quirks, token, callback) }.unwrap();
        Listener(token, heard)
    }

    pub fn release(&self) {
        check(cl!(clReleaseCommandQueue(self.queue)));
        check(cl!(clReleaseContext(self.context)));
    }
}
