//! The metadata of code object versions 3 and later.

use std::borrow::Cow;

use opsmith_amdgpu_isa::bits::ComputePgmRsrc1;
use opsmith_amdgpu_isa::feature;
use opsmith_amdgpu_isa::table::AddressSpaceName;
use rmpv::Value;

use super::packer::Packer;
use super::{KernelMetadata, dimensions, items, number, text};
use crate::program::Summary;
use crate::{Access, Argument, ArgumentKind, Environment, Function, FunctionKind, HiddenArgument, Launch, Module};

const ACCESSES: [(Access, &str); 3] =
    [(Access::ReadOnly, "read_only"), (Access::WriteOnly, "write_only"), (Access::ReadWrite, "read_write")];
const QUALIFIERS: [(&str, &str); 4] =
    [("const", ".is_const"), ("pipe", ".is_pipe"), ("restrict", ".is_restrict"), ("volatile", ".is_volatile")];

/// The document as MessagePack. It is written without a tree, since every compilation waits for it.
pub(crate) fn describe(environment: &Environment, module: &Module, summaries: &[Summary]) -> Vec<u8> {
    let kernels = module.functions.iter().zip(summaries).filter(|(function, _)| function.kind == FunctionKind::Kernel);
    let mut out = Packer::default();
    out.map(|out| {
        out.key("amdhsa.kernels").array(kernels, |out, (function, summary)| {
            out.map(|out| kernel(out, environment, module, function, summary))
        });
        out.key("amdhsa.target").text(&environment.target_id());
        out.numbers("amdhsa.version", Some(environment.version.metadata_version));
    });
    out.bytes
}

/// The keys are in order, as LLVM writes them.
fn kernel(out: &mut Packer, environment: &Environment, module: &Module, function: &Function, summary: &Summary) {
    let (subtarget, program, launch) = (environment.subtarget(), &summary.program, &function.launch);
    let hidden = function.arguments.hidden(environment).map(|(hidden, offset)| {
        Cow::Owned(Argument { offset, size: hidden.size, kind: ArgumentKind::Hidden(hidden), ..Argument::default() })
    });
    let arguments: Vec<_> = function.arguments.explicit().iter().map(Cow::Borrowed).chain(hidden).collect();
    out.number(".agpr_count", subtarget.has(feature::MAI_INSTS).then_some(summary.resources.agprs));
    out.key(".args").array(arguments.iter(), |out, it| out.map(|out| argument(out, it)));
    out.number(".group_segment_fixed_size", program.lds_bytes);
    out.number(".kernarg_segment_align", function.arguments.segment_align());
    out.number(".kernarg_segment_size", program.kernarg_bytes);
    out.name(".language", module.opencl_version.map(|_| "OpenCL C"));
    out.numbers(".language_version", module.opencl_version);
    out.number(".max_flat_workgroup_size", launch.max_workgroup_size);
    out.key(".name").text(&function.name);
    out.number(".private_segment_fixed_size", program.scratch_bytes);
    out.numbers(".reqd_workgroup_size", launch.required_size);
    out.number(".sgpr_count", summary.sgprs);
    out.number(".sgpr_spill_count", summary.resources.sgpr_spills);
    out.key(".symbol").text(&[&function.name, crate::descriptor::SUFFIX].concat());
    out.number(".uniform_work_group_size", launch.uniform_size.then_some(1));
    out.key(".uses_dynamic_stack").flag(false);
    out.number(".vgpr_count", summary.vgprs);
    out.number(".vgpr_spill_count", summary.resources.vgpr_spills);
    out.number(".wavefront_size", environment.wave_size());
    out.number(
        ".workgroup_processor_mode",
        ComputePgmRsrc1::has_wgp_mode(subtarget).then_some(program.rsrc1.wgp_mode().into()),
    );
    out.numbers(".workgroup_size_hint", launch.size_hint);
}

fn argument(out: &mut Packer, argument: &Argument) {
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
    out.name(".access", access(argument.access));
    out.name(".actual_access", access(argument.actual_access));
    out.name(".address_space", space.map(|row| row.name));
    for (word, key) in QUALIFIERS {
        if argument.qualifiers.split_ascii_whitespace().any(|own| own == word) {
            out.key(key).flag(true);
        }
    }
    out.name(".name", Some(&argument.name));
    out.number(".offset", argument.offset);
    out.number(".pointee_align", pointee_align);
    out.number(".size", argument.size);
    out.name(".type_name", Some(&argument.type_name));
    out.key(".value_kind").text(kind);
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
