"""Runs a command once, and measures its time or its instructions."""

from __future__ import annotations

import re
import resource
import shlex
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tools import Failure


@dataclass(frozen=True)
class Times:
    wall_seconds: float
    # User and system time, of all threads and child processes.
    cpu_seconds: float


def times(command: Sequence[str]) -> Times:
    cpu, wall = _cpu_seconds_of_children(), time.perf_counter()
    _run([], command)
    wall = time.perf_counter() - wall
    return Times(wall, max(_cpu_seconds_of_children() - cpu, 1e-6))


def instructions(command: Sequence[str]) -> int:
    """The count of all threads and child processes, outside the kernel."""
    with tempfile.TemporaryDirectory() as folder:
        valgrind = ["valgrind", "--tool=cachegrind", "--cache-sim=no", "--trace-children=yes"]
        valgrind += [f"--cachegrind-out-file={folder}/%p.counts", f"--log-file={folder}/%p.log"]
        _run(valgrind, command)
        counts = "".join(f.read_text(errors="replace") for f in Path(folder).glob("*.counts"))
    return sum(map(int, re.findall(r"^summary: (\d+)", counts, re.MULTILINE)))


def _cpu_seconds_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _run(wrapper: Sequence[str], command: Sequence[str]) -> None:
    nothing = subprocess.DEVNULL
    # A pipe would be awaited for as long as a background process holds it.
    with tempfile.TemporaryFile() as errors:
        ran = subprocess.run([*wrapper, *command], stdin=nothing, stdout=nothing, stderr=errors)
        if ran.returncode:
            errors.seek(0)
            said = errors.read()[-2000:].decode(errors="replace")
            raise Failure(f"status {ran.returncode} from {shlex.join(command)}\n{said}".strip())
