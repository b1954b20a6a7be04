//! Writes events of the Chrome trace format. A derived serialiser takes longer for one than a small kernel does to run.

use std::io::Write;

use clarion_core::command::Span;

/// A name is cut after this many characters, so that any event fits in a block of the file.
const LONGEST_TEXT: usize = 1000;

/// Events, each after a comma.
#[derive(Default)]
pub struct Events(pub Vec<u8>);

/// One that is being written. It is complete when dropped.
pub struct Event<'a> {
    out: &'a mut Vec<u8>,
    has_arguments: bool,
}

impl Events {
    /// `phase` and `category` must need no escaping.
    #[inline]
    pub fn add(&mut self, phase: &str, category: &str, name: &str, track: u32, at: u64) -> Event<'_> {
        let mut event = Event { out: &mut self.0, has_arguments: false };
        event.put(",\n{\"ph\":\"").put(phase).put("\",\"cat\":\"").put(category).put("\",\"name\":").text(name);
        event.put(",\"pid\":1,\"tid\":").number(track).put(",\"ts\":").microseconds(at);
        event
    }

    #[inline]
    pub fn slice(&mut self, category: &str, name: &str, track: u32, span: Span) -> Event<'_> {
        let mut event = self.add("X", category, name, track, span.began);
        event.put(",\"dur\":").microseconds(span.nanos().max(1));
        event
    }

    /// One end of an arrow, in the slice that encloses it. A viewer joins the ends that have one name and id.
    #[inline]
    pub fn arrow(&mut self, phase: &str, name: &str, id: u64, track: u32, at: u64) {
        let mut event = self.add(phase, "flow", name, track, at);
        // An id has more bits than a JSON number keeps, and Perfetto reads a text as hexadecimal.
        event.put(",\"id\":\"").hexadecimal(id).put(if phase == "s" { "\"" } else { "\",\"bp\":\"e\"" });
    }
}

impl Event<'_> {
    #[inline]
    pub fn with_number(&mut self, key: &str, value: impl itoa::Integer) -> &mut Self {
        self.key(key).number(value)
    }

    pub fn with_text(&mut self, key: &str, value: &str) -> &mut Self {
        self.key(key).text(value)
    }

    #[inline]
    pub fn with_list(&mut self, key: &str, values: &[impl itoa::Integer]) -> &mut Self {
        self.key(key).put("[");
        for (index, &value) in values.iter().enumerate() {
            self.put(if index == 0 { "" } else { "," }).number(value);
        }
        self.put("]")
    }

    #[inline]
    fn key(&mut self, key: &str) -> &mut Self {
        let is_first = !std::mem::replace(&mut self.has_arguments, true);
        self.put(if is_first { ",\"args\":{\"" } else { ",\"" }).put(key).put("\":")
    }

    #[inline(always)]
    fn put(&mut self, plain: &str) -> &mut Self {
        self.out.extend_from_slice(plain.as_bytes());
        self
    }

    #[inline]
    fn number(&mut self, value: impl itoa::Integer) -> &mut Self {
        self.put(itoa::Buffer::new().format(value))
    }

    #[inline]
    fn hexadecimal(&mut self, value: u64) -> &mut Self {
        write!(self.out, "{value:x}").expect("a vector has room");
        self
    }

    #[inline]
    fn microseconds(&mut self, nanos: u64) -> &mut Self {
        let digit = |unit: u64| b'0' + (nanos / unit % 10) as u8;
        self.number(nanos / 1000).out.extend_from_slice(&[b'.', digit(100), digit(10), digit(1)]);
        self
    }

    #[inline]
    fn text(&mut self, text: &str) -> &mut Self {
        let cut = (text.len() > LONGEST_TEXT).then(|| text.char_indices().nth(LONGEST_TEXT)).flatten();
        serde_json::to_writer(&mut *self.out, &text[..cut.map_or(text.len(), |(end, _)| end)])
            .expect("a vector has room");
        self
    }
}

impl Drop for Event<'_> {
    #[inline]
    fn drop(&mut self) {
        self.put(if self.has_arguments { "}}" } else { "}" });
    }
}
