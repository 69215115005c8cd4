"""Delete each wait from llc's code in turn, and shorten each s_nop: a rule must miss it, or llc was only cautious."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path
from typing import Any

from . import kernel, matrix_products
from .assembler import llc_assembly
from .kernel import Kernel
from .tools import CPUS, TRIPLE, Failure, check_all, llvm, run, scratch

WAIT = re.compile(r"s_wait|s_nop|v_nop")
IDLE = re.compile(r"s_wait|s_nop|v_nop|s_delay_alu|s_clause|\.L")
ACCESS = re.compile(r"(t?buffer|flat|global|scratch|ds|image)_")
MEMORY_WAIT = "s_wait(?!_alu|cnt_depctr)"
ORDERED = (
    r"s_barrier|\w+_atomic_|ds_(\w+_rtn|(add|sub|min|max|and|or|xor|inc|dec)_)|buffer_(wb|inv|gl)|global_(inv|wb)"
    r"|.* (glc|dlc|sc0|sc1|scope:\w+)\b"
)


@dataclass
class Reason:
    """Why llc may wait where no rule asks for it. The patterns are for the wait, its neighbours and the IR."""

    text: str
    wait: str
    before: str = ""
    after: str = ""
    earlier: str = ""
    ir: str = ""


REASONS = [
    Reason("a callee waits for its caller's accesses", MEMORY_WAIT, before="ENTRY"),
    Reason("a call or a return hides what is in flight", "s_wait", after="s_setpc|s_swappc"),
    Reason("across a call, any SGPR may have been read", "s_wait_alu", ir=r"define (?!.*amdgpu_kernel)"),
    Reason("the memory model asks for it", MEMORY_WAIT, before=ORDERED),
    Reason("the memory model asks for it", MEMORY_WAIT, after=ORDERED),
    Reason("a volatile access is waited for", MEMORY_WAIT, before=r"\w+_(load|store)_", ir=" volatile "),
    Reason("llc takes a packed result for a partial one", "s_nop 0", before="v_pk_", after="v_"),
    Reason("llc takes a spill to write all of its tuple", "s_nop", before="v_writelane", after="v_writelane"),
    Reason("llc ends a replay one load too late", "s_nop 0", r"\w+_load_", r"\w+_load_", earlier=r"\w+_store_"),
    Reason("llc takes a read of a ttmp for one of s0", "s_wait_alu", after=r".* s[01]\b", ir="workgroup.id"),
]


def register(suites: Any) -> None:
    parser = suites.add_parser("deletion", help=__doc__)
    parser.add_argument("kernels", nargs="*", help="tiers, kernel names or paths (default: basic full)")
    parser.add_argument("--cpu", default=CPUS, help="processors, comma-separated")
    parser.add_argument("--run", action="store_true", help="also run each kernel without its wait in the emulator")
    parser.set_defaults(suite=suite)


@dataclass
class Site:
    """A wait in a listing."""

    function: list[tuple[int, str]]
    number: int
    text: str

    def weakened(self) -> str:
        """One wait state fewer, or no wait."""
        mnemonic, _, count = self.text.partition(" ")
        return f"s_nop {int(count) - 1}" if mnemonic == "s_nop" and count != "0" else ""

    def side(self, step: int) -> list[str]:
        """The lines before it or after it, nearest first."""
        return [text for number, text in self.function if (number - self.number) * step > 0][::step]

    def neighbours(self) -> tuple[str, str, str]:
        """The instruction before it, the one after it, and the one before the first, not counting waits."""
        before, after = ([text for text in self.side(step) if not IDLE.match(text)] + ["ENTRY"] * 2 for step in (-1, 1))
        return before[0], after[0], before[1]

    def only_path(self) -> list[str]:
        """What runs before it, nearest first: its block, and then that of the one branch that leads there."""
        lines = [text for _, text in self.function]
        own = list(takewhile(lambda text: not text.startswith(".L"), self.side(-1)))
        label, above = [*self.side(-1), "", ""][len(own) : len(own) + 2]
        branches = [at for at, text in enumerate(lines) if label and text.endswith(f" {label[:-1]}")]
        if len(branches) != 1 or not above.startswith("s_branch"):
            return own
        return own + list(takewhile(lambda text: not text.startswith(".L"), lines[branches[0] :: -1]))

    def reason(self, ir: str) -> str | None:
        since_a_store = takewhile(lambda text: not re.match(r"\.L|\w+_(store|atomic)_", text), self.side(-1))
        if self.text == "s_waitcnt expcnt(0)" and self.text in since_a_store:
            return "it repeats a wait of the same block"
        since_an_access = takewhile(lambda text: not ACCESS.match(text), self.only_path())
        if self.text.endswith("depctr_vm_vsrc(0)") and self.text in since_an_access:
            return "it repeats a wait that its block's only predecessor has just made"
        found = (self.text, *self.neighbours())
        fitting = (it for it in REASONS if all(map(re.match, (it.wait, it.before, it.after, it.earlier), found)))
        return next((it.text for it in fitting if re.search(it.ir, ir)), None)


def functions(lines: list[str]) -> list[list[tuple[int, str]]]:
    """The instructions and labels of each, with their line numbers."""
    found: list[list[tuple[int, str]]] = []
    for number, line in enumerate(lines):
        text = line.partition(";")[0].strip()
        if re.match(r"\s\.type\s.*@function", line):
            found.append([])
        elif found and re.match(r"\t[a-z]+_|\.LBB|\.Lpost_getpc", line):
            found[-1].append((number, re.sub(r"[\w.$]+@\w+@\w+(\+\d+)?", "0x1000", text)))
    return found


def broken_rules(binary: str, cpu: str, variants: list[list[str]]) -> list[str | None]:
    """For each variant of a function, a rule that it breaks on some path."""
    source = "".join(
        f"f{index}:\n" + "\n".join(lines).replace(".L", f".L{index}_") + f"\n.size f{index}, .-f{index}\n"
        for index, lines in enumerate(variants)
    )
    done = run(
        binary, "mc", f"-triple={TRIPLE}", f"-mcpu={cpu}", "-check-timing", stdin=source, check=False, timeout=600
    )
    rules = dict(re.findall(r" at f(\d+)\+.*\(rule (\w+)\)", done.stderr))
    if done.returncode not in (0, 1) or done.stderr.count("\n") != done.stderr.count("(rule "):
        raise Failure(f"opsmith mc -check-timing: {done.stderr[:400]}")
    return [rules.get(str(index)) for index in range(len(variants))]


def faults(binary: str, k: Kernel, cpu: str, lines: list[str], site: Site) -> bool:
    """Whether the emulator misses the wait too. If it does not, the path is not taken and the result must be right."""
    code, saved = scratch(k.name) / f"{cpu}.o", scratch(k.name, cpu)
    source = "\n".join([*lines[: site.number], site.weakened(), *lines[site.number + 1 :]])
    run(binary, "mc", f"-triple={TRIPLE}", f"-mcpu={cpu}", "-filetype=obj", "-o", code, stdin=source)
    done = run(binary, "run", code, *k.launch_flags(), "--save", saved, check=False)
    if done.returncode == 0:
        k.compare(saved)
    elif done.returncode != 4 or "(rule " not in done.stderr:
        raise Failure(f"without line {site.number + 1}: {done.stderr[:400]}")
    return done.returncode == 4


def suite(options: Any) -> bool:
    outcomes: list[str] = []

    def check(path: Path, cpu: str, ir: str, to_run: Kernel | None) -> None:
        lines = path.read_text().splitlines()
        bodies = functions(lines)
        if rule := next(filter(None, broken_rules(options.bin, cpu, [[text for _, text in f] for f in bodies])), None):
            raise Failure(f"llc's own code in {path} breaks {rule}")
        sites = [Site(f, number, text) for f in bodies for number, text in f if WAIT.match(text)]
        variants = [[it.weakened() if number == it.number else text for number, text in it.function] for it in sites]
        unexplained = ""
        for site, rule in zip(sites, broken_rules(options.bin, cpu, variants)):
            if rule and to_run:
                taken = faults(options.bin, to_run, cpu, lines, site)
                outcomes.append("the emulator faults" if taken else "a rule is broken on a path that is not taken")
            elif outcome := "a rule is broken" if rule else site.reason(ir):
                outcomes.append(outcome)
            else:
                unexplained += f"\n  {path}:{site.number + 1}: {site.text}, between {site.neighbours()[:2]}"
        if unexplained:
            raise Failure(f"no rule misses these:{unexplained}")

    def check_case(case: tuple[Kernel | None, str]) -> None:
        k, cpu = case
        if k:
            to_run = k if options.run and k.llc_is_right_on(cpu) else None
            check(llc_assembly(k, cpu, "O2"), cpu, k.ir(cpu, "O2").read_text(), to_run)
        else:
            path, ir = scratch() / f"matrix-{cpu}.s", matrix_products.module(cpu)
            run(llvm("llc"), f"-mcpu={cpu}", "-o", path, stdin=ir)
            check(path, cpu, ir, None)

    def name(case: tuple[Kernel | None, str]) -> str:
        return f"{case[0].name if case[0] else 'matrix products'} {case[1]}"

    kernels, cpus = kernel.load(options.kernels), options.cpu.split(",")
    cases = [(k, cpu) for cpu in cpus for k in kernels if k.runs_on(cpu)]
    products = [(None, cpu) for cpu in cpus if matrix_products.module(cpu)]
    passed = check_all("kernels whose every wait is accounted for", [*cases, *products], check_case, name)
    for outcome, count in Counter(outcomes).most_common():
        print(f"{count:7} {outcome}")
    return passed
