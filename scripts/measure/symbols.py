"""Turns each sampled call into its frames: the function, and those that were inlined in it."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from sampling import Call
from tools import output_of

_PAGE_BYTES = 4096


class Frame(NamedTuple):
    function: str
    file: str = ""
    # 0 where the compiler merged the code of several lines.
    line: int = 0
    is_inlined: bool = False


def frames_of(calls: Iterable[Call], program: Path) -> dict[Call, list[Frame]]:
    """The frames of each call, outermost first. Only those within `program` have lines."""
    starts = defaultdict(list)
    for line in output_of("nm", "--defined-only", program).splitlines():
        start, _, symbol = line.split(maxsplit=2)
        starts[symbol].append(int(start, 16))

    def address(call: Call) -> int | None:
        # A symbol may have several copies. However a file is mapped, it is mapped in whole pages.
        places = [s + call.offset for s in starts[call.symbol] if call.binary == str(program)]
        return next((p for p in places if (p - call.address) % _PAGE_BYTES == 0), None)

    addresses = {call: address(call) for call in calls}
    asked = "".join(f"{place:#x}\n" for place in set(addresses.values()) if place is not None)
    found = parse(output_of("addr2line", "-afiC", "-e", program, given=asked))
    return {call: found.get(place or 0, [_outside(call)]) for call, place in addresses.items()}


def parse(printed: str) -> dict[int, list[Frame]]:
    """Reads addr2line's output: an address, then two lines for each frame, innermost first."""
    found = {}
    for entry in re.split(r"^0x(?=[0-9a-f]+$)", printed, flags=re.MULTILINE)[1:]:
        address, *lines = entry.splitlines()
        frames: list[Frame] = []
        for function, place in reversed(list(zip(lines[::2], lines[1::2]))):
            file, _, line = place.partition(" (discriminator")[0].rpartition(":")
            number = int(line) if line.isdigit() else 0
            frames.append(Frame(function, "" if file == "??" else file, number, bool(frames)))
        found[int(address, 16)] = frames
    return found


def _outside(call: Call) -> Frame:
    if call.binary.startswith("[kernel") or call.address >> 63:
        return Frame("[kernel]")
    return Frame(f"[{Path(call.binary).name.strip('[]')}]" if "[" in call.symbol else call.symbol)
