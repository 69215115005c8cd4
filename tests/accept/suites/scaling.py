"""Ten times the input may cost at most 13 times the CPU time and the memory, whatever its shape."""

import os
import subprocess
from collections.abc import Callable
from itertools import pairwise
from typing import Any

from .tools import Failure, scratch

SCALES, MOST = (1, 10, 100), 13


def register(suites: Any) -> None:
    parser = suites.add_parser("scaling", help=__doc__)
    parser.add_argument("shapes", nargs="*", help=f"of {', '.join(SHAPES)} (default: all)")
    parser.add_argument("--cpu", default="gfx900")
    parser.set_defaults(suite=suite)


def kernel(body: list[str], result: str, name: str = "k") -> str:
    start = [
        f"define amdgpu_kernel void @{name}(ptr addrspace(1) %data, i32 %n) {{",
        "%id = call i32 @llvm.amdgcn.workitem.id.x()",
        "%at = getelementptr i32, ptr addrspace(1) %data, i32 %id",
        "%v0 = load i32, ptr addrspace(1) %at",
    ]
    return "\n".join([*start, *body, f"store i32 {result}, ptr addrspace(1) %at", "ret void", "}", ""])


def step(i: int) -> str:
    return f"%m{i} = mul i32 %v{i}, %n\n%s{i} = lshr i32 %m{i}, 3\n%v{i + 1} = xor i32 %s{i}, %v{i}"


def one_block(scale: int) -> str:
    return kernel([step(i) for i in range(300 * scale)], f"%v{300 * scale}")


def many_blocks(scale: int) -> str:
    def diamond(i: int) -> str:
        return (
            f"br label %b{i}\nb{i}:\n%c{i} = icmp ult i32 %v{i}, {i + 7}\nbr i1 %c{i}, label %t{i}, label %j{i}\n"
            f"t{i}:\n%l{i} = atomicrmw add ptr addrspace(1) %at, i32 %v{i} monotonic\nbr label %j{i}\n"
            f"j{i}:\n%v{i + 1} = phi i32 [ %v{i}, %b{i} ], [ %l{i}, %t{i} ]"
        )

    return kernel([diamond(i) for i in range(100 * scale)], f"%v{100 * scale}")


def deep_nesting(scale: int) -> str:
    """Divergent ifs and loops, in turn."""
    depth, body = 10 * scale, []
    for i in range(depth):
        body += [f"%c{i} = icmp ugt i32 %v{i}, {i}\nbr i1 %c{i}, label %in{i}, label %out{i}\nin{i}:"]
        body += [f"%v{i + 1} = load volatile i32, ptr addrspace(1) %at"]
    for i in reversed(range(depth)):
        again = f"%d{i} = icmp eq i32 %v{i + 1}, %n\nbr i1 %d{i}, label %in{i}, label %out{i}"
        body += [again if i % 2 else f"br label %out{i}", f"out{i}:\nstore volatile i32 {i}, ptr addrspace(1) %at"]
    return kernel(body, "%v0")


def live_values(scale: int) -> str:
    count = 100 * scale
    loads = [f"%l{i} = load volatile i32, ptr addrspace(1) %at" for i in range(count)]
    sums = [f"%m{i} = mul i32 %v{i}, %l{count - 1 - i}\n%v{i + 1} = xor i32 %m{i}, %l{i}" for i in range(count)]
    return kernel(loads + sums, f"%v{count}")


def many_kernels(scale: int) -> str:
    return "".join(kernel([step(i) for i in range(10)], "%v10", f"k{number}") for number in range(30 * scale))


SHAPES: dict[str, Callable[[int], str]] = {
    shape.__name__: shape for shape in (one_block, many_blocks, deep_nesting, live_values, many_kernels)
}


def cost(command: list[str]) -> tuple[float, float]:
    """CPU milliseconds, and peak MiB. GNU time starts it, since a child of Python begins with Python's memory."""
    child = subprocess.Popen(["time", "-f", "%M", *command], stderr=subprocess.PIPE, text=True)
    said = child.stderr.read() if child.stderr else ""
    _, child.returncode, usage = os.wait4(child.pid, 0)
    if child.returncode:
        raise Failure(f"failed: {' '.join(command)}\n{said[:400]}")
    return (usage.ru_utime + usage.ru_stime) * 1e3, int(said.split()[-1]) / 1024


def suite(options: Any) -> bool:
    worst = 0.0
    for name in options.shapes or SHAPES:
        costs = []
        for scale in SCALES:
            source = scratch() / f"{name}-{scale}.ll"
            source.write_text(SHAPES[name](scale))
            command = [options.bin, "compile", f"-mcpu={options.cpu}", "--threads=1", "-filetype=obj", str(source)]
            costs.append(min(cost(command) for _ in range(3)))
        worst = max(worst, *(after / before for pair in pairwise(costs) for before, after in zip(*pair)))
        print(f"{name:14}", *(f"{scale:4}x {time:8.1f} ms {memory:6.1f} MiB" for scale, (time, memory) in zip(SCALES, costs)))
    print(f"ten times the input costs at most {worst:.1f} times as much")
    return worst <= MOST
