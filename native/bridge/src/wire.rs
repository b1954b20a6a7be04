//! The numbers that Java and Rust must agree on. `Wire.java` is generated from them.

use clarion_core::tag::{Kind, Role, Tag};
use clarion_core::{lane, mailbox, table};

use crate::slots::Slot;

macro_rules! wire {
    ($($(#[doc = $comment:literal])* $name:ident = $value:expr;)*) => {
        $($(#[doc = $comment])* #[allow(dead_code)] pub const $name: u32 = $value as u32;)*
        #[cfg(test)]
        pub const ALL: &[(&[&str], &str, u32)] = &[$((&[$($comment),*], stringify!($name), $name)),*];
    };
}

wire! {
    EVENT = Kind::Event;
    PROGRAM = Kind::Program;
    BUFFER_DESTRUCTOR = Kind::BufferDestructor;
    NATIVE_KERNEL = Kind::NativeKernel;
    CONTEXT_ERROR = Kind::ContextError;
    PRINTF = Kind::Printf;
    GL_DEBUG = Kind::GlDebug;
    /// Beside the kinds, what else `Dispatch.call` can be asked to do.
    GL_DEBUG_AMD = 7;
    RUN_TASK = 8;
    TELL_LISTENER = 9;
    ADOPT_THREAD = 10;
    NAME_THREAD = 11;

    OWN = (Role::Own as u32) << Tag::ROLE_SHIFT;
    TICKET = (Role::Ticket as u32) << Tag::ROLE_SHIFT;
    PROFILED = Tag::PROFILED;
    SITE_SHIFT = Tag::SITE_SHIFT;

    PAGE_SIZE = table::PAGE_SIZE;
    PAGE_COUNT = table::PAGE_COUNT;
    SLOT_BYTES = size_of::<Slot>();
    NOTE_OFFSET = std::mem::offset_of!(Slot, note);
    /// The status of a ticket whose event has not ended.
    PENDING = 1;

    /// An envelope: the status in the high half; in the low half the slot's index and these flags.
    INDEX_MASK = table::PAGE_SIZE * table::PAGE_COUNT - 1;
    /// See `Native.watchEvent`.
    LATE = 1 << 27;
    LATE_AND_OBSERVED = 1 << 28;
    /// The handler is one of Clarion's API, not a `CLEventCallback`.
    OWN_HANDLER = 1 << 29;
    /// Not an event: Java hands the envelope back to `Native.deliver`.
    HAND_BACK = 1 << 30;

    /// What `Native.collect` does after it has freed what ran.
    START_DRAIN = 0;
    CONTINUE_DRAIN = 1;
    STOP_DRAIN = 2;
    /// Its result: four 16-bit fields. From the top: the ring's serial, the lane, the first place, and the count
    /// with this flag.
    OBSERVED = 1 << 15;

    /// What `Dispatch` returns: two flags, and above them the label of the handler's class. A call that ends in an
    /// exception gives 0, so the first flag saves asking the JVM.
    RETURNED = 1;
    THREW = 2;
    LABEL_SHIFT = 2;

    /// Which `clGet*Info` `Native.ask` stands for.
    ASK_EVENT = 0;
    ASK_PROFILING = 1;
    ASK_PROGRAM = 2;
    ASK_BUILD = 3;

    /// How many tokens `Native.reserveMany` fills in.
    TOKENS_AT_ONCE = 64;
}

const _: () = assert!(lane::LARGEST_RING <= 1 << 16 && mailbox::BATCH < OBSERVED as usize && INDEX_MASK < LATE);

/// All that Java needs to run a callback.
#[inline]
pub fn envelope(tag: Tag, index: u32, status: i32) -> u64 {
    let flag = match (tag.role(), tag.kind()) {
        (Role::Stock, Kind::Event) => 0,
        (Role::Own, Kind::Event) => OWN_HANDLER,
        _ => HAND_BACK,
    };
    u64::from(status as u32) << 32 | u64::from(flag | index)
}
