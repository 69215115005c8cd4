//! The metadata of code object version 2. Its arguments have no offsets: each follows the last, aligned.

use opsmith_amdgpu_isa::table::AddressSpaceName;
use rmpv::Value;

use super::{KernelMetadata, Map, dimensions, items, map, number, numbers, text};
use crate::program::Summary;
use crate::{Argument, ArgumentKind, Environment, Function, FunctionKind, HiddenArgument, Launch, Module};

/// The size and the alignment of every hidden argument.
const HIDDEN_BYTES: u32 = 8;
const GAP: &str = "HiddenNone";

pub(crate) fn describe(environment: &Environment, module: &Module, summaries: &[Summary]) -> Value {
    let kernels = module.functions.iter().zip(summaries).filter(|(function, _)| function.kind == FunctionKind::Kernel);
    let kernels = kernels.map(|(function, summary)| describe_kernel(environment, module, function, summary));
    map([("Kernels", kernels.collect()), ("Version", numbers(environment.version.metadata_version))])
}

fn describe_kernel(environment: &Environment, module: &Module, function: &Function, summary: &Summary) -> Value {
    let (program, launch) = (&summary.program, &function.launch);
    let slots = (function.arguments.hidden_offset()..program.kernarg_bytes).step_by(HIDDEN_BYTES as usize);
    let hidden = slots.map(|slot| {
        let found = function.arguments.hidden(environment).find(|(_, offset)| *offset == slot);
        let kind = found.and_then(|(argument, _)| argument.v2_kind).unwrap_or(GAP);
        map([("Align", HIDDEN_BYTES.into()), ("Size", HIDDEN_BYTES.into()), ("ValueKind", kind.into())])
    });
    let properties = map([
        ("GroupSegmentFixedSize", program.lds_bytes.into()),
        ("KernargSegmentAlign", function.arguments.segment_align().into()),
        ("KernargSegmentSize", program.kernarg_bytes.into()),
        ("MaxFlatWorkGroupSize", launch.max_workgroup_size.into()),
        ("NumSGPRs", summary.sgprs.into()),
        ("NumVGPRs", summary.vgprs.into()),
        ("PrivateSegmentFixedSize", program.scratch_bytes.into()),
        ("WavefrontSize", environment.wave_size().into()),
    ]);
    let mut attributes = Map::default();
    attributes.set_some("ReqdWorkGroupSize", launch.required_size.map(numbers));
    attributes.set_some("WorkGroupSizeHint", launch.size_hint.map(numbers));
    let mut kernel = Map::default();
    kernel
        .set("Args", function.arguments.explicit().iter().map(describe_argument).chain(hidden).collect::<Value>())
        .set_some("Attrs", (!attributes.is_empty()).then(|| attributes.finish()))
        .set("CodeProps", properties)
        .set_some("Language", module.opencl_version.map(|_| "OpenCL C"))
        .set_some("LanguageVersion", module.opencl_version.map(numbers))
        .set("Name", function.name.as_str())
        .set("SymbolName", format!("{}@kd", function.name));
    kernel.finish()
}

fn describe_argument(argument: &Argument) -> Value {
    let (kind, space, pointee_align) = match argument.kind {
        ArgumentKind::Value => ("ByValue", None, None),
        ArgumentKind::Buffer(space) => {
            ("GlobalBuffer", AddressSpaceName::ALL.iter().copied().find(|row| row.number == space), None)
        }
        ArgumentKind::DynamicLds { pointee_align } => {
            ("DynamicSharedPointer", Some(AddressSpaceName::Local), Some(pointee_align))
        }
        ArgumentKind::Hidden(hidden) => (hidden.v2_kind.unwrap_or(GAP), None, None),
        ArgumentKind::Unused => (GAP, None, None),
    };
    let mut entry = Map::default();
    entry.set_some("AddrSpaceQual", space.map(|row| row.v2_name)).set("Align", argument.align.max(1));
    entry.set_text("Name", &argument.name).set_some("PointeeAlign", pointee_align).set("Size", argument.size);
    entry.set_text("TypeName", &argument.type_name).set("ValueKind", kind);
    entry.finish()
}

pub(crate) fn read(document: &Value) -> Option<Vec<KernelMetadata>> {
    let kernel = |kernel: &Value| {
        let mut end = 0;
        let size = number(&kernel["CodeProps"]["MaxFlatWorkGroupSize"]);
        Some(KernelMetadata {
            name: kernel["Name"].as_str()?.to_owned(),
            arguments: items(&kernel["Args"])
                .iter()
                .map(|entry| read_argument(entry, &mut end))
                .collect::<Option<_>>()?,
            launch: Launch {
                max_workgroup_size: size.unwrap_or(Launch::default().max_workgroup_size),
                required_size: dimensions(&kernel["Attrs"]["ReqdWorkGroupSize"]),
                size_hint: dimensions(&kernel["Attrs"]["WorkGroupSizeHint"]),
                uniform_size: false,
            },
        })
    };
    items(&document["Kernels"]).iter().map(kernel).collect()
}

fn read_argument(entry: &Value, end: &mut u32) -> Option<Argument> {
    let space = AddressSpaceName::ALL.iter().copied().find(|row| entry["AddrSpaceQual"].as_str() == Some(row.v2_name));
    let kind = match entry["ValueKind"].as_str()? {
        "ByValue" => ArgumentKind::Value,
        "DynamicSharedPointer" => {
            ArgumentKind::DynamicLds { pointee_align: number(&entry["PointeeAlign"]).unwrap_or(1) }
        }
        kind if kind.starts_with("Hidden") => {
            let known = HiddenArgument::ALL.iter().find(|row| row.v2_kind == Some(kind));
            known.map_or(ArgumentKind::Unused, |row| ArgumentKind::Hidden(*row))
        }
        _ => ArgumentKind::Buffer(space.unwrap_or(AddressSpaceName::Global).number),
    };
    let (size, align) = (number(&entry["Size"])?, number(&entry["Align"])?);
    let offset = end.checked_next_multiple_of(align)?;
    *end = offset.checked_add(size)?;
    let (name, type_name) = (text(&entry["Name"]), text(&entry["TypeName"]));
    Some(Argument { name, type_name, offset, size, align, kind, ..Argument::default() })
}
