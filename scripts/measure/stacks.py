"""Shortens a stack to the frames that a reader wants, under short names.

- Library frames between ours, such as those of iterators and rayon, are dropped.
- Library code that was inlined counts for the line that calls it. A real call is one frame.
- So does an inlined operation on a word or a register, whose own line says nothing.
- A closure counts for its function, and a function that recurs is shown once.
- The frames that start the program or a thread are dropped.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import cache
from itertools import groupby
from typing import NamedTuple

from symbols import Frame

_LIBRARY = re.compile(r"^/rust[c/]|/rustlib/|/registry/src/[^/]+/(?!lastmove-\d)")
_REGISTERS = re.compile(r"/src/bits/(register|octet|quads)\.rs$")
_WORD = re.compile(r"(u|AtomicU)\d+::")
_START_UP = re.compile(r"/src/(main\.rs|cli/|run/|solve/)")
_CLOSURE = re.compile(r"::(\{\{closure\}\}|\{closure[^}]*\}|\{shim[^}]*\}|\{\{vtable.shim\}\})")


class Stack(NamedTuple):
    # Outermost first.
    names: tuple[str, ...]
    # The innermost frame of ours.
    source: Frame | None


def is_ours(frame: Frame) -> bool:
    if frame.is_inlined and _is_operation(frame):
        return False
    return frame.file.endswith(".rs") and not _LIBRARY.search(frame.file)


def _is_operation(frame: Frame) -> bool:
    return bool(_REGISTERS.search(frame.file) or _WORD.match(short_name(frame.function)))


def _is_start_up(frame: Frame) -> bool:
    return "lastmove::" in frame.function and bool(_START_UP.search(frame.file))


def shortened(frames: Sequence[Frame]) -> Stack:
    ours = [index for index, frame in enumerate(frames) if is_ours(frame)]
    if not ours:
        return Stack((short_name(frames[-1].function) if frames else "[unknown]",), None)
    start = next((i for i in ours if not _is_start_up(frames[i])), ours[-1])
    kept = [frames[index] for index in ours if index >= start]
    called = frames[ours[-1] + 1 :]
    if not all(frame.is_inlined for frame in called):
        kept.append(called[0])
    if frames[-1].function == "[kernel]":
        kept.append(frames[-1])

    functions: list[str] = []
    for frame in kept:
        function = _CLOSURE.sub("", frame.function)
        if function in functions:
            del functions[functions.index(function) :]
        functions.append(function)
    names = tuple(name for name, _ in groupby(map(short_name, functions)))
    return Stack(names, frames[ours[-1]])


@cache
def short_name(function: str) -> str:
    """`Type::method` or `module::function`, with no path, trait or generic argument."""
    name = function.replace("->", "")
    while group := re.search(r"(?P<before>[\w\]]?)<(?P<inside>[^<>]*)>(?P<after>(::)?)", name):
        starts_path = name[: group.start()] == "" or group["inside"].startswith("impl ")
        is_owner = not group["before"] and group["after"] and starts_path
        owner = _owner(group["inside"]) if is_owner else ""
        name = (
            name[: group.start()] + group["before"] + owner + group["after"] + name[group.end() :]
        )
    return "::".join([part for part in name.split("::") if part][-2:]).replace(";", ",")


def _owner(inside: str) -> str:
    """The type in `Type as Trait` or `impl Trait for Type`; the trait, if that is a parameter."""
    kind, _, trait = inside.removeprefix("impl ").partition(" as ")
    if " for " in kind:
        trait, _, kind = kind.partition(" for ")
    kind = re.sub(r"^(&|\*const |\*mut |mut |dyn )+", "", kind)
    if re.fullmatch(r"[A-Z]", kind):
        return trait or kind
    return {"[": "slice", "(": "tuple"}.get(kind[:1]) or kind.partition("(")[0]


def short_path(file: str) -> str:
    """From the root of its crate."""
    return re.sub(r".*/(?=(src|examples|benches|tests)/)", "", file)
