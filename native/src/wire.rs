//! The numbers that Java and Rust must agree on. A test holds them against `Wire.java`.

use clarion_core::slot::Slot;
use clarion_core::tag::{Kind, Role, Tag};
use clarion_core::{lane, mailbox, table};

macro_rules! wire {
    ($($(#[$comment:meta])* $name:ident = $value:expr;)*) => {
        $($(#[$comment])* #[allow(dead_code)] pub const $name: u32 = $value as u32;)*
        #[cfg(test)]
        const ALL: &[(&str, u32)] = &[$((stringify!($name), $name)),*];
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

    /// An envelope: the status in the high half; in the low half the slot's index and these two flags.
    INDEX_MASK = table::PAGE_SIZE * table::PAGE_COUNT - 1;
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
    /// How many tokens `Native.reserveMany` fills in.
    TOKENS_AT_ONCE = 64;
}

const _: () = assert!(lane::LARGEST_RING <= 1 << 16 && mailbox::BATCH < OBSERVED as usize && INDEX_MASK < OWN_HANDLER);

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    #[test]
    fn java_has_the_same_numbers() {
        let source = include_str!("../../java/src/runtime/java/org/lwjgl/clarion/Wire.java");
        let java: BTreeMap<&str, u32> = source
            .lines()
            .filter_map(|line| line.split_once("static final int ")?.1.strip_suffix(';')?.split_once(" = "))
            .map(|(name, value)| match value.strip_prefix("0x") {
                Some(digits) => (name, u32::from_str_radix(digits, 16).unwrap()),
                None => (name, value.parse().unwrap()),
            })
            .collect();
        assert_eq!(java, super::ALL.iter().copied().collect());
    }
}
