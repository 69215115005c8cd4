"""Running programs, caching what the reference tools said, and reporting."""

import hashlib
import math
import os
import pickle
import subprocess
import tempfile
import uuid
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

TESTS = Path(__file__).resolve().parents[2]
LLVM_BIN = Path(os.environ.get("LLVM_BIN", "/usr/lib/llvm-22/bin"))
CACHE = Path(tempfile.gettempdir()) / "opsmith-accept"
TRIPLE = "amdgcn-amd-amdhsa"
CPUS = "gfx600,gfx700,gfx803,gfx900,gfx90a,gfx942,gfx1030,gfx1100,gfx1200"


class Failure(Exception):
    """One case went wrong, or a suite could not start."""


def product(path: str) -> str:
    if not (os.path.isfile(path) and os.access(path, os.X_OK)):
        raise Failure(f"no binary at {path}: run `cargo build --release`, or pass --bin")
    return str(Path(path).resolve())


def llvm(name: str) -> str:
    if not (LLVM_BIN / name).exists():
        raise Failure(f"{name} is missing: run accept/install, or set LLVM_BIN")
    return str(LLVM_BIN / name)


def run(
    *command: Any, stdin: str = "", check: bool = True, timeout: float = 120, env: dict[str, str] | None = None
) -> subprocess.CompletedProcess[str]:
    words = [str(word) for word in command]
    try:
        done = subprocess.run(
            words, check=False, input=stdin, capture_output=True, text=True, errors="replace", timeout=timeout, env=env
        )
    except subprocess.TimeoutExpired:
        raise Failure(f"no answer in {timeout} s: {' '.join(words)}") from None
    if check and done.returncode:
        said = "\n    ".join(done.stderr.strip().splitlines()[:8])
        raise Failure(f"exit {done.returncode}: {' '.join(words)}\n    {said}")
    return done


def digest(*parts: object) -> str:
    return hashlib.sha1(repr(parts).encode()).hexdigest()[:16]


def folder(*names: str) -> Path:
    path = CACHE.joinpath(*names)
    path.mkdir(parents=True, exist_ok=True)
    return path


def scratch(*names: str) -> Path:
    """A folder of this run's own for what the product writes. It is kept if the run fails."""
    return folder("runs", str(os.getpid()), *names)


def made_once(path: Path, make: Callable[[Path], object]) -> Path:
    """Other runs share the cache, so a file appears whole or not at all."""
    if not path.exists():
        partial = path.with_name(f"{uuid.uuid4().hex}-{path.name}")
        make(partial)
        partial.rename(path)
    return path


def cached(key: tuple[object, ...], compute: Callable[[], Any]) -> Any:
    """Only reference results go through here; the product is run afresh every time."""
    path = made_once(folder("reference") / digest(*key), lambda to: to.write_bytes(pickle.dumps(compute())))
    return pickle.loads(path.read_bytes())


def parallel(work: Callable[[Any], Any], items: Iterable[Any]) -> list[Any]:
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        return list(pool.map(work, items))


def check_all(
    title: str, cases: Sequence[Any], check: Callable[[Any], object], name: Callable[[Any], str] = str
) -> bool:
    def passes(case: Any) -> bool:
        try:
            check(case)
            return True
        except Failure as failure:
            print(f"FAIL {name(case)}: {failure}", flush=True)
            return False

    passed = sum(parallel(passes, cases))
    print(f"{title}: {passed} of {len(cases)}")
    return 0 < passed == len(cases)


def geomean(values: Sequence[float]) -> float:
    return math.exp(sum(map(math.log, values)) / len(values))
