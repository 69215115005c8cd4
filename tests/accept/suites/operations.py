"""Every operation on every type, for each lane and for the whole wave, must compute what llc's code does."""

import math
import random
import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .tools import CPUS, TRIPLE, Failure, check_all, digest, folder, llvm, made_once, parallel, run, scratch

REFERENCE_CPU = "gfx900"
LANES, SLOT = 256, 64
FLOATS = {"half": ("f16", 16, 10), "bfloat": ("bf16", 16, 7), "float": ("f32", 32, 23), "double": ("f64", 64, 52)}
INTEGERS = ["i1", "i8", "i16", "i24", "i32", "i33", "i64"]
VECTORS = ["<2 x i16>", "<3 x i8>", "<3 x i32>", "<2 x i64>", "<16 x i8>", "<2 x half>", "<3 x float>", "<2 x double>"]


@dataclass(frozen=True)
class Case:
    """IR that makes %r, of type `result`, from %a, %b and %c. `ulps` is how far a float may be off."""

    name: str
    result: str
    code: str
    ulps: int = 0


def register(suites: Any) -> None:
    parser = suites.add_parser("operations", help=__doc__)
    parser.add_argument("types", nargs="*", help="as IR writes them (default: all)")
    parser.add_argument("--cpu", default=CPUS, help="processors, comma-separated")
    parser.add_argument("--seed", type=int, default=0)
    parser.set_defaults(suite=suite)


def shape(ty: str) -> tuple[int, str]:
    found = re.fullmatch(r"<(\d+) x (\w+)>", ty)
    return (int(found[1]), found[2]) if found else (1, ty)


def like(ty: str, element: str) -> str:
    return f"<{shape(ty)[0]} x {element}>" if ty[0] == "<" else element


def width(element: str) -> int:
    return FLOATS[element][1] if element in FLOATS else int(element[1:])


def suffix(ty: str) -> str:
    count, element = shape(ty)
    return (f"v{count}" if ty[0] == "<" else "") + (FLOATS[element][0] if element in FLOATS else element)


def splat(ty: str, value: object) -> str:
    return f"splat ({shape(ty)[1]} {value})" if ty[0] == "<" else str(value)


def call(name: str, ty: str, *operands: str, result: str = "", to: str = "%r") -> str:
    typed = ", ".join(operand if " " in operand else f"{ty} {operand}" for operand in operands)
    return f"{to} = call {result or ty} @llvm.{name}.{suffix(ty)}({typed})"


def integer_cases(ty: str) -> Iterator[Case]:
    bits, flag = width(shape(ty)[1]), like(ty, "i1")
    for op in ("add", "sub", "mul", "and", "or", "xor"):
        yield Case(op, ty, f"%r = {op} {ty} %a, %b")
    for test in ("eq", "ne", "ult", "ule", "ugt", "uge", "slt", "sle", "sgt", "sge"):
        yield Case(f"icmp {test}", flag, f"%r = icmp {test} {ty} %a, %b")
    yield Case("select", ty, f"%t = icmp ult {ty} %a, %b\n%r = select {flag} %t, {ty} %c, {ty} %a")
    for other in INTEGERS:
        for op in ["trunc"] if width(other) < bits else ["zext", "sext"] if width(other) > bits else []:
            yield Case(f"{op} {other}", like(ty, other), f"%r = {op} {ty} %a to {like(ty, other)}")
    for op in ("uitofp", "sitofp"):
        for other in FLOATS:
            # llc rounds twice on the way to a bfloat.
            yield Case(f"{op} {other}", like(ty, other), f"%r = {op} {ty} %a to {like(ty, other)}", other == "bfloat")
    if bits == 1:
        return
    for op in ("shl", "lshr", "ashr"):
        yield Case(op, ty, f"%n = urem {ty} %b, {splat(ty, bits)}\n%r = {op} {ty} %a, %n")
        for amount in (1, bits // 2, bits - 1):
            yield Case(f"{op} {amount}", ty, f"%r = {op} {ty} %a, {splat(ty, amount)}")
    for op in ("udiv", "urem", "sdiv", "srem"):
        safe = f"%p = add {ty} %b, {splat(ty, 1)}\n%t = icmp ult {ty} %p, {splat(ty, 2)}\n"
        # llc's division of 24 bits is wrong, so the kernel divide24_edge holds ours against the host.
        if bits != 24:
            yield Case(op, ty, f"{safe}%d = select {flag} %t, {ty} {splat(ty, 5)}, {ty} %b\n%r = {op} {ty} %a, %d")
        for divisor in (3, 7, 16, -8, 100, -127):
            yield Case(f"{op} {divisor}", ty, f"%r = {op} {ty} %a, {splat(ty, divisor)}")
    for name in ("umin", "umax", "smin", "smax", "uadd.sat", "sadd.sat", "usub.sat", "ssub.sat"):
        yield Case(name, ty, call(name, ty, "%a", "%b"))
    for name in ("uadd", "sadd", "usub", "ssub", "umul", "smul"):
        pair = f"{{{ty}, {flag}}}"
        overflow = call(f"{name}.with.overflow", ty, "%a", "%b", result=pair, to="%p")
        yield Case(f"{name} overflow", flag, f"{overflow}\n%r = extractvalue {pair} %p, 1")
    for name in ("abs", "ctlz", "cttz"):
        yield Case(name, ty, call(name, ty, "%a", "i1 false"))
    for name in ["ctpop", "bitreverse"] + ["bswap"] * (bits % 16 == 0):
        yield Case(name, ty, call(name, ty, "%a"))
    for name in ("fshl", "fshr"):
        yield Case(name, ty, call(name, ty, "%a", "%b", "%c"))
        yield Case(f"{name} rotate", ty, call(name, ty, "%a", "%a", "%c"))
        yield Case(f"{name} 5", ty, call(name, ty, "%a", "%b", f"{ty} {splat(ty, 5)}"))
    for name in ("add", "mul", "and", "or", "xor", "smin", "umax") if ty[0] == "<" else ():
        yield Case(f"reduce {name}", shape(ty)[1], call(f"vector.reduce.{name}", ty, "%a", result=shape(ty)[1]))


def float_cases(ty: str) -> Iterator[Case]:
    element, flag, word = shape(ty)[1], like(ty, "i1"), like(ty, "i32")
    is_brain = element == "bfloat"
    for op in ("fadd", "fsub", "fmul", "fdiv"):
        yield Case(op, ty, f"%r = {op} {ty} %a, %b")
    yield Case("fneg", ty, f"%r = fneg {ty} %a")
    yield Case("modifiers", ty, f"{call('fabs', ty, '%b', to='%m')}\n%n = fneg {ty} %m\n%r = fsub {ty} %n, %a")
    for test in ("oeq", "one", "ueq", "une", "olt", "ole", "ogt", "oge", "ult", "ule", "ugt", "uge", "ord", "uno"):
        yield Case(f"fcmp {test}", flag, f"%r = fcmp {test} {ty} %a, %b")
    yield Case("select", ty, f"%t = fcmp olt {ty} %a, %b\n%r = select {flag} %t, {ty} %c, {ty} %a")
    for name in ("fabs", "floor", "ceil", "trunc", "round", "roundeven", "rint", "nearbyint", "sqrt", "canonicalize"):
        yield Case(name, ty, call(name, ty, "%a"))
    for name in ("copysign", "minnum", "maxnum", "minimum", "maximum", "minimumnum", "maximumnum"):
        yield Case(name, ty, call(name, ty, "%a", "%b"))
    # llc rounds twice for a bfloat.
    yield Case("fma", ty, call("fma", ty, "%a", "%b", "%c"), is_brain)
    for classes in (3, 0x204, 0x90, 0x60, 0x108, 0x3C):
        yield Case(f"class {classes:#x}", flag, call("is.fpclass", ty, "%a", f"i32 {classes}", result=flag))
    for other in FLOATS:
        if width(other) != width(element):
            op = "fpext" if width(other) > width(element) else "fptrunc"
            yield Case(f"{op} {other}", like(ty, other), f"%r = {op} {ty} %a to {like(ty, other)}")
    for other in ("i8", "i16", "i32", "i64"):
        to, limit = like(ty, other), splat(like(ty, "double"), f"{2.0 ** (width(other) - 1) - 1024 ** (other == 'i64'):.1f}")
        wide = f"%w = {'bitcast' if element == 'double' else 'fpext'} {ty} %m to {like(ty, 'double')}"
        small = f"{call('fabs', ty, '%a', to='%m')}\n{wide}\n%t = fcmp ole {like(ty, 'double')} %w, {limit}\n"
        for op, source in (("fptosi", "%a"), ("fptoui", "%m")):
            safe = f"{small}%s = select {flag} %t, {ty} {source}, {ty} zeroinitializer\n"
            yield Case(f"{op} {other}", to, f"{safe}%r = {op} {ty} %s to {to}")
            yield Case(f"{op}.sat {other}", to, call(f"{op}.sat.{suffix(to)}", ty, "%a", result=to))
    exponent = f"%i = bitcast {ty} %b to {like(ty, f'i{width(element)}')}\n"
    exponent += f"%j = trunc {like(ty, f'i{width(element)}')} %i to {like(ty, 'i8')}\n%n = sext {like(ty, 'i8')} %j to {word}\n"
    yield Case("ldexp", ty, f"{exponent}%r = call {ty} @llvm.ldexp.{suffix(ty)}.{suffix(word)}({ty} %a, {word} %n)")
    finite = f"{call('is.fpclass', ty, '%a', 'i32 504', result=flag, to='%t')}\n"
    finite += f"%s = select {flag} %t, {ty} %a, {ty} zeroinitializer\n"
    for index, result in enumerate((ty, word)):
        parts = f"%p = call {{{ty}, {word}}} @llvm.frexp.{suffix(ty)}.{suffix(word)}({ty} %s)\n"
        yield Case(f"frexp {index}", result, f"{finite}{parts}%r = extractvalue {{{ty}, {word}}} %p, {index}")
    for name in ("exp", "exp2", "exp10", "log", "log2", "log10") if element != "double" else ():
        yield Case(name, ty, call(name, ty, "%a"), 3)


def cases_of(ty: str) -> list[Case]:
    return list(float_cases(ty) if shape(ty)[1] in FLOATS else integer_cases(ty))


def module(ty: str, cases: list[Case]) -> str:
    """Two kernels: in one each lane has its own operands, and in the other each wave."""
    kernels = []
    for name, index in (("lanes", "workitem"), ("waves", "workgroup")):
        lines = [
            f"define amdgpu_kernel void @{name}(ptr addrspace(1) noalias %out, ptr addrspace(1) noalias readonly %in) {{",
            f"%id = call i32 @llvm.amdgcn.{index}.id.x()",
        ]
        for place, operand in enumerate("abc"):
            lines += [f"%at.{operand} = getelementptr [3 x [{SLOT} x i8]], ptr addrspace(1) %in, i32 %id, i32 {place}"]
            lines += [f"%{operand} = load {ty}, ptr addrspace(1) %at.{operand}, align 16"]
        for number, case in enumerate(cases):
            slot = f"getelementptr [{LANES} x [{2 * SLOT} x i8]], ptr addrspace(1) %out, i32 {number}, i32 %id"
            code = f"{case.code}\n%slot = {slot}\n"
            if shape(case.result)[1] in FLOATS or case.result == "i64" or shape(case.result)[1] == "i64":
                code += f"store {case.result} %r, ptr addrspace(1) %slot, align 16"
            else:
                code += f"%long = zext {case.result} %r to {like(case.result, 'i64')}\n"
                code += f"store {like(case.result, 'i64')} %long, ptr addrspace(1) %slot, align 16"
            lines += [re.sub(r"%(?!(?:a|b|c|id|out)\b)(\w+)", rf"%\1.{number}", code)]
        kernels += ["\n".join([*lines, "ret void", "}"])]
    return "\n".join(kernels) + "\n"


def element_bits(element: str, rng: random.Random) -> int:
    """Edge values as often as others. No NaN signals, since IR leaves open what becomes of one."""
    bits = width(element)
    if element not in FLOATS:
        edge = (1 << rng.randrange(bits + 1)) + rng.randint(-1, 1)
        return rng.choice([rng.getrandbits(bits), rng.getrandbits(rng.randint(1, bits)), edge, -edge]) % (1 << bits)
    fraction = FLOATS[element][2]
    top = (1 << (bits - 1 - fraction)) - 1
    exponent = rng.choice([0, top, rng.randint(0, top), *[min(top // 2 + rng.randint(-3, n), top - 1) for n in (3, 8, 65)]])
    low = rng.choice([0, rng.getrandbits(fraction), rng.getrandbits(2) << (fraction - 2), (1 << fraction) - 1])
    return rng.getrandbits(1) << (bits - 1) | exponent << fraction | low | (exponent == top and low != 0) << (fraction - 1)


def operands(ty: str, seed: int) -> bytes:
    rng, (count, element) = random.Random(f"{ty} {seed}"), shape(ty)
    values = (sum(element_bits(element, rng) << (width(element) * at) for at in range(count)) for _ in range(3 * LANES))
    return b"".join(value.to_bytes(SLOT, "little") for value in values)


def results(binary: str, code: Path, kernel: str, given: Path, count: int) -> bytes:
    saved = scratch(f"{code.name}-{kernel}")
    launch = ["--grid", 1, "--block", LANES] if kernel == "lanes" else ["--grid", LANES, "--block", 1]
    buffers = ["--arg", f"zeros:{count * LANES * 2 * SLOT}", "--arg", f"file:{given}"]
    run(binary, "run", code, "--kernel", kernel, *launch, *buffers, "--save", saved)
    return (saved / "arg0.bin").read_bytes()


def agree(case: Case, ours: bytes, theirs: bytes) -> bool:
    count, element = shape(case.result)
    if element not in FLOATS:
        return ours == theirs
    _, bits, fraction = FLOATS[element]
    sign, layout = 1 << (bits - 1), f"<{count}{'HIQ'[int(math.log2(bits)) - 4]}"
    infinity = (sign - 1) >> fraction << fraction
    pairs = zip(struct.unpack_from(layout, ours), struct.unpack_from(layout, theirs))
    return all(min(a % sign, b % sign) > infinity or abs(a - b) <= case.ulps for a, b in pairs)


def suite(options: Any) -> bool:
    def prepare(ty: str) -> tuple[Path, Path, bytes]:
        cases, given = cases_of(ty), scratch() / f"{suffix(ty)}.bin"
        text = module(ty, cases)
        source = made_once(folder("operations") / f"{suffix(ty)}-{digest(text)}.ll", lambda to: to.write_text(text))
        flags = [f"-mtriple={TRIPLE}", f"-mcpu={REFERENCE_CPU}", "-filetype=obj", source, "-o"]
        reference = made_once(source.with_suffix(".o"), lambda to: run(llvm("llc"), *flags, to))
        given.write_bytes(operands(ty, options.seed))
        return source, given, results(options.bin, reference, "lanes", given, len(cases))

    def check(job: tuple[str, str]) -> None:
        (ty, cpu), (source, given, expected) = job, prepared[job[0]]
        code, cases, size, wrong = scratch() / f"{suffix(ty)}-{cpu}.o", cases_of(ty), 2 * SLOT, []
        run(options.bin, "compile", f"-mcpu={cpu}", "-verify-machineinstrs", "-filetype=obj", source, "-o", code)
        for kernel in ("lanes", "waves"):
            got = results(options.bin, code, kernel, given, len(cases))
            for number, case in enumerate(cases) if got != expected else ():
                for at in range(number * LANES * size, (number + 1) * LANES * size, size):
                    ours, theirs = got[at : at + size], expected[at : at + size]
                    if ours != theirs and not agree(case, ours, theirs):
                        inputs = [given.read_bytes()[(at // size % LANES * 3 + n) * SLOT :][:SLOT] for n in range(3)]
                        a, b, c, x, y = (hex(int.from_bytes(data, "little")) for data in (*inputs, ours, theirs))
                        wrong += [f"{case.name} in {kernel} of {a}, {b}, {c} is {x}, not {y}"]
                        break
        if wrong:
            raise Failure("\n    ".join([str(source), *wrong]))

    types = options.types or [*INTEGERS, *FLOATS, *VECTORS]
    prepared = dict(zip(types, parallel(prepare, types)))
    jobs = [(ty, cpu) for cpu in options.cpu.split(",") for ty in types]
    return check_all("types right", jobs, check, " on ".join)
