//! What a registration is about.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use once_cell::race::OnceBox;
use opencl3::program::CL_PROGRAM_CONTEXT;

use crate::driver::Id;
use crate::driver::handle::{Handle, Program};
use crate::ledger::claims::Claim;
use crate::ledger::contexts;
use crate::ledger::programs::{self, KeptProgram};

pub enum Subject {
    Event(Claim),
    /// A task that waits for a queue. The handle may be dead by the time that it runs.
    Queue(Id),
    /// A native kernel, with its command's event once the driver has accepted that.
    Kernel(OnceBox<Claim>),
    Program(Build),
    /// A buffer's destructor. The handle is dead by the time that it runs.
    Buffer(Id),
    /// A handler of a context's messages, or what is kept for as long as those. An error handler is older than its
    /// context.
    Context(AtomicU64),
}

pub struct Build {
    /// 0 until a link has returned.
    program: AtomicU64,
    kept: OnceBox<Arc<KeptProgram>>,
}

impl Subject {
    /// The driver's handle, for display.
    #[inline]
    pub fn id(&self) -> Id {
        match self {
            Self::Event(_) | Self::Kernel(_) => self.claim().map_or(0, |claim| claim.event().id),
            Self::Program(build) => build.program.load(Relaxed),
            Self::Queue(id) | Self::Buffer(id) => *id,
            Self::Context(context) => context.load(Relaxed),
        }
    }

    #[inline]
    pub fn claim(&self) -> Option<&Claim> {
        match self {
            Self::Event(claim) => Some(claim),
            Self::Kernel(claim) => claim.get(),
            _ => None,
        }
    }

    pub(crate) fn kept_program(&self) -> Option<&KeptProgram> {
        if let Self::Program(build) = self { build.kept.get().map(|kept| &**kept) } else { None }
    }

    /// Whether it keeps a driver's object, and so that object's context, alive.
    pub(crate) fn has_reference(&self) -> bool {
        self.kept_program().is_some_and(KeptProgram::has_reference) || self.claim().is_some_and(Claim::is_holding)
    }
}

impl Build {
    pub fn new(program: Id) -> Self {
        Self { program: program.into(), kept: OnceBox::new() }
    }

    pub fn name(&self, program: Id) {
        self.program.store(program, Relaxed);
    }

    /// For a handler that runs after the driver's callback has returned.
    pub fn keep(&self, program: Handle<Program>) {
        let context = program.number(CL_PROGRAM_CONTEXT).ok().and_then(contexts::find);
        if let Some(kept) = context.and_then(|context| programs::keep(program, context)) {
            let _ = self.kept.set(Box::new(kept));
        }
    }
}
