"""Says how many times as fast the second of two commands, or of two builds, is.

They run in pairs, in random order, until the 95% intervals of CPU time and of wall time are narrow
enough, the time limit is met, or you press Ctrl-C. Their output is dropped. A failure ends all.
"""

from __future__ import annotations

import argparse
import json
import random
import statistics
import sys
import time
from dataclasses import asdict, dataclass, field

import builds
import runs
from ratio import LEAST_PAIRS, MOST_PAIRS, Ratio, paired_ratio
from tools import INTERRUPTED, count, positive, refuse_standard_input, require, run_script

NAME = "scripts/compare"
USAGE = f"""{NAME} [OPTIONS] 'FIRST COMMAND' 'SECOND COMMAND'
       {NAME} [OPTIONS] --builds BUILD BUILD [--example NAME] -- ARGUMENTS..."""
EXAMPLES = f"""{builds.HELP}

examples:
  {NAME} --builds HEAD . -- sylver solve 16 23 36 --threads 1
  {NAME} --instructions 'old/lastmove bench value' 'lastmove bench value'"""

# An interval from fewer rounds is too often narrow by luck to stop at.
LEAST_ROUNDS_TO_STOP = 10
# A smaller difference in time is none: the layout of a program in memory makes as much.
TIME_MARGIN = 0.005
# The counts of one command differ by less, through random hash seeds and timers.
INSTRUCTIONS_MARGIN = 0.001
INSTRUCTIONS_NOISE = 100_000


@dataclass
class Rounds:
    pairs: list[tuple[runs.Times, runs.Times]] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.pairs)

    def seconds(self, clock: str) -> list[list[float]]:
        return [[getattr(times, f"{clock}_seconds") for times in side] for side in zip(*self.pairs)]

    def ratios(self) -> dict[str, Ratio | None]:
        return {clock: paired_ratio(*self.seconds(clock)) for clock in ("cpu", "wall")}


def parse_arguments() -> argparse.Namespace:
    layout = argparse.RawDescriptionHelpFormatter
    parser = argparse.ArgumentParser(NAME, USAGE, __doc__, EXAMPLES, formatter_class=layout)
    add = parser.add_argument
    add("words", nargs="*", help=argparse.SUPPRESS)
    add("--builds", nargs=2, metavar="BUILD", help="run both with the same arguments")
    add("--example", metavar="NAME", help="build examples/NAME.rs, not lastmove")
    add("--precision", type=positive, default=1, metavar="PERCENT", help="narrow enough (1)")
    add("--limit", type=positive, default=300, metavar="SECONDS", help="the time limit (300)")
    add("-n", dest="rounds", type=count, help="run exactly this many rounds")
    add("--instructions", action="store_true", help="count instructions under Valgrind instead")
    add("--json", action="store_true", help="print one JSON object")
    options = parser.parse_args()
    if not options.builds and (len(options.words) != 2 or options.example):
        parser.error("give two commands, each in quotes, or else --builds")
    return options


def play_rounds(commands: list[list[str]], options: argparse.Namespace) -> tuple[Rounds, str]:
    """The rounds, and why there are no more."""
    rounds, started, next_look = Rounds(), time.monotonic(), LEAST_ROUNDS_TO_STOP
    try:
        while len(rounds) < (options.rounds or MOST_PAIRS):
            times = {side: runs.times(commands[side]) for side in random.sample([0, 1], 2)}
            rounds.pairs.append((times[0], times[1]))
            if sys.stderr.isatty():
                print(f"round {len(rounds)}", end="\r", file=sys.stderr, flush=True)
            if options.rounds:
                continue
            if len(rounds) >= next_look:
                next_look += next_look // 10
                ratios = rounds.ratios().values()
                if all(ratio and ratio.is_narrow(options.precision / 100) for ratio in ratios):
                    return rounds, "the intervals are narrow enough"
            if time.monotonic() - started > options.limit:
                return rounds, "the time limit was met"
    except KeyboardInterrupt:
        if not rounds:
            raise
        return rounds, "interrupted"
    return rounds, "all rounds are done"


def in_words(verdict: str, ratio: float) -> str:
    if verdict == "no difference":
        return verdict
    change = abs(1 / ratio - 1)
    return f"the second is {verdict}, and takes {change:.1%} {'less' if ratio > 1 else 'more'}"


def print_wall_times(rounds: Rounds) -> None:
    first, second = rounds.seconds("wall")
    print(f"{f'{len(rounds)} rounds':16} {'median':>10} {'least':>10} {'greatest':>10}")
    for name, values in [
        ("first, seconds", first),
        ("second, seconds", second),
        ("first / second", [a / b for a, b in zip(first, second)]),
    ]:
        figures = (statistics.median(values), min(values), max(values))
        print(f"{name:16}", *(f"{figure:10.4g}" for figure in figures))


def compare_times(commands: list[list[str]], options: argparse.Namespace) -> int:
    rounds, ending = play_rounds(commands, options)
    ratios, margin = rounds.ratios(), min(TIME_MARGIN, options.precision / 200)
    if options.json:
        clocks = {
            clock: {**asdict(ratio), "verdict": ratio.verdict(margin)} if ratio else None
            for clock, ratio in ratios.items()
        }
        print(json.dumps({"rounds": len(rounds), "ending": ending, **clocks}))
    else:
        print_wall_times(rounds)
        print(f"\n{ending:32} {'ratio':>7} {'95% interval':>16}  verdict")
        for name, ratio in zip(("CPU time", "wall time"), ratios.values()):
            found = f"{'-':>7} {'-':>16}  unknown: an interval needs {LEAST_PAIRS} rounds"
            if ratio:
                interval = f"{ratio.low:.3f} to {ratio.high:.3f}"
                verdict = in_words(ratio.verdict(margin), ratio.estimate)
                found = f"{ratio.estimate:7.3f} {interval:>16}  {verdict}"
                if not ratio.is_narrow(options.precision / 100):
                    found += " (a wide interval)"
            print(f"{name:32} {found}")
    return INTERRUPTED if ending == "interrupted" else 0


def compare_instructions(commands: list[list[str]], options: argparse.Namespace) -> int:
    first, second = map(runs.instructions, commands)
    ratio = first / second
    verdict = Ratio(ratio, ratio, ratio).verdict(
        max(INSTRUCTIONS_MARGIN, INSTRUCTIONS_NOISE / first)
    )
    if options.json:
        print(json.dumps({"first": first, "second": second, "ratio": ratio, "verdict": verdict}))
    else:
        print(f"first, instructions  {first:18,}\nsecond, instructions {second:18,}")
        print(f"first / second       {ratio:18.5f}  {in_words(verdict, ratio)}")
    return 0


def main() -> int:
    options = parse_arguments()
    if options.instructions:
        require("valgrind")
    if options.builds:
        refuse_standard_input(options.words)
        programs = [builds.program(build, options.example) for build in options.builds]
        commands = [[str(program), *options.words] for program in programs]
    else:
        # Without a trap, bash would become the last program, and Valgrind forget what came before.
        commands = [
            ["bash", "-o", "pipefail", "-c", f"trap : EXIT; {text}"] for text in options.words
        ]
    return (compare_instructions if options.instructions else compare_times)(commands, options)


if __name__ == "__main__":
    run_script(NAME, main)
