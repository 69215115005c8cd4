"""An OpenCL kernel with its launch: its LLVM IR, its inputs, and what the host CPU computes."""

import math
import random
import re
import struct
import tempfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from .tools import TESTS, TRIPLE, Failure, cached, digest, folder, llvm, made_once, run

PRELUDE = TESTS / "kernels/prelude.h"
HOST_SOURCE = Path(__file__).with_name("host.c")
OPENCL = [
    "-x",
    "cl",
    "-cl-std=CL2.0",
    "-cl-no-stdinc",
    "-include",
    PRELUDE,
    "-w",
    "-ffp-contract=off",
    "-cl-fp32-correctly-rounded-divide-sqrt",
    "-cl-uniform-work-group-size",
]
GPU = ["-target", TRIPLE, "-nogpulib", "-Xclang", "-fdenormal-fp-math-f32=ieee", "-O2", "-S", "-emit-llvm"]
PASSES = {"O2": ["-mllvm", "-amdgpu-internalize-symbols"], "raw": ["-Xclang", "-disable-llvm-passes"]}
PACKING = {
    "i8": "b",
    "u8": "B",
    "i16": "h",
    "u16": "H",
    "i32": "i",
    "u32": "I",
    "i64": "q",
    "u64": "Q",
    "f16": "e",
    "f32": "f",
    "f64": "d",
}


@dataclass
class Argument:
    """One word of an `// args:` line: TYPE=VALUE, or TYPE[COUNT]= a value, LOW..HIGH, `any` or `index`."""

    type: str
    count: int | None
    fill: str

    def data(self, rng: random.Random) -> bytes:
        layout = f"<{self.count or 1}{PACKING[self.type]}"
        if self.fill == "any":
            return rng.randbytes(struct.calcsize(layout))
        if self.fill == "index":
            return struct.pack(layout, *range(self.count or 1))
        number, pick = (float, rng.uniform) if self.type[0] == "f" else (int, rng.randint)
        low, _, high = self.fill.partition("..")
        return struct.pack(layout, *(pick(number(low), number(high or low)) for _ in range(self.count or 1)))


@dataclass
class Kernel:
    name: str
    source: str

    def header(self, key: str) -> str:
        found = re.search(rf"^// {key}: (.*)", self.source, re.MULTILINE)
        return found[1] if found else ""

    def runs_on(self, cpu: str) -> bool:
        return generation(cpu) >= int(self.header("from")[3:] or 0)

    def llc_is_right_on(self, cpu: str) -> bool:
        """`// llc: wrong`, or `// llc: wrong before gfx8`."""
        verdict = self.header("llc")
        return not verdict or ("before" in verdict and generation(cpu) >= int(verdict.rpartition("gfx")[2]))

    def extent(self, key: str) -> list[str]:
        return (re.findall(rf"{key}=(\S+)", self.header("launch"))[0].split(",") + ["1", "1"])[:3]

    @cached_property
    def arguments(self) -> list[Argument]:
        words = re.findall(r"(\w+)(?:\[(\d+)\])?=(\S+)", self.header("args"))
        return [Argument(type, int(count) if count else None, fill) for type, count, fill in words]

    @cached_property
    def home(self) -> Path:
        """The folder that keeps this kernel's source, inputs and IR, for looking into a failure."""
        home = folder("kernels", f"{self.name}-{digest(self.source, PRELUDE.read_text(), OPENCL[5:], GPU)[:8]}")
        rng = random.Random(self.name)
        files = {f"arg{index}.bin": argument.data(rng) for index, argument in enumerate(self.arguments)}
        for name, data in {**files, "kernel.cl": self.source.encode()}.items():
            made_once(home / name, lambda to, data=data: to.write_bytes(data))
        return home

    def ir(self, cpu: str, level: str) -> Path:
        """`O2` is what clang hands to llc; `raw` is the front end's output, with allocas and calls."""
        if level not in PASSES:
            raise Failure(f"--ir takes O2 or raw, not {level}")
        command = [llvm("clang"), *OPENCL, *GPU, f"-mcpu={cpu}", *PASSES[level], self.home / "kernel.cl"]
        return made_once(self.home / f"{cpu}-{level}.ll", lambda to: run(*command, "-o", to))

    def expected(self) -> dict[int, bytes]:
        return cached(("host", self.home.name, HOST_SOURCE.read_text()), self._run_on_host)

    def _run_on_host(self) -> dict[int, bytes]:
        with tempfile.TemporaryDirectory() as scratch:
            library, words, buffers = Path(scratch, "kernel.so"), [], {}
            run(llvm("clang"), *OPENCL, "-O0", "-fPIC", "-shared", self.home / "kernel.cl", "-lm", "-o", library)
            for index, argument in enumerate(self.arguments):
                data = (self.home / f"arg{index}.bin").read_bytes()
                if argument.count:
                    buffers[index] = Path(scratch, str(index))
                    buffers[index].write_bytes(data)
                    words.append(f"b:{buffers[index]}")
                else:
                    bits = int.from_bytes(data, "little", signed=argument.type[0] == "i") % 2**64
                    words.append(f"{'f' if argument.type[0] == 'f' else 'i'}:{bits}")
            run(host_runner(), library, self.name, *self.extent("grid"), *self.extent("block"), *words)
            return {index: path.read_bytes() for index, path in buffers.items()}

    def launch_flags(self) -> list[str]:
        flags = [
            "--kernel",
            self.name,
            "--grid",
            ",".join(self.extent("grid")),
            "--block",
            ",".join(self.extent("block")),
        ]
        for index, argument in enumerate(self.arguments):
            flags += [
                "--arg",
                f"file:{self.home}/arg{index}.bin" if argument.count else f"{argument.type}:{argument.fill}",
            ]
        return flags

    def compare(self, saved: Path) -> None:
        tolerance = float(self.header("tolerance") or 0)
        for index, want in self.expected().items():
            path, argument = saved / f"arg{index}.bin", self.arguments[index]
            got = path.read_bytes() if path.exists() else b""
            if len(got) != len(want):
                raise Failure(f"{path} has {len(got)} bytes, not {len(want)}")
            layout = f"<{argument.count}{PACKING[argument.type]}"
            wanted, gotten = struct.unpack(layout, want), struct.unpack(layout, got)
            slack = tolerance * max(map(abs, wanted)) if tolerance and argument.type[0] == "f" else 0
            for at, (a, b) in enumerate(zip(wanted, gotten)):
                if not same(a, b, slack):
                    raise Failure(f"argument {index}[{at}] is {b}, the host computes {a} (see {saved})")


def same(a: float, b: float, slack: float) -> bool:
    if slack:
        return abs(a - b) <= slack
    return (math.isnan(a) and math.isnan(b)) or (a == b and math.copysign(1, a) == math.copysign(1, b))


def generation(cpu: str) -> int:
    found = re.fullmatch(r"gfx(\d+)\w\w", cpu)
    if not found:
        raise Failure(f"name the processor as gfx900 is named, not {cpu}")
    return int(found[1])


def host_runner() -> Path:
    path = folder() / f"host-{digest(HOST_SOURCE.read_text())}"
    return made_once(path, lambda to: run(llvm("clang"), "-O1", "-rdynamic", HOST_SOURCE, "-o", to))


def load(names: list[str]) -> list[Kernel]:
    """Each name is a tier (`basic`, `full`), one kernel's name, or a path to a file or folder."""
    corpus, files = TESTS / "kernels", []
    for name in names or ["basic", "full"]:
        place = next((p for p in (corpus / name, *corpus.glob(f"*/{name}.cl"), Path(name)) if p.exists()), None)
        if place is None:
            raise Failure(f"no kernel or tier named {name}")
        files += sorted(place.glob("*.cl")) if place.is_dir() else [place]
    return [Kernel(path.stem, path.read_text()) for path in dict.fromkeys(files)]
