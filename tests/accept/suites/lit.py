"""FileCheck tests: the RUN lines of lit/*.ll, with `llc` standing for `opsmith compile`."""

import os
import re
import shlex
from pathlib import Path
from typing import Any

from .tools import LLVM_BIN, TESTS, Failure, check_all, digest, llvm, run, scratch


def register(suites: Any) -> None:
    parser = suites.add_parser("lit", help=__doc__)
    parser.add_argument("names", nargs="*", help="parts of file names (default: all)")
    parser.set_defaults(suite=suite)


def suite(options: Any) -> bool:
    llvm("FileCheck")
    env = {
        **os.environ,
        "PATH": f"{LLVM_BIN}:{os.environ['PATH']}",
        "FILECHECK_OPTS": "--allow-unused-prefixes --dump-input=never",
    }
    files = []
    for name in options.names or [""]:
        matches = sorted((TESTS / "accept/lit").glob(f"*{name}*.ll" if name else "*.ll"))
        if not matches:
            raise Failure(f"no lit file has {name} in its name")
        files += [path for path in matches if path not in files]
    cases = [(path, line) for path in files for line in re.findall(r"^; RUN: (.*)", path.read_text(), re.MULTILINE)]

    def check(case: tuple[Path, str]) -> None:
        path, line = case
        binary = shlex.quote(options.bin)
        script = re.sub(
            r"(?<![\w-])(llc|opsmith)(?= )", lambda word: f"{binary} compile" if word[0] == "llc" else binary, line
        )
        script = script.replace("%s", shlex.quote(str(path))).replace("%t", str(scratch() / digest(*case)))
        done = run("bash", "-o", "pipefail", "-c", script, check=False, env=env)
        if done.returncode:
            raise Failure("\n    ".join([line, *done.stderr.splitlines()[:6]]))

    return check_all("RUN lines", cases, check, lambda case: case[0].name)
