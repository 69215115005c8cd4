//! Instructions, decoded and checked once and kept ready to run.

use std::cell::OnceCell;

use opsmith_amdgpu_isa::{ISA, file, flag, modifier, reg};
use opsmith_amdgpu_object::{CodeObject, LoadedKernel, Segment};
use opsmith_amdgpu_timing::{Prepared, Rules};
use opsmith_mc::{Decoded, Inst, Reg};

use crate::alu::Plan;
use crate::error::{Fault, Stop};
use crate::semantics::{BEHAVIOURS, Behaviour, Hook};

/// Every instruction starts at a multiple of this.
const WORD: usize = 4;

/// An instruction in memory.
pub struct Step {
    address: u64,
    /// The address after it.
    pub end: u64,
    /// Out of the way, as only hooks look at it.
    pub decoded: Box<Decoded>,
    /// The index of its timing, which its partner's follows.
    timing: usize,
    /// Worked out when it first runs.
    action: OnceCell<Action>,
}

pub enum Action {
    /// It computes once for the wave.
    Scalar(Plan),
    /// It computes in each lane.
    Vector(Plan),
    /// It is two instructions, which both read before either writes.
    Pair(Box<[Plan; 2]>),
    Hook(&'static Hook),
    /// A hook whose timing depends on the memory that it reaches.
    Flat(&'static Hook),
}

/// A code object's instructions, as one kernel runs them.
pub struct Code<'a> {
    object: &'a CodeObject,
    kernel: &'a LoadedKernel,
    pub rules: Rules,
    /// Each executable segment, with the index of the step that starts at each of its words.
    texts: Vec<(&'a Segment, Vec<u32>)>,
    steps: Vec<Step>,
    timings: Vec<Prepared>,
}

/// In place of the index of a step.
const NO_STEP: u32 = u32::MAX;

impl<'a> Code<'a> {
    /// Decodes all that it can, since the timing rules want to know which instructions there are.
    pub fn new(object: &'a CodeObject, kernel: &'a LoadedKernel) -> Self {
        // An instruction does not run across these, so data among the code cannot put the decoder out of step.
        let mut starts: Vec<u64> = object.symbols.iter().map(|symbol| symbol.address).chain([kernel.entry]).collect();
        starts.sort_unstable();
        let (mut texts, mut steps, mut timing) = (Vec::new(), Vec::new(), 0);
        for segment in object.segments.iter().filter(|segment| segment.executable) {
            let (mut indices, mut offset) = (vec![NO_STEP; segment.bytes.len().div_ceil(WORD)], 0);
            while offset < segment.bytes.len() {
                let address = segment.address + offset as u64;
                let next = starts.get(starts.partition_point(|&start| start < address + WORD as u64));
                let room = next.map_or(u64::MAX, |next| next - address);
                let decoded =
                    kernel.subtarget.decode(&segment.bytes[offset..]).ok().filter(|it| it.size as u64 <= room);
                if let Some(decoded) = decoded {
                    indices[offset / WORD] = steps.len() as u32;
                    steps.push(Step {
                        address,
                        end: address + decoded.size as u64,
                        decoded: decoded.into(),
                        timing,
                        action: OnceCell::new(),
                    });
                    timing += 1 + usize::from(decoded.partner.is_some());
                }
                offset += decoded.map_or(WORD, |decoded| decoded.size);
            }
            texts.push((segment, indices));
        }
        let rules = Rules::new(&kernel.subtarget);
        let timings = rules
            .prepare(steps.iter().flat_map(|Step { decoded, .. }| [&decoded.inst].into_iter().chain(&decoded.partner)));
        Code { object, kernel, rules, texts, steps, timings }
    }

    /// The instruction at an address, with what it does and its timing.
    ///
    /// `cursor` is a guess at its index, and becomes that of the instruction after it.
    #[inline]
    pub fn step(&self, address: u64, cursor: &mut usize) -> Result<(&Step, &Action, &[Prepared]), Stop> {
        if self.steps.get(*cursor).is_none_or(|step| step.address != address) {
            *cursor = self.find(address).ok_or_else(|| self.no_step(address))?;
        }
        let step = &self.steps[*cursor];
        *cursor += 1;
        let action = match step.action.get() {
            Some(action) => action,
            None => self.action(&step.decoded).map(|action| step.action.get_or_init(|| action))?,
        };
        Ok((step, action, &self.timings[step.timing..]))
    }

    fn find(&self, address: u64) -> Option<usize> {
        let index = self.texts.iter().find_map(|(segment, indices)| {
            let offset = usize::try_from(address.wrapping_sub(segment.address)).ok()?;
            indices.get(offset / WORD).filter(|_| offset % WORD == 0)
        });
        index.filter(|&&index| index != NO_STEP).map(|&index| index as usize)
    }

    /// The code from an address to the end of its segment.
    fn bytes(&self, address: u64) -> Option<&[u8]> {
        let mut texts = self.texts.iter();
        texts.find_map(|(segment, _)| segment.bytes.get(usize::try_from(address.wrapping_sub(segment.address)).ok()?..))
    }

    #[cold]
    fn no_step(&self, address: u64) -> Stop {
        let Some((&word, bytes)) = self.bytes(address).and_then(|bytes| Some((bytes.first_chunk()?, bytes))) else {
            return Fault::Instruction.because("the wave has left the code");
        };
        match self.kernel.subtarget.decode(bytes) {
            Ok(_) => Fault::Instruction.because("the wave is in the middle of an instruction"),
            Err(error) => {
                Fault::Instruction.because(format_args!("cannot decode {:#010x}: {error}", u32::from_le_bytes(word)))
            }
        }
    }

    /// Checks an instruction and works out how to run it.
    #[cold]
    pub fn action(&self, &Decoded { inst, partner, .. }: &Decoded) -> Result<Action, Stop> {
        let subtarget = &self.kernel.subtarget;
        for inst in partner.iter().chain([&inst]) {
            inst.operands.iter().filter_map(|operand| operand.reg()).try_for_each(|reg| self.check_register(reg))?;
        }
        let checked = match &partner {
            Some(second) => subtarget.encode_pair(&inst, second, &mut Vec::new()).map(drop),
            None => subtarget.check(&inst),
        };
        checked.map_err(|error| Fault::Instruction.because(error))?;

        let unsupported = || Fault::Unsupported.because("the emulator cannot run this instruction");
        if inst.modifiers.has(modifier::GDS) || inst.modifiers.has(modifier::TFE) {
            return Err(unsupported());
        }
        let plan = |inst: &Inst| match BEHAVIOURS[inst.opcode.index()] {
            Behaviour::Meaning(meaning) => Ok(Plan::new(subtarget, inst, meaning)),
            _ => Err(unsupported()),
        };
        Ok(match (BEHAVIOURS[inst.opcode.index()], partner) {
            (_, Some(second)) => Action::Pair(Box::new([plan(&inst)?, plan(&second)?])),
            (Behaviour::Hook(hook), _) if ISA.is(inst.opcode, flag::FLAT) => Action::Flat(hook),
            (Behaviour::Hook(hook), _) => Action::Hook(hook),
            _ if ISA.is(inst.opcode, flag::IGNORES_EXEC) => Action::Scalar(plan(&inst)?),
            _ => Action::Vector(plan(&inst)?),
        })
    }

    fn check_register(&self, register: Reg) -> Result<(), Stop> {
        if register.unit == reg::LDS_DIRECT.unit || register.unit == reg::POPS_EXITING_WAVE_ID.unit {
            let name = ISA.register_name(register);
            return Err(Fault::Unsupported.because(format_args!("the emulator does not have {name}")));
        }
        self.indexed(register, 0).map(drop)
    }

    /// The register so many after another, if the descriptor grants it.
    pub fn indexed(&self, register: Reg, distance: u32) -> Result<Reg, Stop> {
        let LoadedKernel { sgprs, vgprs, agprs, .. } = *self.kernel;
        let grants = [(file::SGPR, sgprs), (file::VGPR, vgprs), (file::AGPR, agprs)];
        let grant =
            grants.into_iter().map(|(file, count)| (ISA.file(file), count)).find(|(file, _)| file.contains(register));
        let Some((file, count)) = grant else {
            return if distance == 0 {
                Ok(register)
            } else {
                Err(Fault::Register.because("this register cannot be indexed"))
            };
        };
        let first = u32::from(register.unit - file.first).wrapping_add(distance);
        let last = first.saturating_add(u32::from(register.size) - 1);
        if last >= count {
            let prefix = file.prefix;
            return Err(Fault::Register
                .because(format_args!("{prefix}{last} is beyond the {count} registers that the descriptor grants")));
        }
        Ok(file.reg(first as u16, register.size))
    }

    /// An address as a symbol and an offset.
    pub fn place(&self, address: u64) -> String {
        let symbols = &self.object.symbols;
        let before = symbols[..symbols.partition_point(|symbol| symbol.address <= address)].last();
        match before.filter(|_| self.bytes(address).is_some()) {
            Some(symbol) => format!("{}+{:#x}", symbol.name, address - symbol.address),
            None => format!("{address:#x}"),
        }
    }

    /// The text of the instruction at an address, or nothing if there is none.
    pub fn text(&self, address: u64) -> String {
        let (subtarget, mut text) = (&self.kernel.subtarget, String::new());
        match self.find(address).map(|index| *self.steps[index].decoded) {
            Some(Decoded { inst, partner: Some(second), .. }) => subtarget.print_pair(&inst, &second, &(), &mut text),
            Some(Decoded { inst, .. }) => subtarget.print(&inst, &(), &mut text),
            None => {}
        }
        text
    }
}
