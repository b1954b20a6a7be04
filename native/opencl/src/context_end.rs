//! All of a context's end. The game destroys a shared OpenGL context next, so the OpenCL one must end inside the
//! game's own `clReleaseContext`: by then Clarion holds nothing of it that has finished. Its handlers are freed once
//! the driver has shown that it is gone.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use clarion_core::token::Token;
use clarion_core::{contain, lock};

use crate::answers::{self, Answers};
use crate::contexts::{self, Profile};
use crate::driver::{self, Id, check};
use crate::handle::{Context, Counted, Event, Handle, Owned};
use crate::held::Held;
use crate::host::{self, Registration, Stage, host};
use crate::subject::Subject;
use crate::{alarm, binding, events, user_events};

/// How long the release waits for another thread that is using or dropping one of Clarion's references. That takes
/// microseconds, unless a handler blocks inside the driver's call.
const PATIENCE: Duration = Duration::from_millis(100);

/// A released context that still has work, on a driver without a destructor callback.
struct Lingering {
    context: Id,
    serial: u32,
    /// The game's was the last reference that the driver counted.
    was_last: bool,
    /// So that none of Clarion's other references, which go inside callbacks, is the last.
    kept: Option<Owned<Context>>,
}

static LINGERING: Mutex<Vec<Lingering>> = Mutex::new(Vec::new());

/// Asks the driver to tell of the end. False if it cannot.
pub fn listen(context: Handle<Context>, serial: u32) -> bool {
    // SAFETY: the context is alive, and the function takes any arguments.
    check(unsafe { driver::clSetContextDestructorCallback(context.id(), destroyed, serial.into()) }).is_ok()
}

/// Releases the game's last reference, and returns the driver's code.
pub fn release_last(context: Owned<Context>, Profile { serial, quirks, .. }: Profile) -> i32 {
    if quirks.answers_in_callbacks || !host().is_in_callback() {
        user_events::look(Some(serial));
        if quirks.is_silent_on_failure {
            events::find_failures(serial, quirks.answers_in_callbacks);
        }
        // A handler passes a raw handle straight to the driver, so there the object itself has to stay.
        (!binding::is_raw()).then(|| exchange_for_answers(serial, quirks.answers_in_callbacks));
    }
    if quirks.has_context_destructor {
        return destroy(context);
    }
    let (id, was_last) = (context.handle().id(), context.handle().references() == Some(1));
    let keeps = quirks.cannot_destroy_in_callback && has_references(serial);
    let kept = keeps.then(|| context.handle().retain().ok()).flatten();
    let code = destroy(context);
    if let Some(lingering) = (Lingering { context: id, serial, was_last, kept }).advance() {
        lock(&LINGERING).push(lingering);
        alarm::keep_watching();
    }
    code
}

/// For the watcher. Returns how many contexts still linger.
pub fn look() -> usize {
    let all = std::mem::take(&mut *lock(&LINGERING));
    let left: Vec<_> = all.into_iter().filter_map(Lingering::advance).collect();
    let lingering = &mut *lock(&LINGERING);
    lingering.extend(left);
    lingering.len()
}

/// Frees the handlers of a context's messages, since a new context has its address or nothing of it is left.
pub fn free_message_handlers(serial: u32) {
    for token in host().registrations(serial) {
        if host::inspect(token, |it| matches!(it.subject, Subject::Context(_))) == Some(true) {
            host().cancel(token);
        }
    }
}

/// The driver has destroyed the context and all its objects, so it makes no more callbacks for them.
extern "system" fn destroyed(context: Id, serial: u64) {
    contain(|| {
        forget(context, serial as u32);
        for token in host().registrations(serial as u32) {
            // An event that was exchanged for its answers had ended, and its handler is still owed that news.
            match host::inspect(token, |it| it.subject.event().and_then(Held::status)) {
                Some(Some(status)) => host().settle(token, status),
                _ => host().cancel(token),
            }
        }
    });
}

impl Lingering {
    /// Returns itself while there is more to wait for.
    fn advance(mut self) -> Option<Self> {
        if self.kept.is_some() && has_references(self.serial) {
            return Some(self);
        }
        self.kept.take().map(destroy);
        // Somebody else holds the context. Only a new one at its address will show that it is gone.
        if !self.was_last {
            return None;
        }
        // Not every driver counts a context's objects, so one with a callback to come may still be alive.
        if any(self.serial, |it| it.is_waiting && !matches!(it.subject, Subject::Context(_))) {
            return Some(self);
        }
        forget(self.context, self.serial);
        free_message_handlers(self.serial);
        None
    }
}

fn forget(context: Id, serial: u32) {
    contexts::forget(context, serial);
    user_events::forget_context(serial);
}

fn destroy(context: Owned<Context>) -> i32 {
    host::guard(|| context.release()).unwrap_or_default()
}

/// Gives up each of Clarion's references to a finished event or program, and keeps what the driver says of it.
fn exchange_for_answers(serial: u32, answers_in_callbacks: bool) {
    let (tokens, deadline) = (host().registrations(serial), Instant::now() + PATIENCE);
    let exchange_if_ended = |it: Registration| {
        let may_ask = answers_in_callbacks || !it.runs_in_callback;
        if let Subject::Program(program) = it.subject {
            exchange(program, serial, deadline, |program| Some(Answers::of_program(program)));
        } else if let Some(held) = it.subject.event() {
            let has_ended = |event: Handle<Event>| held.is_settled() || may_ask && event.has_ended();
            exchange(held, serial, deadline, |event| has_ended(event).then(|| Answers::of_event(event)));
        }
    };
    for &token in &tokens {
        host::inspect(token, exchange_if_ended);
        retry_until(deadline, || (host().stage(token) != Stage::Ending).then_some(()));
    }
}

fn exchange<C: Counted>(
    held: &Held<C>,
    serial: u32,
    deadline: Instant,
    ask: impl FnOnce(Handle<C>) -> Option<Answers>,
) {
    let Some(answers) = held.with_object(ask).flatten() else { return };
    let reference =
        retry_until(deadline, answers::try_write).map(|mut records| held.exchange(&mut records, serial, answers));
    drop(reference);
}

fn retry_until<R>(deadline: Instant, attempt: impl Fn() -> Option<R>) -> Option<R> {
    loop {
        match attempt() {
            None if Instant::now() < deadline => std::thread::yield_now(),
            result => return result,
        }
    }
}

fn has_references(serial: u32) -> bool {
    let holds = |&token: &Token| {
        host::inspect(token, |it| it.subject.has_reference()).unwrap_or_else(|| host().stage(token) == Stage::Ending)
    };
    host().registrations(serial).iter().any(holds)
}

fn any(serial: u32, condition: impl Fn(Registration) -> bool) -> bool {
    host().registrations(serial).into_iter().any(|token| host::inspect(token, &condition) == Some(true))
}
