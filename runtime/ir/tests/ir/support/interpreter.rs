//! Runs one thread of a kernel, at any stage of the pipeline. It shares only the meaning of floats with the compiler.

use std::collections::{BTreeMap, HashMap};

use opsmith_ir::{Access, Extension, Function, Header, Initializer, Module, Op, Symbol, Traits, Type, Value, evaluate};

/// The size of the buffer that each pointer argument gets.
const BUFFER_BYTES: usize = 1024;
const MOST_STEPS: u32 = 2_000_000;
/// What an undefined value is made of.
const JUNK: u128 = 0xa5c3_96e1_7b2d_48f0_5a3c_691e_87d2_b40f;

/// The elements of a vector, or a scalar.
type Lanes = Vec<u128>;
type Outcome<T> = Result<T, String>;

/// Where each parameter is in the memory that holds the arguments.
pub fn argument_offsets(header: &Header) -> Vec<u32> {
    let mut end = 0u32;
    let place = |param: &opsmith_ir::Param| {
        let start = end.next_multiple_of(param.align);
        end = start + param.bytes;
        start
    };
    header.params.iter().map(place).collect()
}

/// Gives the contents of the kernel's buffers afterwards. They, and its other arguments, start out random.
pub fn run(module: &Module, symbol: Symbol, function: &Function, seed: u64) -> Outcome<Vec<u8>> {
    let (header, mut random) = (module.header(symbol).unwrap(), fastrand::Rng::with_seed(seed));
    // Words at the edges of their range are where folds go wrong.
    let mut fill = |count: usize| -> Vec<u8> {
        let word = |_| [0, 1, u32::MAX, 1 << 31, random.u32(..40), random.u32(..), random.u32(..)][random.usize(..7)];
        (0..count.div_ceil(4)).map(word).flat_map(u32::to_le_bytes).take(count).collect()
    };
    let mut machine = Machine { module, memory: BTreeMap::new(), globals: HashMap::new(), arguments: 0, steps: 0 };
    let (mut bytes, mut buffers, offsets) = (Vec::new(), Vec::new(), argument_offsets(header));
    for (param, &offset) in header.params.iter().zip(&offsets) {
        bytes.resize(offset as usize, 0);
        if param.ty.is_some_and(Type::is_pointer) && !param.by_reference && !param.by_value {
            buffers.push(machine.allocate(1, fill(BUFFER_BYTES)));
            bytes.extend(buffers[buffers.len() - 1].to_le_bytes());
        } else {
            bytes.extend(fill(param.bytes as usize));
        }
    }
    bytes.resize(bytes.len().next_multiple_of(16), 0);
    machine.arguments = machine.allocate(4, bytes.clone());
    let argument = |it: &opsmith_ir::Argument| match (offsets[it.param as usize] + it.offset) as usize {
        at if header.params[it.param as usize].by_reference || header.params[it.param as usize].by_value => {
            vec![u128::from(machine.arguments) + at as u128]
        }
        at => from_bytes(function.ty(it.value), &bytes[at..][..it.bits.div_ceil(8) as usize]),
    };
    let args = function.arguments.iter().map(argument).collect();
    machine.call(function, args)?;
    Ok(buffers.iter().flat_map(|start| machine.memory[start].clone()).collect())
}

struct Machine<'a> {
    module: &'a Module,
    /// Each object, by its generic address.
    memory: BTreeMap<u64, Vec<u8>>,
    globals: HashMap<Symbol, u64>,
    arguments: u64,
    steps: u32,
}

/// Local and private memory are windows in the generic space.
fn window(space: u8) -> u64 {
    if matches!(space, 3 | 5) { u64::from(space) << 56 } else { 0 }
}

fn mask(bits: u32) -> u128 {
    assert!(bits <= 128, "the interpreter has no wider integers");
    u128::MAX.checked_shr(128 - bits).unwrap_or(0)
}

fn to_bytes(ty: Type, lanes: &[u128]) -> Vec<u8> {
    let (mut bytes, width) = (vec![0; ty.bytes() as usize], ty.element_bits() as usize);
    for bit in 0..ty.bits() as usize {
        bytes[bit / 8] |= ((lanes[bit / width] >> (bit % width)) as u8 & 1) << (bit % 8);
    }
    bytes
}

fn from_bytes(ty: Type, bytes: &[u8]) -> Lanes {
    let (mut lanes, width) = (vec![0; ty.lanes() as usize], ty.element_bits() as usize);
    for bit in 0..(ty.bits() as usize).min(bytes.len() * 8) {
        lanes[bit / width] |= u128::from(bytes[bit / 8] >> (bit % 8) & 1) << (bit % width);
    }
    lanes
}

fn signed(bits: u32, value: u128) -> i128 {
    (value << (128 - bits)) as i128 >> (128 - bits)
}

impl Machine<'_> {
    fn allocate(&mut self, space: u8, bytes: Vec<u8>) -> u64 {
        // Buffers straddle a multiple of 4 GiB, so that a lost carry shows.
        let number = self.memory.len() as u64 + 1;
        let start = if window(space) == 0 { (number << 32) - 256 } else { window(space) + (number << 16) };
        self.memory.insert(start, bytes);
        start
    }

    fn bytes(&mut self, address: u128, access: Access) -> Outcome<&mut [u8]> {
        let address = window(access.space) + address as u64;
        let object = self.memory.range_mut(..=address).next_back();
        let rest = object.and_then(|(start, bytes)| bytes.get_mut((address - start) as usize..));
        let found = rest.and_then(|rest| rest.get_mut(..access.bytes as usize));
        let aligned = address.is_multiple_of(access.align.into());
        found.filter(|_| aligned).ok_or_else(|| format!("a bad access at {address:#x}: {access:?}"))
    }

    fn leaf(&mut self, function: &Function, value: Value) -> Lanes {
        let inst = &function[value];
        let bits = match inst.op {
            Op::CONSTANT => inst.payload.into(),
            Op::ALLOCA => self.allocate(5, vec![0xa5; function.slots[inst.payload as usize].bytes as usize]).into(),
            Op::GLOBAL_ADDRESS => self.global(inst.symbol()).into(),
            _ => JUNK,
        };
        vec![bits & mask(inst.ty.element_bits()); inst.ty.lanes() as usize]
    }

    fn global(&mut self, symbol: Symbol) -> u64 {
        let Some(variable) = self.module.variable(symbol) else { return 0 };
        if !self.globals.contains_key(&symbol) {
            let bytes = match &variable.initializer {
                Initializer::Data(bytes, _) => bytes.clone(),
                _ => vec![0; variable.bytes as usize],
            };
            let start = self.allocate(variable.space, bytes);
            self.globals.insert(symbol, start);
        }
        self.globals[&symbol]
    }

    fn call(&mut self, function: &Function, args: Vec<Lanes>) -> Outcome<Vec<Lanes>> {
        let mut values = vec![Lanes::new(); function.value_count()];
        function.arguments.iter().zip(args).for_each(|(argument, arg)| values[argument.value.index()] = arg);
        for &arg in function.placed().flat_map(|value| function.args(value)) {
            if function.is_leaf(arg) && values[arg.index()].is_empty() {
                values[arg.index()] = self.leaf(function, arg);
            }
        }
        let (mut block, mut results) = (Function::ENTRY, Vec::new());
        loop {
            let mut next = 0;
            for &value in &function[block].insts[function.phis(block).len()..] {
                self.steps += 1;
                let args: Vec<Lanes> = function.args(value).iter().map(|arg| values[arg.index()].clone()).collect();
                match function[value].op {
                    _ if self.steps > MOST_STEPS => return Err("it does not end".into()),
                    Op::RET => return Ok(args),
                    Op::UNREACHABLE | Op::TRAP => return Err("it traps".into()),
                    Op::BR => {}
                    Op::BR_IF => next = usize::from(args[0][0] == 0),
                    Op::CALL => results = self.invoke(function[function.arg(value, 0)].symbol(), args[1..].to_vec())?,
                    Op::CALL_RESULT => values[value.index()] = results[function[value].payload as usize].clone(),
                    _ => values[value.index()] = self.execute(function, value, &args)?,
                }
                let (known, ty) = (function.known(value), function.ty(value));
                if let [bits] = values[value.index()][..]
                    && ty.fits_u64()
                    && ty.is_int()
                    && (bits as u64 & known.zeros != 0
                        || !bits as u64 & known.ones != 0
                        || signed(known.signed_bits(ty), bits) != signed(ty.bits(), bits))
                {
                    return Err(format!("{:?} gives {bits:#x}, against {known:x?}", function[value]));
                }
            }
            let to = function[block].succs[next];
            let incoming =
                |&phi: &Value| (phi, values[function.arg(phi, function.pred_index(block, to)).index()].clone());
            let moves: Vec<_> = function.phis(to).iter().map(incoming).collect();
            moves.into_iter().for_each(|(phi, lanes)| values[phi.index()] = lanes);
            block = to;
        }
    }

    fn invoke(&mut self, callee: Symbol, mut args: Vec<Lanes>) -> Outcome<Vec<Lanes>> {
        let (header, body) = (self.module.header(callee).unwrap(), self.module.body(callee).unwrap());
        for (argument, arg) in body.arguments.iter().zip(&mut args) {
            let (param, ty) = (&header.params[argument.param as usize], body.ty(argument.value));
            if param.by_value {
                let copy = self.bytes(arg[0], Access::new(ty.space(), param.bytes, 1))?.to_vec();
                arg[0] = u128::from(self.allocate(5, copy)) & mask(ty.bits());
            }
        }
        self.call(body, args)
    }

    fn execute(&mut self, function: &Function, value: Value, args: &[Lanes]) -> Outcome<Lanes> {
        let (inst, info) = (&function[value], function.info(value));
        let (ty, access) = (inst.ty, inst.access());
        let types: Vec<Type> = function.args(value).iter().map(|&arg| function.ty(arg)).collect();
        let by_lanes = |op: Op, types: &[Type], args: &[Lanes]| -> Outcome<Lanes> {
            let one = |lane: usize| {
                let operands = types.iter().zip(args).map(|(ty, arg)| (ty.element(), arg[lane % arg.len()]));
                Ok(scalar(function, op, ty.element(), &operands.collect::<Vec<_>>())? & mask(ty.element_bits()))
            };
            (0..ty.lanes() as usize).map(one).collect()
        };
        Ok(match inst.op {
            _ if info.name == "arguments" => vec![self.arguments.into()],
            _ if info.name == "lane" => vec![5],
            _ if !inst.op.is_generic() || inst.op == Op::FENCE => vec![0],
            Op::LOAD => {
                let lanes = from_bytes(ty, self.bytes(args[0][0], access)?);
                match access.extension {
                    Extension::Sign => vec![signed(access.bytes * 8, lanes[0]) as u128 & mask(ty.bits())],
                    _ => lanes,
                }
            }
            Op::STORE => {
                self.bytes(args[0][0], access)?.copy_from_slice(&to_bytes(types[1], &args[1])[..access.bytes as usize]);
                Vec::new()
            }
            Op::MEMSET | Op::MEMCPY | Op::MEMMOVE => {
                let access = Access { bytes: args[2][0] as u32, ..access };
                let data = match inst.op {
                    Op::MEMSET => vec![args[1][0] as u8; access.bytes as usize],
                    _ => self.bytes(args[1][0], Access { space: types[1].space(), ..access })?.to_vec(),
                };
                self.bytes(args[0][0], access)?.copy_from_slice(&data);
                Vec::new()
            }
            op if info.traits.contains(Traits::ATOMIC) => {
                let old = from_bytes(ty, self.bytes(args[0][0], access)?);
                let new = by_lanes(op, &[ty; 3], &[std::slice::from_ref(&old), &args[1..]].concat())?;
                self.bytes(args[0][0], access)?.copy_from_slice(&to_bytes(ty, &new));
                old
            }
            Op::BITCAST => from_bytes(ty, &to_bytes(types[0], &args[0])),
            Op::BUILD_VECTOR => args.concat(),
            Op::EXTRACT_ELEMENT => vec![args[0][args[1][0] as usize % args[0].len()]],
            Op::INSERT_ELEMENT => {
                (0..).zip(&args[0]).map(|(at, &old)| if at == args[2][0] { args[1][0] } else { old }).collect()
            }
            Op::ADDRSPACECAST => vec![match (inst.cast_spaces(), args[0][0]) {
                ((0, to), 0) if window(to) != 0 => mask(32),
                ((from, _), address) if window(from) != 0 && address == mask(32) => 0,
                ((from, _), address) => (u128::from(window(from)) + address) & mask(ty.bits()),
            }],
            op => by_lanes(op, &types, args)?,
        })
    }
}

/// One element of a result, with anything above its width. An atomic's first operand is what memory holds.
fn scalar(function: &Function, op: Op, ty: Type, operands: &[(Type, u128)]) -> Outcome<u128> {
    let bits = operands[0].0.bits();
    let [a, b, c] = [0, 1, 2].map(|index| operands.get(index).map_or(0, |operand| operand.1));
    let (x, y) = (signed(bits, a), signed(bits, b));
    let as_op = |op| scalar(function, op, ty, operands);
    Ok(match op {
        Op::ADD | Op::PTRADD | Op::ATOMIC_ADD => a.wrapping_add(b),
        Op::SUB | Op::ATOMIC_SUB => a.wrapping_sub(b),
        Op::MUL => a.wrapping_mul(b),
        Op::AND | Op::ATOMIC_AND => a & b,
        Op::OR | Op::ATOMIC_OR => a | b,
        Op::XOR | Op::ATOMIC_XOR => a ^ b,
        Op::SHL | Op::LSHR | Op::ASHR if b >= bits.into() => return Err(format!("a shift of {ty} by {b}")),
        Op::SHL => a << b,
        Op::LSHR => a >> b,
        Op::ASHR => (x >> b) as u128,
        Op::UDIV | Op::UREM | Op::SDIV | Op::SREM if b == 0 => return Err("a division by zero".into()),
        Op::UDIV => a / b,
        Op::UREM => a % b,
        Op::SDIV => (x / y) as u128,
        Op::SREM => (x % y) as u128,
        Op::UMIN | Op::ATOMIC_UMIN => a.min(b),
        Op::UMAX | Op::ATOMIC_UMAX => a.max(b),
        Op::SMIN | Op::ATOMIC_MIN => x.min(y) as u128,
        Op::SMAX | Op::ATOMIC_MAX => x.max(y) as u128,
        Op::TRUNC | Op::ZEXT | Op::FREEZE => a,
        Op::SEXT => x as u128,
        Op::SELECT => [c, b][a as usize],
        Op::ICMP_EQ => (a == b).into(),
        Op::ICMP_NE => (a != b).into(),
        Op::ICMP_ULT => (a < b).into(),
        Op::ICMP_ULE => (a <= b).into(),
        Op::ICMP_UGT => (a > b).into(),
        Op::ICMP_UGE => (a >= b).into(),
        Op::ICMP_SLT => (x < y).into(),
        Op::ICMP_SLE => (x <= y).into(),
        Op::ICMP_SGT => (x > y).into(),
        Op::ICMP_SGE => (x >= y).into(),
        Op::ATOMIC_XCHG => b,
        Op::ATOMIC_NAND => !(a & b),
        Op::ATOMIC_CMPXCHG => [a, c][usize::from(a == b)],
        Op::ATOMIC_UINC_WRAP => [a + 1, 0][usize::from(a >= b)],
        Op::ATOMIC_UDEC_WRAP => [a.wrapping_sub(1), b][usize::from(a == 0 || a > b)],
        Op::ATOMIC_USUB_COND => a.checked_sub(b).unwrap_or(a),
        Op::ATOMIC_USUB_SAT => a.saturating_sub(b),
        Op::ATOMIC_FADD => as_op(Op::FADD)?,
        Op::ATOMIC_FSUB => as_op(Op::FSUB)?,
        Op::ATOMIC_FMAX => as_op(Op::MAXNUM)?,
        Op::ATOMIC_FMIN => as_op(Op::MINNUM)?,
        Op::ATOMIC_FMAXIMUM => as_op(Op::MAXIMUM)?,
        Op::ATOMIC_FMINIMUM => as_op(Op::MINIMUM)?,
        _ => {
            let operands: Vec<_> = operands.iter().map(|&(ty, bits)| (ty, bits as u64)).collect();
            let result = evaluate(op, function.operations.info(op), ty, &operands, function.denormals);
            result.ok_or_else(|| format!("{op:?} has no meaning for {operands:x?}"))?.into()
        }
    })
}
