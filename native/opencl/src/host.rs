//! What this crate needs from the layer that keeps the registrations and runs their handlers.

use clarion_core::token::Token;
use once_cell::sync::OnceCell;

use crate::driver::row::Role;
use crate::driver::{EventCallback, Id, Word};

/// Which of an event's stock handlers the driver will make no callback for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Untold {
    None,
    /// Those that wait for `CL_SUBMITTED` or `CL_RUNNING`.
    Early,
    All,
}

/// What is known of a queue's transfers, by their numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    AllUpTo(u64),
    /// This one has ended, which says nothing of the others.
    One(u64),
    /// Those after this one will never run.
    StrandedAfter(u64),
}

/// Every method does nothing for a stale token.
pub trait Host: Sync {
    /// Whether the registration has yet to hear how its event ended.
    fn is_waiting(&self, token: Token) -> bool;
    /// Whether its handler is a native function, which the game frees by itself.
    fn is_native(&self, token: Token) -> bool;
    /// Its event has ended, and is alive during this call. A native handler that is untold runs here if it may, and
    /// any other on a thread of its own.
    fn tell(&self, token: Token, status: i32, untold: Untold);
    /// Runs a stock handler on this thread, in the driver's place.
    fn run_here(&self, token: Token, status: i32);
    /// Gives the handlers that [`tell`](Self::tell) has passed to another thread a moment to run.
    fn await_told(&self);
    /// Frees a registration that will never be called.
    fn cancel(&self, token: Token);
    /// Tells the keeper of a queue's host memory. False if it could not be reached.
    fn let_go(&self, keeper: Token, progress: Progress) -> bool;

    /// Keeps a marker of Clarion's alive, as one of its context's registrations. The ledger has its record.
    fn hold_marker(&self, event: Id) -> Option<Token>;
    /// Ends such a hold. It is called once for each.
    fn drop_marker(&self, hold: Token);
    /// Has the threads that sleep in a mailbox look again.
    fn wake(&self, mailbox: u32);

    /// What the driver is to call, with the token, for a handler's event.
    fn event_callback(&self) -> EventCallback;
    /// Keeps a native callback in this role. Returns what the driver is to get in place of it and its data.
    fn keep_callback(&self, role: Role, function: Word, data: Word) -> Option<(Word, Token)>;
    /// The game's `clSetEventCallback` with a native callback. `None` leaves the call to the driver.
    fn set_event_callback(&self, event: Id, awaited: i32, function: Word, data: Word) -> Option<i32>;
    /// What the driver is to run for a native kernel whose block begins with its function and its own block's size.
    fn native_kernel(&self) -> Word;
    /// Gives a new context, by its address and serial, the error handler that these arguments of its creation stand
    /// for. If the creation failed, the handler is freed.
    fn adopt_error_handler(&self, notify: Word, data: Word, context: Option<(Id, u32)>);

    /// Makes a call in which the driver sets itself up, compiles or tears a context down.
    fn guard(&self, call: &mut dyn FnMut());
    /// Declares the calling thread one of Clarion's own. Without `runs_handlers`, it must never be held up by one.
    fn adopt_thread(&self, name: &'static str, runs_handlers: bool);
    /// Runs `work` unless the process has begun to exit.
    fn before_exit(&self, work: &mut dyn FnMut());
}

static HOST: OnceCell<&'static dyn Host> = OnceCell::new();

pub(crate) fn set(host: &'static dyn Host) {
    HOST.get_or_init(|| host);
}

#[inline]
pub(crate) fn host() -> &'static dyn Host {
    *HOST.get().expect("the OpenCL layer is started before it is used")
}

pub(crate) fn guard<R>(call: impl FnOnce() -> R) -> Option<R> {
    once(call, |call| host().guard(call))
}

/// `None` once the process has begun to exit.
pub(crate) fn before_exit<R>(work: impl FnOnce() -> R) -> Option<R> {
    once(work, |work| host().before_exit(work))
}

fn once<R>(work: impl FnOnce() -> R, through: impl FnOnce(&mut dyn FnMut())) -> Option<R> {
    let (mut work, mut result) = (Some(work), None);
    through(&mut || result = work.take().map(|work| work()));
    result
}
