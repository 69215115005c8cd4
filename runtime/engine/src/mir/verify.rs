//! The machine verifier: what must hold of a function from selection until spilling.

use opsmith_mc::{Accepts, FileSet, Flag, Opcode, OperandInfo, Subtarget};

use super::{Block, BlockId, Class, Function, Graph, Inst, LaneBranch, Liveness, Operand};

/// What the verifier found.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("bad machine code in bb{block}: {problem}")]
pub struct VerifyError {
    /// The block that it is in.
    pub block: u32,
    /// What is wrong.
    pub problem: String,
}

macro_rules! require {
    ($condition:expr, $($message:tt)*) => {
        if !$condition {
            return Err(format!($($message)*));
        }
    };
}

/// Checks a function in SSA form: its graphs, each operand against the instruction's table, and that each definition
/// dominates its uses on the graph that the register lives on.
pub fn verify(function: &Function, subtarget: &Subtarget) -> Result<(), VerifyError> {
    let verifier = Verifier { function, subtarget };
    let mut defined = vec![false; function.vregs.len()];
    if function.blocks.is_empty() {
        return Err(VerifyError { block: 0, problem: "the function has no blocks".into() });
    }
    for id in function.block_ids() {
        verifier.block(id, &mut defined).map_err(|problem| VerifyError { block: id.0, problem })?;
    }
    // With one definition each, dominance fails just where a register is live into a block that nothing leads to.
    let mut liveness = Liveness::default();
    liveness.compute(&mut function.clone(), subtarget);
    for id in function.block_ids() {
        let is_root = |graph| function[id].preds_in(graph).is_empty();
        if let Some(reg) = liveness[id].live_in.iter().find(|&&reg| is_root(liveness[reg].graph)) {
            return Err(VerifyError {
                block: id.0,
                problem: format!("%{} is used where it may not be defined", reg.0),
            });
        }
    }
    Ok(())
}

struct Verifier<'a> {
    function: &'a Function,
    subtarget: &'a Subtarget,
}

impl Verifier<'_> {
    fn block(&self, id: BlockId, defined: &mut [bool]) -> Result<(), String> {
        let block = &self.function[id];
        self.edges(id)?;
        let in_lanes = id == BlockId::ENTRY || !block.lane_preds.is_empty();
        for (index, inst) in block.insts().enumerate() {
            let mut check = || {
                self.mentions(inst, defined)?;
                require!((inst.opcode == Opcode::PHI) == (index < block.phis.len()), "phis belong in the list of phis");
                let is_first = id == BlockId::ENTRY && index == 0;
                require!(inst.opcode != Opcode::ENTRY || is_first, "it must be the function's first instruction");
                let in_tail = index >= block.phis.len() + block.body.len();
                require!(in_tail || inst.target().is_none(), "branches belong in the tail");
                let per_lane = |v: super::Virtual| self.graph(self.function.class(v.reg)) == Graph::Lane;
                let is_scalar = !inst.defs().any(per_lane) && !inst.uses().any(per_lane);
                require!(is_scalar || in_lanes && (!in_tail || block.succs.is_empty()), "only scalar code may be here");
                self.operands(block, inst)
            };
            let name = self.subtarget.isa().name(inst.opcode);
            check().map_err(|problem| format!("instruction {index}, {name}: {problem}"))?;
        }
        let (before, branches) = block.tail.split_at(block.first_branch(self.subtarget.isa()));
        require!(before.iter().all(|inst| inst.target().is_none()), "its branches must come last");
        let targets = || branches.iter().filter_map(Inst::target);
        require!(
            targets().all(|target| block.succs.contains(&target))
                && block.succs.iter().all(|&succ| targets().any(|target| target == succ)),
            "its branches and its successors differ"
        );
        if let Some(cond) = block.lane_condition() {
            require!(cond.reg.index() < defined.len() && defined[cond.reg.index()], "its lane mask is not defined");
        }
        Ok(())
    }

    fn edges(&self, id: BlockId) -> Result<(), String> {
        let block = &self.function[id];
        for graph in [Graph::Wave, Graph::Lane] {
            let (preds, succs) = (block.preds_in(graph), block.succs_in(graph));
            require!(
                preds.iter().chain(succs).all(|other| other.index() < self.function.blocks.len()),
                "an edge leads nowhere"
            );
            let once = |edges: &[BlockId]| edges.iter().filter(|&&edge| edge == id).count() == 1;
            require!(
                preds.iter().all(|&pred| once(self.function[pred].succs_in(graph)))
                    && succs.iter().all(|&succ| once(self.function[succ].preds_in(graph))),
                "its edges in the {graph:?} graph are repeated, or missing at their other ends"
            );
            let is_reached = if id == BlockId::ENTRY { preds.is_empty() } else { preds.iter().any(|&pred| pred < id) };
            let is_flow = graph == Graph::Lane && preds.is_empty() && succs.is_empty();
            require!(
                is_reached || is_flow,
                "in the {graph:?} graph it is not reached from above, or is an entry with predecessors"
            );
        }
        match block.lane_branch {
            LaneBranch::Uniform if block.lane_succs.len() > 1 => {
                require!(
                    block.lane_succs.iter().all(|succ| block.succs.contains(succ)),
                    "a uniform branch's lane edges must be wave edges"
                );
            }
            LaneBranch::Uniform => {}
            LaneBranch::Divergent { .. } => {
                require!(block.lane_succs.len() == 2, "a divergent branch has two lane edges")
            }
        }
        Ok(())
    }

    fn graph(&self, class: Class) -> Graph {
        Graph::of(class, self.subtarget)
    }

    fn mentions(&self, inst: &Inst, defined: &mut [bool]) -> Result<(), String> {
        for v in inst.uses().chain(inst.defs()) {
            require!(v.reg.index() < defined.len(), "there is no %{}", v.reg.0);
            let class = self.function.class(v.reg);
            require!(
                self.subtarget.isa().file(class.file).allocatable && class.size != 0,
                "%{} cannot be allocated",
                v.reg.0
            );
            let end = u16::from(v.offset) + u16::from(self.function.size_of(v));
            require!(end <= class.size.into(), "%{} has no such part", v.reg.0);
        }
        for v in inst.defs() {
            require!(v.size == 0, "a result must be all of %{}", v.reg.0);
            require!(!std::mem::replace(&mut defined[v.reg.index()], true), "%{} is defined twice", v.reg.0);
        }
        Ok(())
    }

    /// The size of a register operand, and whether it has a value for each lane.
    fn shape(&self, operand: Operand) -> Option<(u8, bool)> {
        let isa = self.subtarget.isa();
        match operand {
            Operand::Use(v) | Operand::Def(v) => {
                Some((self.function.size_of(v), isa.file(self.function.class(v.reg).file).per_lane))
            }
            Operand::Read(reg) | Operand::Write(reg) => {
                Some((reg.size, isa.file_of(reg).is_some_and(|file| isa.file(file).per_lane)))
            }
            _ => None,
        }
    }

    /// Checks that `source` can be moved to `size` units of `result`.
    fn movable(&self, result: Operand, size: Option<u8>, source: Operand) -> Result<(), String> {
        let (whole, per_lane) = self.shape(result).filter(|_| result.is_def()).ok_or("a result is missing")?;
        require!(!source.is_def() && !matches!(source, Operand::None | Operand::Block(_)), "a source is no value");
        if let Some((from, from_lanes)) = self.shape(source) {
            require!(from == size.unwrap_or(whole), "a source has {from} units, and its result {whole}");
            require!(per_lane || !from_lanes, "a scalar cannot be copied from a vector");
        }
        Ok(())
    }

    fn operands(&self, block: &Block, inst: &Inst) -> Result<(), String> {
        let units = |operand: &Operand| self.shape(*operand).map_or(1, |shape| u32::from(shape.0));
        match (inst.opcode, &inst.operands[..]) {
            (Opcode::COPY | Opcode::SPILL | Opcode::RELOAD, operands) => {
                require!(operands.len() % 2 == 0, "it needs a source for each result");
                inst.copied().try_for_each(|(result, source)| self.movable(result, None, source))
            }
            (Opcode::PHI, [result @ Operand::Def(v), sources @ ..]) => {
                let class = self.function.class(v.reg);
                require!(
                    sources.len() == block.preds_in(self.graph(class)).len(),
                    "it needs a source for each predecessor"
                );
                sources.iter().try_for_each(|&source| {
                    let is_own =
                        source.vreg().is_some_and(|reg| self.graph(self.function.class(reg)) == self.graph(class));
                    require!(
                        is_own || matches!(source, Operand::Imm(_) | Operand::Undef | Operand::Slot(_)),
                        "a source must be a constant or of the result's graph"
                    );
                    self.movable(*result, None, source)
                })
            }
            (Opcode::PACK, [tuple @ Operand::Def(_), pieces @ ..]) => {
                require!(pieces.iter().map(units).sum::<u32>() == units(tuple), "the pieces do not add up");
                pieces.iter().try_for_each(|piece| self.movable(*tuple, Some(units(piece) as u8), *piece))
            }
            (Opcode::SPLIT, [pieces @ .., tuple]) => {
                require!(pieces.iter().map(units).sum::<u32>() == units(tuple), "the pieces do not add up");
                pieces.iter().try_for_each(|piece| self.movable(*piece, Some(units(tuple) as u8), *tuple))
            }
            (Opcode::UNDEF | Opcode::ENTRY, results) => {
                require!(results.iter().all(|result| matches!(result, Operand::Def(_))), "it has only results");
                Ok(())
            }
            (Opcode::PHI | Opcode::PACK | Opcode::SPLIT, _) => Err("its result is missing".into()),
            (opcode, operands) => {
                let isa = self.subtarget.isa();
                let infos = isa.operands(opcode);
                require!(operands.len() >= infos.len(), "it takes {} operands", infos.len());
                require!(
                    isa.is(opcode, Flag::PSEUDO) || self.subtarget.supports_form(opcode, inst.form),
                    "{} does not have it in this form",
                    self.subtarget.name()
                );
                let in_form = self.subtarget.operands(opcode, inst.form);
                in_form.zip(infos).zip(operands).try_for_each(|((info, general), &operand)| {
                    // A later pass may yet move a value to the one file that this processor takes.
                    let info = OperandInfo { files: FileSet(info.files.0 | general.files.0), ..info };
                    self.operand(&info, operand).map_err(|problem| format!("{} {problem}", info.name))
                })
            }
        }
    }

    /// Whether a constant fits, and the rules that span operands, are checked when the instruction has its registers.
    fn operand(&self, info: &OperandInfo, operand: Operand) -> Result<(), String> {
        let isa = self.subtarget.isa();
        require!(
            operand == Operand::None || operand.is_def() == info.is_def,
            "is read where it should be written, or the reverse"
        );
        let constants = Accepts(Accepts::INLINE.0 | Accepts::LITERAL.0 | Accepts::IMMEDIATE.0);
        match operand {
            Operand::Use(v) | Operand::Def(v) => {
                let file = self.function.class(v.reg).file;
                require!(info.files.contains(file), "cannot be {}", isa.file(file).description);
                let size = self.function.size_of(v);
                require!(size == info.size, "takes {} units, not {size}", info.size);
            }
            Operand::Read(reg) | Operand::Write(reg) => {
                require!(isa.file_of(reg).is_some_and(|file| info.files.contains(file)), "cannot be that register");
            }
            Operand::Undef => require!(!info.files.is_empty(), "is not a register, so it cannot be undef"),
            Operand::Imm(_) | Operand::Symbol(_) => require!(info.accepts.has(constants), "cannot be a constant"),
            Operand::Block(_) => require!(info.accepts.has(Accepts::LABEL), "cannot be a block"),
            Operand::None => require!(info.accepts.has(Accepts::NONE), "cannot be left out"),
            Operand::Slot(_) => return Err("cannot be a slot: copy it to a register".into()),
        }
        Ok(())
    }
}
