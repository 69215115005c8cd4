"""A crate from `opsmith new`, outside the checkout and on a git URL of it, taken through docs/new-target.md."""

import os
import re
from typing import Any

from .tools import TESTS, Failure, folder, run, scratch

# A comment before a block of the tutorial says what the reader does with it.
STEP = re.compile(r"<!-- (append|try|output) (.*?) -->\n```\w+\n(.*?)```", re.DOTALL)


def register(suites: Any) -> None:
    suites.add_parser("new", help=__doc__).set_defaults(suite=suite)


def suite(options: Any) -> bool:
    crate = scratch() / "toy"
    run(options.bin, "new", crate, "--git", TESTS.parent.as_uri())
    os.chdir(crate)
    environment = {**os.environ, "CARGO_TARGET_DIR": str(folder("new-target"))}

    def cargo(*words: str) -> str:
        return run("cargo", *words, env=environment, timeout=3600).stdout

    needed = set(re.findall(r"(opsmith-\w+) v", cargo("tree", "--edges=normal")))
    if needed != {"opsmith-mc"}:
        raise Failure(f"an encoder and a decoder depend on {sorted(needed)}")

    steps = STEP.findall((TESTS.parent / "docs/new-target.md").read_text())
    tried: dict[str, str] = {}
    for action, subject, text in steps:
        if action == "output":
            done = run(options.bin, *subject.split(), check=False)
            if text not in done.stdout + done.stderr:
                raise Failure(f"`opsmith {subject}` does not print\n{text}but\n{done.stdout}{done.stderr}")
            continue
        before = tried.pop(subject, None) or (crate / subject).read_text()
        if action == "try":
            tried[subject] = before
        (crate / subject).write_text(f"{before}\n{text}")

    run(options.bin, "check", "defs/toy.td")
    cargo("check")
    passed = cargo("test", "--all-features").count("... ok")
    print(f"new target: {len(steps)} steps followed, {passed} tests pass")
    return len(steps) > 0 and passed > 0
