//! A module as assembly, in LLVM's syntax.

use std::fmt::Write;

use opsmith_amdgpu_isa::table::CodePadding;
use opsmith_amdgpu_isa::{ISA, form};
use opsmith_assembler::{quoted, quoted_operand};
use opsmith_mc::{Inst, Names, Operand, Subtarget};

use super::sections::{Placement, place};
use super::{code_align, encode_at};
use crate::descriptor::{self, Descriptor};
use crate::elf::{V2_NAMES, V2_VERSION};
use crate::kernel_code::KernelCode;
use crate::program::Summary;
use crate::{Contents, Environment, Error, Function, FunctionKind, Global, Linkage, Module, Os, graphics, metadata};

/// The comment on an instruction starts after so many characters of it.
const COMMENT_COLUMN: usize = 56;

/// A module's assembly.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Assembly {
    /// The whole text.
    pub text: String,
    /// Where each function's part of it begins, so that its warnings can be shown there.
    pub function_starts: Vec<usize>,
}

/// `writeln!` to a string, which cannot fail.
macro_rules! line {
    ($out:expr, $($format:tt)*) => {{ let _ = writeln!($out, $($format)*); }};
}

/// The module as assembly.
pub fn write_assembly(environment: &Environment, module: &Module) -> Result<Assembly, Error> {
    if let Some(function) = module.functions.iter().find(|function| function.encoded.is_some()) {
        return Err(Error::in_function(&function.name, "it has been encoded, and has no listing left to print"));
    }
    let capacity: usize = module.functions.iter().map(|function| 6000 + 40 * function.listing.insts.len()).sum();
    let mut printer = Printer { environment, module, out: String::with_capacity(capacity) };
    preamble(environment, &mut printer.out);
    let (mut function_starts, mut summaries) = (Vec::new(), Vec::new());
    for (index, function) in module.functions.iter().enumerate() {
        function_starts.push(printer.out.len());
        summaries.push(printer.function(index, function)?);
    }
    if let Some(padding) = CodePadding::on(environment.subtarget()).next().filter(|_| environment.pads_code()) {
        line!(printer.out, "\t.text\n\t.p2alignl {}, {}", padding.align.ilog2(), padding.word);
        line!(printer.out, "\t.fill {}, 4, {}", padding.bytes / 4, padding.word);
    }
    module
        .globals
        .iter()
        .zip(place(&module.globals)?)
        .for_each(|(global, placement)| printer.global(global, placement));
    printer.metadata(&summaries);
    Ok(Assembly { text: printer.out, function_starts })
}

/// The directives that say what a file is for.
pub(crate) fn preamble(environment: &Environment, out: &mut String) {
    if environment.has_descriptors() || environment.os() == Os::Pal {
        line!(out, "\t.amdgcn_target \"{}\"", environment.target_id());
    }
    if environment.has_descriptors() {
        line!(out, "\t.amdhsa_code_object_version {}", environment.version());
    } else if environment.os() == Os::Hsa {
        let ([major, minor], [vendor, architecture]) = (V2_VERSION, V2_NAMES);
        let version: String = environment.machine.version.iter().map(|number| format!("{number},")).collect();
        line!(out, "\t.hsa_code_object_version {major},{minor}");
        line!(out, "\t.hsa_code_object_isa {version}\"{vendor}\",\"{architecture}\"");
    }
}

fn code_bytes(subtarget: &Subtarget, insts: &[Inst]) -> usize {
    let mut bytes = Vec::new();
    for index in 0..insts.len() {
        // What cannot be encoded is still printed, so that it can be seen.
        let _ = encode_at(subtarget, insts, index, &mut bytes);
    }
    bytes.len()
}

struct FunctionNames<'a> {
    function: usize,
    globals: &'a [Global],
}

impl Names for FunctionNames<'_> {
    fn label(&self, block: u32, out: &mut String) {
        let _ = write!(out, ".LBB{}_{block}", self.function);
    }

    fn symbol(&self, id: u32, out: &mut String) {
        let name = self.globals.get(id as usize).map_or("", |global| &global.name);
        out.push_str(&quoted_operand(&ISA, name));
    }
}

struct Printer<'a> {
    environment: &'a Environment,
    module: &'a Module,
    out: String,
}

impl Printer<'_> {
    fn declare(&mut self, name: &str, linkage: Linkage, kind: &str) {
        match linkage {
            Linkage::Local => {}
            Linkage::Global => line!(self.out, "\t.protected\t{name}\n\t.globl\t{name}"),
            Linkage::Weak => line!(self.out, "\t.protected\t{name}\n\t.weak\t{name}"),
        }
        line!(self.out, "\t.type\t{name},@{kind}");
    }

    fn function(&mut self, index: usize, function: &Function) -> Result<Summary, Error> {
        let (environment, name) = (self.environment, quoted(&function.name));
        let summary =
            Summary::new(environment, function, || code_bytes(environment.subtarget(), &function.listing.insts))?;
        let is_kernel = function.kind == FunctionKind::Kernel;
        if environment.has_config() {
            line!(self.out, "\t.section\t{},\"\",@progbits", graphics::CONFIG_SECTION);
            graphics::config_words(function, &summary).for_each(|word| line!(self.out, "\t.long\t{word}"));
        }
        line!(self.out, "\t.text\n\t.p2align\t{}", code_align(function).ilog2());
        self.declare(&name, function.linkage, "function");
        if is_kernel && environment.has_kernel_code() {
            line!(self.out, "\t.amdgpu_hsa_kernel {name}\n{name}:");
            KernelCode::new(environment, function, &summary).write_directives(&mut self.out);
        } else {
            line!(self.out, "{name}:");
        }
        self.code(index, function);
        if is_kernel && environment.has_descriptors() {
            self.descriptor(function, &summary);
        }
        line!(self.out, ".Lfunc_end{index}:\n\t.size\t{name}, .Lfunc_end{index}-{name}");
        self.comments(function, &summary);
        Ok(summary)
    }

    fn code(&mut self, index: usize, function: &Function) {
        let (subtarget, listing) = (self.environment.subtarget(), &function.listing);
        let names = FunctionNames { function: index, globals: &self.module.globals };
        let mut is_target = vec![false; listing.blocks.len()];
        for operand in listing.insts.iter().flat_map(|inst| inst.operands.iter()) {
            if let Operand::Label(block) = operand
                && let Some(flag) = is_target.get_mut(*block as usize)
            {
                *flag = true;
            }
        }
        for (block, is_target) in is_target.into_iter().enumerate() {
            if is_target {
                line!(self.out, ".LBB{index}_{block}:")
            } else {
                line!(self.out, "; %bb.{block}:")
            }
            let mut insts = listing.range(block).zip(listing.block(block)).peekable();
            while let Some((at, inst)) = insts.next() {
                self.out.push('\t');
                let (start, partner) = (self.out.len(), insts.next_if(|_| inst.form == form::DUAL_X));
                match partner {
                    Some((_, partner)) => subtarget.print_pair(inst, partner, &names, &mut self.out),
                    None => subtarget.print(inst, &names, &mut self.out),
                }
                if let Some(comments) = listing.comments.get(at..=partner.map_or(at, |(at, _)| at)) {
                    let padding = COMMENT_COLUMN.saturating_sub(self.out.len() - start);
                    self.out += &format!("{:padding$} ; {}", "", comments.join(" :: "));
                }
                self.out.push('\n');
            }
        }
    }

    fn descriptor(&mut self, function: &Function, summary: &Summary) {
        let (descriptor, name) = (Descriptor::new(&summary.program), quoted(&function.name));
        line!(self.out, "\t.section\t.rodata,\"a\",@progbits\n\t.p2align\t{}, 0x0", descriptor::SIZE.ilog2());
        if summary.program.rsrc2.trap_handler() {
            let own_name = [&function.name, descriptor::SUFFIX].concat();
            let own_name = quoted(&own_name);
            self.declare(&own_name, function.linkage, "object");
            line!(self.out, "\t.size\t{own_name}, {}\n{own_name}:", descriptor::SIZE);
            descriptor.write_data(&name, &own_name, &mut self.out);
        } else {
            line!(self.out, "\t.amdhsa_kernel {name}");
            descriptor.write_directives(self.environment.subtarget(), &summary.uses, &mut self.out);
            line!(self.out, "\t.end_amdhsa_kernel");
        }
        line!(self.out, "\t.text");
    }

    fn comments(&mut self, function: &Function, summary: &Summary) {
        let (out, resources, rsrc2) = (&mut self.out, &summary.resources, summary.program.rsrc2);
        let is_callable = function.kind == FunctionKind::Callable;
        line!(out, "; {} info:", if is_callable { "Function" } else { "Kernel" });
        line!(out, "; TotalNumSgprs: {}\n; NumVgprs: {}", summary.sgprs, resources.vgprs);
        if resources.agprs > 0 {
            line!(out, "; NumAgprs: {}", resources.agprs);
        }
        line!(out, "; ScratchSize: {}", resources.scratch_bytes);
        if is_callable {
            return;
        }
        let rsrc1 = summary.program.rsrc1;
        line!(out, "; FloatMode: {}", rsrc1.float_denorm_mode_16_64() << 6 | rsrc1.float_denorm_mode_32() << 4);
        line!(out, "; IeeeMode: {}", u8::from(function.mode.ieee));
        line!(out, "; LDSByteSize: {} bytes/workgroup (compile time only)", resources.lds_bytes);
        line!(out, "; SGPRBlocks: {}\n; VGPRBlocks: {}", rsrc1.sgpr_blocks(), rsrc1.vgpr_blocks());
        line!(out, "; Occupancy: {}", self.environment.occupancy(resources, function.launch.max_workgroup_size));
        let fields = [
            ("SCRATCH_EN", rsrc2.scratch().into()),
            ("USER_SGPR", rsrc2.user_sgprs()),
            ("TRAP_HANDLER", rsrc2.trap_handler().into()),
            ("TGID_X_EN", rsrc2.workgroup_id_x().into()),
            ("TGID_Y_EN", rsrc2.workgroup_id_y().into()),
            ("TGID_Z_EN", rsrc2.workgroup_id_z().into()),
            ("TIDIG_COMP_CNT", rsrc2.last_workitem_id()),
        ];
        fields.into_iter().for_each(|(name, value)| line!(out, "; COMPUTE_PGM_RSRC2:{name}: {value}"));
    }

    fn global(&mut self, global: &Global, placement: Option<Placement>) {
        let name = quoted(&global.name);
        let Some(Placement { section, is_custom, size }) = placement else {
            if matches!(global.contents, Contents::External) && global.linkage == Linkage::Weak {
                line!(self.out, "\t.weak\t{name}");
            }
            return;
        };
        let flags = match (is_custom, section.is_writable()) {
            (false, _) => "",
            (true, false) => ",\"a\",@progbits",
            (true, true) => ",\"aw\",@progbits",
        };
        line!(self.out, "\t.section\t{}{flags}", quoted(&section.name));
        line!(self.out, "\t.p2align\t{}, 0x0", global.align.max(1).ilog2());
        self.declare(&name, global.linkage, "object");
        line!(self.out, "{name}:");
        if let Contents::Bytes(bytes, addresses) = &global.contents {
            let (mut addresses, mut done) = (addresses.clone(), 0);
            addresses.sort_by_key(|address| address.offset);
            for address in addresses {
                self.bytes(bytes.get(done..address.offset as usize).unwrap_or_default());
                let target = self.module.globals.get(address.global as usize).map_or("", |global| &global.name);
                line!(self.out, "\t.quad\t{}{:+}", quoted(target), address.addend);
                done = address.offset as usize + size_of::<u64>();
            }
            self.bytes(bytes.get(done..).unwrap_or_default());
        } else {
            line!(self.out, "\t.zero\t{size}");
        }
        line!(self.out, "\t.size\t{name}, {size}");
    }

    fn bytes(&mut self, bytes: &[u8]) {
        let (words, rest) = bytes.as_chunks();
        for row in words.chunks(8) {
            for (index, word) in row.iter().enumerate() {
                let _ =
                    write!(self.out, "{}{:#x}", if index == 0 { "\t.long\t" } else { ", " }, u32::from_le_bytes(*word));
            }
            self.out.push('\n');
        }
        rest.iter().for_each(|byte| line!(self.out, "\t.byte\t{byte}"));
    }

    fn metadata(&mut self, summaries: &[Summary]) {
        let (environment, module) = (self.environment, self.module);
        if !environment.has_descriptors() {
            line!(self.out, "\t.amd_amdgpu_isa \"{}\"", environment.target_id());
        }
        let (block, document) = match environment.os() {
            _ if environment.has_descriptors() => {
                let packed = metadata::current::describe(environment, module, summaries);
                (metadata::BLOCK, metadata::from_message_pack(&packed).unwrap_or(rmpv::Value::Nil))
            }
            Os::Hsa => (metadata::V2_BLOCK, metadata::v2::describe(environment, module, summaries)),
            Os::Pal => (metadata::PAL_BLOCK, graphics::pal_metadata(&module.functions, summaries)),
            Os::Mesa | Os::None => return,
        };
        metadata::write_block(block, &document, &mut self.out);
    }
}
