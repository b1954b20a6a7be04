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
    /// No handler: the slot keeps an event's outcome for a mailbox or a ticket.
    Witness,
    /// A message on its way through a mailbox.
    Copy,
    /// No handler: a hook's Java listener, or an event or host memory that is only kept alive.
    Parked,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tag(pub u32);

impl Tag {
    pub const ROLE_SHIFT: u32 = 3;
    /// The handler is a native function, which the slot holds with its user data.
    pub const IS_NATIVE: u32 = 1 << 6;
    /// A witness tells its mailbox which event has ended, since that has no order to ask in.
    pub const HINTS: u32 = 1 << 7;
    /// A witness stands for a handler that Java keeps, in what observers are told.
    pub const OF_HANDLER: u32 = 1 << 8;
    /// That handler was registered earlier.
    pub const IS_LATECOMER: u32 = 1 << 9;
    /// The game may have released the event already, so the slot must retain it.
    pub const KEEPS_EVENT: u32 = 1 << 10;
    pub const SITE_SHIFT: u32 = 11;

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
            1 => Role::Witness,
            2 => Role::Copy,
            _ => Role::Parked,
        }
    }

    /// Whether the slot holds a game's handler, which statistics count.
    #[inline]
    pub fn is_handler(self) -> bool {
        self.role() == Role::Stock
    }

    #[inline]
    pub fn is_witness(self) -> bool {
        self.role() == Role::Witness
    }

    /// Whether hooks, the timeline and diagnostics tell of the slot.
    #[inline]
    pub fn is_observed(self) -> bool {
        self.is_handler() || self.has(Self::OF_HANDLER)
    }

    /// Whether it has any of these.
    #[inline]
    pub fn has(self, flags: u32) -> bool {
        self.0 & flags != 0
    }

    /// The label of where the handler was registered, or 0.
    pub fn site(self) -> u32 {
        self.0 >> Self::SITE_SHIFT
    }
}
