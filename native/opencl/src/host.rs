//! What this crate needs from the layer that keeps the registrations and runs their handlers.

use clarion_core::token::Token;
use once_cell::sync::OnceCell;

use crate::driver::{EventCallback, Id};
use crate::held::Held;
use crate::subject::Subject;

/// A registration, which cannot end while it is looked at.
#[derive(Clone, Copy)]
pub struct Registration<'a> {
    pub subject: &'a Subject,
    /// It has yet to hear from the driver.
    pub is_waiting: bool,
    /// Its handler runs inside the driver's callback.
    pub runs_in_callback: bool,
    /// Its handler is a native function, which the game frees by itself.
    pub is_native: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Current,
    /// Some thread is dropping its subject.
    Ending,
    Gone,
}

/// Every method does nothing for a stale token.
pub trait Host: Sync {
    /// The registrations in the context with this serial.
    fn registrations(&self, context: u32) -> Vec<Token>;
    fn stage(&self, token: Token) -> Stage;
    /// Calls `look` if the registration is waiting, or has kept its subject.
    fn inspect(&self, token: Token, look: &mut dyn FnMut(Registration));
    /// What the driver is to call, with the token, for a handler's event.
    fn event_callback(&self) -> EventCallback;

    /// Passes on the status of a registration's event, in the driver's place. A handler runs on another thread.
    fn settle(&self, token: Token, status: i32);
    /// The same, but a handler may run on the calling thread.
    fn settle_here(&self, token: Token, status: i32);
    /// Gives the handlers that [`settle`](Self::settle) has passed on a moment to run.
    fn await_settled(&self);
    /// Gives a new context, by its address and serial, the error handler that these arguments of its creation stand
    /// for. If the creation failed, the handler is freed.
    fn adopt_error_handler(&self, notify: usize, data: usize, context: Option<(Id, u32)>);
    /// Frees a registration that will never be called.
    fn cancel(&self, token: Token);

    /// Whether the calling thread may be inside a driver's callback.
    fn is_in_callback(&self) -> bool;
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

pub(crate) fn host() -> &'static dyn Host {
    *HOST.get().expect("the OpenCL layer is started before it is used")
}

pub(crate) fn inspect<R>(token: Token, look: impl FnOnce(Registration) -> R) -> Option<R> {
    let (mut look, mut result) = (Some(look), None);
    host().inspect(token, &mut |registration| result = look.take().map(|look| look(registration)));
    result
}

/// Passes on an end that the driver will make no callback for.
pub(crate) fn settle_untold(token: Token, status: i32) {
    inspect(token, |it| it.subject.event().map(Held::note_settled));
    host().settle(token, status);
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
