"""AMDGPU's intrinsics, matrix products among them, must compute what llc's code does, wherever llc has them."""

import random
import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .operations import FLOATS, shape, width
from .tools import CPUS, TRIPLE, Failure, cached, check_all, digest, folder, llvm, made_once, run, scratch

LANES, SLOT = 64, 128
WORD, HALVES = "i32", "<2 x half>"


def register(suites: Any) -> None:
    parser = suites.add_parser("intrinsics", help=__doc__)
    parser.add_argument("names", nargs="*", help="only the intrinsics whose names start with one of these")
    parser.add_argument("--cpu", default=f"{CPUS},gfx908,gfx950", help="processors, comma-separated; + adds a feature")
    parser.set_defaults(suite=suite)


def arithmetic() -> Iterator[tuple[str, str, list[str]]]:
    """Each is a name, a result and operands. An operand is a type, which is loaded, or a type and a constant."""
    for name in ("rcp", "rsq", "sqrt", "fract", "frexp.mant", "exp2", "log", "sin", "cos"):
        yield f"{name}.f32", "float", ["float"]
    for name in ("rcp", "rsq", "fract", "frexp.mant"):
        yield f"{name}.f64", "double", ["double"]
        yield f"{name}.f16", "half", ["half"]
    for name in ("rcp.legacy", "rsq.legacy", "log.clamp.f32"):
        yield name, "float", ["float"]
    yield "fdiv.fast", "float", ["float"] * 2
    yield "frexp.exp.i32.f64", WORD, ["double"]
    yield "frexp.exp.i16.f16", "i16", ["half"]
    yield "class.f16", "i1", ["half", WORD]
    yield "class.f32", "i1", ["float", WORD]
    yield "fmed3.f32", "float", ["float"] * 3
    yield "fmul.legacy", "float", ["float"] * 2
    yield "div.fixup.f32", "float", ["float"] * 3
    yield "div.fmas.f32", "float", [*["float"] * 3, "i1"]
    yield "trig.preop.f64", "double", ["double", "i32 1"]
    yield "cvt.pkrtz", HALVES, ["float"] * 2
    for name in ("mul.u24.i32", "mul.i24.i32", "mulhi.u24", "mulhi.i24", "mbcnt.lo", "mbcnt.hi"):
        yield name, WORD, [WORD] * 2
    for name in ("ubfe.i32", "sbfe.i32", "perm", "alignbyte", "lerp", "sad.u8", "sad.hi.u8", "sad.u16", "msad.u8"):
        yield name, WORD, [WORD] * 3
    yield "sffbh.i32", WORD, [WORD]
    for name in ("sdot4", "udot4", "sdot8", "udot8"):
        yield name, WORD, [WORD, WORD, WORD, "i1 true"]
    yield "sdot2", WORD, ["<2 x i16>", "<2 x i16>", WORD, "i1 false"]
    yield "fdot2", "float", [HALVES, HALVES, "float", "i1 false"]


def between_lanes() -> Iterator[tuple[str, str, list[str]]]:
    for ty, mangled in (("i32", "i32"), ("double", "f64")):
        yield f"readfirstlane.{mangled}", ty, [ty]
        yield f"readlane.{mangled}", ty, [ty, "i32 5"]
        yield f"writelane.{mangled}", ty, [f"{ty} zeroinitializer", "i32 5", ty]
        yield f"update.dpp.{mangled}", ty, [ty, ty, "i32 274", "i32 5", "i32 7", "i1 false"]
    yield "readlane.i1", "i1", ["i1", "i32 5"]
    yield "mov.dpp.i32", WORD, [WORD, "i32 27", "i32 15", "i32 15", "i1 true"]
    yield "ds.bpermute", WORD, [WORD] * 2
    yield "ds.swizzle", WORD, [WORD, "i32 1055"]
    yield "ballot.i64", "i64", ["i1"]
    for name in ("permlane16.i32", "permlanex16.i32"):
        yield name, WORD, [WORD, WORD, "i32 19088743", "i32 305419896", "i1 false", "i1 true"]


def matrices(cpu: str) -> Iterator[tuple[str, str, list[str]]]:
    plain = ["i32 0"] * 3
    for name, sums, factors in (
        ("f32.16x16x4f32", "<4 x float>", "float"),
        ("f32.32x32x1f32", "<32 x float>", "float"),
        ("f32.16x16x16f16", "<4 x float>", "<4 x half>"),
        ("f32.32x32x8f16", "<16 x float>", "<4 x half>"),
        ("f32.16x16x32.f16", "<4 x float>", "<8 x half>"),
        ("f32.16x16x8bf16", "<4 x float>", "<2 x i16>"),
        ("f32.16x16x16bf16.1k", "<4 x float>", "<4 x i16>"),
        ("f64.16x16x4f64", "<4 x double>", "double"),
        ("i32.16x16x16i8", "<4 x i32>", WORD),
        ("i32.32x32x16.i8", "<16 x i32>", "i64"),
    ):
        yield f"mfma.{name}", sums, [factors, factors, sums, *plain]
        yield f"mfma.{name}", sums, [factors, factors, f"{sums} zeroinitializer", *plain]
    share, copied = 2 if "wavefrontsize64" in cpu else 1, cpu.startswith("gfx11")
    sums, count = 8 // share, 16 if copied else 8 // share
    for name, element, mangled in (("f16", "half", "f16"), ("bf16", "i16", "i16")):
        factors, short = f"<{count} x {element}>", sums * (1 + copied)
        wide, narrow = f"<{sums} x float>", f"<{short} x {element}>"
        yield f"wmma.f32.16x16x16.{name}.v{sums}f32.v{count}{mangled}", wide, [factors, factors, wide]
        if not copied:
            yield f"wmma.{name}.16x16x16.{name}.v{short}{mangled}.v{count}{mangled}", narrow, [factors, factors, narrow, "i1 0"]
    words, mangled = (f"<{count // 4} x i32>", f"v{count // 4}i32") if count > 4 else (WORD, WORD)
    operands = ["i1 true", words, "i1 false", words, f"<{sums} x i32>", "i1 true"]
    yield f"wmma.i32.16x16x16.iu8.v{sums}i32.{mangled}", f"<{sums} x i32>", operands


def is_loaded(operand: str) -> bool:
    return operand.endswith(">") or " " not in operand


def kernel(name: str, result: str, operands: list[str]) -> str:
    lines = ["define amdgpu_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {"]
    lines += ["%id = call i32 @llvm.amdgcn.workitem.id.x()"]
    for index, ty in enumerate(operands):
        if is_loaded(ty):
            lines += [f"%at{index} = getelementptr [{LANES} x [{SLOT} x i8]], ptr addrspace(1) %in, i32 {index}, i32 %id"]
            lines += [f"%v{index} = load {ty}, ptr addrspace(1) %at{index}, align 16"]
    given = ", ".join(f"{ty} %v{index}" if is_loaded(ty) else ty for index, ty in enumerate(operands))
    lines += [f"%r = call {result} @llvm.amdgcn.{name}({given})"]
    lines += [f"%to = getelementptr [{SLOT} x i8], ptr addrspace(1) %out, i32 %id"]
    return "\n".join([*lines, f"store {result} %r, ptr addrspace(1) %to, align 16", "ret void", "}", ""])


def data(name: str, operands: list[str]) -> bytes:
    """Each 16 lanes repeat the last for a WMMA, as gfx11 needs of its factors."""
    rng, slots = random.Random(name), []
    for ty in operands:
        element = shape(ty)[1] if is_loaded(ty) else WORD
        if element in FLOATS:
            code = {"half": "e", "float": "f", "double": "d"}[element]
            count = SLOT * 8 // width(element)
            own = [struct.pack(f"<{count}{code}", *(rng.uniform(-3, 3) for _ in range(count))) for _ in range(LANES)]
        else:
            mask = {"i1": 1}.get(element, 0xBF if "bf16" in name else 0xFF)
            own = [bytes(byte & mask for byte in rng.randbytes(SLOT)) for _ in range(LANES)]
        slots += own[:16] * (LANES // 16) if "wmma" in name else own
    return b"".join(slots)


def output(binary: str, code: Path, given: Path) -> bytes:
    saved = scratch(f"{code.name}.out")
    run(binary, "run", code, "--block", LANES, "--arg", f"zeros:{LANES * SLOT}", "--arg", f"file:{given}", "--save", saved)
    return (saved / "arg0.bin").read_bytes()


def suite(options: Any) -> bool:
    def flags(cpu: str) -> list[str]:
        processor, plus, feature = cpu.partition("+")
        return [f"-mtriple={TRIPLE}", f"-mcpu={processor}", f"-mattr={plus}{feature}", "-filetype=obj"]

    def by_llc(cpu: str, text: str) -> bytes | None:
        source = made_once(folder("intrinsics") / f"{digest(text)}.ll", lambda to: to.write_text(text))
        code = scratch() / f"{digest(cpu, text)}.llc"
        try:
            run(llvm("llc"), *flags(cpu), "--disable-symbolication", source, "-o", code, timeout=10)
        except Failure:
            # Where the processor lacks an instruction, llc reports it, crashes or hangs.
            return None
        return code.read_bytes()

    def check(case: tuple[str, str, list[str], str, bytes]) -> None:
        cpu, name, operands, text, reference = case
        source, given, ours, theirs = (scratch() / f"{digest(cpu, text)}.{kind}" for kind in ("ll", "bin", "o", "llc"))
        source.write_text(text)
        given.write_bytes(data(name, operands))
        theirs.write_bytes(reference)
        run(options.bin, "compile", *flags(cpu), "-verify-machineinstrs", source, "-o", ours)
        if output(options.bin, ours, given) != output(options.bin, theirs, given):
            raise Failure(f"the results of {ours} and {theirs} differ")

    cases = []
    for cpu in options.cpu.split(","):
        for name, result, operands in (*arithmetic(), *between_lanes(), *matrices(cpu)):
            text = kernel(name, result, operands)
            if name.startswith(tuple(options.names) or "") and (
                reference := cached(("intrinsic", cpu, text), lambda cpu=cpu, text=text: by_llc(cpu, text))
            ):
                cases.append((cpu, name, operands, text, reference))
    return check_all("intrinsics that llc has, right", cases, check, lambda case: f"{case[1]} on {case[0]}")
