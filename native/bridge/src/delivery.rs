//! Takes a fired callback to where it runs: its mailbox, this thread, or the courier.

use std::sync::atomic::Ordering::Relaxed;

use clarion_core::tag::{Kind, Role, Tag};
use clarion_jvm::handlers;

use crate::java::{self, Java};
use crate::message::Message;
use crate::registration::{Fired, Reserved};
use crate::slots::{About, Callback, Entry, Letter, Live, Payload};
use crate::thread::Thread;
use crate::{courier, mail, native_handlers, observe, wire};

/// Delivers from inside a driver's callback. `keep` is called if the handler will run after that has returned, and
/// must take a reference to what the handler is about.
#[inline(always)]
pub fn deliver(thread: &Thread, fired: Fired, status: i32, keep: impl FnOnce(Live)) {
    if fired.live().slot.mailbox.load(Relaxed) == 0 && thread.runs_handlers.get() {
        return run(thread, fired, status);
    }
    fired.live().slot.share();
    keep(fired.live());
    post_or_run(thread, fired, status, thread.runs_handlers.get());
}

/// Delivers a callback that has kept what it is about.
#[inline(never)]
pub fn post_or_run(thread: &Thread, fired: Fired, status: i32, may_run_here: bool) {
    match mail::post(thread, fired, status) {
        Ok(()) => {}
        Err(fired) if may_run_here => run(thread, fired, status),
        Err(fired) => courier::run(move |courier| run(courier, fired, status)),
    }
}

/// Runs a fired callback on this thread, and frees it.
#[inline(always)]
pub fn run(thread: &Thread, fired: Fired, status: i32) {
    if fired.live().payload.native.is_some() {
        let event = fired.live().payload.object();
        return native_handlers::run(thread, fired, status, [event, status as u64]);
    }
    run_with(thread, fired, |java, callback| call_handler(java, callback, status));
}

/// Runs a native kernel on the driver's copy of its block. Its command lasts as long as the call, so it is never mail.
pub fn run_kernel(thread: &Thread, kernel: Fired, block: u64, count: u32) {
    run_with(thread, kernel, |java, kernel| {
        let call = || java.call(wire::NATIVE_KERNEL, kernel.token.index(), [block, count.into(), 0, 0]);
        observe::handler(java.thread, kernel, *kernel, 0, call)
    });
}

/// Delivers a message that is valid only during this call.
pub fn send_message(thread: &Thread, handler: Callback, message: &Message) {
    handler.while_waiting(thread, |handler| {
        let mailbox = handler.slot.mailbox.load(Relaxed);
        let Some(carrier) = (mailbox != 0).then(|| thread.reserve()).flatten() else {
            java::enter(thread, |java| call_message_handler(java, handler, *handler, message));
            return;
        };
        let Some(letter) = write_letter(handler, message, mailbox) else { return thread.recycle(carrier) };
        let payload = Payload { about: About::Message(Box::new(letter)), native: None };
        let entry = Entry::new(Tag::new(handler.slot.tag().kind(), Role::Copy), payload);
        post_or_run(
            thread,
            Reserved(carrier).arm_fired(thread, Entry { mailbox, ..entry }),
            0,
            thread.runs_handlers.get(),
        );
    });
}

/// In a full mailbox the message is dropped. The first time, its handler gets a notice in its place.
fn write_letter(handler: Live, message: &Message, mailbox: u32) -> Option<Letter> {
    let seat = mail::seat_for_message(mailbox);
    let message = if seat.is_some() {
        message.to_owned()
    } else {
        mail::DROPPED_MESSAGES.fetch_add(1, Relaxed);
        handler.slot.raise(Tag::KNOWS_OF_DROPPING).then(|| notice_of_dropping(message.operation))?
    };
    handler.slot.pin_again();
    Some(Letter { handler: *handler, message, _seat: seat })
}

fn notice_of_dropping(operation: u32) -> Message<'static> {
    // From the OpenGL registry.
    const SOURCE_OTHER: u32 = 0x824B;
    const TYPE_OTHER: u32 = 0x8251;
    const CATEGORY_OTHER_AMD: u32 = 0x9150;
    const SEVERITY_MEDIUM: u32 = 0x9147;
    let category = if operation == wire::GL_DEBUG_AMD { CATEGORY_OTHER_AMD } else { TYPE_OTHER };
    let text = format!("Clarion: messages are dropped while {} wait in the mailbox", mail::MOST_MESSAGES);
    Message::new(operation, text.as_bytes()).with_numbers([SOURCE_OTHER, category, 0, SEVERITY_MEDIUM]).to_owned()
}

#[inline(always)]
fn run_with(thread: &Thread, fired: Fired, call: impl FnOnce(Java, Live) -> u32 + Send) {
    let callback = fired.live();
    let ran = java::enter(
        thread,
        #[inline(always)]
        |java| {
            let result = call(java, callback);
            if result & wire::RETURNED == 0 {
                handlers::clear(java.jni, callback.token.index());
            }
        },
    );
    // Once the JVM has ended, the driver may be shutting down too, so nothing is released.
    if ran.is_some() {
        fired.finish(thread);
    }
}

#[inline(always)]
fn call_handler(java: Java, callback: Live, status: i32) -> u32 {
    let (tag, index) = (callback.slot.tag(), callback.token.index());
    if tag.kind() == Kind::Event {
        let call = || java.event(wire::envelope(index, status));
        return observe::handler(java.thread, callback, *callback, status, call);
    }
    if let About::Message(letter) = &callback.payload.about {
        // SAFETY: a letter owns a pin on its handler.
        return call_message_handler(java, unsafe { letter.handler.live() }, *callback, &letter.message);
    }
    let call = || java.call(tag.kind() as u32, index, [callback.payload.object(), 0, 0, 0]);
    observe::handler(java.thread, callback, *callback, status, call)
}

fn call_message_handler(java: Java, handler: Live, carrier: Callback, message: &Message) -> u32 {
    let call = || java.call(message.operation, handler.token.index(), message.arguments());
    observe::handler(java.thread, handler, carrier, 0, call)
}
