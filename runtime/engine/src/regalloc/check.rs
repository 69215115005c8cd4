//! Proves an allocation right, by following what each unit holds through the allocated code.
//!
//! It shares no analysis with the allocator. From the function as it was before spilling it names each unit of each
//! value, giving copies the name of their source. In the allocated function it believes only unit numbers.

use opsmith_mc::{Opcode, Reg};
use rustc_hash::FxHashMap;

use super::{Budget, Error, Move, Source, for_each_move};
use crate::mir::{Bank, Block, BlockId, Function, Graph, Inst, Operand, VReg, Virtual};

/// One unit of a value.
type Name = u32;

/// What a unit holds if nothing is known of it. As a source, it is undefined, and anything will do.
const JUNK: Name = 0;

struct Checker<'a> {
    before: &'a Function,
    after: &'a Function,
    budget: &'a Budget,
    /// Where each virtual register's units start in `names`.
    firsts: Vec<usize>,
    names: Vec<Name>,
    constants: FxHashMap<Source, Name>,
    graphs: Vec<Graph>,
    /// What each unit holds at the start of each block, once an edge of its graph has led there.
    entries: Vec<Vec<Option<Name>>>,
}

/// Checks that `after` computes what `before` does, where `before` is in SSA form and `after` is what spilling and
/// allocation made of it.
pub fn check(before: &Function, after: &Function, budget: &Budget) -> Result<(), Error> {
    let mut checker = Checker {
        before,
        after,
        budget,
        firsts: Vec::new(),
        names: Vec::new(),
        constants: FxHashMap::default(),
        graphs: (0..budget.units() as u16).map(|unit| budget.graph_of(unit)).collect(),
        entries: vec![vec![None; budget.units()]; after.blocks.len()],
    };
    checker.name_values();
    checker.entries[0].fill(Some(JUNK));
    let mut pending = std::collections::BTreeSet::from([BlockId::ENTRY]);
    let mut visited = vec![false; after.blocks.len()];
    while let Some(id) = pending.pop_first() {
        pending.extend(checker.visit(id).map_err(|problem| Error::Wrong { block: id.0, problem })?);
        if !std::mem::replace(&mut visited[id.index()], true) {
            pending.extend(after[id].succs.iter().filter(|succ| !visited[succ.index()]));
        }
    }
    Ok(())
}

/// The contents of every unit. `None` agrees with anything: no path of the unit's graph has come here yet.
type State = Vec<Option<Name>>;

impl Checker<'_> {
    fn name_values(&mut self) {
        for info in &self.before.vregs {
            self.firsts.push(self.names.len());
            let first = self.names.len() as Name + 1;
            self.names.extend(first..first + Name::from(info.class.size));
        }
        for inst in self.before.blocks.iter().flat_map(Block::insts) {
            let sources: Vec<Option<Name>> = match (inst.opcode, &inst.operands[..]) {
                (Opcode::UNDEF, _) => inst.defs().flat_map(|v| vec![Some(JUNK); self.size(v)]).collect(),
                (Opcode::PACK, [_, pieces @ ..]) => pieces.iter().flat_map(|&piece| self.names_of(piece, 1)).collect(),
                (Opcode::RELOAD, &[_, Operand::Slot(slot)]) => self.names_of(VReg(slot).into(), 0),
                (Opcode::COPY | Opcode::SPILL, _) => {
                    let copied = inst
                        .copied()
                        .filter_map(|(to, from)| if let Operand::Def(to) = to { Some((to, from)) } else { None });
                    copied.flat_map(|(to, from)| self.names_of(from, self.size(to))).collect()
                }
                _ => continue,
            };
            let units: Vec<_> = inst
                .defs()
                .flat_map(|v| self.firsts[v.reg.index()]..self.firsts[v.reg.index()] + self.size(v))
                .collect();
            for (unit, name) in units.into_iter().zip(sources) {
                self.names[unit] = name.unwrap_or(self.names[unit]);
            }
        }
    }

    fn size(&self, v: Virtual) -> usize {
        self.before.size_of(v).into()
    }

    fn constant(&mut self, source: Source) -> Name {
        let next = (self.names.len() + self.constants.len()) as Name + 1;
        *self.constants.entry(source).or_insert(next)
    }

    /// The names of the units of an operand of `before`; `size` is that of a constant. A physical register has none.
    fn names_of(&mut self, operand: Operand, size: usize) -> Vec<Option<Name>> {
        match operand {
            Operand::Use(v) | Operand::Def(v) => self.names[self.firsts[v.reg.index()] + usize::from(v.offset)..]
                [..self.size(v)]
                .iter()
                .map(|&name| Some(name))
                .collect(),
            Operand::Imm(bits) => (0..size)
                .map(|index| Some(self.constant(Source::Constant((bits >> (32 * index).min(63)) as u32))))
                .collect(),
            Operand::Slot(offset) => vec![Some(self.constant(Source::Slot(offset))); size],
            Operand::Symbol(symbol) => vec![Some(self.constant(Source::Symbol(symbol))); size],
            Operand::Read(reg) => vec![None; reg.size.into()],
            _ => vec![Some(JUNK); size],
        }
    }

    /// Checks a block, and returns the successors of which less is known now.
    fn visit(&mut self, id: BlockId) -> Result<Vec<BlockId>, String> {
        let (block, mut state) = (&self.after[id], self.entries[id.index()].clone());
        let empty = Block::default();
        let original = self.before.blocks.get(id.index()).unwrap_or(&empty);
        self.run(&original.body, &block.body, &mut state)?;
        if let (Some(was), Some(cond)) = (original.lane_condition(), block.lane_condition()) {
            self.expect(Operand::Use(was), cond.unit, 0, &state)?;
        }
        let lanes = state.clone();
        self.run(&original.tail, &block.tail, &mut state)?;
        let mut changed = Vec::new();
        for graph in [Graph::Wave, Graph::Lane] {
            for &succ in block.succs_in(graph) {
                let mut state = if graph == Graph::Wave { state.clone() } else { lanes.clone() };
                if graph == Graph::Lane {
                    for (_, copy) in block.lane_copies.iter().filter(|copy| copy.0 == succ) {
                        self.apply_move(copy, &mut state);
                    }
                }
                self.define_phis(id, succ, graph, &mut state)?;
                if self.meet(succ, graph, &state) {
                    changed.push(succ);
                }
            }
        }
        Ok(changed)
    }

    fn meet(&mut self, block: BlockId, graph: Graph, state: &State) -> bool {
        let mut changed = false;
        for ((known, &arriving), &unit_graph) in self.entries[block.index()].iter_mut().zip(state).zip(&self.graphs) {
            if unit_graph == graph && arriving.is_some() && *known != arriving && *known != Some(JUNK) {
                *known = if known.is_none() { arriving } else { Some(JUNK) };
                changed = true;
            }
        }
        changed
    }

    fn define_phis(&mut self, pred: BlockId, id: BlockId, graph: Graph, state: &mut State) -> Result<(), String> {
        let Some(original) = self.before.blocks.get(id.index()) else { return Ok(()) };
        let block = &self.after[id];
        let index = block.preds_in(graph).iter().position(|&other| other == pred).ok_or("an edge has lost an end")?;
        let mut defined = Vec::new();
        for (was, phi) in original.phis.iter().zip(&block.phis) {
            let (Some(value), Some(place)) = (was.defs().next(), phi.defs().next()) else { continue };
            if Graph::of(self.before.class(value.reg), self.budget.subtarget()) == graph && !place.last {
                self.expect(was.operands[1 + index], place.unit, self.size(value), state)?;
                defined.push((was.operands[0], place.unit));
            }
        }
        defined.into_iter().for_each(|(value, unit)| self.define(value, unit, state));
        Ok(())
    }

    /// Whether an instruction only moves known values, so that it need not be matched with an original.
    fn is_transparent(inst: &Inst) -> bool {
        let is_physical = |operand: &Operand| matches!(operand, Operand::Read(_) | Operand::Write(_));
        inst.is_move() && !inst.operands.iter().any(is_physical) || inst.opcode == Opcode::UNDEF
    }

    fn run(&mut self, original: &[Inst], insts: &[Inst], state: &mut State) -> Result<(), String> {
        let mut original = original.iter().filter(|inst| !Self::is_transparent(inst));
        for inst in insts {
            let name = self.budget.subtarget().isa().name(inst.opcode);
            self.check_places(inst).map_err(|problem| format!("{name}: {problem}"))?;
            if inst.opcode == Opcode::UNDEF {
                inst.defs().for_each(|v| state[usize::from(v.unit)..][..self.after.size_of(v).into()].fill(Some(JUNK)));
            } else if Self::is_transparent(inst) {
                self.apply_move(inst, state);
            } else {
                let was = original
                    .next()
                    .filter(|was| was.opcode == inst.opcode && was.operands.len() == inst.operands.len());
                let was = was.ok_or_else(|| format!("{name} was not there before"))?;
                self.apply(was, inst, state).map_err(|problem| format!("{name}: {problem}"))?;
            }
        }
        original.next().map_or(Ok(()), |_| Err("an instruction has been lost".into()))
    }

    fn apply_move(&mut self, inst: &Inst, state: &mut State) {
        let mut moves = Vec::new();
        for_each_move(self.after, inst, |step| moves.push(step));
        let read = |Move { to, from }| match from {
            Source::Unit(unit) => (to, state[usize::from(unit)]),
            constant => (to, Some(self.constant(constant))),
        };
        let mut writes: Vec<_> = moves.into_iter().map(read).collect();
        writes.sort_unstable();
        for same in writes.chunk_by(|a, b| a.0 == b.0) {
            let agree = same.iter().all(|write| write.1 == same[0].1);
            state[usize::from(same[0].0)] = if agree { same[0].1 } else { Some(JUNK) };
        }
    }

    fn apply(&mut self, was: &Inst, inst: &Inst, state: &mut State) -> Result<(), String> {
        let isa = self.budget.subtarget().isa();
        let place = |operand: &Operand| match *operand {
            Operand::Use(v) | Operand::Def(v) => Some(Reg::new(v.unit, self.after.size_of(v))),
            _ => None,
        };
        for (index, (&before, after)) in was.operands.iter().zip(&inst.operands).enumerate() {
            let Some(reg) = place(after) else { continue };
            if matches!(before, Operand::Use(v) | Operand::Def(v) if v.is_fixed() && v.unit != reg.unit) {
                return Err(format!("operand {index} is not in its fixed register"));
            }
            let info = isa.operands(inst.opcode).get(index);
            if info
                .and_then(|info| info.tied_to)
                .is_some_and(|tied| place(&inst.operands[usize::from(tied)]) != Some(reg))
            {
                return Err(format!("operand {index} is not in the register of the result that it is tied to"));
            }
            let is_tied_here = |other: usize| {
                isa.operands(inst.opcode).get(other).is_some_and(|info| info.tied_to == Some(index as u8))
            };
            let mut sources =
                inst.operands.iter().enumerate().filter(|(other, operand)| !operand.is_def() && !is_tied_here(*other));
            let is_early =
                matches!(before, Operand::Def(v) if v.early_clobber) || info.is_some_and(|info| info.early_clobber);
            let may_share = |other: usize| matches!(was.operands[other], Operand::Use(v) if v.accumulates);
            let collides = |(other, operand)| {
                place(operand).is_some_and(|at| at.overlaps(reg) && !(at == reg && may_share(other)))
            };
            if is_early && sources.any(collides) {
                return Err(format!("result {index} overlaps a source"));
            }
            if !before.is_def() {
                self.expect(before, reg.unit, reg.size.into(), state)?;
            }
        }
        for reg in inst.physical_defs(isa) {
            state[usize::from(reg.unit)..usize::from(reg.end())].fill(Some(JUNK));
        }
        for (&before, after) in was.operands.iter().zip(&inst.operands) {
            if let Operand::Def(v) = after {
                self.define(before, v.unit, state);
            }
        }
        Ok(())
    }

    /// Checks that each operand has units, aligned and of its bank.
    fn check_places(&self, inst: &Inst) -> Result<(), String> {
        for v in inst.uses().chain(inst.defs()) {
            let (class, size) = (self.after.class(v.reg), self.after.size_of(v));
            let range = self.budget.range(Bank::of(class));
            let align =
                if class.spilled || inst.is_move() { 1 } else { self.budget.subtarget().alignment(class.file, size) };
            let within = v.is_fixed() && usize::from(v.unit) + usize::from(size) <= self.budget.units();
            let of_bank = || if class.spilled { range.contains(&v.unit) } else { v.unit >= range.start };
            if !within || !of_bank() || !(v.unit - range.start).is_multiple_of(align.into()) {
                return Err(format!("%{} has no proper place", v.reg.0));
            }
        }
        Ok(())
    }

    fn expect(&mut self, operand: Operand, unit: u16, size: usize, state: &State) -> Result<(), String> {
        for (name, unit) in self.names_of(operand, size).into_iter().zip(usize::from(unit)..) {
            if name != Some(JUNK) && state[unit].is_some() && state[unit] != name {
                let what = operand.vreg().map_or("its constant".into(), |reg| format!("%{}", reg.0));
                return Err(format!("unit {unit} may not hold {what}"));
            }
        }
        Ok(())
    }

    fn define(&mut self, value: Operand, unit: u16, state: &mut State) {
        let names = self.names_of(value, 0);
        state[usize::from(unit)..][..names.len()].copy_from_slice(&names);
    }
}
