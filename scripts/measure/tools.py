"""Runs the outside programs that the measuring scripts need, and says which one is missing."""

from __future__ import annotations

import math
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parents[2]

INTERRUPTED = 130

SOURCES = {
    "addr2line": "the package binutils",
    "cargo": "Rust, from https://rustup.rs",
    "git": "the package git",
    "nm": "the package binutils",
    "perf": "the package linux-perf (Debian), linux-tools-generic (Ubuntu) or perf; Linux only",
    "valgrind": "the package valgrind",
}


class Failure(Exception):
    """Ends a script with a message, and status 1."""


def require(*tools: str) -> None:
    missing = [tool for tool in tools if not shutil.which(tool)]
    if missing:
        raise Failure(
            "\n".join(f"{t} is not installed: it comes with {SOURCES[t]}" for t in missing)
        )


def count(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def positive(text: str) -> float:
    number = float(text)
    if not 0 < number < math.inf:
        raise ValueError(text)
    return number


def refuse_standard_input(arguments: list[str]) -> None:
    if any(word.rpartition("=")[2] in ("-", "/dev/stdin") for word in arguments):
        raise Failure(
            "standard input can be read only once, and there are several runs: name a file"
        )


def output_of(*command: str | Path, given: str = "") -> str:
    """What the command prints, with `given` as its input."""
    ran = subprocess.run(command, input=given, capture_output=True, text=True, errors="replace")
    if ran.returncode:
        raise Failure(f"{Path(command[0]).name} failed: {ran.stderr.strip()}")
    return ran.stdout


def note(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def run_script(name: str, main: Callable[[], int]) -> NoReturn:
    try:
        sys.exit(main())
    except (Failure, OSError) as failure:
        sys.exit(f"{name}: error: {failure}")
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
