//! Turns a matched pattern into instructions.

use opsmith_ir::{Op, Result, Type, Value, evaluate};
use opsmith_mc::{Modifiers, Opcode, Origin};
use smallvec::SmallVec;

use super::{Selector, Target};
use crate::mir::{Inst, Operand, Operands, VReg, Virtual};
use crate::rules::{Arg, Bound, Goal, Match, Rule, Step};

/// What a step or an operand has come to. A value stays one as long as it can, so that its parts can be seen.
#[derive(Clone, Copy)]
enum Made {
    Value(Value),
    Constant(Type, u64),
    Operand(Operand),
    /// An instruction's results, which are numbered one after the other.
    Results(VReg, Operand),
}

struct Application<'m> {
    origin: Origin,
    root: Value,
    found: &'m [Bound],
    made: SmallVec<[Made; 8]>,
}

impl<T: Target> Selector<'_, T> {
    /// Selects a value by the best pattern for its bank.
    pub fn apply_pattern(&mut self, value: Value) -> Result<()> {
        let (ir, mut found) = (self.ir, Match::new());
        let result = if ir.ty(value) == Type::VOID { Operand::None } else { self.register(value) };
        let per_lane = self.per_lane[value.index()] && ir.ty(value) != Type::VOID;
        let goal = if per_lane { Goal::Vector } else { Goal::Scalar };
        if let Some(rule) = self.find(goal, value, &mut found) {
            return self.apply(rule, value, &found, result);
        }
        if matches!(ir[value].op, Op::JOIN_HALVES | Op::BUILD_VECTOR)
            && ir.ty(ir.arg(value, 0)).bits().is_multiple_of(T::UNIT_BITS)
        {
            let mut pieces = Operands::new();
            ir.args(value).iter().for_each(|&piece| self.push_units(Made::Value(piece), &mut pieces));
            self.b.emit(Opcode::PACK, &[result], &pieces);
            return Ok(());
        }
        if !per_lane && let Some(rule) = self.find(Goal::Flag, value, &mut found) {
            self.apply(rule, value, &found, Operand::None)?;
            T::read_flag(self, result);
            return Ok(());
        }
        // A uniform value can be computed in either bank, and copied to the other.
        let other = if per_lane { Goal::Scalar } else { Goal::Vector };
        let rule = self.find(other, value, &mut found).filter(|_| !self.uniformity.is_divergent(value));
        self.apply(rule.ok_or_else(|| self.unsupported(value))?, value, &found, result)
    }

    /// Leaves a uniform condition in the target's flag.
    pub fn select_into_flag(&mut self, condition: Value) -> Result<()> {
        let mut found = Match::new();
        if !self.per_lane[condition.index()]
            && let Some(rule) = self.find(Goal::Flag, condition, &mut found)
        {
            return self.apply(rule, condition, &found, Operand::None);
        }
        let condition = self.operand(condition);
        T::test(self, condition);
        Ok(())
    }

    #[inline]
    fn find(&self, goal: Goal, value: Value, found: &mut Match) -> Option<&'static Rule> {
        self.matcher.find(goal, &self.subject(), &self.target, value, found)
    }

    fn apply(&mut self, rule: &Rule, root: Value, found: &[Bound], result: Operand) -> Result<()> {
        let mut this = Application { origin: rule.origin, root, found, made: SmallVec::new() };
        for (index, step) in rule.steps.iter().enumerate() {
            let is_result = matches!(rule.result, Arg::Result(last, 0) if usize::from(last) == index);
            let wanted = result.vreg().filter(|_| is_result);
            let made = match *step {
                Step::Op(op, ty, args) => self.operation(&this, op, ty, args, wanted)?,
                Step::Inst { .. } => self.instruction(&this, step, wanted)?,
            };
            this.made.push(made);
        }
        if let Operand::Use(own) = result {
            match self.input(self.resolve(&this, rule.result)) {
                Operand::None => {}
                Operand::Use(source) if source.reg == own.reg => {}
                source => _ = self.b.push(Inst::copy(result, source)),
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn resolve(&self, this: &Application, arg: Arg) -> Made {
        match arg {
            Arg::Result(step, index) => match this.made[usize::from(step)] {
                Made::Results(first, second) => Made::Operand(if index == 0 { first.into() } else { second }),
                other => other,
            },
            Arg::Constant(ty, bits) => Made::Constant(ty, bits),
            Arg::Register(register) => Made::Operand(Operand::Read(register)),
            Arg::None => Made::Operand(Operand::None),
            Arg::At(_) | Arg::Found(..) => match arg.bound(&self.subject(), this.root, this.found) {
                Bound::Value(value) => Made::Value(value),
                Bound::Int(number) => Made::Constant(arg.number_type(), number as u64 & arg.number_type().mask()),
            },
        }
    }

    #[inline(always)]
    fn input(&mut self, made: Made) -> Operand {
        match made {
            Made::Value(value) => self.operand(value),
            Made::Constant(ty, bits) => Self::immediate(ty, bits),
            Made::Operand(operand) => operand,
            Made::Results(first, _) => first.into(),
        }
    }

    fn constant(&self, made: Made) -> Option<(Type, u64)> {
        match made {
            Made::Value(value) => Some((self.ir.ty(value), self.ir.as_constant(value)?)),
            Made::Constant(ty, bits) => Some((ty, bits)),
            _ => None,
        }
    }

    /// Adds a piece of a tuple. A constant or an undef counts as one unit there, so a wider one is cut up.
    fn push_units(&mut self, piece: Made, pieces: &mut Operands) {
        let units = match piece {
            Made::Value(value) => Self::units(self.ir.ty(value)),
            Made::Constant(ty, _) => Self::units(ty),
            _ => 1,
        };
        match self.input(piece) {
            whole @ (Operand::Imm(_) | Operand::Undef) => pieces.extend((0..units).map(|unit| whole.part(unit, 1))),
            register => pieces.push(register),
        }
    }

    #[inline(never)]
    fn operation(&mut self, this: &Application, op: Op, ty: Type, given: &[Arg], wanted: Option<VReg>) -> Result<Made> {
        let mut args = SmallVec::<[Made; 4]>::new();
        given.iter().for_each(|&arg| args.push(self.resolve(this, arg)));
        if let Some(offset) = Self::view(op, ty, || Some(self.constant(args[1])?.1)) {
            return Ok(Made::Operand(match args[0] {
                Made::Value(value) => self.part(value, offset, Self::units(ty)),
                other if op == Op::BITCAST => self.input(other),
                other => self.input(other).part(offset, Self::units(ty)),
            }));
        }
        if matches!(op, Op::JOIN_HALVES | Op::BUILD_VECTOR) {
            let mut pieces = Operands::new();
            args.iter().for_each(|&piece| self.push_units(piece, &mut pieces));
            let isa = self.b.subtarget.isa();
            let per_lane = |reg: VReg| isa.file(self.b.function.class(reg).file).per_lane;
            let class = self.target.class(ty, pieces.iter().filter_map(|piece| piece.vreg()).any(per_lane));
            let result = wanted.unwrap_or_else(|| self.b.new_vreg(class));
            self.b.emit(Opcode::PACK, &[result.into()], &pieces);
            return Ok(Made::Operand(result.into()));
        }
        let constants: Option<SmallVec<[_; 4]>> = args.iter().map(|&arg| self.constant(arg)).collect();
        let bits = constants.and_then(|args| evaluate(op, self.ir.operations.info(op), ty, &args, self.ir.denormals));
        bits.map(|bits| Made::Constant(ty, bits)).ok_or_else(|| self.unsupported(this.root))
    }

    fn instruction(&mut self, this: &Application, step: &Step, wanted: Option<VReg>) -> Result<Made> {
        let Step::Inst { opcode, form, args, modifiers: settings, implicit } = *step else {
            return Err(self.unsupported(this.root));
        };
        let isa = self.b.subtarget.isa();
        let infos = isa.operands(opcode);
        let defs = infos.len() - args.len();
        let (mut operands, mut modifiers) = (Operands::new(), Modifiers::NONE);
        let mut made = Made::Operand(Operand::None);
        for (index, info) in infos[..defs].iter().enumerate() {
            let class = self.b.class_for(info);
            let wanted = wanted.filter(|&wanted| index == 0 && self.b.function.class(wanted).file == class.file);
            let result = wanted.unwrap_or_else(|| self.b.new_vreg(class));
            operands.push(Operand::Def(Virtual::whole(result)));
            made = match made {
                Made::Results(first, Operand::None) => Made::Results(first, result.into()),
                Made::Results(..) => made,
                _ => Made::Results(result, Operand::None),
            };
        }
        for &(modifier, arg) in settings {
            let (ty, bits) = self.constant(self.resolve(this, arg)).ok_or_else(|| self.unsupported(this.root))?;
            modifiers.set(modifier, if ty == Type::I1 { bits as i64 } else { ty.signed(bits) });
        }
        for (info, &arg) in infos[defs..].iter().zip(args) {
            let made = match self.resolve(this, arg) {
                Made::Value(value) => Made::Value(T::fold_source(self.ir, info, value, &mut modifiers)),
                other => other,
            };
            operands.push(self.input(made));
        }
        for &(register, arg) in implicit {
            match self.resolve(this, arg) {
                Made::Value(condition) if Some(register) == T::FLAG => self.select_into_flag(condition)?,
                other => {
                    let source = self.input(other);
                    let class = self.target.class(Type::int(u32::from(register.size) * T::UNIT_BITS), false);
                    let held = source.vreg().unwrap_or_else(|| self.b.copy(class, source));
                    operands.push(held.fixed(register));
                }
            }
        }
        let form = form.unwrap_or_else(|| isa.default_form(opcode));
        self.b.push(Inst { opcode, form, modifiers, operands, origin: this.origin });
        Ok(made)
    }
}
