//! The metadata of code object versions 3 and later.

use opsmith_amdgpu_isa::bits::ComputePgmRsrc1;
use opsmith_amdgpu_isa::feature;
use opsmith_amdgpu_isa::table::AddressSpaceName;
use rmpv::Value;

use super::{KernelMetadata, Map, dimensions, items, map, number, numbers, text};
use crate::program::Summary;
use crate::{Access, Argument, ArgumentKind, Environment, Function, FunctionKind, HiddenArgument, Launch, Module};

const ACCESSES: [(Access, &str); 3] =
    [(Access::ReadOnly, "read_only"), (Access::WriteOnly, "write_only"), (Access::ReadWrite, "read_write")];
const QUALIFIERS: [(&str, &str); 4] =
    [("const", ".is_const"), ("restrict", ".is_restrict"), ("volatile", ".is_volatile"), ("pipe", ".is_pipe")];

pub(crate) fn describe(environment: &Environment, module: &Module, summaries: &[Summary]) -> Value {
    let kernels = module.functions.iter().zip(summaries).filter(|(function, _)| function.kind == FunctionKind::Kernel);
    let kernels = kernels.map(|(function, summary)| describe_kernel(environment, module, function, summary));
    map([
        ("amdhsa.kernels", kernels.collect()),
        ("amdhsa.target", environment.target_id().into()),
        ("amdhsa.version", numbers(environment.version.metadata_version)),
    ])
}

fn describe_kernel(environment: &Environment, module: &Module, function: &Function, summary: &Summary) -> Value {
    let (subtarget, program, launch) = (environment.subtarget(), &summary.program, &function.launch);
    let hidden = function.arguments.hidden(environment).map(|(argument, offset)| {
        map([(".offset", offset.into()), (".size", argument.size.into()), (".value_kind", argument.kind.into())])
    });
    let arguments: Value = function.arguments.explicit().iter().map(describe_argument).chain(hidden).collect();
    let mut kernel = Map::default();
    kernel
        .set_some(".agpr_count", subtarget.has(feature::MAI_INSTS).then_some(summary.resources.agprs))
        .set(".args", arguments)
        .set(".group_segment_fixed_size", program.lds_bytes)
        .set(".kernarg_segment_align", function.arguments.segment_align())
        .set(".kernarg_segment_size", program.kernarg_bytes)
        .set_some(".language", module.opencl_version.map(|_| "OpenCL C"))
        .set_some(".language_version", module.opencl_version.map(numbers))
        .set(".max_flat_workgroup_size", launch.max_workgroup_size)
        .set(".name", function.name.as_str())
        .set(".private_segment_fixed_size", program.scratch_bytes)
        .set_some(".reqd_workgroup_size", launch.required_size.map(numbers))
        .set(".sgpr_count", summary.sgprs)
        .set(".sgpr_spill_count", summary.resources.sgpr_spills)
        .set(".symbol", [&function.name, crate::descriptor::SUFFIX].concat())
        .set_some(".uniform_work_group_size", launch.uniform_size.then_some(1))
        .set(".uses_dynamic_stack", false)
        .set(".vgpr_count", summary.vgprs)
        .set(".vgpr_spill_count", summary.resources.vgpr_spills)
        .set(".wavefront_size", environment.wave_size())
        .set_some(
            ".workgroup_processor_mode",
            ComputePgmRsrc1::has_wgp_mode(subtarget).then_some(u32::from(program.rsrc1.wgp_mode())),
        )
        .set_some(".workgroup_size_hint", launch.size_hint.map(numbers));
    kernel.finish()
}

fn describe_argument(argument: &Argument) -> Value {
    let access = |access: Option<Access>| ACCESSES.iter().find(|(own, _)| Some(*own) == access).map(|(_, name)| *name);
    let (kind, space, pointee_align) = match argument.kind {
        ArgumentKind::Value => ("by_value", None, None),
        ArgumentKind::Buffer(space) => {
            ("global_buffer", AddressSpaceName::ALL.iter().copied().find(|row| row.number == space), None)
        }
        ArgumentKind::DynamicLds { pointee_align } => {
            ("dynamic_shared_pointer", Some(AddressSpaceName::Local), Some(pointee_align))
        }
        ArgumentKind::Hidden(hidden) => (hidden.kind, None, None),
        ArgumentKind::Unused => ("hidden_none", None, None),
    };
    let mut entry = Map::default();
    entry.set_some(".access", access(argument.access)).set_some(".actual_access", access(argument.actual_access));
    entry.set_some(".address_space", space.map(|row| row.name));
    for (word, key) in QUALIFIERS {
        entry.set_some(key, argument.qualifiers.split(' ').any(|own| own == word).then_some(true));
    }
    entry.set_text(".name", &argument.name).set(".offset", argument.offset).set_some(".pointee_align", pointee_align);
    entry.set(".size", argument.size).set_text(".type_name", &argument.type_name).set(".value_kind", kind);
    entry.finish()
}

/// The kernels of a document, each under the name of its descriptor less the suffix.
pub(crate) fn read(document: &Value) -> Option<Vec<KernelMetadata>> {
    let kernel = |kernel: &Value| {
        Some(KernelMetadata {
            name: kernel[".symbol"].as_str()?.strip_suffix(crate::descriptor::SUFFIX)?.to_owned(),
            arguments: items(&kernel[".args"]).iter().map(read_argument).collect::<Option<_>>()?,
            launch: Launch {
                max_workgroup_size: number(&kernel[".max_flat_workgroup_size"])
                    .unwrap_or(Launch::default().max_workgroup_size),
                required_size: dimensions(&kernel[".reqd_workgroup_size"]),
                size_hint: dimensions(&kernel[".workgroup_size_hint"]),
                uniform_size: number(&kernel[".uniform_work_group_size"]) == Some(1),
            },
        })
    };
    items(&document["amdhsa.kernels"]).iter().map(kernel).collect()
}

fn read_argument(entry: &Value) -> Option<Argument> {
    let access =
        |key: &str| ACCESSES.iter().find(|(_, name)| entry[key].as_str() == Some(name)).map(|(access, _)| *access);
    let space = AddressSpaceName::ALL.iter().copied().find(|row| entry[".address_space"].as_str() == Some(row.name));
    let kind = match entry[".value_kind"].as_str()? {
        "by_value" => ArgumentKind::Value,
        "dynamic_shared_pointer" => {
            ArgumentKind::DynamicLds { pointee_align: number(&entry[".pointee_align"]).unwrap_or(1) }
        }
        kind if kind.starts_with("hidden_") => HiddenArgument::ALL
            .iter()
            .find(|row| row.kind == kind)
            .map_or(ArgumentKind::Unused, |row| ArgumentKind::Hidden(*row)),
        _ => ArgumentKind::Buffer(space.unwrap_or(AddressSpaceName::Global).number),
    };
    let qualifiers = QUALIFIERS.iter().filter(|(_, key)| entry[*key].as_bool() == Some(true)).map(|(word, _)| *word);
    Some(Argument {
        name: text(&entry[".name"]),
        type_name: text(&entry[".type_name"]),
        offset: number(&entry[".offset"])?,
        size: number(&entry[".size"])?,
        align: 1,
        kind,
        qualifiers: qualifiers.collect::<Vec<_>>().join(" "),
        access: access(".access"),
        actual_access: access(".actual_access"),
    })
}
