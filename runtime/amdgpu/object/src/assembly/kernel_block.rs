//! The blocks that describe a kernel: `.amdhsa_kernel` and `.amd_kernel_code_t`.

use opsmith_amdgpu_isa::bits::{CodeProperties, KernargPreload};
use opsmith_amdgpu_isa::feature;
use opsmith_amdgpu_isa::table::{DescriptorWord, Directive, KernelCodeKey, RegisterUse};
use opsmith_assembler::{Assembler, Cursor, Expr, Location, Problem};
use opsmith_mc::Subtarget;
use opsmith_object::elf;

use crate::descriptor::{self, Descriptor};
use crate::kernel_code::KernelCode;
use crate::packed::mask;
use crate::program::{Program, RegisterUses};
use crate::{Input, Inputs};

/// An `.amdhsa_kernel` block. Its values may depend on symbols that are set later, so the descriptor is made at the end.
pub(super) struct KernelBlock {
    lines: Vec<(&'static Directive, Expr, Location)>,
    subtarget: Subtarget,
    location: Location,
    section: usize,
    offset: usize,
}

impl KernelBlock {
    /// Reserves the descriptor's place, and defines its symbol.
    pub fn begin(assembler: &mut Assembler, name: &str) -> Result<Self, String> {
        let (kernel, own) = (assembler.symbol(name), assembler.symbol(&[name, descriptor::SUFFIX].concat()));
        let code = assembler.attributes(kernel);
        let (binding, visibility) = (code.binding, code.visibility);
        // The descriptor reaches the code by a relocation that only a symbol that cannot be preempted allows.
        if visibility == elf::STV_DEFAULT {
            code.visibility = elf::STV_PROTECTED;
        }
        let attributes = assembler.attributes(own);
        (attributes.binding, attributes.visibility) = (binding, visibility);
        (attributes.kind, attributes.size) = (elf::STT_OBJECT, descriptor::SIZE as u64);
        assembler.define(own)?;
        let (section, offset) = assembler.append(&[0], descriptor::SIZE as u64)?;
        let (field, kind, addend) = descriptor::entry_relocation();
        assembler.relocate(offset + field, kernel, kind, addend);
        let (subtarget, location) = (*assembler.subtarget(), assembler.location());
        Ok(Self { lines: Vec::new(), subtarget, location, section, offset: offset as usize })
    }

    pub fn line(&mut self, assembler: &mut Assembler, cursor: &mut Cursor) -> Result<(), Problem> {
        let (subtarget, start, name) = (&self.subtarget, *cursor, cursor.word());
        let Some(directive) = Directive::on(subtarget).find(|directive| directive.name == name) else {
            let known = Directive::ALL.iter().any(|directive| directive.name == name);
            let cause = if known {
                format!("{} has no {name}", subtarget.name())
            } else {
                "expected an .amdhsa_ directive or .end_amdhsa_kernel".into()
            };
            return Err(start.problem(cause));
        };
        if self.lines.iter().any(|(given, ..)| given.name == name) {
            return Err(start.problem(format!("{name} is given twice")));
        }
        self.lines.push((directive, assembler.expression(cursor)?, assembler.location()));
        Ok(())
    }

    pub fn finish(&self, assembler: &mut Assembler) {
        match self.descriptor(assembler) {
            Ok(descriptor) => assembler.object().sections[self.section].data[self.offset..][..descriptor::SIZE]
                .copy_from_slice(&descriptor.0.0),
            Err((location, message)) => assembler.error(location, message),
        }
    }

    fn descriptor(&self, assembler: &Assembler) -> Result<Descriptor, (Location, String)> {
        let subtarget = &self.subtarget;
        let whole = |message| (self.location, message);
        let mut descriptor = Descriptor::new(&Program::new(subtarget));
        let mut uses = RegisterUses::default();
        for directive in Directive::on(subtarget).filter(|directive| directive.initial != 0) {
            descriptor.0.set_bits(directive.low, directive.width, directive.initial.into());
        }
        for (which, initial) in [
            (RegisterUse::Vcc, true),
            (RegisterUse::FlatScratch, true),
            (RegisterUse::XnackMask, subtarget.has(feature::XNACK)),
        ] {
            uses.0[which as usize] = initial.into();
        }
        for &(directive, value, location) in &self.lines {
            let value = assembler.evaluate(value).map_err(|message| (location, message))? as u64;
            let most = mask(if directive.describes.is_some() { u32::BITS } else { directive.width });
            if value > most {
                return Err((location, format!("{} is at most {most}, not {}", directive.name, value as i64)));
            }
            match directive.describes {
                Some(which) => uses.0[which as usize] = value as u32,
                None => descriptor.0.set_bits(directive.low, directive.width, value),
            }
        }
        let is_given = |wanted: &Directive| self.lines.iter().any(|(given, ..)| *given == wanted);
        let is_required = |line: &&Directive| {
            matches!(line.describes, Some(RegisterUse::Vgprs | RegisterUse::Sgprs | RegisterUse::AccumOffset))
        };
        if let Some(missing) = Directive::on(subtarget).filter(is_required).find(|line| !is_given(line)) {
            return Err(whole(format!("the kernel needs {}", missing.name)));
        }

        let mut program = descriptor.program();
        if CodeProperties::has_wave32(subtarget) && program.properties.wave32() != (subtarget.lane_mask_size() == 1) {
            return Err(whole("the kernel's wave size is not the one that the file is assembled for".into()));
        }
        let enabled: Inputs = Input::ALL
            .iter()
            .copied()
            .filter(|input| input.property_bit.is_some_and(|bit| program.properties.0 >> bit & 1 != 0))
            .collect();
        let preloaded = KernargPreload(descriptor.get(DescriptorWord::KernargPreload) as u16).length();
        let needed = enabled.iter().map(|input| u32::from(input.size)).sum::<u32>() + preloaded;
        // A count of zero is taken to be left out.
        let count = Some(program.rsrc2.user_sgprs()).filter(|&count| count != 0).unwrap_or(needed);
        program.rsrc2.set_user_sgprs(count);
        if program.rsrc2.user_sgprs() < needed {
            return Err(whole(format!("the kernel enables {needed} user SGPRs, which is more than its count allows")));
        }
        program.set_registers(subtarget, &uses).map_err(whole)?;
        descriptor.set_program(&program);
        Ok(descriptor)
    }
}

/// Reads one `key = value` of an `.amd_kernel_code_t` block.
pub(super) fn kernel_code_line(
    header: &mut KernelCode,
    assembler: &mut Assembler,
    cursor: &mut Cursor,
) -> Result<(), Problem> {
    let (start, name) = (*cursor, cursor.word());
    let key = KernelCodeKey::ALL.iter().find(|key| key.name == name || key.aliases.contains(&name));
    let key = key.ok_or_else(|| start.problem("expected a field of amd_kernel_code_t, or .end_amd_kernel_code_t"))?;
    cursor.expect("=")?;
    let (start, value) = (*cursor, assembler.constant(cursor)?);
    if (if value < 0 { !value << 1 | 1 } else { value }) as u64 > mask(key.width) {
        return Err(start.problem(format!("{value} does not fit in the {} bits of {name}", key.width)));
    }
    header.0.set_bits(key.low, key.width, value as u64);
    Ok(())
}
