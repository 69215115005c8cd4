//! Random kernels in machine IR, with every shape of control flow and of constraint. Each lane stores a hash of all
//! that it computed.

use opsmith_amdgpu_isa::file::{SGPR, VGPR};
use opsmith_amdgpu_isa::{form, op, reg};
use opsmith_amdgpu_object::Input;
use opsmith_engine::mir::{BlockId, Builder, Class, Function, Graph, Inst, LaneBranch, Operand, Section, VReg};
use opsmith_macros::mir;
use opsmith_mc::{Opcode, RegisterFile, Subtarget};

/// The values that dominate a place, each on its own graph.
type Scope = Vec<VReg>;

struct Generator<'a> {
    b: Builder<'a>,
    state: u64,
    scope: Scope,
    /// How many values are kept in scope, and so alive.
    crowd: usize,
}

pub(super) fn generate(seed: u64, subtarget: &Subtarget) -> (Function, Vec<(VReg, Input)>) {
    let mut function = Function::default();
    function.new_block();
    let mut g = Generator { b: Builder::new(&mut function, subtarget), state: seed, scope: Vec::new(), crowd: 0 };
    g.crowd = 4 + g.below(40);
    let [arguments, group, lane] =
        [(SGPR, 2), (SGPR, 1), (VGPR, 1)].map(|(file, size)| g.b.new_vreg(Class::new(file, size)));
    g.b.emit(Opcode::ENTRY, &[arguments.into(), group.into(), lane.into()], &[]);
    g.scope.extend([group, lane]);
    g.region(3);
    g.finish(arguments, lane);
    (function, vec![(arguments, Input::KernargSegmentPtr), (group, Input::WorkgroupIdX), (lane, Input::WorkitemIdX)])
}

impl Generator<'_> {
    /// SplitMix64.
    fn below(&mut self, bound: usize) -> usize {
        self.state = self.state.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.state ^ self.state >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed ^ mixed >> 31) as usize % bound
    }

    fn constant(&mut self) -> Operand {
        Operand::Imm(if self.below(2) == 0 { self.below(64) } else { self.below(1 << 20) } as i64)
    }

    /// A value of `class`: all or part of one in scope, or else a tuple made now.
    fn value(&mut self, class: Class) -> Operand {
        let fits = |reg: &&VReg| {
            self.b.function.class(**reg).file == class.file && self.b.function.class(**reg).size >= class.size
        };
        let candidates: Vec<VReg> = self.scope.iter().filter(fits).copied().collect();
        if candidates.is_empty() || class.size > 1 && self.below(3) == 0 {
            return self.tuple(class).into();
        }
        let reg = candidates[self.below(candidates.len())];
        let spare = self.b.function.class(reg).size - class.size;
        if spare == 0 { reg.into() } else { reg.part(self.below(usize::from(spare) + 1) as u8, class.size) }
    }

    fn word(&mut self, file: RegisterFile) -> Operand {
        self.value(Class::new(file, 1))
    }

    fn tuple(&mut self, class: Class) -> VReg {
        if class.size == 1 {
            let constant = self.constant();
            return self.b.copy(class, constant);
        }
        let (mut pieces, mut left) = (Vec::new(), class.size);
        while left > 0 {
            let size = if left > 2 && self.below(3) == 0 { 2 } else { 1 };
            pieces.push(match self.below(8) {
                0 if size == 1 => self.constant(),
                1 => self.value(Class::new(SGPR, size)),
                _ => self.value(Class::new(class.file, size)),
            });
            left -= size;
        }
        self.b.pack(class, &pieces)
    }

    fn class(&mut self) -> Class {
        Class::new([SGPR, VGPR, VGPR][self.below(3)], [1, 1, 1, 2, 2, 3, 4][self.below(7)])
    }

    fn mask(&mut self) -> VReg {
        mir!(self.b, V_CMP_LT_U32 self.word(VGPR), self.word(VGPR))
    }

    fn keep(&mut self, reg: VReg) {
        if self.scope.len() >= self.crowd {
            let dropped = self.below(self.scope.len());
            self.scope.swap_remove(dropped);
        }
        self.scope.push(reg);
    }

    fn instruction(&mut self) {
        let result = match self.below(13) {
            0 => mir!(self.b, V_XOR_B32 self.word(SGPR), self.word(VGPR)),
            1 => mir!(self.b, V_MUL_LO_U32 self.word(VGPR), self.word(VGPR)),
            2 => mir!(self.b, V_ALIGNBIT_B32 self.word(VGPR), self.word(VGPR), 7),
            3 => mir!(self.b, S_SUB_I32 self.word(SGPR), self.word(SGPR)),
            4 => mir!(self.b, S_XOR_B64 self.value(Class::new(SGPR, 2)), self.value(Class::new(SGPR, 2))),
            5 => mir!(self.b, V_CNDMASK_B32 self.word(VGPR), self.word(VGPR), self.mask()),
            6 => {
                // SCC is live between these two.
                let [a, b, c, d] = [(); 4].map(|()| self.word(SGPR));
                mir!(self.b, S_CMP_LT_U32 a, b);
                mir!(self.b, S_CSELECT_B32 c, d)
            }
            7 => {
                let accumulates = if self.b.subtarget.supports(op::V_MAC_F32) { op::V_MAC_F32 } else { op::V_FMAC_F32 };
                let sources = [self.word(VGPR), Operand::Imm(0), self.word(VGPR)];
                self.b.emit_fresh(accumulates, &sources).operands[0].vreg().unwrap()
            }
            8 => {
                let carry = self.b.new_vreg(Class::new(SGPR, self.b.subtarget.lane_mask_size()));
                let sum = self.b.new_vreg(Class::new(VGPR, 1));
                let (a, b) = (self.word(VGPR), self.word(VGPR));
                mir!(self.b, sum, carry.fixed(reg::VCC) = V_ADD_CO_U32 a, b);
                mir!(self.b, V_CNDMASK_B32 sum, self.word(VGPR), carry.fixed(reg::VCC))
            }
            9 => {
                // As a call would be.
                let (argument, result) = (self.tuple(Class::new(VGPR, 2)), self.b.new_vreg(Class::new(VGPR, 1)));
                let source = self.word(VGPR);
                let inst = self.b.emit(op::V_NOT_B32, &[result.fixed(reg::vgpr(1, 1))], &[source]);
                inst.operands.extend([
                    argument.fixed(reg::vgpr(0, 2)),
                    Operand::Write(reg::vgpr(2, 2)),
                    Operand::Write(reg::sgpr(0, 2)),
                ]);
                result
            }
            10 => {
                let result = mir!(self.b, V_NOT_B32 self.word(VGPR));
                let accumulates = self.below(2) == 0;
                if let [Operand::Def(result), Operand::Use(source)] =
                    &mut self.b.insts().last_mut().unwrap().operands[..]
                {
                    (result.early_clobber, source.accumulates) = (true, accumulates);
                }
                result
            }
            11 => {
                let class = self.class();
                let source = self.value(class);
                self.b.copy(class, source)
            }
            _ => {
                let class = self.class();
                self.tuple(class)
            }
        };
        self.keep(result);
    }

    fn region(&mut self, depth: u32) {
        for _ in 0..1 + self.below(4) {
            (0..self.below(self.crowd)).for_each(|_| self.instruction());
            match self.below(6) {
                _ if depth == 0 => {}
                0 => self.uniform_if(depth - 1),
                1 | 2 => self.divergent_if(depth - 1),
                3 => self.repeat(depth - 1, SGPR),
                4 => self.repeat(depth - 1, VGPR),
                _ => {}
            }
        }
    }

    /// Starts a block with these predecessors on the two graphs. Their branches must be written later.
    fn block(&mut self, preds: &[BlockId], lane_preds: &[BlockId]) -> BlockId {
        let id = self.b.function.new_block();
        preds.iter().for_each(|&pred| self.b.function.add_edge(Graph::Wave, pred, id));
        lane_preds.iter().for_each(|&pred| self.b.function.add_edge(Graph::Lane, pred, id));
        self.b.move_to(id, Section::Body);
        id
    }

    fn jump(&mut self, from: BlockId, opcode: Opcode, to: BlockId) {
        let place = (self.b.block, self.b.section);
        self.b.move_to(from, Section::Tail);
        self.b.emit(opcode, &[], &[to.into()]);
        self.b.move_to(place.0, place.1);
    }

    fn exec(&self) -> Operand {
        reg::EXEC.part(0, self.b.subtarget.lane_mask_size()).into()
    }

    fn set_exec(&mut self, block: BlockId, opcodes: [Opcode; 2], sources: &[Operand]) {
        let (place, exec) = ((self.b.block, self.b.section), self.exec());
        self.b.move_to(block, Section::Tail);
        self.b.emit(opcodes[usize::from(self.b.subtarget.lane_mask_size()) - 1], &[exec], sources);
        self.b.move_to(place.0, place.1);
    }

    fn save_exec(&mut self) -> Operand {
        self.b.copy(Class::new(SGPR, self.b.subtarget.lane_mask_size()), self.exec()).into()
    }

    fn phi_classes(&mut self) -> Vec<Class> {
        (0..self.below(self.crowd)).map(|_| self.class()).collect()
    }

    fn phi_sources(&mut self, classes: &[Class]) -> Vec<Operand> {
        classes.iter().map(|&class| if self.below(8) == 0 { self.constant() } else { self.value(class) }).collect()
    }

    /// Adds to `block` the phis of `file` among `classes`.
    fn phis(&mut self, block: BlockId, file: Option<RegisterFile>, classes: &[Class], sources: [&[Operand]; 2]) {
        for (index, &class) in
            classes.iter().enumerate().filter(|(_, class)| file.is_none_or(|file| class.file == file))
        {
            let result = self.b.new_vreg(class);
            let operands = [Operand::from(result).written(), sources[0][index], sources[1][index]];
            self.b.function[block].phis.push(Inst::pseudo(Opcode::PHI, operands));
            self.keep(result);
        }
    }

    /// Fills the present block and more, and returns the last of them with what it gives to phis.
    fn arm(&mut self, depth: u32, classes: &[Class]) -> (BlockId, Vec<Operand>) {
        let scope = self.scope.clone();
        self.region(depth);
        let sources = self.phi_sources(classes);
        self.scope = scope;
        (self.b.block, sources)
    }

    fn uniform_if(&mut self, depth: u32) {
        let classes = self.phi_classes();
        let (skipped, a, b, head) = (self.phi_sources(&classes), self.word(SGPR), self.word(SGPR), self.b.block);
        self.b.move_to(head, Section::Tail);
        mir!(self.b, S_CMP_LT_U32 a, b);
        let first = self.block(&[head], &[head]);
        let (last, taken) = self.arm(depth, &classes);
        let merge = self.block(&[head, last], &[head, last]);
        self.jump(head, op::S_CBRANCH_SCC1, first);
        self.jump(head, op::S_BRANCH, merge);
        self.jump(last, op::S_BRANCH, merge);
        self.phis(merge, None, &classes, [&skipped, &taken]);
    }

    /// Ends `head` by running an arm in the lanes of exec, or skipping it. Returns the flow block after it too.
    fn masked_arm(
        &mut self,
        head: BlockId,
        lane_head: BlockId,
        depth: u32,
        classes: &[Class],
    ) -> (BlockId, Vec<Operand>, BlockId) {
        let first = self.block(&[head], &[lane_head]);
        let (last, sources) = self.arm(depth, classes);
        let flow = self.block(&[head, last], &[]);
        self.jump(head, op::S_CBRANCH_EXECZ, flow);
        self.jump(head, op::S_BRANCH, first);
        self.jump(last, op::S_BRANCH, flow);
        (last, sources, flow)
    }

    fn divergent_if(&mut self, depth: u32) {
        let classes = self.phi_classes();
        let (skipped, cond, saved, head) =
            (self.phi_sources(&classes), self.mask().into(), self.save_exec(), self.b.block);
        self.b.function[head].lane_branch = LaneBranch::Divergent { cond };
        self.set_exec(head, [op::S_AND_B32, op::S_AND_B64], &[saved, cond]);
        let (last, taken, mut flow) = self.masked_arm(head, head, depth, &classes);
        self.phis(flow, Some(SGPR), &classes, [&skipped, &taken]);
        let (mut other, mut others) = (head, skipped);
        if self.below(2) == 0 {
            self.set_exec(flow, [op::S_ANDN2_B32, op::S_ANDN2_B64], &[saved, cond]);
            (other, others, flow) = self.masked_arm(flow, head, depth, &classes);
        }
        self.set_exec(flow, [op::S_MOV_B32, op::S_MOV_B64], &[saved]);
        let merge = self.block(&[flow], &[other, last]);
        self.jump(flow, op::S_BRANCH, merge);
        self.phis(merge, Some(VGPR), &classes, [&others, &taken]);
    }

    /// A loop whose counter is in `file`: lanes leave one by one if that is a vector file.
    fn repeat(&mut self, depth: u32, file: RegisterFile) {
        let classes = self.phi_classes();
        let initial = self.phi_sources(&classes);
        let turns = if file == VGPR {
            mir!(self.b, V_AND_B32 3, self.word(VGPR))
        } else {
            mir!(self.b, S_AND_B32 3, self.word(SGPR))
        };
        let (saved, before) = (self.save_exec(), self.b.block);
        let header = self.block(&[before], &[before]);
        self.jump(before, op::S_BRANCH, header);
        self.phis(header, None, &classes, [&initial, &initial]);
        let counter = self.b.new_vreg(Class::new(file, 1));
        self.region(depth);
        let (again, latch) = (self.phi_sources(&classes), self.b.block);
        self.b.function[header].phis.iter_mut().zip(again).for_each(|(phi, source)| phi.operands[2] = source);
        let next =
            if file == VGPR { mir!(self.b, V_LSHRREV_B32 1, counter) } else { mir!(self.b, S_LSHR_B32 counter, 1) };
        self.b.function[header]
            .phis
            .push(Inst::pseudo(Opcode::PHI, [Operand::from(counter).written(), turns.into(), next.into()]));
        [Graph::Wave, Graph::Lane].into_iter().for_each(|graph| self.b.function.add_edge(graph, latch, header));
        if file == VGPR {
            let cond = mir!(self.b, V_CMP_NE_U32 0, counter).into();
            self.b.function[latch].lane_branch = LaneBranch::Divergent { cond };
            self.set_exec(latch, [op::S_AND_B32, op::S_AND_B64], &[self.exec(), cond]);
            let flow = self.block(&[latch], &[]);
            self.jump(latch, op::S_CBRANCH_EXECNZ, header);
            self.jump(latch, op::S_BRANCH, flow);
            self.set_exec(flow, [op::S_MOV_B32, op::S_MOV_B64], &[saved]);
            let exit = self.block(&[flow], &[latch]);
            self.jump(flow, op::S_BRANCH, exit);
        } else {
            self.b.move_to(latch, Section::Tail);
            mir!(self.b, S_CMP_LG_U32 0, counter);
            let exit = self.block(&[latch], &[latch]);
            self.jump(latch, op::S_CBRANCH_SCC1, header);
            self.jump(latch, op::S_BRANCH, exit);
        }
    }

    fn finish(&mut self, arguments: VReg, lane: VReg) {
        let mut hash = lane;
        for reg in std::mem::take(&mut self.scope) {
            for offset in 0..self.b.function.class(reg).size {
                let turned = mir!(self.b, V_ALIGNBIT_B32 hash, hash, 5);
                hash = mir!(self.b, V_XOR_B32 reg.part(offset, 1), turned);
            }
        }
        let (buffer, offset) = (mir!(self.b, S_LOAD_DWORDX2 arguments, 0), mir!(self.b, V_LSHLREV_B32 2, lane));
        if self.b.subtarget.supports(op::GLOBAL_STORE_DWORD) {
            self.b.emit(op::GLOBAL_STORE_DWORD, &[], &[offset.into(), hash.into(), buffer.into()]).form = form::SADDR;
        } else {
            // A buffer is aligned, and this one small, so there is no carry.
            let (low, _) = mir!(self.b, V_ADD_CO_U32 buffer.part(0, 1), offset);
            let address = self.b.pack(Class::new(VGPR, 2), &[low.into(), buffer.part(1, 1)]);
            mir!(self.b, FLAT_STORE_DWORD address, hash);
        }
        self.b.section = Section::Tail;
        mir!(self.b, S_ENDPGM 0);
    }
}
