//! The shape of a launch, for the emulator of any GPU.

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
    /// Whether to report each instruction to the observer of the run.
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
}

/// The coordinates of number `index` in a box, in which X changes fastest.
pub fn coordinates(index: u32, [x, y, _]: [u32; 3]) -> [u32; 3] {
    [index % x, index / x % y, index / x / y]
}
