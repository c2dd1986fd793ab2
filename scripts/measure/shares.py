"""Tables of the hottest functions and lines."""

from __future__ import annotations

import linecache
import os
from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import TypeVar

from sampling import CLOCK
from stacks import Stack, short_path

Key = TypeVar("Key", bound=Hashable)

_SOURCE_COLUMNS = 72


def shares(stacks: Counter[Stack], keys: Callable[[Stack], Iterable[Key]]) -> dict[Key, float]:
    """The share of the stacks that have each key, largest first."""
    sums: Counter[Key] = Counter()
    for stack, weight in stacks.items():
        sums.update(dict.fromkeys(keys(stack), weight))
    whole = sum(stacks.values())
    return {key: weight / whole for key, weight in sums.most_common()}


def innermost(stack: Stack) -> list[str]:
    return [stack.names[-1]]


def line_of(stack: Stack) -> list[tuple[str, int]]:
    return [(stack.source.file, stack.source.line)] if stack.source else []


def functions(events: Mapping[str, Counter[Stack]], rows: int) -> str:
    """Each function's own share of every event, and its share of the time with its callees."""
    columns = {_title(event): shares(stacks, innermost) for event, stacks in events.items()}
    hottest = list(columns["own"])[:rows]
    columns["total"] = shares(events[CLOCK], lambda stack: stack.names)
    width = max(map(len, hottest))
    calls = list(shares(events[CLOCK], lambda stack: [stack.names[-2:]]))
    callers = {call[-1]: call[0] if len(call) == 2 else "" for call in reversed(calls)}
    labels = {name: f"{name:{width}}  {callers[name]}" for name in hottest}
    return _table(columns, f"{'function':{width}}  mostly from", labels)


def lines(events: Mapping[str, Counter[Stack]], rows: int, built_at: float) -> str:
    columns = {_title(event): shares(stacks, line_of) for event, stacks in events.items()}
    places = {(f, n): f"{short_path(f)}:{n or '?'}" for f, n in list(columns["own"])[:rows]}
    width = max(map(len, places.values()), default=0)
    labels = {
        line: f"{place:{width}}  {_source(*line, built_at)}" for line, place in places.items()
    }
    return _table(columns, "line", labels)


def changes(before: Counter[Stack], after: Counter[Stack], rows: int) -> str:
    """The functions whose own share changed most."""
    old, new = shares(before, innermost), shares(after, innermost)
    change = {name: new.get(name, 0) - old.get(name, 0) for name in {**old, **new}}
    largest = sorted(change, key=lambda name: -abs(change[name]))[:rows]
    columns = {"before": old, "after": new, "change": change}
    return _table(columns, "function", {name: name for name in largest})


def _source(file: str, line: int, built_at: float) -> str:
    """The text of a line, unless its file has changed since the build."""
    text = linecache.getline(file, line).strip()[:_SOURCE_COLUMNS]
    return text if text and os.path.getmtime(file) <= built_at else ""


def _title(event: str) -> str:
    return "own" if event == CLOCK else event


def _table(columns: Mapping[str, Mapping[Key, float]], kind: str, labels: Mapping[Key, str]) -> str:
    rows = [[*(f"{title:>6}" for title in columns), kind]]
    for key, label in labels.items():
        figures = (f"{c.get(key, 0):{max(len(title), 6)}.1%}" for title, c in columns.items())
        rows.append([*figures, label])
    return "\n".join("  ".join(row).rstrip() for row in rows)
