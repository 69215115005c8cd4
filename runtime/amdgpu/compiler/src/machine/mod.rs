//! From selected machine IR to a function's final code.

mod branches;
mod copies;
mod dual;
mod emit;
mod inputs;
mod latency;
mod matrix;
mod registers;
mod scratch;
mod shrink;
#[cfg(test)]
mod tests;

use std::fmt;

use opsmith_amdgpu_isa::file::{AGPR, SGPR, VGPR};
use opsmith_amdgpu_isa::form;
use opsmith_amdgpu_object::{Budget, Environment, FunctionKind, Input, InputLayout, Inputs, Resources};
use opsmith_amdgpu_timing::{Rules, insert_timing};
use opsmith_engine::mir::{self, VReg};
use opsmith_engine::regalloc::{self, Allocator};
use opsmith_mc::{Listing, Subtarget};

use registers::{Places, Registers};

/// The names under which a [`Finisher`] shows its work, in order.
pub const PASSES: &[&str] = &[
    "inputs",
    "prepare",
    "schedule",
    "spill",
    "allocate",
    "emit",
    "pair",
    "waits",
    "hazards",
    "issue-hints",
    "relax-branches",
];

/// How a function meets its surroundings.
#[derive(Clone, Copy, Debug)]
pub struct Abi<'a> {
    /// How it is entered.
    pub kind: FunctionKind,
    /// The results of a kernel's `ENTRY`, and what each is.
    pub inputs: &'a [(VReg, Input)],
    /// The registers that it may use.
    pub budget: Budget,
    /// Whether it has a trap or a debug trap.
    pub traps: bool,
    /// Whether a generic pointer may reach private memory.
    pub flat_scratch: bool,
    /// Whether a generic pointer may reach the LDS.
    pub flat_reaches_lds: bool,
    /// How to find scratch memory, where the function is given no descriptor for it.
    pub driver: Driver,
}

/// What it takes to make a descriptor for scratch memory from what a graphics driver provides.
#[derive(Clone, Copy, Debug, Default)]
pub struct Driver {
    /// How many SGPRs the driver fills for a shader.
    pub argument_sgprs: u32,
    /// The id of the first of the symbols that the driver defines.
    pub first_symbol: u32,
    /// The high half of the address of PAL's table, unless it is that of the code.
    pub table_high: Option<u32>,
}

/// How much work to do.
#[derive(Clone, Copy, Debug)]
pub struct Options {
    /// Verify the code between passes, and prove the allocation.
    pub verify: bool,
    /// Check that each instruction can be encoded, even if only its text is wanted.
    pub check_encodings: bool,
    /// Schedule it, pair instructions, and add hints for their issue.
    pub optimize: bool,
}

/// A function after some pass.
#[derive(Clone, Copy, Debug)]
pub enum Stage<'a> {
    /// Up to register allocation.
    Mir(&'a mir::Function, &'a Subtarget),
    /// After it.
    Listing(&'a Listing, &'a Subtarget),
}

impl fmt::Display for Stage<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Mir(function, subtarget) => mir::display(function, subtarget).fmt(f),
            Self::Listing(listing, subtarget) => (0..listing.blocks.len()).try_for_each(|block| {
                writeln!(f, "bb{block}:")?;
                listing.block(block).iter().try_for_each(|inst| match inst.form {
                    form::DUAL_X => write!(f, "  {} ::", subtarget.display(inst)),
                    form::DUAL_Y => writeln!(f, " {}", subtarget.display(inst)),
                    _ => writeln!(f, "  {}", subtarget.display(inst)),
                })
            }),
        }
    }
}

/// A function in real instructions and registers, with no waits yet.
pub struct Allocated {
    listing: Listing,
    places: Places,
    layout: Option<InputLayout>,
    sgpr_spills: u32,
    vgpr_spills: u32,
    flat_reaches_lds: bool,
}

/// A function's final code, and what it needs.
#[derive(Clone, Debug)]
pub struct Finished {
    /// The code, with its waits.
    pub listing: Listing,
    /// The inputs to enable.
    pub inputs: Inputs,
    /// Its registers and private memory.
    pub resources: Resources,
}

/// Why a function could not be finished.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Error {
    #[error(transparent)]
    Allocation(#[from] regalloc::Error),
    #[error("after {pass}: {error}")]
    Verify { pass: &'static str, error: mir::VerifyError },
    #[error("bad machine code: {inst}: {problem}")]
    Illegal { inst: String, problem: String },
    #[error("a generic pointer may reach private memory, and this system does not set that up for such a function")]
    NoFlatScratch,
    #[error("it needs too much private memory")]
    FrameTooLarge,
}

/// The passes from selected machine IR on, with buffers that serve one function after another.
#[derive(Debug)]
pub struct Finisher<'a> {
    env: &'a Environment,
    rules: Rules,
    allocator: Allocator,
    emitter: emit::Buffers,
    pairer: dual::Pairer<'a>,
}

impl<'a> Finisher<'a> {
    /// A finisher for the functions of one module.
    pub fn new(env: &'a Environment) -> Self {
        Self {
            env,
            rules: Rules::new(env.subtarget()),
            allocator: Allocator::default(),
            emitter: emit::Buffers::default(),
            pairer: dual::Pairer::new(env.subtarget()),
        }
    }

    /// The processor's rules of timing.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Turns a function in SSA form into real instructions. `observer` sees it after each of the [`PASSES`].
    pub fn allocate(
        &mut self,
        mut code: mir::Function,
        abi: &Abi,
        options: &Options,
        observer: &mut dyn FnMut(&'static str, Stage),
    ) -> Result<Allocated, Error> {
        let (env, subtarget, allocator) = (self.env, self.env.subtarget(), &mut self.allocator);
        let mut after = |pass: &'static str, function: &mir::Function, is_ssa: bool| {
            observer(pass, Stage::Mir(function, subtarget));
            let verified = if options.verify && is_ssa { mir::verify(function, subtarget) } else { Ok(()) };
            verified.map_err(|error| Error::Verify { pass, error })
        };
        let function = &mut code;
        let entry = inputs::Entry::unpack(function, abi, subtarget);
        let mut registers = Registers::survey(function, abi, env)?;
        after("inputs", function, true)?;
        allocator.prepare(function, subtarget);
        after("prepare", function, true)?;
        if options.optimize {
            allocator.schedule(function, subtarget, &latency::Latencies::new(subtarget, abi));
        }
        after("schedule", function, true)?;
        let mut unspilled = options.verify.then(|| function.clone());
        let scalar_budget = registers.scalar_budget(allocator.pressure());
        let sgpr_spills = allocator.spill(function, &scalar_budget, SGPR)?;
        let vector_budget = registers.vector_budget(allocator.pressure());
        let vgpr_spills =
            allocator.spill(function, &vector_budget, VGPR)? + allocator.spill(function, &vector_budget, AGPR)?;
        after("spill", function, false)?;
        let budget = registers.final_budget(allocator.pressure())?;
        let layout = entry.place([Some(&mut *function), unspilled.as_mut()], abi, registers.needs_scratch(), env);
        let used = allocator.allocate(function, &budget)?;
        after("allocate", function, false)?;
        if let Some(unspilled) = &unspilled {
            regalloc::check(unspilled, function, &budget)?;
        }

        let places = registers.finish(&budget, used)?;
        let listing = self.emitter.emit(function, subtarget, &places, layout.as_ref());
        observer("emit", Stage::Listing(&listing, subtarget));
        Ok(Allocated { listing, places, layout, sgpr_spills, vgpr_spills, flat_reaches_lds: abi.flat_reaches_lds })
    }

    /// Runs the rest of the [`PASSES`], which give the code its timing.
    pub fn finish(
        &mut self,
        allocated: Allocated,
        options: &Options,
        observer: &mut dyn FnMut(&'static str, Stage),
    ) -> Result<Finished, Error> {
        let Allocated { mut listing, places, layout, sgpr_spills, vgpr_spills, flat_reaches_lds } = allocated;
        let subtarget = self.env.subtarget();
        let mut after = |pass: &'static str, listing: &Listing| observer(pass, Stage::Listing(listing, subtarget));
        if options.optimize {
            self.pairer.pair(&mut listing);
        }
        after("pair", &listing);
        let is_callable = places.kind == FunctionKind::Callable;
        let timing = opsmith_amdgpu_timing::Options { is_callable, flat_reaches_lds, hints: options.optimize };
        insert_timing(&self.rules, &mut listing, timing, &mut after);
        branches::relax(&mut listing, subtarget, &self.rules, places.scalar_temp)?;
        after("relax-branches", &listing);
        if options.check_encodings {
            (0..listing.insts.len()).try_for_each(|index| size_at(&listing.insts, index, subtarget).map(drop))?;
        }

        let resources =
            Resources { sgpr_spills, vgpr_spills, ..places.resources(&listing, subtarget, layout.as_ref()) };
        Ok(Finished { listing, inputs: layout.map_or_else(Inputs::default, |layout| layout.enabled()), resources })
    }
}

/// Checks the instruction at `index`, and returns its size. The second of a pair has the size of both.
fn size_at(insts: &[opsmith_mc::Inst], index: usize, subtarget: &Subtarget) -> Result<usize, Error> {
    let (inst, mut bytes) = (&insts[index], Vec::new());
    let size = match inst.form {
        form::DUAL_X if insts.get(index + 1).is_some_and(|next| next.form == form::DUAL_Y) => Ok(0),
        form::DUAL_Y if index > 0 => subtarget.encode_pair(&insts[index - 1], inst, &mut bytes).map(|_| bytes.len()),
        _ => subtarget.size(inst),
    };
    size.map_err(|error| Error::Illegal { inst: subtarget.display(inst), problem: error.to_string() })
}
