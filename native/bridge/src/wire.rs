//! The numbers that Java and Rust must agree on. `Wire.java` is generated from them.

use clarion_core::table;
use clarion_core::tag::{Kind, Role, Tag};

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
    WAKE = 8;
    TELL_LISTENER = 9;
    ADOPT_THREAD = 10;
    NAME_THREAD = 11;
    NOTE_SITE = 12;
    REPORT_ERROR = 13;
    FIND_LABEL = 14;
    TELL_CANCELLED = 15;
    PRINT = 16;
    /// News of a queue's transfers, with one of their numbers.
    ALL_ENDED_UP_TO = 17;
    ONE_ENDED = 18;
    STRANDED_AFTER = 19;

    /// What `FIND_LABEL` is for: the game's frames, the line that registers a native callback, or the thread.
    OF_CALL = 0;
    OF_CALLBACK = 1;
    OF_THREAD = 2;

    /// OpenGL's three extensions for debug output.
    GL_KHR = 0;
    GL_ARB = 1;
    GL_AMD = 2;

    /// Parts of a tag.
    PARKED = (Role::Parked as u32) << Tag::ROLE_SHIFT;
    HAS_CLEAN_UP = Tag::HAS_CLEAN_UP;
    SITE_SHIFT = Tag::SITE_SHIFT;

    PAGE_SIZE = table::PAGE_SIZE;
    PAGE_COUNT = table::PAGE_COUNT;

    /// Why an event that is passed in is alive: the game's count says so; a handler has it; or it is a raw handle.
    IS_COUNTED = 0;
    IS_LENT = 1;
    IS_RAW = 2;
    IS_NOT_ALIVE = 3;

    /// The id of the mailbox that a thread of Clarion's drains.
    BACKGROUND = 1;
    /// What adding to a mailbox gives once that is closing. No OpenCL error is positive.
    CLOSED = 1;
    /// What any registration gives if the ledger lacks an event or a queue that is counted.
    UNKNOWN = 2;
    /// What a ticket's status can be, beside its event's outcome.
    PENDING = 1;
    STALE = 2;

    /// An envelope: the status in the high half; in the low half the slot's index and these.
    INDEX_MASK = table::PAGE_SIZE * table::PAGE_COUNT - 1;
    /// The thread is in the JVM only because Clarion attached it. The head of a call has this flag too.
    ON_OWN_THREAD = 1 << 26;
    /// What a drain is to do with the slot.
    ACTION_MASK = 7 << 27;
    RUN_WAIT = 1 << 27;
    RUN_ROUTED = 2 << 27;
    RUN_TASK = 3 << 27;
    DROP = 4 << 27;
    DELIVER = 5 << 27;

    /// What `Native.describeQueue` and `describeEvent` say.
    IS_IN_ORDER = 1;
    IS_PROFILED = 2;
    /// The event is of a command, whose queue may be known too.
    IS_COMMAND = 4;
    HAS_QUEUE = 8;

    /// The layout of `Native.statistics`: these three, five counts for each kind, and the percentiles.
    ATTACHED_THREADS = 0;
    BACKLOG = 1;
    DROPPED_MESSAGES = 2;
    FIRST_COUNT = 3;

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
}

const _: () = assert!(INDEX_MASK < ON_OWN_THREAD);

#[inline]
pub fn envelope(index: u32, status: i32) -> u64 {
    u64::from(status as u32) << 32 | u64::from(index)
}
