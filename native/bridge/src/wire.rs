//! The numbers that Java and Rust must agree on. `Wire.java` is generated from them.

use std::mem::offset_of;

use clarion_core::table;
use clarion_core::tag::{Kind, Role, Tag};
use clarion_opencl::queues::Facts;
use clarion_opencl::raw_events::{self, Record};
use clarion_opencl::{contexts, waiters};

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
    WAKE = 8;
    TELL_LISTENER = 9;
    ADOPT_THREAD = 10;
    NAME_THREAD = 11;
    NOTE_SITE = 12;
    REPORT_ERROR = 13;
    FIND_SITE = 14;

    /// OpenGL's three extensions for debug output.
    GL_KHR = 0;
    GL_ARB = 1;
    GL_AMD = 2;

    WITNESS = (Role::Witness as u32) << Tag::ROLE_SHIFT;
    PARKED = (Role::Parked as u32) << Tag::ROLE_SHIFT;
    HINTS = Tag::HINTS;
    OF_HANDLER = Tag::OF_HANDLER;
    IS_LATECOMER = Tag::IS_LATECOMER;
    KEEPS_EVENT = Tag::KEEPS_EVENT;
    SITE_SHIFT = Tag::SITE_SHIFT;

    PAGE_SIZE = table::PAGE_SIZE;
    PAGE_COUNT = table::PAGE_COUNT;
    SLOT_BYTES = size_of::<Slot>();
    NOTE_OFFSET = offset_of!(Slot, note);
    /// The status of a witness whose event has not ended.
    PENDING = 1;

    /// An envelope: the status in the high half; in the low half the slot's index and these flags.
    INDEX_MASK = table::PAGE_SIZE * table::PAGE_COUNT - 1;
    /// See `Native.watchEvent`.
    LATE = 1 << 27;
    LATE_AND_OBSERVED = 1 << 28;
    /// In a mailbox: the envelope is nothing to run, and only names a witness that has heard of its event.
    HINT = 1 << 29;

    /// The most events that are asked after, or envelopes taken, in one call.
    BATCH = 256;

    /// What `Native.describeQueue` says.
    QUEUE_IS_IN_ORDER = 1;
    QUEUE_IS_PROFILED = 2;
    QUEUE_HIDES_FAILURE = 4;
    QUEUE_RUNS_IN_FLUSH = 8;
    QUEUE_ANSWERS_IN_CALLBACKS = 16;
    QUEUE_LOCKS_EVENTS = 32;
    QUEUE_TAKES_MARKERS = 64;
    QUEUE_DROPS_COMMANDS = 128;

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

    /// The low bits of an order, which count commands between two ticks of the wait clock.
    COMMAND_BITS = waiters::COMMAND_BITS;

    /// The records of raw events, in longs.
    RECORD_PAGE_SIZE = raw_events::PAGE_SIZE;
    RECORD_LONGS = size_of::<Record>() / 8;
    RECORD_EVENT = offset_of!(Record, event) / 8;
    RECORD_ORDER = offset_of!(Record, order) / 8;
    RECORD_ORIGIN = offset_of!(Record, origin) / 8;
    RECORD_MARKS = offset_of!(Record, marks) / 8;
    RECORD_SUCCESSOR = offset_of!(Record, successor) / 8;
    HASH_FACTOR_HIGH = raw_events::GOLDEN_RATIO >> 32;
    HASH_FACTOR_LOW = raw_events::GOLDEN_RATIO;
    HINT_BITS = raw_events::HINT_BITS;

    /// How many tokens `Native.reserveMany` fills in.
    TOKENS_AT_ONCE = 64;
}

const _: () = assert!(INDEX_MASK < LATE);

#[inline]
pub fn envelope(index: u32, status: i32) -> u64 {
    u64::from(status as u32) << 32 | u64::from(index)
}

pub fn description(queue: Facts) -> u64 {
    let quirks = contexts::profile(queue.context).quirks;
    let flags = [
        (queue.is_in_order, QUEUE_IS_IN_ORDER),
        (queue.is_profiled, QUEUE_IS_PROFILED),
        (quirks.hides_failure_from_queries, QUEUE_HIDES_FAILURE),
        (quirks.flush_runs_commands, QUEUE_RUNS_IN_FLUSH),
        (quirks.answers_in_callbacks, QUEUE_ANSWERS_IN_CALLBACKS),
        (quirks.locks_event_in_callbacks, QUEUE_LOCKS_EVENTS),
        (!quirks.is_for_one_thread, QUEUE_TAKES_MARKERS),
        (quirks.drops_unordered_commands && !queue.is_in_order, QUEUE_DROPS_COMMANDS),
    ];
    u64::from(queue.serial) << 32
        | flags.iter().filter(|(holds, _)| *holds).map(|&(_, flag)| u64::from(flag)).sum::<u64>()
}
