//! Callbacks that repeat and carry text: context errors, printf and OpenGL debug output.

use std::borrow::Cow;
use std::sync::atomic::Ordering::Relaxed;

use clarion_core::slot::{Entry, Start};
use clarion_core::tag::{Role, Tag};

use crate::callback::{Callback, blank};
use crate::jvm::{self, Jvm, crossing};
use crate::observe;
use crate::thread::{self, Thread};

pub struct Message<'a> {
    operation: u32,
    numbers: [u32; 4],
    text: Cow<'a, [u8]>,
    pub details: Option<Cow<'a, [u8]>>,
}

/// A message on its way through a mailbox. It owns a pin on its handler, which so outlives even its context.
struct Copy {
    handler: Callback,
    message: Message<'static>,
}

impl<'a> Message<'a> {
    pub fn new(operation: u32, text: &'a [u8]) -> Self {
        Self { operation, numbers: [0; 4], text: text.into(), details: None }
    }

    pub fn with_details(self, details: Option<&'a [u8]>) -> Self {
        Self { details: details.map(Cow::from), ..self }
    }

    pub fn with_numbers(self, numbers: [u32; 4]) -> Self {
        Self { numbers, ..self }
    }

    /// Lends the text out as UTF-16. Bytes that are not UTF-8 become U+FFFD.
    #[inline]
    pub fn with_utf16<R>(&self, take: impl FnOnce(&[u16]) -> R) -> R {
        const USUAL_LENGTH: usize = 256;
        if self.text.len() <= USUAL_LENGTH && self.text.is_ascii() {
            let mut units = [0; USUAL_LENGTH];
            units.iter_mut().zip(&*self.text).for_each(|(unit, &byte)| *unit = byte.into());
            return take(&units[..self.text.len()]);
        }
        take(&String::from_utf8_lossy(&self.text).encode_utf16().collect::<Vec<_>>())
    }

    fn to_owned(&self) -> Message<'static> {
        let own = |bytes: &[u8]| Cow::Owned(bytes.to_vec());
        Message { text: own(&self.text), details: self.details.as_deref().map(own), ..*self }
    }

    /// Java is given the message's address, and asks for the text while the call lasts.
    fn deliver(&self, jvm: Jvm, handler: Callback, carrier: Callback) {
        let pair = |first: usize| u64::from(self.numbers[first]) << 32 | u64::from(self.numbers[first + 1]);
        let arguments = [std::ptr::from_ref(self) as u64, pair(0), pair(2), self.details.is_some().into()];
        let call = || crossing::call(jvm, self.operation, handler.token.index(), arguments);
        observe::handler(jvm, handler, carrier, 0, call);
    }
}

/// Delivers a message that is valid only during this call.
pub fn send(handler: Callback, message: &Message) {
    let thread = thread::current();
    handler.while_pinned(thread, || {
        let mailbox = handler.slot.mailbox.load(Relaxed);
        let Some(carrier) = (mailbox != 0).then(|| Callback::reserve(thread)).flatten() else {
            jvm::enter(thread, |jvm| message.deliver(jvm, handler, handler));
            return;
        };
        handler.slot.pin_again();
        let object = Box::into_raw(Box::new(Copy { handler, message: message.to_owned() })) as u64;
        let tag = Tag::new(handler.slot.tag().kind(), Role::Copy);
        carrier.register(thread, Entry { object, mailbox, ..blank(tag) }, Start::Fired);
        carrier.dispatch(thread, 0);
    });
}

pub fn deliver_copy(jvm: Jvm, carrier: Callback) {
    // SAFETY: a slot in the role `Copy` owns the box that `send` made, until it ends.
    let copy = unsafe { &*(carrier.object() as *const Copy) };
    copy.message.deliver(jvm, copy.handler, carrier);
}

/// # Safety
/// `object` must be that of a slot in the role `Copy` that has just ended.
#[cold]
pub unsafe fn free_copy(thread: &Thread, object: u64) {
    // SAFETY: as the caller promises.
    unsafe { Box::from_raw(object as *mut Copy) }.handler.unpin(thread);
}

#[cfg(test)]
mod tests {
    use super::Message;

    fn decoded(bytes: &[u8]) -> String {
        Message::new(0, bytes).with_utf16(String::from_utf16_lossy)
    }

    #[test]
    fn text_of_any_script_and_length_is_kept() {
        for text in ["", "plain", "größer 😀", &"x".repeat(256), &"x".repeat(257)] {
            assert_eq!(decoded(text.as_bytes()), text);
        }
    }

    #[test]
    fn bytes_that_are_not_utf8_are_marked() {
        assert_eq!(decoded(b"caf\xE9!"), "caf\u{FFFD}!");
    }
}
