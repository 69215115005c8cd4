"""RISC-V: C programs and random functions print under qemu what clang's own build prints."""

import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from . import random_function
from .tools import TESTS, Failure, check_all, digest, folder, llvm, made_once, run, scratch

PROGRAMS = TESTS / "programs"
FLAGS = ["--target=riscv64-linux-gnu", "-mabi=lp64", "-ffreestanding", "-fno-pic", "-fwrapv", "-w", f"-I{PROGRAMS}"]
# Each level of optimisation, with and without Zba and Zbb.
BUILDS = [(level, f"-march=rv64im{more}") for level in ("-O0", "-O2") for more in ("", "_zba_zbb")]
FUNCTIONS_IN_A_FILE = 10


@dataclass
class Case:
    name: str
    source: str
    # Further C files, which clang always compiles.
    others: list[str]


def register(suites: Any) -> None:
    parser = suites.add_parser("riscv", help=__doc__)
    parser.add_argument("names", nargs="*", help="parts of the programs' names (default: all)")
    parser.add_argument("--random", metavar="FIRST:COUNT", help="generate so many functions instead, from this seed")
    parser.set_defaults(suite=suite)


def clang(source: str, suffix: str, *flags: str) -> Path:
    """Cached by the text, since clang takes most of the time."""
    path = folder("riscv") / (digest(source, flags, (PROGRAMS / "runtime.h").read_text()) + suffix)
    return made_once(path, lambda to: run(llvm("clang"), *FLAGS, *flags, "-xc", "-", "-o", to, stdin=source))


def clang_object(source: str, level: str = "-O2") -> Path:
    return clang(source, ".o", "-c", level, "-march=rv64im")


def link(objects: list[Path], program: Path) -> Path:
    run(llvm("ld.lld"), "-static", *objects, clang_object((PROGRAMS / "runtime.c").read_text()), "-o", program)
    return program


def qemu(program: Path) -> str:
    if not shutil.which("qemu-riscv64"):
        raise Failure("qemu-riscv64 is missing: run accept/install")
    return run("qemu-riscv64", program, timeout=20).stdout


def require_same(expected: str, printed: str, what: object) -> None:
    if printed != expected:
        pairs = zip([*expected.splitlines(), "nothing"], [*printed.splitlines(), "nothing"], strict=False)
        wanted, got = next((pair for pair in pairs if pair[0] != pair[1]), ("the same lines", "more"))
        raise Failure(f"{what} prints\n    {got}\n  where the reference prints\n    {wanted}")


def check(binary: str, case: Case) -> None:
    work, others = scratch(case.name), [clang_object(source) for source in case.others]
    (work / "source.c").write_text(case.source)
    expected = qemu(link([clang_object(case.source, "-O0"), *others], work / "reference"))
    if not expected:
        raise Failure("clang's build prints nothing")
    for level, arch in BUILDS:
        stem = work / (level + arch.removeprefix("-march=")).lstrip("-")
        ir = shutil.copy(clang(case.source, ".ll", "-S", "-emit-llvm", level, arch), stem.with_suffix(".ll"))
        run(binary, "compile", "-mtriple=riscv64", "-verify-machineinstrs", "-filetype=obj", ir)
        require_same(expected, qemu(link([stem.with_suffix(".o"), *others], stem)), stem)
    # The last build once more: in our emulator, and from our text through LLVM's assembler.
    require_same(expected, run(binary, "run", stem).stdout, f"opsmith run {stem}")
    run(binary, "compile", ir)
    run(llvm("llvm-mc"), "-triple=riscv64", "-filetype=obj", stem.with_suffix(".s"), "-o", work / "text.o")
    require_same(expected, qemu(link([work / "text.o", *others], work / "text")), work / "text")


def suite(options: Any) -> bool:
    if options.random:
        first, count = map(int, options.random.split(":"))
        seeds = range(first, first + -(-count // FUNCTIONS_IN_A_FILE))
        files = [(seed, *random_function.generate(seed, FUNCTIONS_IN_A_FILE)) for seed in seeds]
        cases = [Case(f"seed{seed}", functions, [caller]) for seed, functions, caller in files]
        title = f"files of {FUNCTIONS_IN_A_FILE} random functions"
    else:
        paths = [path for path in sorted(PROGRAMS.glob("*.c")) if path.stem != "runtime"]
        wanted = [path for path in paths if any(name in path.stem for name in options.names or [""])]
        cases, title = [Case(path.stem, path.read_text(), []) for path in wanted], "programs"
    return check_all(f"{title}, in {len(BUILDS)} builds", cases, lambda it: check(options.bin, it), lambda it: it.name)
