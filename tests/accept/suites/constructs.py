"""What front ends write around their arithmetic (aggregates, memory, atomics, calls) must compute what llc's code does."""

import random
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from .kernel import generation
from .tools import CPUS, TRIPLE, Failure, check_all, digest, folder, llvm, made_once, parallel, run, scratch

REFERENCE_CPU = "gfx900"
LANES, SLOT = 128, 256
START = f"""define amdgpu_kernel void @k(ptr1 %out, ptr1 %in, i32 %n) {{
entry:
  %id = call i32 @llvm.amdgcn.workitem.id.x()
  %from = getelementptr inbounds [{SLOT} x i8], ptr1 %in, i32 %id
  %to = getelementptr inbounds [{SLOT} x i8], ptr1 %out, i32 %id
  %x = load i32, ptr1 %from
  %y.at = getelementptr inbounds i32, ptr1 %from, i32 1
  %y = load i32, ptr1 %y.at
"""


@dataclass(frozen=True)
class Case:
    name: str
    first_generation: int
    ir: str


def register(suites: Any) -> None:
    parser = suites.add_parser("constructs", help=__doc__)
    parser.add_argument("names", nargs="*", help="only the cases whose names start with one of these")
    parser.add_argument("--cpu", default=CPUS, help="processors, comma-separated")
    parser.set_defaults(suite=suite)


def cases() -> list[Case]:
    """The top of constructs.txt says how a case is written."""
    found = []
    for part in Path(__file__).with_name("constructs.txt").read_text().split("\n--- ")[1:]:
        title, _, text = part.partition("\n")
        name, _, first = title.partition(", from gfx")
        outside, _, body = text.rpartition("kernel:\n")
        # Each `keep` stores a value after the one before, 64 bytes on.
        places = iter(range(0, SLOT, 64))
        body = re.sub(r"keep (.*)", lambda value, places=places: keep(value[1], next(places)), body)
        ir = re.sub(r"\bptr(\d)\b", r"ptr addrspace(\1)", f"{outside}{START}{body}\n  ret void\n}}\n")
        found.append(Case(name, int(first or 0), ir))
    return found


def keep(value: str, offset: int) -> str:
    return f"%to.{offset} = getelementptr i8, ptr1 %to, i32 {offset}\n  store {value}, ptr1 %to.{offset}, align 16"


def suite(options: Any) -> bool:
    given = scratch() / "in.bin"
    given.write_bytes(random.Random(0).randbytes(LANES * SLOT))

    def output(code: Path) -> bytes:
        saved = scratch(f"{code.name}.out")
        arguments = ["--arg", f"zeros:{LANES * SLOT}", "--arg", f"file:{given}", "--arg", "i32:5"]
        run(options.bin, "run", code, "--block", LANES, *arguments, "--save", saved)
        return (saved / "arg0.bin").read_bytes()

    def prepare(case: Case) -> tuple[Path, bytes]:
        source = made_once(folder("constructs") / f"{digest(case.ir)}.ll", lambda to: to.write_text(case.ir))
        flags = [f"-mtriple={TRIPLE}", f"-mcpu={REFERENCE_CPU}", "-filetype=obj", source, "-o"]
        expected = output(made_once(source.with_suffix(".o"), lambda to: run(llvm("llc"), *flags, to)))
        if not any(expected):
            raise Failure(f"`{case.name}` computes nothing")
        return source, expected

    def check(job: tuple[Case, str, str]) -> None:
        (_, cpu, level), (source, expected) = job, prepared[job[0]]
        code = scratch() / f"{source.stem}-{cpu}{level}.o"
        run(options.bin, "compile", f"-mcpu={cpu}", level, "-verify-machineinstrs", "-filetype=obj", source, "-o", code)
        at = next((at for at, (ours, theirs) in enumerate(zip(output(code), expected)) if ours != theirs), None)
        if at is not None:
            raise Failure(f"{source}: byte {at % SLOT} of lane {at // SLOT} differs")

    chosen = [case for case in cases() if case.name.startswith(tuple(options.names) or "")]
    prepared = dict(zip(chosen, parallel(prepare, chosen)))
    cpus = options.cpu.split(",")
    jobs = [(it, cpu, level) for it in chosen for cpu in cpus for level in ("-O2", "-O0")]
    jobs = [job for job in jobs if generation(job[1]) >= job[0].first_generation]
    return check_all("constructs right", jobs, check, lambda job: f"{job[0].name} on {job[1]} at {job[2]}")
