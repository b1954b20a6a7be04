//! What the OpenCL layer may ask of the registrations, and of the JVM.

use std::sync::atomic::Ordering::Relaxed;

use clarion_core::tag::{Kind, Tag};
use clarion_core::token::Token;
use clarion_jvm::driver_calls;
use clarion_opencl::contexts;
use clarion_opencl::driver::{EventCallback, Id};
use clarion_opencl::host::{Host, Registration, Stage};
use clarion_opencl::subject::Subject;

use crate::slots::{Callback, TABLE};
use crate::{courier, delivery, thread, trampolines, witnesses};

pub struct Bridge;

impl Host for Bridge {
    fn registrations(&self, context: u32) -> Vec<Token> {
        Callback::all_in(context).map(|callback| callback.token).collect()
    }

    fn stage(&self, token: Token) -> Stage {
        match Callback::find(token) {
            Some(callback) if callback.slot.is_being_disposed_of(token) => Stage::Ending,
            Some(callback) if callback.tag().is_some() => Stage::Current,
            _ => Stage::Gone,
        }
    }

    fn inspect(&self, token: Token, look: &mut dyn FnMut(Registration)) {
        let Some(callback) = Callback::find(token) else { return };
        callback.while_live(thread::current(), |live| {
            let (slot, tag) = (live.slot, live.slot.tag());
            let is_waiting = slot.is_waiting() && (!tag.is_witness() || witnesses::is_pending(callback));
            let runs_in_callback = tag.is_handler() && slot.mailbox.load(Relaxed) == 0;
            live.subject().map(|subject| {
                look(Registration { subject, is_waiting, runs_in_callback, is_native: tag.has(Tag::IS_NATIVE) })
            })
        });
    }

    fn event_callback(&self) -> EventCallback {
        trampolines::event
    }

    fn settle(&self, token: Token, status: i32) {
        settle(token, status, false);
    }

    fn settle_here(&self, token: Token, status: i32) {
        settle(token, status, thread::current().runs_handlers.get());
    }

    fn await_settled(&self) {
        courier::await_jobs();
    }

    /// From here on the handler is the context's, and LWJGL cannot delete it.
    fn adopt_error_handler(&self, notify: usize, data: usize, context: Option<(Id, u32)>) {
        let is_ours = notify == trampolines::context_error as *const () as usize;
        let Some(handler) = Callback::of_kind(Token(data as u64), Kind::ContextError).filter(|_| is_ours) else {
            return;
        };
        let Some((context, serial)) = context else { return handler.cancel(thread::current()) };
        handler.while_waiting(thread::current(), |handler| {
            if let Some(Subject::Context(id)) = handler.subject() {
                id.store(context, Relaxed);
            }
            TABLE.set_owner(handler.token, handler.slot, serial);
            contexts::set_error_handler(context, handler.token);
        });
    }

    fn cancel(&self, token: Token) {
        Callback::find(token).inspect(|callback| callback.cancel(thread::current()));
    }

    fn is_in_callback(&self) -> bool {
        thread::current().visitor.presence().is_inside()
    }

    fn guard(&self, call: &mut dyn FnMut()) {
        let visitor = &thread::current().visitor;
        driver_calls::enter(visitor);
        clarion_core::contain(call);
        driver_calls::leave(visitor);
    }

    fn adopt_thread(&self, name: &'static str, runs_handlers: bool) {
        thread::current().visitor.name(name);
        thread::current().runs_handlers.set(runs_handlers);
    }

    fn before_exit(&self, work: &mut dyn FnMut()) {
        thread::current().visitor.before_exit(work);
    }
}

fn settle(token: Token, status: i32, may_run_here: bool) {
    let Some((callback, tag)) = Callback::find(token).and_then(|it| Some((it, it.tag()?))) else { return };
    let thread = thread::current();
    if tag.is_witness() {
        witnesses::resolve(thread, callback, status);
    } else if tag.kind() == Kind::NativeKernel {
        // Its command has ended without running it.
        callback.while_waiting(thread, |_| {
            thread.counters.failure(Kind::NativeKernel);
            callback.cancel(thread);
        });
    } else if tag.has(Tag::IS_NATIVE) && !may_run_here {
        // Not fired until its turn, so that a thread of the game's can still run it before the game frees it.
        courier::run(move |_| settle(token, status, true));
    } else if let Some((fired, _at_gate)) = callback.fire(thread) {
        delivery::post_or_run(thread, fired, status, may_run_here);
    }
}
