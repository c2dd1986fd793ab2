"""Draws stacks as a flame graph, with inferno."""

from __future__ import annotations

import shutil
import tempfile
from collections import Counter
from pathlib import Path

from builds import TARGET
from shares import shares
from stacks import Stack
from tools import note, output_of, require

_PROGRAM = "inferno-flamegraph"
_VERSION = "0.12.8"
_NEARLY_ALL = 0.98
_TITLE_COLUMNS = 120


def find_inferno() -> Path:
    """The one on the path, or else one that is installed under `target`."""
    installed = Path(shutil.which(_PROGRAM) or TARGET / "tools" / "bin" / _PROGRAM)
    if not installed.exists():
        require("cargo")
        note(f"{_PROGRAM} is not installed: building it into {installed.parent}")
        with tempfile.TemporaryDirectory() as folder:
            install = ["cargo", "install", "--locked", "--debug", f"inferno@{_VERSION}"]
            install += ["--no-default-features", "--features", "cli", "--bin", _PROGRAM]
            output_of(*install, "--target-dir", folder, "--root", TARGET / "tools")
    return installed


def folded(samples: int, *profiles: Counter[Stack]) -> str:
    """A line for each stack, with its weight in each profile. Each is scaled to `samples`."""
    start_up = _common_start(profiles[-1])[:-1]
    columns = []
    for stacks in profiles:
        column: Counter[str] = Counter()
        for stack, weight in stacks.items():
            names = stack.names
            if len(start_up) > 1 and names[: len(start_up)] == start_up:
                names = (f"[start-up: {start_up[0]} to {start_up[-1]}]", *names[len(start_up) :])
            column[";".join(names)] += weight
        whole = sum(column.values())
        columns.append({path: round(weight * samples / whole) for path, weight in column.items()})
    paths = sorted({path for column in columns for path in column})
    return "".join(f"{p} {' '.join(str(c.get(p, 0)) for c in columns)}\n" for p in paths)


def _common_start(stacks: Counter[Stack]) -> tuple[str, ...]:
    """The longest series of calls with which nearly all stacks begin."""
    starts = shares(stacks, lambda s: (s.names[:depth] for depth in range(len(s.names) + 1)))
    return max((start for start, share in starts.items() if share >= _NEARLY_ALL), key=len)


def draw(inferno: Path, stacks: str, title: str, subtitle: str) -> str:
    """The SVG of folded stacks. Of two weights, the second gives width and the change hue."""
    if len(title) > _TITLE_COLUMNS:
        title = f"{title[: _TITLE_COLUMNS // 2]}…{title[-_TITLE_COLUMNS // 2 :]}"
    flags = [f"--title={title}", f"--subtitle={subtitle}", "--deterministic", "--minwidth=0.1"]
    flags += ["--width=1400", "--fontsize=11", "--truncate-text-right", "--colors=yellow"]
    return output_of(inferno, *flags, given=stacks)
