"""The binary that Cargo installs, from the crates' packages and from a git URL, must do the README's job elsewhere."""

import os
import re
import shlex
import shutil
import tarfile
from pathlib import Path
from typing import Any

from .tools import TESTS, Failure, folder, run, scratch

ROOT = TESTS.parent
MAIN_JOB = re.compile(r"```console\n\$ cargo run -q -- (.*?)\n(.*?)```", re.DOTALL)
LICENCES = ("LICENSE-APACHE", "LICENSE-MIT")


def register(suites: Any) -> None:
    parser = suites.add_parser("packages", help=__doc__)
    parser.add_argument("--only", choices=("packages", "git"), help="install from one source (default: both)")
    parser.set_defaults(suite=suite)


def cargo(*words: object) -> None:
    run("cargo", *words, env={**os.environ, "CARGO_TARGET_DIR": str(folder("install"))}, timeout=3600)


def from_packages() -> list[object]:
    """Every crate goes into the binary, so building that verifies every package."""
    made, unpacked = folder("install", "package"), scratch("crates")
    shutil.rmtree(made)
    selection = ["--manifest-path", ROOT / "Cargo.toml", "--workspace", "--exclude", "opsmith-tests"]
    cargo("package", *selection, "--allow-dirty", "--no-verify")
    for package in made.glob("*.crate"):
        with tarfile.open(package) as archive:
            archive.extractall(unpacked)
    crates = {path.name.rpartition("-")[0]: path for path in unpacked.iterdir()}
    for name, path in crates.items():
        if any((path / it).read_bytes() != (ROOT / it).read_bytes() for it in LICENCES):
            raise Failure(f"the package of {name} lacks a licence")
    print(f"{len(crates)} crates packaged", flush=True)
    binary = crates.pop("opsmith")
    # Its lock file has the others as they will be in a registry.
    (binary / "Cargo.lock").unlink()
    return ["--path", binary, *(f"--config=patch.crates-io.{name}.path='{path}'" for name, path in crates.items())]


def from_git() -> list[object]:
    return ["--git", ROOT.as_uri(), "--locked", "opsmith"]


def try_out(binary: Path, dependency: str) -> None:
    command, expected = MAIN_JOB.findall((ROOT / "README.md").read_text())[0]
    printed = run(binary, *shlex.split(command)).stdout
    if printed != expected:
        raise Failure(f"{binary} {command} prints\n{printed}")
    # Cargo's cache would not keep the sources either.
    shutil.rmtree(scratch("crates"))
    run(binary, "explain", "ADDI", "riscv")
    run(binary, "new", "toy")
    if f"opsmith-mc = {{ {dependency} = " not in Path("toy/Cargo.toml").read_text():
        raise Failure(f"a new crate does not find opsmith by its {dependency}")
    run(binary, "check", "toy/defs/toy.td")


def suite(options: Any) -> bool:
    for name, source, dependency in (("packages", from_packages, "version"), ("git", from_git, "path")):
        if options.only in (None, name):
            os.chdir(scratch(name))
            shutil.copytree(ROOT / "docs/examples", "docs/examples")
            cargo("install", "--debug", "--root", Path.cwd(), *source())
            try_out(Path.cwd() / "bin/opsmith", dependency)
            print(f"installed from {name}: the README's job is right", flush=True)
    return True
