"""Input past each limit of docs/limits.md is refused by name, within 2 GB of memory and 10 s of processor time."""

import re
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from .tools import Failure, check_all, scratch

CAPPED = ["prlimit", f"--as={2 * 10**9}", "--cpu=10", "--core=0"]
COMPILE, RUN, MC = "compile -mcpu=gfx900 -o /dev/null", "run -mcpu=gfx900", "mc -mcpu=gfx900 -filetype=obj -o /dev/null"
HEX, TBLGEN = "mc -mcpu=gfx900 -disassemble -o /dev/null", "tblgen -o /dev/null"
RISCV = "run -mtriple=riscv64"


@dataclass
class Case:
    """`said` is a pattern for the refusal. With no `text`, the command names its own input."""

    name: str
    command: str
    said: str
    text: str | Callable[[], str] | None = None


def kernel(body: str, parameters: str = "ptr addrspace(1) %p") -> str:
    return f"define amdgpu_kernel void @k({parameters}) {{\n{body}\nret void\n}}\n"


def nest(start: str, middle: str, end: str, depth: int = 100_000) -> str:
    return start * depth + middle + end * depth


def lines(count: int, line: str) -> str:
    """`#` is each line's number, and `+` the next one's."""
    return "".join(line.replace("#", str(n)).replace("+", str(n + 1)) + "\n" for n in range(count))


def private(size: int) -> str:
    return kernel(f"%a = alloca [{size} x i8], addrspace(5)\nstore volatile i8 1, ptr addrspace(5) %a")


def descriptor(vgprs: int, sgprs: int) -> str:
    return f"k:\n.amdhsa_kernel k\n.amdhsa_next_free_vgpr {vgprs}\n.amdhsa_next_free_sgpr {sgprs}\n.end_amdhsa_kernel"


def variable(ty: str, space: int, value: str = "zeroinitializer") -> str:
    return f"@v = addrspace({space}) global {ty} {value}\n" + kernel(f"store i8 1, ptr addrspace({space}) @v", "")


FILES = [
    Case("endless IR", f"{COMPILE} /dev/zero", "limit of 256 MiB"),
    Case("endless assembly", f"{MC} /dev/zero", "limit of 256 MiB"),
    Case("endless bytes", f"{HEX} /dev/zero", "256 MiB"),
    Case("endless TableGen", f"{TBLGEN} /dev/zero", "limit of 64 MiB"),
    Case("endless object", f"{RUN} /dev/zero", "limit of 256 MiB"),
    Case("endless .include", MC, "limit of 256 MiB", '.include "/dev/zero"'),
    Case("endless include", TBLGEN, "limit of 64 MiB", 'include "/dev/zero"'),
]
IR = [
    Case("nested types", COMPILE, "at most 64 deep", f"@a = global {nest('[1 x ', 'i8', ']')} undef"),
    Case("nested constants", COMPILE, "at most 64 deep", "@a = global i32 " + nest("add (i32 1, i32 ", "1", ")")),
    Case("a wide integer", COMPILE, "1024", kernel("store i1025 0, ptr addrspace(1) %p")),
    Case("a long vector", COMPILE, "1024", kernel("store <1025 x i8> undef, ptr addrspace(1) %p")),
    Case("a large aggregate", COMPILE, "at most 4096 members", kernel("load [4097 x i8], ptr addrspace(1) %p")),
    Case("initialisers", COMPILE, "at most 256 MiB", "@a = global {i8, [4000000000 x i8]} {i8 1, [4000000000 x i8] undef}"),
    Case("split aggregates", COMPILE, "4194304", kernel("load [4096 x i8], ptr addrspace(1) %p\n" * 5000)),
    Case("split vectors", COMPILE, "4194304", kernel("load volatile <1024 x i1024>, ptr addrspace(1) %p\n" * 5000)),
    Case(
        "inlining",
        COMPILE,
        "4194304",
        kernel("call void @f0()")
        + lines(60, "define internal void @f#() { call void @f+() call void @f+() ret void }")
        + "define internal void @f60() { fence seq_cst ret void }",
    ),
    Case("metadata nodes", COMPILE, "512 MiB", f"!all = !{{{'!0,' * 100_000}!0}} !0 = !{{{'!0,' * 100_000}!0}}"),
    Case("groups", COMPILE, "512 MiB", lines(9999, "declare void @f#()").replace("()", "() #0") + f"attributes #0 = {{{'cold ' * 99999}}}"),
    Case("an alloca", COMPILE, "2 GiB", private(1 << 31)),
    Case("private memory", COMPILE, "more than the 131056", private(200_000)),
    Case("LDS", COMPILE, "a workgroup has 65536", variable("[65537 x i8]", 3, "poison")),
    Case("a frame", RISCV, "at most 1 GiB", "define void @main() { %a = alloca [2000000000 x i8] store volatile i8 0, ptr %a ret void }"),
]
ASSEMBLY = [
    Case("a macro that calls itself", MC, "nest too deeply", ".macro m\nm\nm\n.endm\nm"),
    Case("a long repeat", MC, "expand to too much", ".rept 1 << 40\ns_nop 0\n.endr"),
    Case("nested repeats", MC, "expand to too much", nest(".rept 1000\n", "s_nop 0\n", ".endr\n", 4)),
    Case("repeated pseudos", "mc -triple=riscv64 -o /dev/null", "expand to too much", nest(".rept 1000\n", "li a0, 0x123456789abcdef\n", ".endr\n", 4)),
    Case("empty repeats", MC, "expand to too much", nest(".rept 1000\n", "", ".endr\n", 4)),
    Case("a growing argument", MC, "expand to too much", ".macro m a\nm " + "\\a" * 1000 + "\n.endm\nm x"),
    Case("repeated labels", MC, "too many symbols", nest(".rept 1000\n", "1:1:1:\n", ".endr\n", 4)),
    Case("repeated branches", MC, "too many symbols", nest(".rept 1000\n", "s_branch a\n", ".endr\n", 4)),
    Case("repeated warnings", MC, "too many errors", nest(".rept 1000\n", ".warning\n", ".endr\n", 4)),
    Case("repeated alignments", MC, "larger than 268435456", ".rept 1000\n.byte 1\n.p2align 24\n.endr"),
    Case("unknown instructions", MC, "too many errors", lambda: "v_nothing_f32 v0\n" * 1_000_000),
    Case("newer instructions", MC, "too many errors", lambda: "s_delay_alu 0\n" * 1_000_000),
    Case("costly symbols", MC, "steps", ".long s0_\n" * 9999 + lines(17, ".set s#_, s+_ * s+_") + ".set s17_, 1"),
    Case("repeated fixups", MC, "too m", nest(".rept 1000\n", ".long a\n", ".endr\n", 4)),
    Case("repeated errors", MC, "too m", nest(".rept 1000\n", ".x\n", ".endr\n", 4)),
    Case("bad bytes", HEX, "too m", lambda: "x " * 30_000_000),
    Case("a section", MC, "larger than 268435456", ".zero 1 << 40"),
    Case("many large sections", MC, "512 MiB|268435456", lines(100, '.section s#,"a"\n.fill 200000000, 1, 1')),
    Case("many sections", MC, "32000 sections", lines(40_000, ".section s#")),
    Case("an alignment", MC, "alignment", ".p2align 40"),
    Case("parentheses", MC, "nested too deeply", ".long " + nest("(", "1", ")")),
    Case("parentheses in an operand", MC, "deep", "s_mov_b32 s0, " + nest("(", "1", ")")),
    Case("doubling symbols", MC, "too large", ".long s0_\n" + lines(99, ".set s#_, s+_ * s+_") + ".set s99_, 1"),
    Case("YAML", MC, "nests too deeply", f".amdgpu_metadata\n{'- ' * 100_000}\n.end_amdgpu_metadata"),
    Case("VGPRs", MC, "more than the 256", descriptor(257, 1)),
    Case("SGPRs", MC, "more than the 102", descriptor(1, 103)),
]
TABLEGEN = [
    Case("brackets", TBLGEN, "more than 1000 deep", f"defvar x = {nest('[', '1', ']')};"),
    Case("a statement", TBLGEN, "limit of 2 MiB", lambda: f"defvar l = [{'1,' * 20_000_000}];"),
    Case("recursion", TBLGEN, "5000 deep", "class F<int n> { int x = F<!add(n, 1)>.x; } def A { int x = F<0>.x; }"),
    Case("a list", TBLGEN, "1048576 elements", "defvar l = !foldl([1], !range(64), all, _, all # all);"),
    Case("a string", TBLGEN, "67108864 bytes", 'defvar s = !foldl("s", !range(64), all, _, all # all);'),
    Case("a value", TBLGEN, "16777216 parts", "def op; defvar d = !foldl((op), !range(64), d, _, (op d, d));"),
    Case("records", TBLGEN, "4194304 records", "multiclass M { foreach i = 0...2999 in foreach j = 0...2999 in def; }"),
    Case("steps", TBLGEN, "steps", "foreach i = 0...99999 in foreach j = 0...99999 in {}"),
    Case("all values", TBLGEN, "384 MiB", "foreach i = 0...2999 in foreach j = 0...2999 in def;"),
]
EMULATOR = [
    Case("a grid", f"{RUN} --grid 65536,65536", "at most 16777216", kernel("", "")),
    Case("a block", f"{RUN} --block 1025", "at most 1024", kernel("", "")),
    Case("a buffer", f"{RUN} --arg zeros:1073741825", "1073741824", kernel("")),
    Case("an endless buffer", f"{RUN} --arg file:/dev/zero", "1073741824", kernel("")),
    Case("variables", RUN, "512 MiB", variable("[3000000000 x i8]", 1)),
    Case("scratch", "run -mcpu=gfx1200 --block 1024 --arg zeros:4", "at most 1073741824", private(2_000_000)),
    Case("steps of a kernel", f"{RUN} --max-steps 1000000", "1000000 steps", kernel("br label %a\na: br label %a\nb:", "")),
    Case("variables of a program", RISCV, "512 MiB", "@v = global [3000000000 x i8] zeroinitializer"),
    Case("a stack", RISCV, "fault", "define void @main() { call void @main() store volatile i8 0, ptr null ret void }"),
]


def register(suites: Any) -> None:
    parser = suites.add_parser("limits", help=__doc__)
    parser.add_argument("names", nargs="*", help="the cases to try (default: all)")
    parser.set_defaults(suite=suite)


def suite(options: Any) -> bool:
    def check(case: Case) -> None:
        command = [*CAPPED, options.bin, *case.command.split()]
        if case.text is not None:
            command.append(scratch() / case.name.replace(" ", "-"))
            command[-1].write_text(case.text() if callable(case.text) else case.text)
        done = subprocess.run(command, check=False, stdin=subprocess.DEVNULL, capture_output=True)
        ends = (done.stderr[:1000] + done.stderr[1000:][-1000:]).decode(errors="replace")
        if done.returncode not in (1, 4) or not re.search(f"error: .*({case.said})", ends):
            raise Failure(f"exit {done.returncode}: {' '.join(map(str, command))}\n    {ends[:400]}")

    cases = [it for it in FILES + IR + ASSEMBLY + TABLEGEN + EMULATOR if not options.names or it.name in options.names]
    return check_all("limits that hold", cases, check, lambda case: case.name)
