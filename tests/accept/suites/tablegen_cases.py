"""The evaluator's small test descriptions, and random edits of them, against llvm-tblgen."""

import random
import re
from typing import Any

from .tools import TESTS, Failure, check_all, llvm, run

CASES = TESTS.parent / "codegen/tablegen/tests"
TOKEN = re.compile(r'\[\{.*?\}\]|"(?:[^"\\\n]|\\.)*"|[!$]?\w+|\.\.\.|\S', re.DOTALL)


def register(suites: Any) -> None:
    parser = suites.add_parser("tblgen-cases", help=__doc__)
    parser.add_argument("--mutants", type=int, default=0, help="how many random edits to try")
    parser.add_argument("--seed", type=int, default=0)
    parser.set_defaults(suite=suite)


def cases(folder: str) -> list[tuple[str, str]]:
    texts = (text for path in sorted((CASES / folder).glob("*.td")) for text in path.read_text().split("// --- ")[1:])
    return [tuple(text.split("\n", 1)) for text in texts]


def mutant(texts: list[str], seed: int) -> tuple[str, str]:
    """One token is dropped, or gives way to or is joined by another, most often one of its own kind."""
    choose = random.Random(seed)
    text = choose.choice(texts)
    tokens = list(TOKEN.finditer(text))
    victim = choose.choice(tokens)
    others = [token[0] for token in tokens] + ["?", "0", "-1", "0b1", '""', "[]", "NAME"]
    if choose.random() < 0.8:
        victim = choose.choice([token for token in tokens if re.match(r'[\w!"?]', token[0])])
        operators = re.findall(r"!\w+", "".join(texts))
        values = [other for other in others if re.match(r'[\w"?-]|\[\]', other)]
        new = choose.choice(operators if victim[0].startswith("!") else values)
    else:
        new = choose.choice(["", choose.choice(others), f"{victim[0]} {choose.choice(others)}"])
    edited = text[: victim.start()] + new + text[victim.end() :]
    line = edited.split("\n")[text.count("\n", 0, victim.start())].strip()
    return f"mutant {seed} ({victim[0]} to {new}): {line}", edited


def compare(binary: str, text: str, should_load: bool | None) -> None:
    ours = run(binary, "tblgen", stdin=text, check=False)
    if ours.returncode not in (0, 1):
        raise Failure(f"exit {ours.returncode}: {ours.stderr[:300]}")
    try:
        theirs = run(llvm("llvm-tblgen"), "--no-warn-on-unused-template-args", stdin=text, check=False, timeout=2)
    except Failure:
        theirs = None
    # An edit can make llvm-tblgen crash or hang, and then it is no witness.
    if should_load is None and (theirs is None or theirs.returncode not in (0, 1)):
        return
    if theirs is None or should_load not in (None, theirs.returncode == 0):
        raise Failure("llvm-tblgen does not treat the case as its folder says")
    if (ours.returncode == 0) != (theirs.returncode == 0):
        who, said = ("we", ours.stderr) if ours.returncode else ("llvm-tblgen", theirs.stderr)
        raise Failure(f"only {who} rejected it: {said.partition(chr(10))[0]}")
    if ours.returncode == 0 and ours.stdout != theirs.stdout:
        lines = zip(ours.stdout.splitlines() + [""], theirs.stdout.splitlines() + [""])
        raise Failure("we print `{}` for `{}`".format(*next(pair for pair in lines if pair[0] != pair[1])))


def suite(options: Any) -> bool:
    right = cases("right")
    seeds = range(options.seed, options.seed + options.mutants)
    groups = [
        ("right descriptions equal", right, True),
        ("wrong descriptions rejected", cases("wrong"), False),
        ("mutants treated alike", [mutant([text for _, text in right], seed) for seed in seeds], None),
    ]
    results = [
        check_all(title, group, lambda case, loads=loads: compare(options.bin, case[1], loads), lambda case: case[0])
        for title, group, loads in groups
        if group
    ]
    return all(results)
