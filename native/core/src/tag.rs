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

/// What is in a slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// A handler that was given to LWJGL's API, and that the driver calls. It follows its context's route.
    Stock,
    /// Such a handler that waits in a mailbox for its event, with no callback of the driver's.
    Routed,
    /// A handler that was given to a mailbox, for an event or for a queue.
    Wait,
    Task,
    /// A hold on an event, for a ticket or a future.
    Ticket,
    /// A message on its way through a mailbox.
    Copy,
    /// An object that is only kept reachable, such as host memory or a cancelled handler; or the hold on a marker.
    Parked,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tag(pub u32);

impl Tag {
    pub const ROLE_SHIFT: u32 = 3;
    /// The handler waits for `CL_SUBMITTED` or `CL_RUNNING`.
    pub const IS_EARLY: u32 = 1 << 6;
    /// The handler of messages has had the notice that some were dropped.
    pub const KNOWS_OF_DROPPING: u32 = 1 << 7;
    /// The engine must hear of the driver's callback before the handler runs.
    pub const IS_HEARD_FIRST: u32 = 1 << 8;
    /// Java has something to run once the work has ended, even if the handler is cancelled.
    pub const HAS_CLEAN_UP: u32 = 1 << 9;
    pub const SITE_SHIFT: u32 = 10;
    const ROLE: u32 = 7 << Self::ROLE_SHIFT;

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
        match (self.0 & Self::ROLE) >> Self::ROLE_SHIFT {
            0 => Role::Stock,
            1 => Role::Routed,
            2 => Role::Wait,
            3 => Role::Task,
            4 => Role::Ticket,
            5 => Role::Copy,
            _ => Role::Parked,
        }
    }

    #[inline]
    pub fn with_role(self, role: Role) -> Self {
        Self(self.0 & !Self::ROLE | (role as u32) << Self::ROLE_SHIFT)
    }

    /// Whether the slot holds a game's handler, which statistics count and observers tell of.
    #[inline]
    pub fn is_handler(self) -> bool {
        matches!(self.role(), Role::Stock | Role::Routed | Role::Wait)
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
