"""Samples the stacks of a command with perf.

Each sample copies the top of the stack, which perf unwinds afterwards. That needs no frame
pointers, so the code is the release's.
"""

from __future__ import annotations

import re
import signal
import subprocess
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from tools import Failure

CLOCK = "cpu-clock"
MISSES = ("cache-misses", "branch-misses")

_STACK_BYTES = 32768
_TIMED_OUT = 124
_SAMPLE = re.compile(r"\s*(\d+) +(\S+): *$")
_CALL = re.compile(r"\s+([0-9a-f]+) (.+?)(?:\+0x([0-9a-f]+))? \((.*)\)$")


class Call(NamedTuple):
    """A place in a function that was not inlined."""

    # Within the file or the process, as the version of perf likes.
    address: int
    symbol: str
    offset: int
    binary: str


@dataclass
class Recording:
    # For each event, how much of it fell on each stack. A stack lists its outermost call first.
    events: dict[str, Counter[tuple[Call, ...]]]
    clock_samples: int
    status: int = 0


def refusal(event: str) -> str | None:
    """Why this machine cannot sample `event`, or `None` if it can."""
    with tempfile.TemporaryDirectory() as folder:
        ran = subprocess.run(
            [*_perf_record(Path(folder, "data")), "-e", event, "true"], capture_output=True
        )
    return ran.stderr.decode(errors="replace").strip() if ran.returncode else None


def record(
    command: Sequence[str], events: Sequence[str], frequency: int, seconds: float | None
) -> Recording:
    """Runs `command` to its end, for `seconds`, or until Ctrl-C."""
    with tempfile.TemporaryDirectory() as folder:
        data = Path(folder, "data")
        perf = [*_perf_record(data), "--quiet", "-e", ",".join(events), "-F", str(frequency)]
        perf += ["--call-graph", f"dwarf,{_STACK_BYTES}", "--"]
        perf += ["timeout", "--foreground", str(seconds)] if seconds else []
        status = _run([*perf, *command])
        script = ["perf", "script", "-i", str(data), "--no-inline", "--no-demangle"]
        script += ["--max-stack", "1000", "-F", "period,event,ip,sym,symoff,dso"]
        with subprocess.Popen(script, stdout=subprocess.PIPE, errors="replace") as printer:
            recording = parse(printer.stdout or [], events)
        if printer.returncode:
            raise Failure(
                f"perf could not read its samples. Is there room in {Path(folder).parent}?"
            )
    recording.status = 0 if seconds and status == _TIMED_OUT else status
    return recording


def parse(lines: Iterable[str], events: Sequence[str]) -> Recording:
    """Reads what `perf script` prints: a line for a sample, one for each call, and an empty one."""
    recording = Recording(defaultdict(Counter), 0)
    event, weight = "", 0
    calls: list[Call] = []
    for line in lines:
        if call := _CALL.match(line):
            calls.append(Call(int(call[1], 16), call[2], int(call[3] or "0", 16), call[4]))
        elif sample := _SAMPLE.match(line):
            # perf decorates the name, as in cpu_core/cache-misses/u.
            names = [name for name in events if name in sample[2]]
            weight, event = int(sample[1]), max(names, key=len, default=sample[2])
        elif weight and not line.strip():
            recording.events[event][tuple(reversed(calls))] += weight
            recording.clock_samples += event == CLOCK
            calls, weight = [], 0
    return recording


def _perf_record(data: Path) -> list[str]:
    # Without the last flag, perf keeps a copy of every program in the home folder.
    return ["perf", "record", "--output", str(data), "--no-buildid-cache"]


def _run(perf: Sequence[str]) -> int:
    # Ctrl-C reaches perf too, which then ends the command and saves what it has.
    previous = signal.signal(signal.SIGINT, lambda *_: None)
    status = subprocess.run(perf).returncode
    signal.signal(signal.SIGINT, previous)
    return 128 - status if status < 0 else status
