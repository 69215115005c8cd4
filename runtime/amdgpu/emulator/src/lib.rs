//! A strict emulator of AMD GPUs, from gfx6 to gfx12.
//!
//! It runs one kernel of a code object, whoever compiled it, and stops at whatever hardware would get wrong only
//! sometimes: a missing wait, a hazard, an access out of bounds. What each instruction computes is generated from the
//! definitions.
//!
//! ```
//! use opsmith_amdgpu_emulator::{Argument, Launch, Program};
//!
//! # use opsmith_amdgpu_object::{Environment, TargetOptions, assembly};
//! # let target = TargetOptions { triple: "amdgcn-amd-amdhsa", cpu: "gfx900", ..Default::default() };
//! # let source = "store_ids: s_load_dwordx2 s[0:1], s[0:1], 0\n s_waitcnt 0\n global_store_byte v0, v0, s[0:1]\n s_endpgm
//! #     .rodata\n .p2align 6\n .amdhsa_kernel store_ids\n .amdhsa_user_sgpr_kernarg_segment_ptr 1
//! #     .amdhsa_next_free_vgpr 1\n .amdhsa_next_free_sgpr 3\n .end_amdhsa_kernel";
//! # let hsaco = assembly::link(assembly::assemble(&Environment::new(&target)?, source, &Default::default()).object)?;
//! // Each work-item of this kernel stores its id in its own byte.
//! let program = Program::load(&hsaco)?;
//! let mut arguments = [Argument::Buffer(vec![0; 4])];
//! let stats = program.run(&Launch::new([1, 1, 1], [4, 1, 1]), &mut arguments)?;
//! assert_eq!((arguments[0].buffer(), stats.steps), (Some(&[0, 1, 2, 3][..]), 4));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod alu;
mod arguments;
mod code;
mod dispatch;
mod error;
mod hooks;
mod launch;
mod memory;
mod setup;
mod trace;
mod wave;

#[allow(dead_code)]
mod semantics {
    opsmith_macros::include_target!(semantics);
}

use opsmith_amdgpu_object::CodeObject;

pub use arguments::Argument;
pub use error::{Error, Fault, Site};
pub use opsmith_semantics::launch::Launch;

/// A code object, loaded and ready to run any number of times.
#[derive(Clone, Debug)]
pub struct Program {
    object: CodeObject,
}

/// What a run took, summed over all waves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// The instructions executed, less those that only pass time, such as waits.
    pub instructions: u64,
    /// One for each instruction executed, and a wait lasts until what it awaits is ready.
    pub cycles: u64,
    /// All the instructions executed. [`Launch::max_steps`] limits this.
    pub steps: u64,
}

/// Something that happens while a kernel runs.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// An instruction has run. This comes only if [`Launch::trace`] is set.
    Step {
        /// The instruction.
        site: &'a Site,
        /// The registers that it changed, as in `s4=0x10 scc=0x1`.
        changes: &'a str,
    },
    /// A wave has reached `llvm.debugtrap`. It goes on.
    DebugTrap(&'a Site),
    /// About a million more instructions have run.
    Progress {
        /// How many have in all.
        steps: u64,
        /// How many workgroups have ended.
        workgroups: u64,
    },
}

impl Program {
    /// The most bytes that a launch's buffers may have together, and the most scratch memory for one workgroup.
    pub const MAX_MEMORY: usize = 1 << 30;

    /// Loads a relocatable or a shared code object.
    pub fn load(bytes: &[u8]) -> Result<Self, Error> {
        let object = CodeObject::load(bytes, memory::CODE_BASE).map_err(|error| Error::Object(error.to_string()))?;
        Ok(Self { object })
    }

    /// The names of its kernels.
    pub fn kernels(&self) -> impl Iterator<Item = &str> {
        self.object.kernels.iter().map(|kernel| kernel.name.as_str())
    }

    /// Runs a kernel to its end. Its buffers change in place, and after an error they hold what it had written.
    ///
    /// The code object's own variables start afresh on each run.
    pub fn run(&self, launch: &Launch<'_>, arguments: &mut [Argument]) -> Result<Stats, Error> {
        self.run_observed(launch, arguments, &mut |_| {})
    }

    /// The same as [`run`](Self::run), telling `observer` what happens.
    pub fn run_observed(
        &self,
        launch: &Launch<'_>,
        arguments: &mut [Argument],
        observer: &mut dyn FnMut(Event<'_>),
    ) -> Result<Stats, Error> {
        let kernel = launch::choose(launch, &self.object)?;
        launch::check(launch, kernel)?;
        let (setup, mut blocks) = setup::Setup::new(&self.object, kernel, launch, arguments)?;
        let memory = memory::Memory::new(setup::regions(&mut blocks, arguments));
        dispatch::run(&setup, &code::Code::new(&self.object, kernel), memory, observer)
    }
}
