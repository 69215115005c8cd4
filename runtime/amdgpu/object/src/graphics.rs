//! The register settings that Mesa and PAL read instead of a descriptor.

use std::collections::BTreeMap;

use opsmith_amdgpu_isa::bits::{ComputePgmRsrc2, TmpringSize};
use opsmith_amdgpu_isa::table::{ConfigRegister, PixelInput};
use rmpv::Value;

use crate::metadata::{Map, map};
use crate::program::Summary;
use crate::{Function, FunctionKind, ShaderStage};

pub(crate) const CONFIG_SECTION: &str = ".AMDGPU.config";

fn stage(function: &Function) -> ShaderStage {
    if let FunctionKind::Shader(stage) = function.kind { stage } else { ShaderStage::Compute }
}

/// The registers that start a function, apart from the size of its scratch memory.
fn registers(function: &Function, summary: &Summary) -> Vec<(ConfigRegister, u32)> {
    let (stage, program) = (stage(function), &summary.program);
    if stage == ShaderStage::Compute {
        return vec![(stage.rsrc1, program.rsrc1.0), (stage.rsrc2, program.rsrc2.0)];
    }
    // The other stages' registers agree with the compute ones only in these fields.
    let (mut rsrc1, mut rsrc2) = (program.rsrc1, ComputePgmRsrc2::default());
    rsrc1.set_wgp_mode(false);
    rsrc1.set_memory_ordered(false);
    rsrc1.set_forward_progress(false);
    rsrc1.0 |= u32::from(program.rsrc1.memory_ordered()) << stage.memory_ordered_bit;
    rsrc1.0 |= stage.wgp_mode_bit.map_or(0, |bit| u32::from(program.rsrc1.wgp_mode()) << bit);
    rsrc2.set_scratch(program.rsrc2.scratch());
    let mut registers = vec![(stage.rsrc1, rsrc1.0), (stage.rsrc2, rsrc2.0)];
    if stage == ShaderStage::Pixel {
        let inputs = pixel_inputs(function.resources.argument_vgprs);
        registers.extend([(ConfigRegister::PixelInputs, inputs), (ConfigRegister::PixelInputSlots, inputs)]);
    }
    registers
}

/// Enables the first inputs, until they fill the VGPRs of the arguments. The hardware hangs without any.
fn pixel_inputs(vgprs: u32) -> u32 {
    let starts = PixelInput::ALL.iter().scan(0, |next, input| Some(std::mem::replace(next, *next + input.vgprs)));
    (1 << starts.take_while(|&start| start < vgprs.max(1)).count()) - 1
}

/// A function's words in `.AMDGPU.config`.
pub(crate) fn config_words(function: &Function, summary: &Summary) -> impl Iterator<Item = u32> + use<> {
    let mut scratch = TmpringSize::default();
    scratch.set_wave_blocks(summary.scratch_blocks);
    let is_compute = stage(function) == ShaderStage::Compute;
    let rest = [
        (if is_compute { ConfigRegister::ComputeScratch } else { ConfigRegister::ShaderScratch }, scratch.0),
        (ConfigRegister::SpilledSgprs, summary.resources.sgpr_spills),
        (ConfigRegister::SpilledVgprs, summary.resources.vgpr_spills),
    ];
    registers(function, summary).into_iter().chain(rest).flat_map(|(register, value)| [register.address, value])
}

/// The PAL metadata of a module. A pipeline has one function for each stage, so the last one counts.
pub(crate) fn pal_metadata(functions: &[Function], summaries: &[Summary]) -> Value {
    let (mut stages, mut callables, mut settings) = (Map::default(), Map::default(), Map::default());
    let mut wave32_bits = BTreeMap::<ConfigRegister, u32>::new();
    for (function, summary) in functions.iter().zip(summaries) {
        let mut entry = Map::default();
        entry.set(".sgpr_count", summary.sgprs).set(".vgpr_count", summary.vgprs.max(1));
        let scratch_bytes = summary.resources.scratch_bytes;
        if function.kind == FunctionKind::Callable {
            entry.set(".stack_frame_size_in_bytes", scratch_bytes);
            callables.replace(function.name.as_str(), entry.finish());
            continue;
        }
        let name = stage(function).name;
        entry.set(".entry_point", format!("_amdgpu_{name}_main")).set(".entry_point_symbol", function.name.as_str());
        entry.set(".scratch_memory_size", scratch_bytes.next_multiple_of(16));
        if summary.program.properties.wave32() {
            entry.set(".wavefront_size", 32);
            if let FunctionKind::Shader(stage) = function.kind {
                *wave32_bits.entry(stage.wave32_register).or_default() |= 1 << stage.wave32_bit;
            }
        }
        stages.replace(format!(".{name}"), entry.finish());
        // PAL numbers the registers by dwords.
        registers(function, summary)
            .into_iter()
            .for_each(|(register, value)| settings.replace(register.address / 4, value));
    }
    wave32_bits.into_iter().for_each(|(register, bits)| settings.replace(register.address / 4, bits));
    let mut pipeline = Map::default();
    for (key, part) in [(".hardware_stages", stages), (".registers", settings), (".shader_functions", callables)] {
        pipeline.set_some(key, (!part.is_empty()).then(|| part.finish()));
    }
    map([("amdpal.pipelines", Value::Array(vec![pipeline.finish()]))])
}
