//! Why a kernel does not run to its end.

use std::fmt;

use opsmith_amdgpu_timing::Violation;

/// Why a kernel did not start, or did not finish.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The file is not a usable code object.
    #[error("{0}")]
    Object(String),
    /// The launch or the arguments do not suit the kernel, or pass a limit.
    #[error("{0}")]
    Launch(String),
    /// The kernel stopped itself.
    #[error("the kernel trapped: {cause}\n{site}")]
    Trap {
        /// `llvm.trap`, or else the trap's number.
        cause: String,
        /// Where.
        site: Box<Site>,
    },
    /// The kernel did what hardware would get wrong, or what the emulator cannot do.
    #[error("the kernel faulted: {message}\n{site}")]
    Fault {
        /// The kind of fault.
        kind: Fault,
        /// What happened, in words.
        message: String,
        /// Where.
        site: Box<Site>,
    },
}

/// What a kernel can do wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// A wait for memory, or a hazard's wait states, are missing.
    Timing,
    /// An access is outside its memory, is misaligned, or is not set up.
    Access,
    /// A register is beyond the descriptor's count.
    Register,
    /// The bytes are no instruction, or one that breaks the hardware's rules.
    Instruction,
    /// The instruction is valid, but the emulator cannot run it.
    Unsupported,
    /// A barrier cannot complete.
    Barrier,
    /// A trap does not follow the handler's ABI.
    TrapAbi,
    /// More instructions have run than [`Launch::max_steps`](crate::Launch::max_steps) allows.
    StepLimit,
}

/// An instruction, and the wave that runs it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Site {
    /// The instruction's address, as a symbol and an offset.
    pub place: String,
    /// Its text, which is empty if it cannot be decoded.
    pub instruction: String,
    /// The workgroup's id.
    pub workgroup: [u32; 3],
    /// The wave's number in the workgroup.
    pub wave: u32,
    /// The lane to blame, or else the first active one, if any is.
    pub lane: Option<u32>,
}

impl fmt::Display for Site {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Site { place, instruction, workgroup: [x, y, z], wave, lane } = self;
        let separator = if instruction.is_empty() { "" } else { ": " };
        write!(f, "  at {place}{separator}{instruction}\n  in workgroup {x},{y},{z}, wave {wave}")?;
        lane.map_or(Ok(()), |lane| write!(f, ", lane {lane}"))
    }
}

/// An error that does not know its site yet. It is one pointer wide, as every step returns a `Result` of it.
#[derive(Debug)]
pub struct Stop(Box<Reason>);

#[derive(Debug)]
struct Reason {
    /// `None` for a trap.
    kind: Option<Fault>,
    message: String,
    lane: Option<u32>,
    /// The address of an earlier instruction that has a part in it.
    origin: Option<u64>,
}

impl Fault {
    #[cold]
    pub(crate) fn because(self, message: impl fmt::Display) -> Stop {
        Stop(Box::new(Reason { kind: Some(self), message: message.to_string(), lane: None, origin: None }))
    }
}

impl Stop {
    #[cold]
    pub fn trap(cause: impl fmt::Display) -> Stop {
        Stop(Box::new(Reason { kind: None, message: cause.to_string(), lane: None, origin: None }))
    }

    #[cold]
    pub fn in_lane(mut self, lane: usize) -> Stop {
        self.0.lane = Some(lane as u32);
        self
    }

    /// `name` words an address.
    pub fn at(self, mut site: Site, name: impl Fn(u64) -> String) -> Error {
        let Reason { kind, mut message, lane, origin } = *self.0;
        site.lane = lane.or(site.lane);
        if let Some(origin) = origin {
            message = message.replace(&format!("{origin:#x}"), &name(origin));
        }
        match kind {
            Some(kind) => Error::Fault { kind, message, site: Box::new(site) },
            None => Error::Trap { cause: message, site: Box::new(site) },
        }
    }
}

impl From<Violation> for Stop {
    #[cold]
    fn from(violation: Violation) -> Stop {
        let mut stop = Fault::Timing.because(&violation);
        stop.0.origin = violation.origin;
        stop
    }
}
