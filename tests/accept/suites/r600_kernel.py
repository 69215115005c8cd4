"""Straight-line kernels as LLVM IR: one for each operation, and random ones."""

import random
import re

INPUT_WORDS, OUTPUT_WORDS = 8, 16


def call(name: str, *operands: str) -> str:
    kind = operands[0].split()[0]
    return f"call {kind} @llvm.{name}.{'f32' if kind == 'float' else kind}({', '.join(operands)})"


def operations() -> dict[str, str]:
    """Steps from integers `$i`, `$j`, `$k` and floats `$x`, `$y`, `$z` to an integer `%r` or a float `%f`."""
    made = {name: f"%r = {name} i32 $i, $j" for name in ("add", "sub", "mul", "and", "or", "xor")}
    for name in ("shl", "lshr", "ashr"):
        made[name] = f"%n = and i32 $j, 31; %r = {name} i32 $i, %n"
    for name in ("udiv", "urem", "sdiv", "srem"):
        # The divisor is neither 0 nor -1.
        made[name] = f"%h = and i32 $j, -3; %d = or i32 %h, 1; %r = {name} i32 $i, %d"
        made[f"{name}-constant"] = f"%r = {name} i32 $i, 1000"
        shift = "lshr" if name[0] == "u" else "ashr"
        narrow = made[name].replace("$i", "%a").replace("$j", "%b")
        made[f"{name}-narrow"] = f"%a = {shift} i32 $i, 12; %b = {shift} i32 $j, 17; {narrow}"
    for name in ("smin", "smax", "umin", "umax", "uadd.sat", "usub.sat", "sadd.sat", "ssub.sat"):
        made[name] = "%r = " + call(name, "i32 $i", "i32 $j")
    made |= {name: "%r = " + call(name, "i32 $i") for name in ("ctpop", "bswap", "bitreverse")}
    made |= {name: "%r = " + call(name, "i32 $i", "i1 0") for name in ("ctlz", "cttz", "abs")}
    made |= {name: "%r = " + call(name, "i32 $i", "i32 $j", "i32 $k") for name in ("fshl", "fshr")}
    made |= {
        "sdiv-least": "%a = ashr i32 $i, 12; %b = ashr i32 $j, 17; %d = or i32 %b, 1; %r = sdiv i32 %a, %d",
        "not": "%r = xor i32 $i, -1",
        "field": "%a = lshr i32 $i, 5; %r = and i32 %a, 1023",
        "signed-field": "%a = trunc i32 $i to i8; %r = sext i8 %a to i32",
        "bit-select": "%a = xor i32 $i, $j; %b = and i32 %a, $k; %r = xor i32 %b, $j",
        "mad24": "%a = lshr i32 $i, 8; %b = and i32 $j, 65535; %p = mul i32 %a, %b; %r = add i32 %p, $k",
    }
    for name in ("mul", "add", "sub"):
        for extend in ("zext", "sext"):
            made[f"{name}-high-{extend}"] = f"%a = {extend} i32 $i to i64; %b = {extend} i32 $j to i64; " + (
                f"%p = {name} i64 %a, %b; %h = lshr i64 %p, 32; %r = trunc i64 %h to i32"
            )
    for test in ("eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"):
        made[f"icmp-{test}"] = f"%c = icmp {test} i32 $i, $j; %r = zext i1 %c to i32"
        made[f"icmp-{test}-zero"] = f"%c = icmp {test} i32 $i, 0; %r = select i1 %c, i32 $j, i32 $k"
    for test in [kind + order for kind in "ou" for order in ("eq", "ne", "lt", "le", "gt", "ge")] + ["ord", "uno"]:
        made[f"fcmp-{test}"] = f"%c = fcmp {test} float $x, $y; %r = select i1 %c, i32 $i, i32 $j"
        made[f"fcmp-{test}-zero"] = f"%c = fcmp {test} float $x, 0.0; %f = select i1 %c, float $y, float $z"
    for test in ("oeq", "une", "ogt", "oge"):
        made[f"fcmp-{test}-float"] = f"%c = fcmp {test} float $x, $y; %f = select i1 %c, float 1.0, float 0.0"
    for test in ("olt", "ogt"):
        made[f"fcmp-{test}-pick"] = f"%c = fcmp {test} float $x, $y; %f = select i1 %c, float $x, float $y"
    made |= {name: f"%f = {name} float $x, $y" for name in ("fadd", "fsub", "fmul", "fdiv")}
    for name in ("fabs", "floor", "ceil", "trunc", "rint", "round", "sqrt"):
        made[name] = "%f = " + call(name, "float $x")
    made |= {name: "%f = " + call(name, "float $x", "float $y") for name in ("minnum", "maxnum")}
    made |= {name: f"%f = {name} i32 $i to float" for name in ("sitofp", "uitofp")}
    return made | {
        "fneg": "%f = fneg float $x",
        "fmuladd": "%f = " + call("fmuladd", "float $x", "float $y", "float $z"),
        "copysign": "%s = bitcast i32 $i to float; %f = " + call("copysign", "float $x", "float %s"),
        "fptosi": "%r = call i32 @llvm.fptosi.sat.i32.f32(float $x)",
        "fptoui": "%r = call i32 @llvm.fptoui.sat.i32.f32(float $x)",
    }


def approximate(name: str) -> str:
    """A function of a number from 0.25 to 8.25."""
    number = "%b = and i32 $i, 255; %a = add i32 %b, 8; %n = uitofp i32 %a to float; %x = fmul float %n, 0.03125"
    return f"{number}; %f = call afn float @llvm.{name}.f32(float %x)"


APPROXIMATE = {f"afn-{name}": approximate(name) for name in ("sin", "cos", "exp2", "log2", "exp", "log", "sqrt")}
OPERATIONS = operations() | APPROXIMATE


class Kernel:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.integers, self.floats = ["%a"], ["%f"]
        self.id = "0"
        for axis in "yx":
            for index, size in (("tgid", "ngroups"), ("tidig", "local.size")):
                up = self.add(f"mul i32 {self.id}, {self.add(f'call i32 @llvm.r600.read.{size}.{axis}()')}")
                self.id = self.add(f"add i32 {up}, {self.add(f'call i32 @llvm.r600.read.{index}.{axis}()')}")
        self.integers += [self.add("sext i8 %b to i32"), self.add("zext i16 %s to i32")]
        self.integers.append(self.add("call i32 @llvm.r600.read.global.size.x()"))
        for word in range(INPUT_WORDS):
            kind, values = ("i32", self.integers) if word < INPUT_WORDS // 2 else ("float", self.floats)
            values.append(self.add(f"load {kind}, {self.place('%in', INPUT_WORDS, 4 * word)}"))

    def add(self, text: str) -> str:
        self.lines.append(f"%v{len(self.lines)} = {text}")
        return f"%v{len(self.lines) - 1}"

    def place(self, buffer: str, words: int, byte: int) -> str:
        element = f"getelementptr [{4 * words} x i8], ptr addrspace(1) {buffer}, i32 {self.id}, i32 {byte}"
        return f"ptr addrspace(1) {self.add(element)}"

    def apply(self, name: str, integers: list[str], floats: list[str]) -> str:
        """Gives the result as a word, which is the same for any NaN and for either zero."""
        steps, suffix = OPERATIONS[name], f".{len(self.lines)}"
        operands = dict(zip("ijkxyz", integers + floats))
        self.lines += re.sub(r"\$(\w)", lambda it: operands[it[1]], re.sub(r"%\w+", rf"\g<0>{suffix}", steps)).split(
            "; "
        )
        if "%r = " in steps:
            self.integers.append("%r" + suffix)
            return "%r" + suffix
        self.floats.append("%f" + suffix)
        is_plain, bits = self.add(f"fcmp one float %f{suffix}, 0.0"), self.add(f"bitcast float %f{suffix} to i32")
        is_nan = self.add(f"zext i1 {self.add(f'fcmp uno float %f{suffix}, 0.0')} to i32")
        return self.add(f"select i1 {is_plain}, i32 {bits}, i32 {is_nan}")

    def store(self, word: int, value: str, bits: int = 32, byte: int = 0) -> None:
        value = value if bits == 32 else self.add(f"trunc i32 {value} to i{bits}")
        self.lines.append(f"store i{bits} {value}, {self.place('%out', OUTPUT_WORDS, 4 * word + byte)}")

    def text(self) -> str:
        parameters = "ptr addrspace(1) %out, ptr addrspace(1) %in, i32 %a, float %f, i8 %b, i16 %s"
        return "\n  ".join([f"define amdgpu_kernel void @k({parameters}) {{", *self.lines, "ret void"]) + "\n}\n"


def single(name: str) -> str:
    kernel = Kernel()
    kernel.store(0, kernel.apply(name, kernel.integers[-3:], kernel.floats[-3:]))
    return kernel.text()


def generate(seed: int, names: list[str]) -> str:
    chance, kernel = random.Random(seed), Kernel()
    reach, words = chance.choice([4, 12, 100]), []

    def operands(values: list[str], constants: list[str]) -> list[str]:
        return [chance.choice(constants if chance.random() < 0.12 else values[-reach:]) for _ in range(3)]

    for _ in range(chance.choice([5, 20, 60, 150])):
        integers = operands(kernel.integers, ["0", "1", "-1", "7", str(chance.getrandbits(31))])
        floats = operands(kernel.floats, ["0.5", "1.0", "-1.0", "3.25", "-1024.0"])
        words.append(kernel.apply(chance.choice(names), integers, floats))
    for word in range(OUTPUT_WORDS):
        bits, value = chance.choice([8, 16, 32, 32, 32, 32]), "0"
        for part in words[word::OUTPUT_WORDS]:
            value = kernel.add(f"add i32 {value}, {part}")
        kernel.store(word, value, bits, chance.randrange(0, 4, bits // 8))
    return kernel.text()
