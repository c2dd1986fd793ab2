"""scripts/compare: its statistics on a simulated machine, and the script on small commands."""

import itertools
import json
import math
import random
import shutil
import subprocess
import tempfile
import unittest
from argparse import Namespace
from pathlib import Path
from unittest import mock

import compare
import ratio
import runs
from tools import ROOT


def script(*arguments, **options):
    command = [ROOT / "scripts/compare", *arguments]
    return subprocess.run(command, capture_output=True, text=True, **options)


def noisy_machine(seed):
    """Its speed drifts, some runs are much slower, and so is the first of each pair."""
    chance, count = random.Random(seed), itertools.count()

    def times(command):
        run = next(count)
        slowness = (1.3 + 0.3 * math.sin(run / 40)) * (1.02 if run % 2 == 0 else 1)
        seconds = command[0] * slowness * (1 + chance.expovariate(40))
        seconds *= 2 if chance.random() < 0.05 else 1
        return runs.Times(seconds, seconds)

    return times


def simulated(second_seconds, seed):
    random.seed(seed)
    options = Namespace(rounds=None, precision=1, limit=math.inf)
    with mock.patch("runs.times", noisy_machine(seed)), mock.patch("sys.stderr.isatty", bool):
        rounds, _ = compare.play_rounds([[1], [second_seconds]], options)
    return rounds.ratios()["cpu"]


class Statistics(unittest.TestCase):
    def test_critical_sums_are_those_of_all_choices_of_signs(self):
        for pairs in range(1, 13):
            choices = itertools.product(*((0, rank) for rank in range(1, pairs + 1)))
            sums = sorted(map(sum, choices))
            self.assertEqual(ratio.critical_rank_sum(pairs), sums[2**pairs // 40] - 1, pairs)

    def test_the_normal_approximation_is_within_one_of_the_count(self):
        with mock.patch("ratio._MOST_PAIRS_COUNTED_EXACTLY", 99):
            exact = ratio.critical_rank_sum(70)
        self.assertAlmostEqual(ratio.critical_rank_sum(70), exact, delta=1)

    def test_six_pairs_give_their_range_and_five_nothing(self):
        found = ratio.paired_ratio([2, 2, 4, 4, 8, 8], [1] * 6)
        for figure, expected in [(found.low, 2), (found.estimate, 4), (found.high, 8)]:
            self.assertAlmostEqual(figure, expected)
        self.assertIsNone(ratio.paired_ratio([2] * 5, [1] * 5))

    def test_very_many_pairs_are_averaged(self):
        with mock.patch("ratio.MOST_PAIRS", 6):
            found = ratio.paired_ratio([1] * 6 + [4] * 6, [1] * 12)
        self.assertEqual((round(found.low, 9), round(found.high, 9)), (2, 2))

    def test_stopping_when_narrow_keeps_the_interval_true(self):
        found = [simulated(1, seed) for seed in range(100)]
        self.assertGreaterEqual(sum(r.low <= 1 <= r.high for r in found), 91)
        self.assertGreaterEqual(sum(r.verdict(0.005) == "no difference" for r in found), 98)

    def test_a_change_of_three_percent_is_found(self):
        for seconds, verdict in [(1.03, "slower"), (0.97, "faster")]:
            verdicts = [simulated(seconds, seed).verdict(0.005) for seed in range(20)]
            self.assertGreaterEqual(verdicts.count(verdict), 19)


class Script(unittest.TestCase):
    def test_both_commands_run_once_in_each_round(self):
        with tempfile.TemporaryDirectory() as folder:
            printed = script("-n", "7", "printf a >>log", "printf b >>log", cwd=folder).stdout
            log = Path(folder, "log").read_text()
        self.assertEqual([set(log[at : at + 2]) for at in range(0, len(log), 2)], [{"a", "b"}] * 7)
        names = [line[:16].strip() for line in printed.splitlines()[:4]]
        self.assertEqual(names, ["7 rounds", "first, seconds", "second, seconds", "first / second"])
        self.assertRegex(printed, r"CPU time +[\d.]+ +[\d.]+ to [\d.]+ .*\nwall time ")

    def test_too_few_rounds_give_no_verdict(self):
        found = json.loads(script("--json", "--limit", "1e-9", "true", "true").stdout)
        self.assertEqual((found["rounds"], found["cpu"], found["wall"]), (1, None, None))

    def test_instructions_are_counted_in_every_process(self):
        def work(steps):
            return f"awk 'BEGIN {{ while (n < {steps}) n++ }}' | cat"

        found = json.loads(script("--json", "--instructions", work(200000), work(206000)).stdout)
        self.assertEqual(found["verdict"], "slower")
        self.assertAlmostEqual(found["ratio"], 1 / 1.03, delta=0.005)

    def test_the_shell_is_counted_whatever_its_last_command(self):
        loop = "while ((n++ < 500)); do :; done"
        found = json.loads(script("--json", "--instructions", loop, f"{loop}; env true").stdout)
        self.assertGreater(found["second"], found["first"])

    def test_a_commit_and_the_work_tree_are_each_built_from_their_own_sources(self):
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            shutil.copytree(ROOT / "scripts", folder / "scripts")
            (folder / "Cargo.toml").write_text('[package]\nname = "lastmove"\nedition = "2024"\n')
            (folder / "src").mkdir()

            def write_program(mark):
                body = f'std::fs::write("ran-{mark}", "").unwrap();'
                (folder / "src/main.rs").write_text(f"fn main() {{ {body} }}")

            def shell(command):
                command = f"unset CARGO_TARGET_DIR; {command}"
                subprocess.run(
                    ["bash", "-ec", command], cwd=folder, check=True, capture_output=True
                )

            write_program("committed")
            shell("git init; git add .; git -c user.name=test -c user.email= commit -m first")
            for mark in ["edited", "edited-again"]:
                write_program(mark)
                for build, expected in [("HEAD", "committed"), (".", mark)]:
                    shell(f"rm -f ran-*; scripts/compare -n 1 --builds {build} {build}")
                    self.assertEqual([f.name for f in folder.glob("ran-*")], [f"ran-{expected}"])

    def test_a_fault_is_named(self):
        for arguments, status, message in [
            (["true", "echo why >&2; exit 3"], 1, "status 3 from .*\nwhy"),
            (["true", "false | cat"], 1, "status 1"),
            (["true"], 2, "two commands"),
            (["--limit", "nan", "true", "true"], 2, "--limit"),
            (["--builds", ".", ".", "--", "value", "--input", "-"], 1, "name a file"),
            (["--builds", "no-such-build", "."], 1, "neither a file nor a commit"),
        ]:
            ran = script(*arguments)
            self.assertEqual(ran.returncode, status, ran.stderr)
            self.assertRegex(ran.stderr, message)
