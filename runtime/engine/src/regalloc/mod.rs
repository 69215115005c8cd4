//! Register allocation: spill until the values fit, then colour them in one walk.
//!
//! The passes of an [`Allocator`] run in the order of its methods. Afterwards every operand has its unit, and the
//! generic pseudos that remain are plain moves, which [`ParallelCopy`] puts in order and the target lowers.

mod affinity;
mod assign;
mod budget;
mod check;
mod constraints;
mod edges;
mod far;
mod occupancy;
mod parallel_copy;
mod place;
mod prepare;
mod shuffle;
mod spill;

use opsmith_mc::{RegisterFile, Subtarget};

pub use budget::Budget;
pub use check::check;
pub use parallel_copy::{Move, ParallelCopy, Source, Step, for_each_move};

use crate::mir::{Bank, Function, Liveness, MAX_FILES, Pressure};

/// Why a function could not be allocated.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// Spilling cannot help: one instruction needs more than the budget, or the spill slots have run out.
    #[error("ran out of {0} registers")]
    OutOfRegisters(&'static str),
    /// A register is read on a path that does not write it.
    #[error("%{0} is used where it may not have been defined")]
    Undefined(u32),
    /// The checker found a mistake.
    #[error("wrong register allocation in bb{block}: {problem}")]
    Wrong {
        /// The block that it is in.
        block: u32,
        /// What is wrong.
        problem: String,
    },
}

impl Error {
    fn out_of(bank: Bank, subtarget: &Subtarget) -> Self {
        Self::OutOfRegisters(subtarget.isa().file(bank.file()).name)
    }
}

/// The register allocator's passes, with buffers that serve one function after another.
#[derive(Debug, Default)]
pub struct Allocator {
    liveness: Liveness,
    prepare: prepare::Buffers,
    far: far::Far,
    assign: assign::Buffers,
    scheduler: crate::schedule::Scheduler,
}

impl Allocator {
    /// Deletes dead code, and adds the copies that let parts of tuples and operands of phis find their own places.
    pub fn prepare(&mut self, function: &mut Function, subtarget: &Subtarget) {
        self.prepare.run(function, subtarget);
        self.far = far::Far::default();
        if !self.liveness.compute_within(function, subtarget, far::most_live_entries(function)) {
            self.far.run(function, subtarget);
            self.liveness.compute(function, subtarget);
        }
    }

    /// Reorders each block's body to hide the latency of loads.
    pub fn schedule(&mut self, function: &mut Function, subtarget: &Subtarget, model: &impl crate::schedule::Model) {
        self.scheduler.run(function, subtarget, &mut self.liveness, model);
    }

    /// An upper bound on the units that the function needs at once, as the last pass left it.
    pub fn pressure(&self) -> Pressure {
        let mut pressure = self.liveness.pressure();
        files().for_each(|file| pressure[Bank::slots(file)] += self.far.units(file));
        pressure
    }

    /// Moves values of `file` to spill slots until the rest fit the budget, and returns how many units it stored.
    pub fn spill(&mut self, function: &mut Function, budget: &Budget, file: RegisterFile) -> Result<u32, Error> {
        if self.pressure()[Bank::registers(file)] <= budget.capacity(file) {
            return Ok(self.far.stored(file));
        }
        let stored = spill::run(function, &self.liveness, budget, file)?;
        self.liveness.compute(function, budget.subtarget());
        Ok(stored + self.far.stored(file))
    }

    /// Gives every operand its unit, and puts the copies that phis need on the edges. It may append blocks.
    ///
    /// Returns how many units of each bank, counted from its first, cover all that it used.
    pub fn allocate(&mut self, function: &mut Function, budget: &Budget) -> Result<Pressure, Error> {
        if self.far.is_empty() {
            return self.assign.run(function, &self.liveness, budget);
        }
        let mut rest = budget.clone();
        files().for_each(|file| rest.withhold_slots(file, self.far.units(file)));
        let used = self.assign.run(function, &self.liveness, &rest)?;
        self.far.link(function, budget);
        Ok(files().fold(used, |mut used, file| {
            used[Bank::slots(file)] += self.far.units(file);
            used
        }))
    }
}

fn files() -> impl Iterator<Item = RegisterFile> {
    (0..MAX_FILES as u8).map(RegisterFile)
}
