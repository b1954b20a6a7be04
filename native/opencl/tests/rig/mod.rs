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
use clarion_opencl::context_end::{Registration, Registrations};
use clarion_opencl::driver::handle::Handle;
use clarion_opencl::driver::row::Role;
use clarion_opencl::driver::{EventCallback, Id, Word, nesting};
use clarion_opencl::entry_points;
use clarion_opencl::host::{Host, Progress, Untold};
use clarion_opencl::ledger::claims::Claim;
use clarion_opencl::ledger::events::{self, Event};
use clarion_opencl::subject::Subject;
use clarion_opencl::waiting::handlers::{self, Plan};
use libloading::Library;

/// What the engine calls without a test having called it first.
const CALLED_BY_ENGINE: &str = "clGetContextInfo clGetDeviceInfo clGetPlatformInfo clGetEventInfo clGetEventProfilingInfo \
    clRetainEvent clReleaseEvent clRetainContext clSetEventCallback clSetUserEventStatus clFlush clReleaseCommandQueue \
    clSetContextDestructorCallback clEnqueueMarker clFinish";

static OPENCL: LazyLock<Library> = LazyLock::new(|| {
    clarion_opencl::start(&Recorder);
    // SAFETY: loading the system's OpenCL library is what every OpenCL program does.
    let library = unsafe { Library::new("libOpenCL.so.1") }.expect("these tests need an OpenCL driver");
    for name in CALLED_BY_ENGINE.split_whitespace() {
        // SAFETY: the library is never unloaded.
        unsafe { entry_points::address_for(name, found(&library, name), true) };
    }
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
    unsafe { transmute_copy(&if as_native_code { address } else { entry_points::address_for(name, address, true) }) }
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
/// The latest news for each keeper of host memory.
pub static PROGRESS: Mutex<BTreeMap<u64, Progress>> = Mutex::new(BTreeMap::new());

/// Keeps each registration until its test drops it, as an undrained mailbox does.
struct Recorder;

fn new_token() -> Token {
    static TOKENS: AtomicU64 = AtomicU64::new(1);
    Token(TOKENS.fetch_add(1, Relaxed))
}

fn entry(token: Token) -> Option<Arc<Entry>> {
    ENTRIES.lock().unwrap().get(&token.0).cloned()
}

fn settle(token: Token, status: i32) {
    entry(token).and_then(|entry| entry.news.lock().unwrap().take()).map(|news| news.send(status));
}

unsafe extern "system" fn callback(event: Id, passed: i32, token: u64) {
    nesting::event_callback(token, passed, || {
        if let Some(Entry { subject: Subject::Event(claim), .. }) = entry(Token(token)).as_deref() {
            // SAFETY: the driver keeps the event alive during its callback.
            settle(Token(token), handlers::hear(claim.event(), unsafe { Handle::new(event) }, passed));
        }
    });
}

impl Registrations for Recorder {
    fn of_context(&self, serial: u32) -> Vec<Token> {
        ENTRIES.lock().unwrap().iter().filter(|(_, it)| it.context == serial).map(|(&token, _)| Token(token)).collect()
    }

    fn inspect(&self, token: Token, look: &mut dyn FnMut(Registration)) {
        if let Some(entry) = entry(token) {
            look(Registration {
                subject: &entry.subject,
                is_drivers: true,
                runs_in_callback: false,
                needs_object: false,
            });
        }
    }

    fn is_ending(&self, _token: Token) -> bool {
        false
    }
}

impl Host for Recorder {
    fn is_waiting(&self, token: Token) -> bool {
        entry(token).is_some_and(|entry| entry.news.lock().unwrap().is_some())
    }

    fn is_native(&self, _token: Token) -> bool {
        false
    }

    fn tell(&self, token: Token, status: i32, untold: Untold) {
        if untold == Untold::All {
            settle(token, status);
        }
    }

    fn run_here(&self, token: Token, status: i32) {
        settle(token, status);
    }

    fn await_told(&self) {}

    fn cancel(&self, token: Token) {
        let _dropped_without_the_lock = ENTRIES.lock().unwrap().remove(&token.0);
    }

    fn let_go(&self, keeper: Token, progress: Progress) -> bool {
        PROGRESS.lock().unwrap().insert(keeper.0, progress);
        true
    }

    fn hold_marker(&self, event: Id) -> Option<Token> {
        let token = new_token();
        let (context, subject) = (record(event).context().serial, Subject::Event(hold(event, Some(token))));
        let news = Mutex::new(Some(channel().0));
        ENTRIES.lock().unwrap().insert(token.0, Arc::new(Entry { context, subject, news }));
        Some(token)
    }

    fn drop_marker(&self, hold: Token) {
        self.cancel(hold);
    }

    fn wake(&self, _mailbox: u32) {}

    fn event_callback(&self) -> EventCallback {
        callback
    }

    fn keep_callback(&self, _role: Role, _function: Word, _data: Word) -> Option<(Word, Token)> {
        None
    }

    fn set_event_callback(&self, _event: Id, _awaited: i32, _function: Word, _data: Word) -> Option<i32> {
        None
    }

    fn native_kernel(&self) -> Word {
        0
    }

    fn adopt_error_handler(&self, _notify: Word, _data: Word, _context: Option<(Id, u32)>) {}

    fn guard(&self, call: &mut dyn FnMut()) {
        call();
    }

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

pub fn record(event: Id) -> Arc<Event> {
    events::find(event).expect("the ledger lacks the event")
}

pub fn hold(event: Id, token: Option<Token>) -> Claim {
    // SAFETY: the event is not said to be lent.
    unsafe { Claim::new(record(event), token, true, false) }.unwrap()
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

    pub fn listen(&self, id: Id) -> Listener {
        let (token, event, (news, heard)) = (new_token(), record(id), channel());
        let (context, subject) = (event.context().serial, Subject::Event(hold(id, Some(token))));
        ENTRIES.lock().unwrap().insert(token.0, Arc::new(Entry { context, subject, news: Mutex::new(Some(news)) }));
        // SAFETY: the test holds the event.
        let (listened, late) = Plan::new(&event, 0, false).listen(&event, unsafe { Handle::new(id) }, token);
        listened.unwrap();
        late.inspect(|&status| settle(token, status));
        Listener(token, heard)
    }

    pub fn release(&self) {
        check(cl!(clReleaseCommandQueue(self.queue)));
        check(cl!(clReleaseContext(self.context)));
    }
}
