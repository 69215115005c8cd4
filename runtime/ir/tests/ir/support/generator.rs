//! Writes random kernels as LLVM IR, with no undefined behaviour, in the style of a front end that does not optimise.

use std::fmt::Write;

use fastrand::Rng;
use opsmith_ir::Type;

const INTEGERS: [u32; 14] = [1, 8, 8, 16, 16, 24, 32, 32, 32, 32, 33, 64, 64, 128];
const FLOATS: [Type; 4] = [Type::F16, Type::F32, Type::F32, Type::F64];
/// The size of each object that the kernel reads and writes.
const OBJECT_BYTES: u32 = 128;

struct Generator {
    random: Rng,
    text: String,
    names: u32,
    /// The values that dominate the current point.
    values: Vec<(Type, String)>,
    /// The objects: each with its pointer's type and name, and whether it may be indexed by a variable.
    objects: Vec<(Type, String, bool)>,
    /// Whether calls may be made.
    calls: bool,
}

/// A module whose first function is a kernel.
pub fn module(seed: u64) -> String {
    let (global, private, generic) = (Type::pointer(1, 64), Type::pointer(5, 32), Type::pointer(0, 64));
    let mut g = Generator {
        random: Rng::with_seed(seed),
        text: String::new(),
        names: 0,
        values: vec![(Type::I32, "%a".into()), (Type::I64, "%b".into()), (Type::I8, "%c".into())],
        objects: vec![(global, "%in".into(), true), (global, "%out".into(), true)],
        calls: true,
    };
    let alias = g.pick(&["noalias ", ""]);
    g.line("@shared = addrspace(3) global [128 x i8] undef, align 16".into());
    g.line(format!(
        "define amdgpu_kernel void @main({global} {alias}align 16 %out, {global} %in, i32 %a, i8 %c, i64 %b) {{"
    ));
    g.objects.push((Type::pointer(3, 32), "@shared".into(), true));
    for indexed in [false, false, g.random.bool()] {
        let slot = g.define(format!("alloca [{OBJECT_BYTES} x i8], align 16, addrspace(5)"));
        g.objects.push((private, slot, indexed));
    }
    let own = g.objects[2..].to_vec();
    for (ty, object, _) in &own {
        g.line(format!(
            "call void @llvm.memcpy({ty} align 4 {object}, {global} align 4 %in, i32 {OBJECT_BYTES}, i1 false)"
        ));
    }
    g.statements(24, 3);
    for (index, (ty, object, _)) in (1..).zip(own) {
        let to = g.define(format!("getelementptr i8, {global} %out, i32 {}", index * OBJECT_BYTES));
        g.line(format!(
            "call void @llvm.memcpy({global} align 4 {to}, {ty} align 4 {object}, i32 {OBJECT_BYTES}, i1 false)"
        ));
    }
    g.line("ret void\n}\ndefine i32 @helper(ptr %p, i32 %a) {".into());
    (g.values, g.objects, g.calls) = (vec![(Type::I32, "%a".into())], vec![(generic, "%p".into(), false)], false);
    g.statements(3, 1);
    let result = g.value(Type::I32, 2);
    g.line(format!("ret i32 {result}\n}}"));
    g.text
}

impl Generator {
    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())].clone()
    }

    fn line(&mut self, line: String) {
        writeln!(self.text, "  {line}").unwrap();
    }

    fn name(&mut self) -> String {
        self.names += 1;
        format!("v{}", self.names)
    }

    fn define(&mut self, instruction: String) -> String {
        let name = format!("%{}", self.name());
        self.line(format!("{name} = {instruction}"));
        name
    }

    fn any_type(&mut self) -> Type {
        let element = if self.random.u8(..5) == 0 { self.pick(&FLOATS) } else { Type::int(self.pick(&INTEGERS)) };
        element.vector(self.pick(&[1, 1, 1, 1, 1, 2, 3, 4]))
    }

    fn number(ty: Type, number: i128) -> String {
        let scalar = if ty.is_float() { format!("{number}.0") } else { number.to_string() };
        if ty.is_vector() { format!("splat ({} {scalar})", ty.element()) } else { scalar }
    }

    fn constant(&mut self, ty: Type) -> String {
        let power = 1i128 << self.random.u32(..ty.element_bits().min(126));
        let (small, any) = (self.random.i128(-20..20), self.random.i64(..).into());
        let choices = [0, 1, -1, 2, small, small, power, power - 1, -power, any];
        Self::number(ty, self.pick(&choices[..if ty.is_float() { 6 } else { 10 }]))
    }

    fn value(&mut self, ty: Type, depth: u32) -> String {
        let known: Vec<String> = self.values.iter().filter(|it| it.0 == ty).map(|it| it.1.clone()).collect();
        match self.random.u8(..if depth == 0 { 4 } else { 16 }) {
            0 => return self.constant(ty),
            1..=3 if !known.is_empty() => return self.pick(&known[known.len().saturating_sub(4)..]),
            _ => {}
        }
        let instruction = match self.random.u8(..12) {
            _ if depth == 0 => self.load(ty),
            0 => self.load(ty),
            1 | 2 => self.conversion(ty, depth - 1),
            3 => {
                let mask = Type::I1.vector(self.pick(&[1, ty.lanes()]));
                let [c, x, y] = [mask, ty, ty].map(|ty| self.value(ty, depth - 1));
                format!("select {mask} {c}, {ty} {x}, {ty} {y}")
            }
            4 => self.element(ty, depth - 1),
            5..=9 if ty.element() == Type::I1 => self.comparison(ty.lanes(), depth - 1),
            _ if ty.is_float() => self.float(ty, depth - 1),
            _ => self.integer(ty, depth - 1),
        };
        let mut name = self.define(instruction);
        if ty.is_float() {
            // The bits of a NaN are left open.
            let mask = Type::I1.vector(ty.lanes());
            let ordered = self.define(format!("fcmp ord {ty} {name}, {name}"));
            name = self.define(format!("select {mask} {ordered}, {ty} {name}, {ty} {}", Self::number(ty, 3)));
        }
        self.values.push((ty, name.clone()));
        name
    }

    fn integer(&mut self, ty: Type, depth: u32) -> String {
        let (bits, mask, x) = (ty.element_bits(), Type::I1.vector(ty.lanes()), self.value(ty, depth));
        let y = if self.random.bool() { self.constant(ty) } else { self.value(ty, depth) };
        let call = |name: &str, rest: &str| format!("call {ty} @llvm.{name}({ty} {x}{rest})");
        let second = format!(", {ty} {y}");
        match self.random.u8(..if bits > 64 || bits == 1 { 9 } else { 16 }) {
            0..=5 => format!("{} {ty} {x}, {y}", self.pick(&["add", "add", "sub", "mul", "and", "or", "xor"])),
            6 | 7 => {
                let amount = match self.random.bool() {
                    true => Self::number(ty, self.random.u32(..bits).into()),
                    false => self.define(format!("and {ty} {y}, {}", Self::number(ty, (1 << bits.ilog2()) - 1))),
                };
                format!("{} {ty} {x}, {amount}", self.pick(&["shl", "lshr", "ashr"]))
            }
            8 => call(self.pick(&["umin", "umax", "smin", "smax"]), &second),
            9..=11 => {
                let next = self.define(format!("add {ty} {y}, {}", Self::number(ty, 1)));
                let bad = self.define(format!("icmp ult {ty} {next}, {}", Self::number(ty, 2)));
                let y = self.define(format!("select {mask} {bad}, {ty} {}, {ty} {y}", Self::number(ty, 7)));
                format!("{} {ty} {x}, {y}", self.pick(&["udiv", "sdiv", "urem", "srem"]))
            }
            12 => call(self.pick(&["uadd.sat", "usub.sat", "sadd.sat", "ssub.sat"]), &second),
            13 => call(self.pick(&["fshl", "fshr"]), &format!(", {ty} {}{second}", self.value(ty, depth))),
            14 => call(self.pick(&["abs", "ctlz", "cttz"]), ", i1 false"),
            _ => call(self.pick(&["ctpop", "bitreverse", if bits % 16 == 0 { "bswap" } else { "ctpop" }]), ""),
        }
    }

    fn float(&mut self, ty: Type, depth: u32) -> String {
        let [x, y] = [ty, ty].map(|ty| self.value(ty, depth));
        match self.random.u8(..6) {
            0 => format!("fneg {ty} {x}"),
            1 => format!("call {ty} @llvm.{}({ty} {x})", self.pick(&["fabs", "floor", "sqrt"])),
            2 => format!("call {ty} @llvm.copysign({ty} {x}, {ty} {y})"),
            _ => format!("{} {ty} {x}, {y}", self.pick(&["fadd", "fsub", "fmul", "fdiv", "frem"])),
        }
    }

    fn comparison(&mut self, lanes: u32, depth: u32) -> String {
        let ty = self.any_type().vector(lanes);
        let [x, y] = [ty, ty].map(|ty| self.value(ty, depth));
        if ty.is_float() {
            return format!("fcmp {} {ty} {x}, {y}", self.pick(&["oeq", "olt", "oge", "une", "ult", "one"]));
        }
        if self.random.u8(..5) == 0 && (2..=64).contains(&ty.element_bits()) {
            let (name, pair) = (self.pick(&["uadd", "sadd", "usub", "ssub", "umul", "smul"]), Type::I1.vector(lanes));
            let both = self.define(format!("call {{{ty}, {pair}}} @llvm.{name}.with.overflow({ty} {x}, {ty} {y})"));
            return format!("extractvalue {{{ty}, {pair}}} {both}, 1");
        }
        format!(
            "icmp {} {ty} {x}, {y}",
            self.pick(&["eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"])
        )
    }

    fn conversion(&mut self, ty: Type, depth: u32) -> String {
        let same_size = (0..20).map(|_| self.any_type()).find(|other| other.bits() == ty.bits());
        let reshaped = same_size.filter(|_| self.random.u8(..4) == 0);
        let from = reshaped.unwrap_or_else(|| self.any_type().vector(ty.lanes()));
        let x = self.value(from, depth);
        let op = match (from.is_float(), ty.is_float()) {
            _ if from.bits() == ty.bits() && (reshaped.is_some() || from.is_float() == ty.is_float()) => "bitcast",
            (true, false) | (false, true) if from.element_bits().max(ty.element_bits()) > 64 => return self.load(ty),
            (true, false) => return format!("call {ty} @llvm.{}.sat({from} {x})", self.pick(&["fptoui", "fptosi"])),
            (false, true) => self.pick(&["uitofp", "sitofp"]),
            (true, true) => ["fpext", "fptrunc"][usize::from(from.bits() > ty.bits())],
            _ if from.bits() > ty.bits() => "trunc",
            _ => self.pick(&["zext", "sext"]),
        };
        format!("{op} {from} {x} to {ty}")
    }

    /// A number below `limit`, which is a constant unless it may vary.
    fn index(&mut self, limit: u32, may_vary: bool) -> String {
        if !may_vary || self.random.bool() {
            return self.random.u32(..limit).to_string();
        }
        let any = self.value(Type::I32, 0);
        self.define(format!("urem i32 {any}, {limit}"))
    }

    fn element(&mut self, ty: Type, depth: u32) -> String {
        let vector = ty.vector(if ty.is_vector() { ty.lanes() } else { self.random.u32(2..5) });
        let (x, index) = (self.value(vector, depth), self.index(vector.lanes(), true));
        if !ty.is_vector() {
            return format!("extractelement {vector} {x}, i32 {index}");
        }
        if self.random.bool() {
            return format!(
                "insertelement {ty} {x}, {} {}, i32 {index}",
                ty.element(),
                self.value(ty.element(), depth)
            );
        }
        let picks: Vec<_> = (0..ty.lanes()).map(|_| format!("i32 {}", self.random.u32(..2 * ty.lanes()))).collect();
        let (y, mask) = (self.value(ty, depth), Type::I32.vector(ty.lanes()));
        format!("shufflevector {ty} {x}, {ty} {y}, {mask} <{}>", picks.join(", "))
    }

    /// An operand that points to so many bytes with this alignment, at most 16.
    fn address(&mut self, bytes: u32, align: u32) -> String {
        let (mut ty, mut object, mut indexed) = self.pick(&self.objects.clone());
        let generic = Type::pointer(0, 64);
        if ty != generic && self.random.u8(..4) == 0 {
            (object, ty) = (self.define(format!("addrspacecast {ty} {object} to ptr")), generic);
            let (other_ty, other, other_indexed) = self.pick(&self.objects.clone());
            if indexed && other_indexed {
                let other = self.define(format!("addrspacecast {other_ty} {other} to ptr"));
                let which = self.value(Type::I1, 0);
                object = self.define(format!("select i1 {which}, ptr {object}, ptr {other}"));
            }
        }
        indexed &= self.random.u8(..3) == 0;
        // Accesses crowd together, so that they overlap.
        let room = (OBJECT_BYTES - bytes).min(24) / align + 1;
        let mut index = self.index(room, indexed);
        if indexed && self.random.bool() {
            let step = self.random.i32(-3..4);
            let moved = self.define(format!("add nsw i32 {index}, {step}"));
            object = self.define(format!("getelementptr [{align} x i8], {ty} {object}, i32 {}", -step));
            index = moved;
        }
        format!("{ty} {}", self.define(format!("getelementptr [{align} x i8], {ty} {object}, i32 {index}")))
    }

    fn alignment(&mut self, ty: Type) -> u32 {
        let natural = ty.bytes().next_power_of_two().min(16);
        self.pick(&[1, natural.min(4), natural, natural])
    }

    /// A value that is not whole bytes is loaded as one that is, since its padding would be undefined.
    fn load(&mut self, ty: Type) -> String {
        if !ty.element_bits().is_multiple_of(8) {
            let wider = Type::int(ty.element_bits().next_multiple_of(8)).vector(ty.lanes());
            let load = self.load(wider);
            return format!("trunc {wider} {} to {ty}", self.define(load));
        }
        let align = self.alignment(ty);
        format!("load {ty}, {}, align {align}", self.address(ty.bytes(), align))
    }

    fn store(&mut self, mut ty: Type, mut data: String) {
        if !ty.element_bits().is_multiple_of(8) {
            let wider = Type::int(ty.element_bits().next_multiple_of(8)).vector(ty.lanes());
            (ty, data) = (wider, self.define(format!("zext {ty} {data} to {wider}")));
        }
        let align = self.alignment(ty);
        let address = self.address(ty.bytes(), align);
        self.line(format!("store {ty} {data}, {address}, align {align}"));
    }

    fn statements(&mut self, most: u32, depth: u32) {
        for _ in 0..self.random.u32(1..=most) {
            match self.random.u8(..if depth == 0 { 12 } else { 18 }) {
                0 => self.block_operation(),
                1 => self.atomic(),
                2 if self.calls => {
                    let ((ty, object, _), x) = (self.pick(&self.objects.clone()), self.value(Type::I32, 1));
                    let pointer = self.define(format!("addrspacecast {ty} {object} to ptr"));
                    let result = self.define(format!("call i32 @helper(ptr {pointer}, i32 {x})"));
                    self.values.push((Type::I32, result));
                }
                12 | 13 => self.choice(depth - 1),
                14 | 15 => self.repetition(depth - 1),
                16 => self.tangle(),
                _ => {
                    let (ty, depth) = (self.any_type(), self.random.u32(..4));
                    let data = self.value(ty, depth);
                    self.store(ty, data);
                }
            }
        }
    }

    fn block_operation(&mut self) {
        let (align, varies) = (self.pick(&[1, 2, 4, 8]), self.random.u8(..3) == 0);
        let [to, from] = [0, 1].map(|_| self.address(64, align).replacen(" %", &format!(" align {align} %"), 1));
        let (length, byte) = (self.index(64, varies), self.value(Type::I8, 0));
        let (name, what) = self.pick(&[("memmove", from), ("memset", format!("i8 {byte}"))]);
        self.line(format!("call void @llvm.{name}({to}, {what}, i32 {length}, i1 false)"));
    }

    fn atomic(&mut self) {
        let ty = Type::int(self.pick(&[8, 16, 32, 64]));
        let (address, [x, y]) = (self.address(ty.bytes(), ty.bytes()), [ty, ty].map(|ty| self.value(ty, 1)));
        let names = "xchg add sub and nand or xor max min umax umin uinc_wrap udec_wrap usub_cond usub_sat cmpxchg";
        let instruction = match self.pick(&names.split(' ').collect::<Vec<_>>()) {
            "cmpxchg" => {
                let both = self.define(format!("cmpxchg {address}, {ty} {x}, {ty} {y} monotonic monotonic"));
                format!("extractvalue {{{ty}, i1}} {both}, 0")
            }
            name => format!("atomicrmw {name} {address}, {ty} {x} monotonic"),
        };
        let old = self.define(instruction);
        self.store(ty, old);
    }

    /// A condition, which may be of two halves with a short circuit between them.
    fn condition(&mut self) -> String {
        let first = self.value(Type::I1, 2);
        if self.random.bool() {
            return first;
        }
        let ([start, second, end, join], outer) = ([(); 4].map(|()| self.name()), self.values.len());
        self.line(format!("br label %{start}\n{start}:\n  br i1 {first}, label %{second}, label %{join}\n{second}:"));
        let (other, short) = (self.value(Type::I1, 2), self.random.bool());
        self.line(format!("br label %{end}\n{end}:\n  br label %{join}\n{join}:"));
        self.values.truncate(outer);
        self.define(format!("phi i1 [{short}, %{start}], [{other}, %{end}]"))
    }

    /// Writes a branch or a switch whose arms meet in a phi.
    fn choice(&mut self, depth: u32) {
        let (ty, after) = (self.any_type(), self.name());
        let arms: Vec<String> = (0..self.pick(&[2, 2, 2, 3, 9])).map(|_| self.name()).collect();
        if let [yes, no] = &arms[..] {
            let condition = self.condition();
            self.line(format!("br i1 {condition}, label %{yes}, label %{no}"));
        } else {
            let (key, step) = (self.index(12, true), self.random.usize(1..3));
            let cases = (0..).step_by(step).zip(arms[1..].iter().chain(&arms[..2]));
            let cases: String = cases.map(|(case, arm)| format!(" i32 {case}, label %{arm}")).collect();
            self.line(format!("switch i32 {key}, label %{} [{cases}]", arms[0]));
        }
        let (outer, mut incoming) = (self.values.len(), Vec::new());
        for arm in &arms {
            self.line(format!("{arm}:"));
            if self.random.u8(..arms.len() as u8) == 0 {
                self.statements(2, depth);
            }
            let (result, end) = (self.value(ty, 1), self.name());
            self.line(format!("br label %{end}\n{end}:\n  br label %{after}"));
            incoming.push(format!("[{result}, %{end}]"));
            self.values.truncate(outer);
        }
        self.line(format!("{after}:"));
        let merged = self.define(format!("phi {ty} {}", incoming.join(", ")));
        self.values.push((ty, merged.clone()));
        self.store(ty, merged);
    }

    /// Writes a counted loop that carries a value, and may be left early.
    fn repetition(&mut self, depth: u32) {
        let [before, header, body, latch, after, count, carried] = [(); 7].map(|()| self.name());
        let (ty, limit) = (self.any_type(), self.index(5, true));
        let first = self.value(ty, 1);
        self.line(format!("br label %{before}\n{before}:\n  br label %{header}\n{header}:"));
        self.line(format!("%{count} = phi i32 [0, %{before}], [%{count}.next, %{latch}]"));
        self.line(format!("%{carried} = phi {ty} [{first}, %{before}], [%{carried}.next, %{latch}]"));
        self.values.extend([(Type::I32, format!("%{count}")), (ty, format!("%{carried}"))]);
        let (outer, tests_first) = (self.values.len(), self.random.bool());
        let again = self.define(format!("icmp slt i32 %{count}, {limit}"));
        let (top, bottom) = if tests_first { (&*again, "true") } else { ("true", &*again) };
        self.line(format!("br i1 {top}, label %{body}, label %{after}\n{body}:"));
        if self.calls {
            self.strided_access(&count);
        }
        self.statements(3, depth);
        let (next, stay) =
            (self.value(ty, 2), if self.random.bool() { "true".into() } else { self.value(Type::I1, 1) });
        self.line(format!("br i1 {stay}, label %{latch}, label %{after}\n{latch}:"));
        self.line(format!("%{carried}.next = freeze {ty} {next}\n  %{count}.next = add nsw i32 %{count}, 1"));
        self.line(format!("br i1 {bottom}, label %{header}, label %{after}\n{after}:"));
        self.values.truncate(outer);
        self.store(ty, format!("%{carried}"));
    }

    /// Updates a word in the second half of a buffer, at an index that is linear in a loop's counter.
    fn strided_access(&mut self, counter: &str) {
        let mut index = format!("%{counter}");
        let factor = self.define("srem i32 %a, 3".into());
        for _ in 0..self.random.u8(..3) {
            let (op, other) = (self.pick(&["add", "sub", "mul"]), self.pick(&["-2", "3", &factor]).to_owned());
            let (x, y) = if self.random.bool() { (&index, &other) } else { (&other, &index) };
            index = self.define(format!("{op} nsw i32 {x}, {y}"));
        }
        let address = self.define(format!("getelementptr [192 x i32], ptr addrspace(1) %in, i32 1, i32 {index}"));
        self.line(format!("atomicrmw add ptr addrspace(1) {address}, i32 %{counter} monotonic"));
    }

    /// Writes blocks that branch to one another at random, until a counter runs out. That is often irreducible.
    fn tangle(&mut self) {
        let fuel = self.define("alloca i32, addrspace(5)".into());
        let (blocks, after): (Vec<String>, _) = ((0..self.random.u8(2..6)).map(|_| self.name()).collect(), self.name());
        self.line(format!("store i32 6, ptr addrspace(5) {fuel}"));
        let outer = self.values.len();
        for block in blocks.iter().chain([&after]) {
            let (condition, yes, no) = (self.value(Type::I1, 1), self.pick(&blocks), self.pick(&blocks));
            self.line(format!("br i1 {condition}, label %{yes}, label %{no}\n{block}:"));
            self.values.truncate(outer);
            if *block != after {
                let left = self.define(format!("load i32, ptr addrspace(5) {fuel}"));
                let (less, body) = (self.define(format!("sub i32 {left}, 1")), self.name());
                let empty = self.define(format!("icmp eq i32 {left}, 0"));
                self.line(format!("store i32 {less}, ptr addrspace(5) {fuel}"));
                self.line(format!("br i1 {empty}, label %{after}, label %{body}\n{body}:"));
                self.values.push((Type::I32, left));
                self.statements(1, 0);
            }
        }
    }
}
