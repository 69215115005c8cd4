//! The kernarg segment.

use opsmith_amdgpu_isa::table::KernargLayout;

use crate::{Environment, HiddenArgument, Os};

/// One argument of a kernel.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Argument {
    /// Its name in the source, if it is known.
    pub name: String,
    /// Its type in the source, if it is known.
    pub type_name: String,
    /// Where it is in the kernarg segment. [`Arguments::push`] sets this.
    pub offset: u32,
    /// Its size in bytes.
    pub size: u32,
    /// Its alignment in bytes. Only version 2 keeps it in the file.
    pub align: u32,
    /// What the runtime must put there.
    pub kind: ArgumentKind,
    /// OpenCL's type qualifiers, such as `const restrict`.
    pub qualifiers: String,
    /// The access that the source declares.
    pub access: Option<Access>,
    /// The access that the code makes through a pointer that aliases no other.
    pub actual_access: Option<Access>,
}

/// What a runtime must put into an argument.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ArgumentKind {
    /// The caller's bytes.
    #[default]
    Value,
    /// The address of a buffer, as a pointer into this address space.
    Buffer(u32),
    /// The address of LDS that the runtime allocates after the kernel's own.
    DynamicLds {
        /// The alignment of that address.
        pointee_align: u32,
    },
    /// A value of the runtime's own.
    Hidden(HiddenArgument),
    /// Nothing: a gap among the hidden arguments, or one that we do not know.
    Unused,
}

/// How a kernel uses the memory that an argument points to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Access {
    ReadOnly,
    WriteOnly,
    ReadWrite,
}

/// Which of the hidden arguments that cost the runtime something a kernel needs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct HiddenUse {
    /// A bit for each [`HiddenArgument`].
    requested: u32,
}

impl HiddenUse {
    /// The runtime services that a kernel has not waived, where `has_attribute` tests its function attributes.
    pub fn unless_waived(has_attribute: impl Fn(&str) -> bool) -> Self {
        let kept = |argument: &&HiddenArgument| argument.waived_by.is_some_and(|name| !has_attribute(name));
        HiddenArgument::ALL.iter().filter(kept).fold(Self::default(), |all, &argument| all.with(argument))
    }

    /// The same with one more, such as the queue pointer.
    #[must_use]
    pub fn with(self, argument: HiddenArgument) -> Self {
        Self { requested: self.requested | 1 << argument as u32 }
    }

    fn contains(self, argument: HiddenArgument) -> bool {
        !argument.on_request || self.requested >> argument as u32 & 1 != 0
    }
}

/// A kernel's arguments, laid out. [`Environment::arguments`] begins one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Arguments {
    explicit: Vec<Argument>,
    /// Where the first argument is.
    start: u32,
    /// The bytes from there to the end of the last.
    size: u32,
    align: u32,
    hidden_align: u32,
    hidden_bytes: u32,
    hidden: Option<HiddenUse>,
}

const DWORD: u32 = 4;
const POINTER: u32 = 8;

impl Environment {
    /// An empty list of kernel arguments.
    pub fn arguments(&self) -> Arguments {
        let other = KernargLayout::ALL.iter().find(|row| row.os == self.os());
        Arguments {
            start: other.map_or(0, |row| row.start),
            hidden_bytes: other.map_or(self.version.hidden_bytes, |row| row.hidden_bytes),
            hidden_align: if self.os() == Os::Hsa { POINTER } else { DWORD },
            ..Arguments::default()
        }
    }
}

impl Arguments {
    /// Adds the next argument, and returns its offset in the kernarg segment.
    pub fn push(&mut self, mut argument: Argument) -> u32 {
        let place = self.size.checked_next_multiple_of(argument.align.max(1)).unwrap_or(u32::MAX);
        self.size = place.saturating_add(argument.size);
        self.align = self.align.max(argument.align);
        argument.offset = self.start.saturating_add(place);
        self.explicit.push(argument);
        self.start.saturating_add(place)
    }

    /// Where the hidden arguments begin, once all the kernel's own have been pushed.
    pub fn hidden_offset(&self) -> u32 {
        self.start.saturating_add(self.size.checked_next_multiple_of(self.hidden_align.max(1)).unwrap_or(u32::MAX))
    }

    /// Asks the runtime for the hidden arguments. Further calls add to the request.
    pub fn enable_hidden(&mut self, uses: HiddenUse) {
        self.hidden.get_or_insert_default().requested |= uses.requested;
    }

    /// The kernel's own arguments.
    pub fn explicit(&self) -> &[Argument] {
        &self.explicit
    }

    /// The hidden arguments that the metadata lists, each with its offset in the segment.
    pub(crate) fn hidden(&self, environment: &Environment) -> impl Iterator<Item = (HiddenArgument, u32)> {
        let listed = |argument: &HiddenArgument| {
            self.hidden.is_some_and(|uses| uses.contains(*argument)) && argument.when.holds(environment.subtarget())
        };
        let placed = |argument| Some((argument, self.hidden_offset() + environment.hidden_offset(argument)?));
        HiddenArgument::ALL.iter().copied().filter(listed).filter_map(placed)
    }

    /// The size of the kernarg segment, or `None` if it does not fit the descriptor.
    pub(crate) fn segment_size(&self) -> Option<u32> {
        let end = match self.hidden {
            Some(_) => self.hidden_offset().checked_add(self.hidden_bytes)?,
            None => self.start.checked_add(self.size)?,
        };
        end.checked_next_multiple_of(DWORD)
    }

    pub(crate) fn segment_align(&self) -> u32 {
        self.align.max(DWORD).max(self.hidden.map_or(0, |_| self.hidden_align))
    }
}
