//! What a callback that carries text was given: a context error, printf or OpenGL debug output.

use std::borrow::Cow;

pub struct Message<'a> {
    pub operation: u32,
    numbers: [u32; 4],
    text: Cow<'a, [u8]>,
    pub details: Option<Cow<'a, [u8]>>,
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

    pub fn to_owned(&self) -> Message<'static> {
        let own = |bytes: &[u8]| Cow::Owned(bytes.to_vec());
        Message { text: own(&self.text), details: self.details.as_deref().map(own), ..*self }
    }

    /// Java is given the message's address, and asks for the text while the call lasts.
    pub fn arguments(&self) -> [u64; 4] {
        let pair = |first: usize| u64::from(self.numbers[first]) << 32 | u64::from(self.numbers[first + 1]);
        [std::ptr::from_ref(self) as u64, pair(0), pair(2), self.details.is_some().into()]
    }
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
