//! Whether a launch suits a kernel.

use opsmith_amdgpu_isa::feature;
use opsmith_amdgpu_object::{CodeObject, Input, LoadedKernel};

use crate::{Error, Launch};

pub fn choose<'o>(launch: &Launch<'_>, object: &'o CodeObject) -> Result<&'o LoadedKernel, Error> {
    let names = || object.kernels.iter().map(|kernel| kernel.name.as_str()).collect::<Vec<_>>().join(", ");
    match (launch.kernel, &object.kernels[..]) {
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

pub fn check(launch: &Launch<'_>, kernel: &LoadedKernel) -> Result<(), Error> {
    let Launch { grid, block, .. } = *launch;
    let count = |sizes: [u32; 3]| sizes.into_iter().map(u128::from).product::<u128>();
    let (name, allowed) = (&kernel.name, kernel.launch);
    let most = allowed.max_workgroup_size.min(opsmith_amdgpu_object::Launch::default().max_workgroup_size);
    let problem = if grid.contains(&0) || block.contains(&0) {
        "a grid or a block has a size of zero".into()
    } else if count(block) > most.into() {
        format!("the block has {} work-items, and `{name}` allows at most {most}", count(block))
    } else if let Some([x, y, z]) = allowed.required_size.filter(|&required| required != block) {
        format!("`{name}` requires a block of {x},{y},{z}")
    } else if count(grid) > Launch::MAX_WORKGROUPS.into() {
        format!("the grid has {} workgroups, and the emulator runs at most {}", count(grid), Launch::MAX_WORKGROUPS)
    } else if (0..3).any(|axis| grid[axis].checked_mul(block[axis]).is_none()) {
        "a grid may have at most 4294967295 work-items along an axis".into()
    } else if kernel.subtarget.has(feature::ARCHITECTED_SGPRS)
        && grid[1].max(grid[2]) > 1 << Input::WorkgroupIdY.packed_width
    {
        format!("{} has at most 65536 workgroups along Y and Z", kernel.subtarget.name())
    } else if kernel.f32_round_mode | kernel.f16_f64_round_mode != 0 {
        format!("`{name}` asks for a rounding mode, and the emulator rounds only to the nearest")
    } else {
        return Ok(());
    };
    Err(Error::Launch(problem))
}

/// How many axes count, as a runtime tells a kernel.
pub fn dimensions(launch: &Launch<'_>) -> u64 {
    (1..3).rev().find(|&axis| launch.grid[axis] > 1 || launch.block[axis] > 1).unwrap_or(0) as u64 + 1
}
