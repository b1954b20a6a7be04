//! What the engine may ask of the registrations, and of the JVM.

use std::sync::Once;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use clarion_core::slot::Start;
use clarion_core::tag::{Kind, Role, Tag};
use clarion_core::token::Token;
use clarion_jvm::{driver_calls, entry};
use clarion_opencl::binding;
use clarion_opencl::context_end::{Registration, Registrations};
use clarion_opencl::driver::{EventCallback, Id, Word, row};
use clarion_opencl::host::{Host, Progress, Untold};
use clarion_opencl::ledger::contexts;
use clarion_opencl::observed::listener::Interest;
use clarion_opencl::subject::Subject;

use crate::events::{self, Target};
use crate::registration::{Fired, Reserved};
use crate::slots::{Callback, Entry, Live, Native, Payload, TABLE};
use crate::thread::{Thread, current};
use crate::{courier, delivery, java, mail, observe, trampolines, wire};

pub struct Bridge;

impl Registrations for Bridge {
    fn of_context(&self, serial: u32) -> Vec<Token> {
        Callback::all_in(serial).map(|callback| callback.token).collect()
    }

    fn inspect(&self, token: Token, look: &mut dyn FnMut(Registration)) {
        let Some(callback) = Callback::find(token) else { return };
        callback.while_live(current(), |live| {
            let is_stock = live.slot.tag().role() == Role::Stock;
            let runs_in_callback = is_stock && live.slot.mailbox.load(Relaxed) == 0;
            let is_drivers = is_stock || live.event().is_none();
            let needs_object = binding::is_raw() && live.slot.tag().role() != Role::Parked;
            live.subject().map(|subject| look(Registration { subject, is_drivers, runs_in_callback, needs_object }))
        });
    }

    fn is_ending(&self, token: Token) -> bool {
        Callback::find(token).is_some_and(|callback| callback.slot.is_being_disposed_of(token))
    }
}

impl Host for Bridge {
    fn is_waiting(&self, token: Token) -> bool {
        find(token).is_some_and(|(callback, tag)| tag.role() != Role::Stock || callback.slot.is_waiting())
    }

    fn is_native(&self, token: Token) -> bool {
        Callback::find(token).is_some_and(is_native)
    }

    fn tell(&self, token: Token, status: i32, untold: Untold) {
        let (thread, Some((callback, tag))) = (current(), find(token)) else { return };
        match tag.role() {
            Role::Wait | Role::Routed | Role::Parked => mail::tell(thread, callback, status),
            // Its command has ended without running it.
            Role::Stock if tag.kind() == Kind::NativeKernel => {
                callback.while_waiting(thread, |_| {
                    thread.counters.failure(Kind::NativeKernel);
                    callback.cancel(thread);
                });
            }
            Role::Stock if untold == Untold::All || untold == Untold::Early && tag.has(Tag::IS_EARLY) => {
                stand_in_for_driver(thread, callback, status);
            }
            _ => {}
        }
    }

    fn run_here(&self, token: Token, status: i32) {
        Callback::find(token).inspect(|&callback| events::deliver_late(current(), callback, status));
    }

    fn await_told(&self) {
        courier::await_jobs();
    }

    fn cancel(&self, token: Token) {
        Callback::find(token).inspect(|callback| callback.cancel(current()));
    }

    fn let_go(&self, keeper: Token, progress: Progress) -> bool {
        let (operation, number) = match progress {
            Progress::AllUpTo(number) => (wire::ALL_ENDED_UP_TO, number),
            Progress::One(number) => (wire::ONE_ENDED, number),
            Progress::StrandedAfter(number) => (wire::STRANDED_AFTER, number),
        };
        let tell = |_: Live| java::call_quietly(current(), operation, keeper.index(), number);
        Callback::find(keeper).and_then(|keeper| keeper.while_waiting(current(), tell)).unwrap_or(true)
    }

    fn hold_marker(&self, event: Id) -> Option<Token> {
        // SAFETY: the ledger counts the engine's own reference.
        let (thread, target) = (current(), unsafe { Target::find(event, 0, wire::IS_COUNTED) }.ok()?);
        let slot = thread.reserve()?;
        let Ok(claim) = target.claim(slot.token, true) else {
            thread.recycle(slot);
            return None;
        };
        Reserved(slot).arm_fired(thread, events::entry(Tag::new(Kind::Event, Role::Parked), 0, claim));
        Some(slot.token)
    }

    fn drop_marker(&self, hold: Token) {
        if let Some(callback) = Callback::find(hold) {
            // SAFETY: `hold_marker` left it fired, and the engine gives it back once.
            unsafe { Fired::from_callback(callback) }.finish(current());
        }
    }

    fn wake(&self, mailbox: u32) {
        mail::wake(current(), mailbox);
    }

    fn event_callback(&self) -> EventCallback {
        trampolines::event
    }

    fn keep_callback(&self, role: row::Role, function: Word, data: Word) -> Option<(Word, Token)> {
        let (kind, trampoline) = match role {
            row::Role::OnError => (Kind::ContextError, trampolines::context_error as *const ()),
            row::Role::OnBuild => (Kind::Program, trampolines::native_notice as *const ()),
            row::Role::OnFree => (Kind::BufferDestructor, trampolines::native_free as *const ()),
            _ => (Kind::BufferDestructor, trampolines::native_notice as *const ()),
        };
        let (slot, tag) = reserve_for_native(current(), kind)?;
        let about = if kind.repeats() { Payload::of(Subject::Context(AtomicU64::new(0))) } else { Payload::default() };
        let payload = Payload { native: Some(Native::new(function, data)?), ..about };
        Some((trampoline as Word, slot.arm(current(), Entry::new(tag, payload), Start::Armed).token))
    }

    fn set_event_callback(&self, event: Id, awaited: i32, function: Word, data: Word) -> Option<i32> {
        // SAFETY: the game is passing the event to the driver.
        let (thread, target) = (current(), unsafe { Target::find(event, 0, wire::IS_RAW) }.ok()?);
        let native = Native::new(function, data)?;
        let (slot, tag) = reserve_for_native(thread, Kind::Event)?;
        Some(events::register(thread, slot, tag, target, awaited, Some(native)).err().unwrap_or(0))
    }

    fn native_kernel(&self) -> Word {
        trampolines::native_function as *const () as Word
    }

    /// From here on the handler is the context's, and LWJGL cannot delete it.
    fn adopt_error_handler(&self, notify: Word, data: Word, context: Option<(Id, u32)>) {
        let is_ours = notify == trampolines::context_error as *const () as Word;
        let Some(handler) = Callback::of_kind(Token(data as u64), Kind::ContextError).filter(|_| is_ours) else {
            return;
        };
        let Some((context, serial)) = context else { return handler.cancel(current()) };
        handler.while_waiting(current(), |handler| {
            if let Some(Subject::Context(id)) = handler.subject() {
                id.store(context, Relaxed);
            }
            TABLE.set_owner(handler.token, handler.slot, serial);
            contexts::find(context).inspect(|context| context.error_handler.store(handler.token.0, Relaxed));
        });
    }

    fn guard(&self, call: &mut dyn FnMut()) {
        let visitor = &current().visitor;
        driver_calls::enter(visitor);
        clarion_core::contain(call);
        driver_calls::leave(visitor);
    }

    fn adopt_thread(&self, name: &'static str, runs_handlers: bool) {
        current().visitor.name(name);
        current().runs_handlers.set(runs_handlers);
    }

    fn before_exit(&self, work: &mut dyn FnMut()) {
        current().visitor.before_exit(work);
    }
}

#[inline]
fn find(token: Token) -> Option<(Callback, Tag)> {
    Callback::find(token).and_then(|callback| Some((callback, callback.tag()?)))
}

fn is_native(callback: Callback) -> bool {
    callback.while_waiting(current(), |live| live.payload.native.is_some()) == Some(true)
}

/// Delivers a stock handler that the driver will not call. Its event is alive during this call.
fn stand_in_for_driver(thread: &Thread, callback: Callback, status: i32) {
    // SAFETY: as the engine promises.
    callback.while_waiting(thread, |live| unsafe { live.hold_event() });
    if !is_native(callback) {
        if let Some((fired, _at_gate)) = callback.fire(thread) {
            delivery::post_or_run(thread, fired, status, false);
        }
    } else if thread.runs_handlers.get() {
        events::deliver_late(thread, callback, status);
    } else {
        // Not fired until its turn, so that a thread of the game's can still run it before the game frees it.
        courier::run(move |courier| events::deliver_late(courier, callback, status));
    }
}

/// `None` if the table is full.
#[inline(always)]
fn reserve_for_native(thread: &Thread, kind: Kind) -> Option<(Reserved, Tag)> {
    static STANDBY: Once = Once::new();
    STANDBY.call_once(entry::prepare_standby::<Thread>);
    let site = if Interest::Summary.is_on() { observe::calls::label(thread, wire::OF_CALLBACK) } else { 0 };
    Some((Reserved(thread.reserve()?), Tag(Tag::new(kind, Role::Stock).0 | site << Tag::SITE_SHIFT)))
}
