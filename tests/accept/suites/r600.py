"""Straight-line kernels, compiled for R600 by llc and by us, compute in our emulator what they do on the host."""

import json
import math
import random
import re
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .r600_kernel import APPROXIMATE, INPUT_WORDS, OPERATIONS, OUTPUT_WORDS, generate, single
from .tools import Failure, cached, check_all, digest, geomean, llvm, run, scratch

HERE = Path(__file__).parent
TARGET = ["-march=r600", "-mcpu=redwood"]
GRID, BLOCK, ITEMS = "2,2,1", "35,2,1", 280
SCALARS = {"i32": "123456789", "f32": "2.5", "i8": "-77", "i16": "-12345"}
OUTPUT_BYTES = 4 * OUTPUT_WORDS * ITEMS
# llc's results are not the IR's: it approximates the first two, and gives -524288 for -524288 / -1 in the third.
ONLY_OURS = {"fdiv", "sqrt", "sdiv-least"}
# llc saturates a float below -2^31 to 0, having taken the bits of -2^31 for the constant 0.0. No input is so low, but a
# product in a random kernel may be.
NOT_IN_RANDOM = {"fptosi"}


@dataclass
class Case:
    name: str
    ir: str
    kernel: str = "k"
    by_llc: bool = True


def register(suites: Any) -> None:
    parser = suites.add_parser("r600", help=__doc__)
    parser.add_argument("names", nargs="*", help="parts of the names of kernels (default: all)")
    parser.add_argument("--random", default="0:100", metavar="FIRST:COUNT", help="the seeds of random kernels")
    parser.set_defaults(suite=suite)


def cases(seeds: range) -> list[Case]:
    source = HERE / "r600_kernels.cl"
    flags = ["-target", "r600", "-mcpu=redwood", "-nogpulib", "-O2", "-S", "-emit-llvm", "-o", "-"]
    module = run(llvm("clang"), *flags, source).stdout
    shared = [name for name in OPERATIONS if name not in ONLY_OURS]
    exact = [name for name in shared if name not in APPROXIMATE and name not in NOT_IN_RANDOM]
    return [
        *(Case(name, module, name) for name in re.findall(r"amdgpu_kernel void @(\w+)", module)),
        *(Case(name, single(name), by_llc=name in shared) for name in OPERATIONS),
        *(Case(f"random-{seed}", generate(seed, exact)) for seed in seeds),
    ]


def input_bytes() -> bytes:
    chance = random.Random(1)
    integers = [0, 1, 2, 31, 32, 0xFFFF, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF]
    floats = [0.0, -0.0, 0.5, 1.0, -1.0, 2.5, 1e-40, 3e38, 2.0**31, -(2.0**31), float("inf"), float("nan")]

    def word(index: int) -> bytes:
        is_edge = chance.random() < 0.4
        if index % INPUT_WORDS < INPUT_WORDS // 2:
            return struct.pack("<I", chance.choice(integers) if is_edge else chance.getrandbits(chance.choice([9, 32])))
        return struct.pack("<f", chance.choice(floats) if is_edge else chance.uniform(-100, 100))

    return b"".join(map(word, range(ITEMS * INPUT_WORDS)))


def on_host(case: Case, place: Path, given: Path) -> bytes:
    """The same IR, less what is the target's. Linking with -ffast-math makes the host flush denormals too."""
    ir = re.sub(r'^target .*| addrspace\(\d\)|amdgpu_kernel|"target-cpu"="\w+"', "", case.ir, flags=re.MULTILINE)
    ir = re.sub(r"@llvm\.r600\.read\.([\w.]+)", lambda it: "@host_" + it[1].replace(".", "_"), ir)
    ir += "".join(f"declare i32 {name}()\n" for name in set(re.findall(r"@host_\w+", ir)) if "declare" not in ir)
    (place / "host.ll").write_text(ir)
    defines = {"KERNEL": case.kernel, "GRID": GRID, "BLOCK": BLOCK, "SCALARS": ",".join(SCALARS.values())}
    flags = ["-w", "-march=native", "-ffast-math", *(f"-D{name}={value}" for name, value in defines.items())]
    run(llvm("llc"), "-O0", "-relocation-model=pic", "-filetype=obj", place / "host.ll", "-o", place / "host.o")
    run(llvm("clang"), *flags, place / "host.o", HERE / "r600_host.c", "-lm", "-o", place / "host")
    run(place / "host", given, place / "expected.bin", OUTPUT_BYTES)
    return (place / "expected.bin").read_bytes()


def compare(binary: Path, found: bytes, expected: bytes, roughly: bool) -> None:
    for at in range(0, OUTPUT_BYTES, 4):
        words = [each[at : at + 4] for each in (found, expected)]
        if words[0] != words[1] and not (
            roughly and math.isclose(*struct.unpack("<2f", b"".join(words)), rel_tol=1e-5, abs_tol=1e-5)
        ):
            item, word = divmod(at // 4, OUTPUT_WORDS)
            raise Failure(f"{binary}: word {word} of item {item} is {words[0][::-1].hex()}, not {words[1][::-1].hex()}")


def instructions(text: str) -> list[str]:
    """The instructions of assembly or of a trace, sorted, up to spaces and commas."""
    lines = (re.sub(r"^\S+ wave \d+\s+\S+| T\d+\.\w=\w+|[\s,]", "", line) for line in text.splitlines())
    return sorted(line for line in lines if re.match(r"[A-Z]", line) and not re.search("clause|CF_END|PAD", line))


def suite(options: Any) -> bool:
    first, count = map(int, options.random.split(":"))
    chosen = [it for it in cases(range(first, first + count)) if any(part in it.name for part in options.names or [""])]
    data, given = input_bytes(), scratch() / "in.bin"
    given.write_bytes(data)
    arguments = [f"zeros:{OUTPUT_BYTES}", f"file:{given}", *(f"{kind}:{value}" for kind, value in SCALARS.items())]
    ratios: list[tuple[float, float]] = []
    mnemonics: set[str] = set()

    def execute(case: Case, compiler: list[str], stem: Path, expected: bytes) -> dict[str, int]:
        """Also checks that what runs is what the compiler's assembly says."""
        source, binary = stem.with_name("kernel.ll"), stem.with_suffix(".o")
        run(*compiler, *TARGET, "-filetype=obj", source, "-o", binary)
        command = [options.bin, "run", binary, "--kernel", case.kernel, *(f"--arg={it}" for it in arguments)]
        run(*command, "--grid", GRID, "--block", BLOCK, "--save", stem, "--stats", stem.with_suffix(".json"))
        compare(binary, (stem / "arg0.bin").read_bytes(), expected, case.name in APPROXIMATE)
        text = run(*compiler, *TARGET, source, "-o", "-").stdout.split(f"\n{case.kernel}:")[1].split(".Lfunc_end")[0]
        trace = run(*command, "--trace").stderr
        if instructions(trace) != instructions(text):
            differing = sorted(set(instructions(trace)) ^ set(instructions(text)))
            raise Failure(f"{binary} does not decode to its assembly: {differing[:4]}")
        if stem.name == "llc":
            mnemonics.update(line.split()[4] for line in trace.splitlines())
        return json.loads(stem.with_suffix(".json").read_text())

    def check(case: Case) -> None:
        place = scratch(case.name)
        (place / "kernel.ll").write_text(case.ir)
        key = ("r600", case.ir, case.kernel, GRID, BLOCK, SCALARS, digest(data))
        expected = cached(key, lambda: on_host(case, place, given))
        ours = execute(case, [options.bin, "compile", "-verify-machineinstrs"], place / "ours", expected)
        if case.by_llc:
            theirs = execute(case, [llvm("llc")], place / "llc", expected)
            ratios.append((ours["instructions"] / theirs["instructions"], ours["cycles"] / theirs["cycles"]))

    passed = check_all("kernels", chosen, check, lambda case: case.name)
    if ratios:
        counts, cycles = map(geomean, zip(*ratios))
        print(f"ours over llc's, in {len(ratios)} kernels: {counts:.2f} instructions, {cycles:.2f} cycles")
        print(f"llc's objects had {len(mnemonics)} mnemonics: {' '.join(sorted(mnemonics))}")
    return passed
