//! The shape of a launch, and its limits.

use opsmith_amdgpu_isa::feature;
use opsmith_amdgpu_object::{CodeObject, LoadedKernel};

use crate::Error;

/// Which kernel to run, and on how many work-items.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Launch<'a> {
    /// The kernel's name. It may be left out if there is only one.
    pub kernel: Option<&'a str>,
    /// How many workgroups there are along each axis.
    pub grid: [u32; 3],
    /// How many work-items each has along each axis.
    pub block: [u32; 3],
    /// The most instructions that all waves together may run.
    pub max_steps: u64,
    /// Whether to report each instruction as an [`Event::Step`](crate::Event::Step).
    pub trace: bool,
}

impl Launch<'_> {
    /// The usual [`max_steps`](Self::max_steps).
    pub const DEFAULT_MAX_STEPS: u64 = 1_000_000_000;
    /// The most workgroups in a grid.
    pub const MAX_WORKGROUPS: u64 = 1 << 24;

    /// A launch of the only kernel.
    pub fn new(grid: [u32; 3], block: [u32; 3]) -> Self {
        Launch { kernel: None, grid, block, max_steps: Self::DEFAULT_MAX_STEPS, trace: false }
    }

    pub(crate) fn choose<'o>(&self, object: &'o CodeObject) -> Result<&'o LoadedKernel, Error> {
        let names = || object.kernels.iter().map(|kernel| kernel.name.as_str()).collect::<Vec<_>>().join(", ");
        match (self.kernel, &object.kernels[..]) {
            (_, []) => Err("the code object has no kernel".into()),
            (None, [only]) => Ok(only),
            (None, _) => Err(format!("name the kernel to run, which is one of {}", names())),
            (Some(name), kernels) => kernels
                .iter()
                .find(|kernel| kernel.name == name)
                .ok_or_else(|| format!("there is no kernel `{name}`, only {}", names())),
        }
        .map_err(Error::Launch)
    }

    pub(crate) fn check(&self, kernel: &LoadedKernel) -> Result<(), Error> {
        let Launch { grid, block, .. } = *self;
        let count = |sizes: [u32; 3]| sizes.into_iter().map(u128::from).product::<u128>();
        let (name, allowed) = (&kernel.name, kernel.launch);
        let most = allowed.max_workgroup_size.min(opsmith_amdgpu_object::Launch::default().max_workgroup_size);
        let problem = if grid.contains(&0) || block.contains(&0) {
            "a grid or a block has a size of zero".into()
        } else if count(block) > most.into() {
            format!("the block has {} work-items, and `{name}` allows at most {most}", count(block))
        } else if let Some([x, y, z]) = allowed.required_size.filter(|&required| required != block) {
            format!("`{name}` requires a block of {x},{y},{z}")
        } else if count(grid) > Self::MAX_WORKGROUPS.into() {
            format!("the grid has {} workgroups, and the emulator runs at most {}", count(grid), Self::MAX_WORKGROUPS)
        } else if (0..3).any(|axis| grid[axis].checked_mul(block[axis]).is_none()) {
            "a grid may have at most 4294967295 work-items along an axis".into()
        } else if kernel.subtarget.has(feature::ARCHITECTED_SGPRS) && grid[1].max(grid[2]) > 1 << 16 {
            format!("{} has at most 65536 workgroups along Y and Z", kernel.subtarget.name())
        } else if kernel.f32_round_mode | kernel.f16_f64_round_mode != 0 {
            format!("`{name}` asks for a rounding mode, and the emulator rounds only to the nearest")
        } else {
            return Ok(());
        };
        Err(Error::Launch(problem))
    }

    /// How many axes count, as a runtime tells a kernel.
    pub(crate) fn dimensions(&self) -> u64 {
        (1..3).rev().find(|&axis| self.grid[axis] > 1 || self.block[axis] > 1).unwrap_or(0) as u64 + 1
    }
}

/// The coordinates of number `index` in a box, in which X changes fastest.
pub fn coordinates(index: u32, [x, y, _]: [u32; 3]) -> [u32; 3] {
    [index % x, index / x % y, index / x / y]
}
