"""RISC-V: every instruction is written and read as by llvm-mc, and computes what it does in qemu."""

import json
import random
import re
from pathlib import Path
from typing import Any

from .riscv import link, qemu, require_same
from .tools import TESTS, Failure, check_all, llvm, run, scratch

DEFS = TESTS.parent / "defs"
FEATURES = ["-mattr=-m", "-mattr=+m", "-mattr=+m,+zba", "-mattr=+m,+zbb"]
# llvm-mc reads these whatever the features. They belong to extensions that we do not define.
OTHER_EXTENSIONS = re.compile(r"csrr|fence\.|[smd]ret|wfi|sfence|prefetch|pause|lpad")
OPERANDS = [0, 1, -1, 33, 0x80, 0x7FFFFFFF, -(2**31), 0xFFFF0000, -(2**63), 0x0123_0000_89AB_CD00]
OP_IMM, OP_IMM_32, OP_32, MISC_MEM, SYSTEM = 0x13, 0x1B, 0x3B, 0x0F, 0x73


def register(suites: Any) -> None:
    parser = suites.add_parser("riscv-mc", help=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.set_defaults(suite=suite)


def words(seed: int) -> list[int]:
    """Every major opcode with every funct3 and funct7, and every funct12 where that is part of an opcode."""
    pick = random.Random(seed)
    majors = [major for major in range(3, 128, 4) if major & 0x1C != 0x1C]
    free = 0x01FF8F80
    found = [f7 << 25 | f3 << 12 | major | pick.getrandbits(32) & free
             for major in majors for f3 in range(8) for f7 in range(128)]  # fmt: skip
    for major, f3 in [(OP_IMM, 1), (OP_IMM, 5), (OP_IMM_32, 1), (OP_32, 4)]:
        found += [f12 << 20 | f3 << 12 | major | pick.getrandbits(20) & free for f12 in range(4096)]
    found += [f12 << 20 | f3 << 12 | major for major, f3 in [(SYSTEM, 0), (SYSTEM, 1), (MISC_MEM, 0)]
              for f12 in range(4096)]  # fmt: skip
    return found


def listed(output: str) -> list[tuple[str, str]]:
    """Each instruction's bytes and its text."""
    lines = re.findall(r"^\s*(\w.*?)\s*# encoding: (\[.*\])", output, re.MULTILINE)
    return [(encoding, " ".join(text.split())) for text, encoding in lines]


def exercise(example: str) -> str | None:
    """A program that prints what an instruction like this one does with each pair of operands."""
    mnemonic, _, text = example.partition(" ")
    operands = [operand.strip() for operand in text.split(",")]
    if len(operands) < 2 or mnemonic in ("fence", "jal", "jalr"):
        return None
    if "(" in text:
        lines = f"sd a2, 0(sp)\nsd a0, 8(sp)\nnot a1, a0\n{mnemonic} a1, 5(sp)\nld a2, 0(sp)\nld a3, 8(sp)"
    elif mnemonic.startswith("b"):
        lines = f"li a1, 1\n{mnemonic} a0, a2, 1f\nli a1, 0\n1:"
    else:
        sources = [it if it[-1].isdigit() and not it[0].isalpha() else own
                   for it, own in zip(operands[1:], ["a0", "a2"], strict=False)]  # fmt: skip
        lines = f"{mnemonic} a1, {', '.join(sources)}"
    # qemu 7.2 counts on into the high half of ctzw's input, where the manual stops at 32.
    firsts = [a for a in OPERANDS if mnemonic != "ctzw" or a % 2**32 or not a]
    cases = [f"li a0, {a}\nli a2, {b}\nli a3, 0\n{lines}\ncall show" for a in firsts for b in OPERANDS]
    return "\n".join([
        ".globl main\nmain: addi sp, sp, -32\nsd ra, 24(sp)",
        *cases,
        "ld ra, 24(sp)\naddi sp, sp, 32\nli a0, 0\nret",
        'show: lla a0, format\ntail print\nformat: .asciz "%lx %lx %lx\\n"\n.p2align 2\n',
    ])  # fmt: skip


def suite(options: Any) -> bool:
    ours, theirs = [options.bin, "mc", "-triple=riscv64"], [llvm("llvm-mc"), "-triple=riscv64", "-M", "no-aliases"]
    groups = "".join(f"[{','.join(map(hex, word.to_bytes(4, 'little')))}]\n" for word in words(options.seed))
    records = json.loads(run(options.bin, "tblgen", "--dump-json", "-I", DEFS, DEFS / "riscv/riscv.td").stdout)

    def of_class(name: str) -> list[dict[str, Any]]:
        return [records[record] for record in records["!instanceof"][name]]

    # An example of each mnemonic.
    seen: dict[str, str] = {}
    counts: list[int] = []

    def both_ways(features: str) -> None:
        read, wanted = (
            dict(listed(run(*tool, features, "-disassemble", "-show-encoding", stdin=groups, check=False).stdout))
            for tool in (ours, theirs)
        )
        wanted = {encoding: text for encoding, text in wanted.items() if not OTHER_EXTENSIONS.match(text)}
        for encoding in sorted(read.keys() | wanted.keys()):
            if read.get(encoding) != wanted.get(encoding):
                raise Failure(f"{encoding} is `{wanted.get(encoding)}`, and we read `{read.get(encoding)}`")
        source = "\n".join(wanted.values())
        for tool in (ours, theirs):
            written = listed(run(*tool, features, "-show-encoding", stdin=source).stdout)
            for got, expected in zip(written, wanted.items(), strict=True):
                if got != expected:
                    raise Failure(f"{tool[0]} writes {got} for {expected}")
        seen.update((text.split()[0], text) for text in wanted.values())
        counts.append(len(wanted))

    def was_seen(mnemonic: str) -> None:
        if mnemonic not in seen:
            raise Failure("no word that was tried is this instruction")

    def runs_alike(mnemonic: str) -> None:
        stem = scratch("run") / mnemonic
        run(*ours, "-mattr=+zba,+zbb", "-filetype=obj", "-o", f"{stem}.o", stdin=programs[mnemonic])
        require_same(qemu(link([Path(f"{stem}.o")], stem)), run(options.bin, "run", stem).stdout, f"opsmith run {stem}")

    def links_alike(line: str) -> None:
        images = []
        for side, tool in enumerate((ours, theirs)):
            stem = scratch("aliases", str(lines.index(line))) / str(side)
            source = f".globl _start\n_start: ecall\nnear: ecall\n{line}\n.data\n.zero 3000\nfar: .byte 1\n"
            run(*tool, "-mattr=+zba", "-filetype=obj", "-o", f"{stem}.o", stdin=source)
            run(llvm("ld.lld"), "--oformat=binary", "-Ttext=0x10000", "-Tdata=0x11000", f"{stem}.o", "-o", stem)
            images.append(stem.read_bytes())
        if images[0] != images[1]:
            raise Failure(f"the linked bytes differ in {stem.parent}")

    def example(alias: dict[str, Any]) -> str:
        name, count, expansion = alias["name"], alias["operands"], alias["expansion"]
        operands = ["a1", "t2", "s3"][:count] if count is not None else ["4"]
        if re.match(r"b|jal ", expansion):
            operands[-1] = "near"
        elif re.search(r"%|lla", expansion):
            operands[-1] = "far" if "%call" in expansion else "far+8"
        return f"{name} {', '.join(operands)}"

    lines = [example(alias) for alias in of_class("Alias")] + [
        "lui a0, %hi(far)\naddi a0, a0, %lo(far)\nlw a1, %lo(far+4)(a0)\nsd a1, %lo(far)(a0)",
        "lui a0, %hi(0x12345fff)\naddi a0, a0, %lo(0x12345fff)",
        "1: auipc a0, %pcrel_hi(far)\nlbu a1, %pcrel_lo(1b)(a0)\nsh a1, %pcrel_lo(1b)(a0)",
        "ld x5, (fp)\nli a0, -2048\nli a1, 0x12345000\n.dword far+1\n.word near",
    ]
    passed = check_all("sets of features", FEATURES, both_ways)
    print(f"instructions compared both ways: {sum(counts)}")
    mnemonics = [record["mnemonic"] for record in of_class("Instruction") if not record["isPseudo"]]
    passed &= check_all("defined instructions among them", mnemonics, was_seen)
    programs = {mnemonic: source for mnemonic, example in seen.items() if (source := exercise(example))}
    passed &= check_all("instructions that compute as in qemu", sorted(programs), runs_alike)
    return check_all("pseudo-instructions and relocations", lines, links_alike) and passed
