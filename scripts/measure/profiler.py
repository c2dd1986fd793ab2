"""Profiles a lastmove command, an example or another Rust program, down to the line.

It writes a flame graph with the inlined frames, and prints the hottest functions and lines on
standard error. The output and the exit status are the command's. Ctrl-C ends the command, and
profiles what it has done.
"""

from __future__ import annotations

import argparse
import re
import shlex
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import builds
import flame
import sampling
import shares
import symbols
from sampling import CLOCK
from stacks import Stack, shortened
from tools import (
    INTERRUPTED,
    Failure,
    count,
    note,
    output_of,
    positive,
    refuse_standard_input,
    require,
    run_script,
)

NAME = "scripts/profile"
USAGE = f"{NAME} [OPTIONS] FILE.svg ARGUMENTS..."
EXAMPLES = f"""{builds.HELP}

examples:
  {NAME} solve.svg sylver solve 16 21 156 --threads 1
  {NAME} --against HEAD change.svg sylver solve 16 21 156 --threads 1
  {NAME} --example chomp chomp.svg"""

# With this many, a share of 10% is known to about 1.3 points.
ENOUGH_SAMPLES = 2000
# A command that fails within so many has done no work, but been given wrong arguments.
TRIFLING_SAMPLES = 100


@dataclass
class Profile:
    events: dict[str, Counter[Stack]]
    samples: int
    status: int

    def size(self) -> str:
        seconds = sum(self.events[CLOCK].values()) / 1e9
        return f"{self.samples:,} samples, {seconds:.2f} s of CPU time"


def event_names(text: str) -> list[str]:
    """Commas part them, except within an event such as cpu/event=0xd1,umask=0x20/."""
    return re.findall(r"(?:/[^/]*/|[^,])+", text)


def parse_arguments() -> argparse.Namespace:
    layout = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(NAME, USAGE, __doc__, EXAMPLES, formatter_class=layout)
    add = parser.add_argument
    add("graph", metavar="FILE.svg", type=Path, help="the flame graph")
    add("words", metavar="ARGUMENTS", nargs=argparse.REMAINDER, help="those of the program")
    add("--example", metavar="NAME", help="profile examples/NAME.rs, not lastmove")
    add("--build", default=builds.WORK_TREE, help="what to profile (.)")
    add("--against", metavar="BUILD", help="draw the change from this build")
    add("--seconds", type=positive, metavar="N", help="stop the command after this long")
    # A prime, so that sampling does not fall into step with periodic work.
    add("--frequency", type=count, default=997, metavar="N", help="samples a second (997)")
    add("--event", type=event_names, action="extend", default=[], help="columns from `perf list`")
    add("--top", type=count, default=15, metavar="N", help="rows in each table (15)")
    options = parser.parse_args()
    if options.graph.suffix.lower() not in (".svg", ".xml", ".html"):
        parser.error(f"the flame graph is SVG, so name a .svg file, not `{options.graph}`")
    if not options.graph.parent.is_dir():
        parser.error(f"there is no folder `{options.graph.parent}`")
    if options.graph.is_dir():
        parser.error(f"`{options.graph}` is a folder")
    return options


def choose_events(asked: list[str]) -> list[str]:
    if reason := sampling.refusal(CLOCK):
        advice = "Try `sudo sysctl kernel.perf_event_paranoid=2`; a container needs CAP_PERFMON"
        raise Failure(f"perf cannot sample here. {advice}. It says:\n{reason}")
    for event in asked:
        if reason := sampling.refusal(event):
            raise Failure(f"perf cannot sample `{event}` here. It says:\n{reason}")
    misses = [event for event in sampling.MISSES if not sampling.refusal(event)]
    if not misses:
        note("this machine has no counters for cache and branch misses")
    return list(dict.fromkeys([CLOCK, *misses, *asked]))


def take_profile(program: Path, events: list[str], options: argparse.Namespace) -> Profile:
    command = [str(program), *options.words]
    recording = sampling.record(command, events, options.frequency, options.seconds)
    if recording.status in (1, 2) and recording.clock_samples < TRIFLING_SAMPLES:
        note(f"{NAME}: the command failed, so {options.graph} is not written")
        raise SystemExit(recording.status)
    calls = {call for stacks in recording.events.values() for stack in stacks for call in stack}
    frames = symbols.frames_of(calls, program)
    profile = Profile({e: Counter() for e in events}, recording.clock_samples, recording.status)
    for event, stacks in recording.events.items():
        for stack, weight in stacks.items():
            short = shortened([frame for call in stack for frame in frames[call]])
            profile.events.setdefault(event, Counter())[short] += weight
    if not profile.samples:
        raise Failure("the work was too short for a sample")
    if profile.samples < ENOUGH_SAMPLES:
        note(f"only {profile.samples} samples: give it more work, or a higher --frequency")
    if not any(stack.source for stack in profile.events[CLOCK]):
        note('no sample has a line: is the program built with `debug = "limited"`?')
    return profile


def main() -> int:
    options = parse_arguments()
    require("perf", "addr2line", "nm")
    if options.against:
        refuse_standard_input(options.words)
    events, inferno = choose_events(options.event), flame.find_inferno()
    base = options.against and builds.program(options.against, options.example)
    program = builds.program(options.build, options.example)
    title = shlex.join([program.name, *options.words])
    # It refuses what is not a compiled program.
    output_of("nm", "--defined-only", *{program, base or program})

    before = base and take_profile(base, events, options)
    if before and before.status == INTERRUPTED:
        note(f"{NAME}: interrupted. To give both builds the same time, use --seconds")
        return INTERRUPTED
    profile = take_profile(program, events, options)
    times, subtitle = profile.events[CLOCK], profile.size()
    tables = [
        shares.functions(profile.events, options.top),
        shares.lines(profile.events, options.top, program.stat().st_mtime),
    ]
    drawn, legend = [times], ""
    if before:
        subtitle += f"; against {Path(options.against).name or options.against}: {before.size()}"
        tables.append(shares.changes(before.events[CLOCK], times, options.top))
        drawn, legend = [before.events[CLOCK], times], ". Red: a larger own share; blue: a smaller"
    note("\n\n".join([f"{title}\n{subtitle}", *tables]))
    stacks = flame.folded(profile.samples, *drawn)
    options.graph.write_text(flame.draw(inferno, stacks, title, subtitle + legend), "utf-8")
    return profile.status


if __name__ == "__main__":
    run_script(NAME, main)
