//! All of a context's end. The game destroys a shared OpenGL context next, so the OpenCL one must end inside the
//! game's own `clReleaseContext`: by then Clarion holds nothing of it that has finished. Its handlers are freed once
//! the driver has shown that it is gone.

use std::sync::atomic::Ordering::Acquire;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use clarion_core::lock;
use clarion_core::token::Token;
use once_cell::sync::OnceCell;
use opencl3::event::CL_COMPLETE;

use crate::driver::handle::{self, Handle, Owned};
use crate::driver::{self, Id, Word, check, nesting};
use crate::host::{self, Untold, host};
use crate::ledger::contexts::{self, Context};
use crate::ledger::events::{Event, Origin};
use crate::ledger::leftovers;
use crate::subject::Subject;
use crate::waiting::{failures, user_events};
use crate::{alarm, binding};

/// How long the release waits for another thread that is using or dropping one of Clarion's references. That takes
/// microseconds, unless a handler blocks inside the driver's call.
const PATIENCE: Duration = Duration::from_millis(100);

/// The host's registrations, by their contexts.
pub trait Registrations: Sync {
    fn of_context(&self, serial: u32) -> Vec<Token>;
    /// Calls `look` unless the registration has ended, or is running and keeps nothing alive.
    fn inspect(&self, token: Token, look: &mut dyn FnMut(Registration));
    /// Whether a thread is just dropping what it kept.
    fn is_ending(&self, token: Token) -> bool;
}

#[derive(Clone, Copy)]
pub struct Registration<'a> {
    pub subject: &'a Subject,
    /// It is for the driver to call, and no mailbox's or ticket's.
    pub is_drivers: bool,
    /// Its handler runs inside the driver's callback.
    pub runs_in_callback: bool,
    /// Its handler is given a raw handle, which it passes straight to the driver.
    pub needs_object: bool,
}

/// A released context that still has work, on a driver without a destructor callback.
struct Lingering {
    context: Arc<Context>,
    /// The game's was the last reference that the driver counted.
    was_last: bool,
    /// So that none of Clarion's other references, which go inside callbacks, is the last.
    kept: Option<Owned<handle::Context>>,
}

static REGISTRATIONS: OnceCell<&'static dyn Registrations> = OnceCell::new();
static LINGERING: Mutex<Vec<Lingering>> = Mutex::new(Vec::new());

pub(crate) fn set_registrations(registrations: &'static dyn Registrations) {
    REGISTRATIONS.get_or_init(|| registrations);
}

/// Asks the driver to tell of the end. False if it cannot.
pub(crate) fn listen(context: Handle<handle::Context>, serial: u32) -> bool {
    let function = destroyed as extern "system" fn(Id, u64) as Word;
    // SAFETY: the context is alive, and the function takes any arguments.
    check(nesting::quietly(|| unsafe {
        driver::clSetContextDestructorCallback(context.id(), function, serial as Word)
    }))
    .is_ok()
}

/// Releases the game's last reference, and returns the driver's code.
pub(crate) fn release_last(reference: Owned<handle::Context>, context: Arc<Context>) -> i32 {
    let quirks = context.quirks;
    if !(quirks.blocks_in_queries && nesting::is_in_callback()) {
        user_events::look(Some(context.serial));
        let_go_of_finished(&context);
    }
    if quirks.has_context_destructor {
        return destroy(reference);
    }
    let was_last = reference.handle().references() == Some(1);
    let keeps = quirks.cannot_destroy_in_callback && has_references(&context);
    let kept = keeps.then(|| reference.handle().retain().ok()).flatten();
    let code = destroy(reference);
    if let Some(lingering) = (Lingering { context, was_last, kept }).advance() {
        lock(&LINGERING).push(lingering);
        alarm::keep_watching();
    }
    code
}

/// For the watcher. Returns how many contexts still linger.
pub(crate) fn look() -> usize {
    let all = std::mem::take(&mut *lock(&LINGERING));
    let left: Vec<_> = all.into_iter().filter_map(Lingering::advance).collect();
    let lingering = &mut *lock(&LINGERING);
    lingering.extend(left);
    lingering.len()
}

/// Frees the handlers of a context's messages, since a new context has its address or nothing of it is left.
pub(crate) fn free_message_handlers(serial: u32) {
    for token in registrations().of_context(serial) {
        if inspect(token, |it| matches!(it.subject, Subject::Context(_))) == Some(true) {
            host().cancel(token);
        }
    }
}

/// The driver has destroyed the context and all its objects, so it makes no more callbacks for them.
extern "system" fn destroyed(context: Id, serial: u64) {
    nesting::callback(|| {
        contexts::forget(context, serial as u32);
        for token in registrations().of_context(serial as u32) {
            let gone = |it: Registration| it.subject.claim().map(|it| it.event().clone()).filter(|it| it.is_gone());
            match inspect(token, |it| (gone(it), it.is_drivers)) {
                // It had ended, and its handler is still owed that news.
                Some((Some(event), _)) => event.end_with(event.last_status(), Untold::All),
                Some((None, true)) => host().cancel(token),
                _ => {}
            }
        }
    });
}

impl Lingering {
    /// Returns itself while there is more to wait for.
    fn advance(mut self) -> Option<Self> {
        let &Context { id, serial, .. } = &*self.context;
        if self.kept.is_some() && has_references(&self.context) {
            return Some(self);
        }
        self.kept.take().map(destroy);
        // Somebody else holds the context. Only a new one at its address will show that it is gone.
        if !self.was_last {
            return None;
        }
        // Not every driver counts a context's objects, so one with a callback to come may still be alive.
        let is_to_come = |&token: &Token| {
            let is_unheard = |it: Registration| match it.subject {
                Subject::Context(_) => false,
                subject => it.is_drivers || subject.claim().is_some_and(|it| it.event().outcome().is_none()),
            };
            host().is_waiting(token) && inspect(token, is_unheard) == Some(true)
        };
        if registrations().of_context(serial).iter().any(is_to_come) {
            return Some(self);
        }
        contexts::forget(id, serial);
        free_message_handlers(serial);
        None
    }
}

fn destroy(context: Owned<handle::Context>) -> i32 {
    host::guard(|| context.release()).unwrap_or_default()
}

/// Gives up each of Clarion's references to a finished event or program, and keeps what the driver says of it.
fn let_go_of_finished(context: &Context) {
    let (tokens, deadline) = (registrations().of_context(context.serial), Instant::now() + PATIENCE);
    let wait_while = |condition: &dyn Fn() -> bool| {
        while condition() && Instant::now() < deadline {
            std::thread::yield_now();
        }
    };
    let exchanged: Vec<_> = tokens.iter().filter_map(|&token| inspect(token, exchange_if_ended)?).collect();
    let holds = |it: Registration| it.subject.has_reference();
    let is_kept = |event: &Event| event.tokens().iter().any(|&token| inspect(token, holds) == Some(true));
    exchanged.iter().for_each(|event| wait_while(&|| event.is_held() && !is_kept(event)));
    if binding::is_raw() && context.quirks.is_silent_on_failure {
        tokens.iter().filter(|&&token| host().is_waiting(token)).for_each(|&token| _ = inspect(token, has_ended));
        failures::await_watcher();
    }
    tokens.iter().for_each(|&token| wait_while(&|| registrations().is_ending(token)));
    if !nesting::is_in_callback() {
        leftovers::release_all(Some(context));
        wait_while(&|| context.leftovers.load(Acquire) > 0);
    }
}

/// Returns the event, if that was exchanged.
fn exchange_if_ended(registration: Registration) -> Option<Arc<Event>> {
    if registration.needs_object {
        return None;
    } else if let Some(program) = registration.subject.kept_program() {
        program.exchange_for_answers();
    }
    let claim = registration.subject.claim().filter(|_| has_ended(registration))?;
    claim.exchange_for_answers();
    Some(claim.event().clone())
}

/// False unless the registration holds an event that can be asked without blocking.
fn has_ended(registration: Registration) -> bool {
    let Some(event) = registration.subject.claim().filter(|it| it.is_holding()).map(|it| it.event()) else {
        return false;
    };
    let blocks = event.context().quirks.blocks_in_queries;
    let may_be_running = match &event.origin {
        Origin::Command(command) => command.number > command.queue.reached(),
        origin => !matches!(origin, Origin::User(..)),
    };
    let may_ask = !blocks || !registration.runs_in_callback && (!may_be_running || event.outcome().is_some());
    event.is_gone() || may_ask && event.query().is_some_and(|status| status <= CL_COMPLETE)
}

fn has_references(context: &Context) -> bool {
    let holds = |&token: &Token| {
        inspect(token, |it| it.subject.has_reference()).unwrap_or_else(|| registrations().is_ending(token))
    };
    registrations().of_context(context.serial).iter().any(holds) || context.leftovers.load(Acquire) > 0
}

fn inspect<R>(token: Token, look: impl FnOnce(Registration) -> R) -> Option<R> {
    let (mut look, mut result) = (Some(look), None);
    registrations().inspect(token, &mut |it| result = look.take().map(|look| look(it)));
    result
}

fn registrations() -> &'static dyn Registrations {
    *REGISTRATIONS.get().expect("the engine is started before it is used")
}
