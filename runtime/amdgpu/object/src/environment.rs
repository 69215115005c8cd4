//! What code is compiled for: a processor, a system and a code object version.

use opsmith_amdgpu_isa::table::{CodeObjectVersion, ElfMachine, Setting, StandIn};
use opsmith_amdgpu_isa::{ISA, feature};
use opsmith_mc::{Feature, Subtarget};

use crate::{Error, FunctionKind, HiddenArgument, Input, Os, QueueField, TrapAbi};

/// The choices that make an [`Environment`], as a command line and a module give them.
#[derive(Clone, Copy, Debug, Default)]
pub struct TargetOptions<'a> {
    /// Such as `amdgcn-amd-amdhsa`.
    pub triple: &'a str,
    /// The processor. If it is empty, a generic one stands in.
    pub cpu: &'a str,
    /// Such as `+cumode,-trap-handler`.
    pub features: &'a str,
    /// The code object version that the user asks for.
    pub version: Option<u32>,
    /// The version in the module's flags, as 5 or as 500. The user's overrides it.
    pub module_version: Option<u32>,
}

impl TargetOptions<'_> {
    /// The list of processors and features, if `help` is given as one of either.
    pub fn help(&self) -> Option<String> {
        Subtarget::help(&ISA, self.cpu, self.features)
    }
}

/// A subtarget, with the system that will load its code. It decides every question of ABI.
#[derive(Clone, Debug)]
pub struct Environment {
    subtarget: Subtarget,
    /// The triple in full, with all four parts.
    triple: String,
    os: Os,
    pub(crate) version: CodeObjectVersion,
    pub(crate) machine: &'static ElfMachine,
    pub(crate) xnack: Setting,
    pub(crate) sramecc: Setting,
    stands_in: bool,
}

/// Where a kernel finds a value that the runtime provides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// In registers when it starts.
    Input(Input),
    /// After its arguments.
    Hidden(HiddenArgument),
}

/// Where a kernel finds the high half of the generic addresses of LDS or of scratch memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aperture {
    /// In a hardware register.
    Register,
    /// After its arguments.
    Hidden(HiddenArgument),
    /// In the queue.
    Queue {
        /// The distance from the queue pointer.
        offset: u32,
    },
}

/// How a function reaches its private memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScratchSource {
    /// Through a buffer descriptor that it is given in `s[0:3]`.
    UserSgprs,
    /// Through scratch instructions, which the hardware has set up.
    Architected,
    /// Through a descriptor whose first half the driver patches into the code.
    Relocated,
    /// Through one whose first half, or the address of that, Mesa passes in `s[0:1]`.
    Mesa,
    /// Through one in PAL's table.
    Pal,
}

impl Environment {
    /// Checks the options and fills in their defaults.
    pub fn new(options: &TargetOptions<'_>) -> Result<Self, Error> {
        let (triple, os) = parse_triple(options.triple)?;
        let is_hsa = os == Os::Hsa;
        let default = StandIn::ALL.iter().find(|row| row.for_hsa == is_hsa).map_or("", |row| row.name);
        let mut subtarget = Subtarget::new(&ISA, if options.cpu.is_empty() { default } else { options.cpu }, "")?;
        if is_hsa {
            subtarget.set(feature::TRAP_HANDLER, true);
            subtarget.set(feature::FLAT_FOR_GLOBAL, true);
        }
        subtarget.apply(options.features)?;
        let xnack = setting(&subtarget, feature::XNACK_SUPPORT, feature::XNACK);
        let sramecc = setting(&subtarget, feature::SRAMECC_SUPPORT, feature::SRAMECC);

        let stands_in = StandIn::ALL.iter().any(|row| row.name == subtarget.name());
        let from_module = options.module_version.map(|number| if number >= 100 { number / 100 } else { number });
        let version = match options.version.or(from_module).filter(|_| is_hsa) {
            Some(number) => {
                let wanted = |version: &&CodeObjectVersion| version.number == number && version.supported;
                *CodeObjectVersion::ALL.iter().find(wanted).ok_or(Error::Version(number))?
            }
            None if stands_in && is_hsa => CodeObjectVersion::V2,
            None => CodeObjectVersion::V6,
        };
        Self::from_parts(subtarget, triple, os, version, [xnack, sramecc])
    }

    pub(crate) fn from_parts(
        mut subtarget: Subtarget,
        triple: String,
        os: Os,
        version: CodeObjectVersion,
        [xnack, sramecc]: [Setting; 2],
    ) -> Result<Self, Error> {
        // Code that may run with either setting must be right with the feature on.
        subtarget.set(feature::XNACK, is_possibly_on(xnack));
        subtarget.set(feature::SRAMECC, is_possibly_on(sramecc));
        let stand_in = StandIn::ALL.iter().find(|row| row.name == subtarget.name());
        let name = stand_in.map_or(subtarget.name(), |row| row.processor);
        let machine = ElfMachine::ALL.iter().find(|row| row.processor == name);
        let machine = machine.ok_or_else(|| Error::Unusable(format!("{name} has no ELF machine number")))?;
        Ok(Self { subtarget, triple, os, version, machine, xnack, sramecc, stands_in: stand_in.is_some() })
    }

    /// The processor and its features. `xnack` and `sramecc` are on unless the code is only for use without them.
    pub fn subtarget(&self) -> &Subtarget {
        &self.subtarget
    }

    /// The system.
    pub fn os(&self) -> Os {
        self.os
    }

    /// The code object version. It only matters on HSA.
    pub fn version(&self) -> u32 {
        self.version.number
    }

    /// The number of lanes in a wave.
    pub fn wave_size(&self) -> u32 {
        u32::from(self.subtarget.lane_mask_size()) * u32::BITS
    }

    /// Whether a function with no calling convention is a kernel, as it is on the generic processors.
    pub fn plain_functions_are_kernels(&self) -> bool {
        self.stands_in
    }

    /// How traps reach their handler.
    pub fn trap_abi(&self) -> TrapAbi {
        if self.os != Os::Hsa || !self.subtarget.has(feature::TRAP_HANDLER) {
            TrapAbi::NoHandler
        } else if self.subtarget.has(feature::LEGACY_TRAP_ABI) {
            TrapAbi::Legacy
        } else {
            TrapAbi::Shipped
        }
    }

    /// Whether the handler of a trap, or of a debug trap, expects the queue pointer in `s[0:1]`.
    pub fn trap_takes_queue_pointer(&self, debug: bool) -> bool {
        let abi = self.trap_abi();
        let when = if debug { abi.debug_trap_takes_queue } else { abi.trap_takes_queue };
        when.is_some_and(|when| when.holds(&self.subtarget))
    }

    /// Where a kernel finds the queue pointer.
    pub fn queue_pointer(&self) -> Source {
        if self.has_descriptors() { Source::Hidden(HiddenArgument::QueuePtr) } else { Source::Input(Input::QueuePtr) }
    }

    /// Where a kernel finds the aperture of LDS if `shared`, or else of scratch memory.
    pub fn aperture(&self, shared: bool) -> Aperture {
        let (hidden, field) = if shared {
            (HiddenArgument::SharedBase, QueueField::SharedBase)
        } else {
            (HiddenArgument::PrivateBase, QueueField::PrivateBase)
        };
        if !hidden.when.holds(&self.subtarget) {
            Aperture::Register
        } else if self.has_descriptors() {
            Aperture::Hidden(hidden)
        } else {
            Aperture::Queue { offset: field.offset }
        }
    }

    /// A hidden argument's distance from the first, or `None` if this system does not pass it.
    pub fn hidden_offset(&self, argument: HiddenArgument) -> Option<u32> {
        match self.os {
            Os::Hsa if self.has_descriptors() => Some(argument.offset),
            Os::Hsa => argument.v2_offset,
            _ => None,
        }
    }

    /// How a function reaches its private memory.
    pub fn scratch_source(&self, kind: FunctionKind) -> ScratchSource {
        match kind {
            _ if self.subtarget.has(feature::ARCHITECTED_FLAT_SCRATCH) => ScratchSource::Architected,
            FunctionKind::Callable => ScratchSource::UserSgprs,
            FunctionKind::Kernel if matches!(self.os, Os::Hsa | Os::Mesa) => ScratchSource::UserSgprs,
            _ if self.os == Os::Mesa => ScratchSource::Mesa,
            _ if self.os == Os::Pal => ScratchSource::Pal,
            _ => ScratchSource::Relocated,
        }
    }

    /// The triple, the processor, and the settings that the code depends on: `amdgcn-amd-amdhsa--gfx90a:xnack-`.
    pub fn target_id(&self) -> String {
        let mut id = format!("{}-{}", self.triple, self.machine.processor);
        for (name, setting) in [(":sramecc", self.sramecc), (":xnack", self.xnack)] {
            if let Some(suffix) = setting.suffix {
                id.extend([name, suffix]);
            }
        }
        id
    }

    /// Whether each kernel has a descriptor in `.rodata`.
    pub(crate) fn has_descriptors(&self) -> bool {
        self.os == Os::Hsa && self.version != CodeObjectVersion::V2
    }

    /// Whether the functions' register settings go into an `.AMDGPU.config` section.
    pub(crate) fn has_config(&self) -> bool {
        matches!(self.os, Os::Mesa | Os::None)
    }

    /// Whether filler must follow the last function. Mesa adds its own.
    pub(crate) fn pads_code(&self) -> bool {
        !self.has_config()
    }

    /// Whether an `amd_kernel_code_t` stands before each kernel's code.
    pub(crate) fn has_kernel_code(&self) -> bool {
        self.os == Os::Mesa || (self.os == Os::Hsa && self.version == CodeObjectVersion::V2)
    }
}

pub(crate) fn is_possibly_on(setting: Setting) -> bool {
    matches!(setting, Setting::Any | Setting::On)
}

fn setting(subtarget: &Subtarget, support: Feature, feature: Feature) -> Setting {
    match subtarget.requested(feature) {
        _ if !subtarget.has(support) => Setting::Unsupported,
        None => Setting::Any,
        Some(true) => Setting::On,
        Some(false) => Setting::Off,
    }
}

/// The triple with all its parts, and its system.
fn parse_triple(triple: &str) -> Result<(String, Os), Error> {
    let mut parts: Vec<&str> = triple.split('-').collect();
    if parts[0] != "amdgcn" {
        return Err(Error::Triple(triple.to_owned()));
    }
    let os_named = |name: &str| Os::ALL.iter().copied().find(|&os| os != Os::None && os.name == name);
    if parts.get(1).is_some_and(|vendor| os_named(vendor).is_some()) {
        parts.insert(1, "");
    }
    let part = |index: usize| parts.get(index).copied().filter(|part| !part.is_empty());
    let (vendor, os) = (part(1).unwrap_or("unknown"), part(2).unwrap_or(Os::None.name));
    Ok((format!("amdgcn-{vendor}-{os}-{}", part(3).unwrap_or("")), os_named(os).unwrap_or(Os::None)))
}
