//! The option `errors`. Java knows the game's frames, so each error passes through it on its way to the report.

use clarion_opencl::observed::listener::Interest;
use clarion_trace::{clock, report};

use crate::message::Message;
use crate::thread::{Thread, current};
use crate::{java, wire};

// From the OpenGL registry.
const GL_ERROR_TYPES: [u32; 5] = [
    0x824C, // DEBUG_TYPE_ERROR
    0x824E, // DEBUG_TYPE_UNDEFINED_BEHAVIOR
    0x9149, // DEBUG_CATEGORY_API_ERROR_AMD
    0x914A, // DEBUG_CATEGORY_WINDOW_SYSTEM_AMD
    0x914C, // DEBUG_CATEGORY_UNDEFINED_BEHAVIOR_AMD
];
const FIRST_GL_ERROR: u32 = 0x500;
const GL_ERRORS: [&str; 7] = [
    "GL_INVALID_ENUM",
    "GL_INVALID_VALUE",
    "GL_INVALID_OPERATION",
    "GL_STACK_OVERFLOW",
    "GL_STACK_UNDERFLOW",
    "GL_OUT_OF_MEMORY",
    "GL_INVALID_FRAMEBUFFER_OPERATION",
];

pub fn switch_on() {
    clock::calibrate();
    Interest::Errors.switch(true);
}

pub fn note_site(thread: &Thread, command: u64) {
    java::enter(thread, |java| java.call(wire::NOTE_SITE, 0, [0, command, 0, 0]));
}

/// The error is of the command with this number, or else of the call that this thread is making.
pub fn report(thread: &Thread, heading: &str, detail: &str, command: Option<u64>) {
    let text = format!("{heading}\n{detail}");
    let message = Message::new(wire::REPORT_ERROR, text.as_bytes());
    let arguments = [message.arguments()[0], command.unwrap_or(0), 0, 0];
    if java::enter(thread, |java| java.call(wire::REPORT_ERROR, 0, arguments)).is_none() {
        report::say(&report::error(heading, detail, ""));
    }
}

/// Comes before the game's own handler, so that routing makes no difference to the frames.
#[inline]
pub fn check_gl_message(category: u32, id: u32, text: &[u8]) {
    if Interest::Errors.is_on() && GL_ERROR_TYPES.contains(&category) {
        let text = String::from_utf8_lossy(text);
        report(current(), gl_error_name(id, &text), &text, None);
    }
}

/// `glGetError` would clear the error for the game. Mesa's text has the name, and NVIDIA's id is the code too.
fn gl_error_name(id: u32, text: &str) -> &'static str {
    let by_id = || GL_ERRORS.get(id.wrapping_sub(FIRST_GL_ERROR) as usize);
    GL_ERRORS.iter().find(|name| text.contains(**name)).or_else(by_id).unwrap_or(&"an OpenGL error")
}

#[cfg(test)]
mod tests {
    use super::gl_error_name;

    #[test]
    fn an_opengl_error_is_named_by_its_text_or_else_its_id() {
        assert_eq!(gl_error_name(1, "GL_INVALID_ENUM in glEnable(0x1234)"), "GL_INVALID_ENUM");
        assert_eq!(gl_error_name(0x502, "Error has been generated."), "GL_INVALID_OPERATION");
        assert_eq!(gl_error_name(7, "0:1(1): error: syntax error"), "an OpenGL error");
    }
}
