//! A strict emulator. What each ALU instruction computes is generated from the definitions.

mod check;
mod memory;
mod wave;

use opsmith_mc::Subtarget;
use opsmith_semantics::launch::{Launch, coordinates};

pub(crate) use self::check::check;
use self::memory::Memory;
use self::wave::{LANES, Wave};
use crate::elf;
use crate::isa::table::Fact;
use crate::isa::{ISA, default_processor};
use crate::program::Program;

#[allow(dead_code)]
mod semantics {
    opsmith_macros::include_target!(semantics);
}

/// What is passed for one of a kernel's parameters. An object does not list those, so nothing checks that they match.
#[derive(Debug)]
#[non_exhaustive]
pub enum Argument<'a> {
    /// The little-endian bytes of a number or a vector. It is aligned to its size, rounded up to a power of two.
    Value(Vec<u8>),
    /// Global memory, whose 32-bit address is passed. It changes in place.
    Buffer(&'a mut [u8]),
}

/// What a run took, summed over all waves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// The instructions of all three kinds.
    pub instructions: u64,
    /// The same, with a bundle counted once.
    pub cycles: u64,
}

/// Why a kernel did not start, or did not finish.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RunError {
    /// The object, the launch or the arguments are unusable.
    #[error("{0}")]
    Input(String),
    /// The kernel does what hardware would get wrong, or what the emulator cannot do. The text says where.
    #[error("the kernel faulted: {0}")]
    Fault(String),
}

/// How many workgroups there are, and how many work-items each has.
fn counts(launch: &Launch<'_>) -> Result<(u32, u32), String> {
    let count = |sizes: [u32; 3]| sizes.into_iter().try_fold(1u32, u32::checked_mul);
    let most = Fact::WorkgroupSize.value;
    let fits = (0..3).all(|axis| launch.grid[axis].checked_mul(launch.block[axis]).is_some());
    match (
        count(launch.grid).filter(|&groups| fits && u64::from(groups) <= Launch::MAX_WORKGROUPS),
        count(launch.block).filter(|&items| items <= most),
    ) {
        (Some(0), _) | (_, Some(0)) => Err("a grid or a block has a size of zero".into()),
        (_, None) => Err(format!("a block may have at most {most} work-items")),
        (None, _) => Err(format!(
            "a grid may have at most {} workgroups, and {} work-items along an axis",
            Launch::MAX_WORKGROUPS,
            u32::MAX
        )),
        (Some(groups), Some(items)) => Ok((groups, items)),
    }
}

/// Something that happens while a kernel runs.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// An instruction has run, as this line describes. This comes only if [`Launch::trace`] is set.
    Step(&'a str),
    /// About a million more instructions have run.
    Progress {
        /// How many have in all.
        steps: u64,
        /// How many workgroups have ended.
        workgroups: u64,
    },
}

/// Runs a kernel of an object to its end, whoever compiled it.
///
/// # Errors
/// After a fault the buffers hold what the kernel had written.
pub fn run(
    object: &[u8],
    launch: &Launch<'_>,
    arguments: &mut [Argument<'_>],
    observer: &mut dyn FnMut(Event<'_>),
) -> Result<Stats, RunError> {
    let subtarget = &Subtarget::new(&ISA, default_processor(), "").map_err(|it| RunError::Input(it.to_string()))?;
    let kernel = elf::load(object, launch.kernel).map_err(RunError::Input)?;
    let (groups, items) = counts(launch).map_err(RunError::Input)?;
    let memory = Memory::new(launch, arguments).map_err(RunError::Input)?;
    let flawed = |(at, flaw)| RunError::Fault(format!("{flaw}\n  at {}+{at:#x}", kernel.name));
    let program = Program::decode(subtarget, &kernel.code).map_err(flawed)?;
    check(&program, kernel.rows).map_err(flawed)?;

    let mut wave = Wave::new(subtarget, &kernel, memory);
    for group in 0..groups {
        let before = wave.stats.instructions;
        let mut step = |line: &str| observer(Event::Step(line));
        let mut trace = launch.trace.then_some::<&mut dyn FnMut(&str)>(&mut step);
        for first in (0..items).step_by(LANES) {
            let ids = (first..items).take(LANES).map(|item| coordinates(item, launch.block));
            wave.start(coordinates(group, launch.grid), first / LANES as u32, ids);
            wave.run(&program, launch.max_steps, &mut trace).map_err(RunError::Fault)?;
        }
        let steps = wave.stats.instructions;
        if steps >> 20 != before >> 20 {
            observer(Event::Progress { steps, workgroups: u64::from(group) + 1 });
        }
    }
    Ok(wave.stats)
}
