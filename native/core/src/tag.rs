//! What a slot is for, packed into the word that Java passes at registration.

/// The kinds of callback, in the order of `dev.clarion.Kind`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Event,
    Program,
    BufferDestructor,
    NativeKernel,
    ContextError,
    Printf,
    GlDebug,
}

impl Kind {
    pub const COUNT: usize = 7;

    /// Whether a handler of this kind is called any number of times.
    pub fn repeats(self) -> bool {
        matches!(self, Self::ContextError | Self::Printf | Self::GlDebug)
    }
}

/// Who put something in a slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A handler given to LWJGL's API. It follows its context's route.
    Stock,
    /// A handler given to Clarion's API, which chose where it runs.
    Own,
    /// No handler: the slot keeps an event's outcome.
    Ticket,
    /// A message on its way through a mailbox.
    Copy,
    /// A `Runnable` on its way through a mailbox.
    Task,
    /// No callback: a hook's Java listener, or an event that a future keeps alive.
    Parked,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tag(pub u32);

impl Tag {
    pub const ROLE_SHIFT: u32 = 3;
    /// The event's queue has profiling, and a trace wants its times.
    pub const PROFILED: u32 = 1 << 6;
    pub const SITE_SHIFT: u32 = 7;

    #[inline]
    pub fn new(kind: Kind, role: Role) -> Self {
        Self(kind as u32 | (role as u32) << Self::ROLE_SHIFT)
    }

    #[inline]
    pub fn kind(self) -> Kind {
        match self.0 & 7 {
            0 => Kind::Event,
            1 => Kind::Program,
            2 => Kind::BufferDestructor,
            3 => Kind::NativeKernel,
            4 => Kind::ContextError,
            5 => Kind::Printf,
            _ => Kind::GlDebug,
        }
    }

    #[inline]
    pub fn role(self) -> Role {
        match self.0 >> Self::ROLE_SHIFT & 7 {
            0 => Role::Stock,
            1 => Role::Own,
            2 => Role::Ticket,
            3 => Role::Copy,
            4 => Role::Task,
            _ => Role::Parked,
        }
    }

    /// Whether the slot holds a game's handler, which statistics and hooks tell of.
    #[inline]
    pub fn is_handler(self) -> bool {
        matches!(self.role(), Role::Stock | Role::Own)
    }

    pub fn is_profiled(self) -> bool {
        self.0 & Self::PROFILED != 0
    }

    /// The label of where the handler was registered, or 0.
    pub fn site(self) -> u32 {
        self.0 >> Self::SITE_SHIFT
    }
}
