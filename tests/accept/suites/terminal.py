"""On a terminal, an error has colour unless NO_COLOR is set, and a long run shows its progress."""

import os
import pty
import select
import subprocess
from typing import Any

from .tools import Failure, check_all, scratch

FOR_EVER = "define {} void @main() {{ br label %1\n1: br label %1 }}"
# The command, its input, the environment, and how the terminal's text must begin.
CASES: list[tuple[str, str, dict[str, str], bytes]] = [
    ("compile", "nonsense", {}, b"\x1b[1m\x1b[31merror"),
    ("compile", "nonsense", {"NO_COLOR": "1"}, b"error"),
    ("tblgen", "nonsense", {}, b"\x1b[1m\x1b[31merror"),
    ("run -mcpu=gfx900", FOR_EVER.format("amdgpu_kernel"), {}, b"\r0 of 1 workgroups, "),
    ("run -mtriple=r600-- --grid 16000000 --block 256", "define amdgpu_kernel void @k() { ret void }", {}, b"\r"),
    ("run -mtriple=riscv64", FOR_EVER.format(""), {}, b"\r"),
]


def register(suites: Any) -> None:
    suites.add_parser("terminal", help=__doc__).set_defaults(suite=suite)


def suite(options: Any) -> bool:
    def check(number: int) -> None:
        command, text, environment, start = CASES[number]
        path = scratch() / f"input{number}"
        path.write_text(text)
        screen, terminal = pty.openpty()
        words = [options.bin, *command.split(), path]
        with subprocess.Popen(words, stderr=terminal, env={"TERM": "xterm", **environment}) as process:
            shown = b""
            while len(shown) < len(start) and select.select([screen], [], [], 60)[0]:
                shown += os.read(screen, 4096)
            process.kill()
        os.close(screen)
        os.close(terminal)
        if not shown.startswith(start):
            raise Failure(f"the terminal shows {shown!r}")

    return check_all("commands on a terminal", range(len(CASES)), check, lambda number: CASES[number][0])
