"""Each kernel's descriptor and metadata against llc's, field by field."""

import re
from pathlib import Path
from typing import Any

from . import execution, kernel
from .kernel import Kernel
from .tools import CPUS, Failure, check_all, llvm, run

# What depends on allocation, on the code's length, or on which inputs are enabled.
FREE = re.compile(
    r"next_free|accum_offset|reserve_|inst_pref_size|user_sgpr|system_[sv]gpr|enable_private_segment"
    r"|private_segment_fixed_size|[sva]gpr_(spill_)?count"
)


def register(suites: Any) -> None:
    parser = suites.add_parser("descriptors", help=__doc__)
    parser.add_argument("kernels", nargs="*", help="tiers, kernel names or paths (default: basic full)")
    parser.add_argument("--cpu", default=CPUS, help="processors, comma-separated")
    parser.set_defaults(suite=suite)


def fields(code: Path) -> dict[str, str]:
    """The ELF header's flags, the descriptor's words, and each leaf of the metadata under its path."""
    said = run(llvm("llvm-readelf"), "--file-header", "--notes", "--symbols", "--hex-dump=.rodata", code).stdout
    found = dict(re.findall(r"^ *(OS/ABI|ABI Version|Flags): +(.*)", said, re.MULTILINE))
    path: list[tuple[int, str]] = []
    counts: dict[str, int] = {}
    for line in said.partition("---\n")[2].partition("\n...")[0].splitlines():
        indent, dash, key, value = re.fullmatch(r"( *)(- )?(?:([\w.]+):)? *(.*)", line).groups()  # type: ignore[union-attr]
        path = [step for step in path if step[0] < len(indent)]
        if dash:
            parent = "".join(name for _, name in path)
            counts[parent] = counts.get(parent, -1) + 1
            path.append((len(indent), f"[{counts[parent]}]"))
        if key:
            path.append((len(indent) + len(dash or ""), key))
        if value:
            found["".join(name for _, name in path)] = value
    return found | descriptor(said)


def descriptor(said: str) -> dict[str, str]:
    """Read from the bytes, since llvm-objdump cannot decode the descriptors of gfx6 and gfx7."""
    address = re.search(r": ([0-9a-f]{16}) +64 OBJECT .*\.kd$", said, re.MULTILINE)
    rows = re.findall(r"^0x([0-9a-f]{8}) (.{35})", said, re.MULTILINE)
    if not address or not rows:
        raise Failure("llvm-readelf finds no kernel descriptor")
    start = int(address[1], 16) - int(rows[0][0], 16)
    bits = int.from_bytes(bytes.fromhex("".join(row for _, row in rows))[start : start + 64], "little")
    # As (byte, lowest bit, width). Left out are the entry, the register counts, the prefetch and the enabled inputs.
    runs = {
        "LDS bytes": (0, 0, 32),
        "kernarg bytes": (8, 0, 64),
        "reserved bytes": (24, 0, 160),
        "RSRC3": (44, 12, 20),
        "RSRC1": (48, 10, 22),
        "RSRC2's trap handler": (52, 6, 1),
        "RSRC2": (52, 13, 19),
        "properties": (56, 7, 57),
    }
    return {name: hex(bits >> 8 * byte + low & (1 << width) - 1) for name, (byte, low, width) in runs.items()}


def suite(options: Any) -> bool:
    def check(case: tuple[Kernel, str, str]) -> None:
        ours, theirs = fields(execution.by_product(options.bin, *case)), fields(execution.by_llc(*case))
        keys = [key for key in ours | theirs if not FREE.search(key) and ours.get(key) != theirs.get(key)]
        if keys:
            raise Failure("; ".join(f"{key} is {ours.get(key)}, llc's {theirs.get(key)}" for key in keys[:4]))

    kernels = kernel.load(options.kernels)
    cases = [(k, cpu, "O2") for cpu in options.cpu.split(",") for k in kernels if k.runs_on(cpu)]
    return check_all("descriptors and metadata as llc's", cases, check, execution.describe)
