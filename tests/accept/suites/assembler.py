"""Whole files against llvm-mc: what llc prints for the kernels, and the files in assembly/."""

import re
from pathlib import Path
from typing import Any

from . import elf, kernel
from .kernel import Kernel
from .tools import CPUS, TESTS, TRIPLE, Failure, check_all, llvm, made_once, run, scratch


def register(suites: Any) -> None:
    parser = suites.add_parser("assembler", help=__doc__)
    parser.add_argument("kernels", nargs="*", help="tiers, kernel names or paths (default: basic full)")
    parser.add_argument("--cpu", default=CPUS, help="processors, comma-separated")
    parser.add_argument("--ir", default="O2", help="O2, raw, or both with a comma")
    parser.set_defaults(suite=suite)


def llc_assembly(k: Kernel, cpu: str, level: str) -> Path:
    command = [llvm("llc"), "-O2", f"-mcpu={cpu}", k.ir(cpu, level), "-o"]
    return made_once(k.home / f"{cpu}-{level}-llc.s", lambda to: run(*command, to))


def compare(binary: str, name: str, source: Path, target: list[str]) -> None:
    """We must make llvm-mc's object of the source, and the same again of our disassembly of that object."""
    theirs, ours, text, again = (scratch(name) / file for file in ("llvm.o", "ours.o", "disassembly.s", "again.o"))
    run(llvm("llvm-mc"), *target, "-filetype=obj", source, "-o", theirs)
    run(binary, "mc", *target, "-filetype=obj", source, "-o", ours)
    run(binary, "mc", *target, "-disassemble", theirs, "-o", text)
    run(binary, "mc", *target, "-filetype=obj", text, "-o", again)
    for made in (ours, again):
        if differences := elf.differences(made, theirs):
            raise Failure(f"{made} and {theirs}, from {source}, differ in {', '.join(differences)}")


def suite(options: Any) -> bool:
    def check_file(path: Path) -> None:
        for index, flags in enumerate(
            re.findall(r"^; flags: (.*)", path.read_text(), re.MULTILINE) or ["-mcpu=gfx900"]
        ):
            triple = [] if "-triple" in flags else [f"-triple={TRIPLE}"]
            compare(options.bin, f"{path.stem}-{index}", path, triple + flags.split())

    def name(case: tuple[Kernel, str, str]) -> str:
        return f"{case[0].name}-{case[1]}-{case[2]}"

    def check_kernel(case: tuple[Kernel, str, str]) -> None:
        compare(options.bin, name(case), llc_assembly(*case), [f"-triple={TRIPLE}", f"-mcpu={case[1]}"])

    kernels, cpus, levels = kernel.load(options.kernels), options.cpu.split(","), options.ir.split(",")
    cases = [(k, cpu, level) for cpu in cpus for level in levels for k in kernels if k.runs_on(cpu)]
    files = check_all("files assembled right", sorted((TESTS / "accept/assembly").glob("*.s")), check_file)
    return check_all("llc's kernels assembled right", cases, check_kernel, name) and files
