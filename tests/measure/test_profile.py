"""scripts/profile: names and stacks, and the script on a program whose hot line is known."""

import os
import shutil
import subprocess
import sys
import tempfile
import unittest
from collections import Counter
from pathlib import Path

import flame
import sampling
import shares
from stacks import Stack, short_name, shortened
from symbols import Frame
from tools import ROOT

STD = "/rustc/0123/library/core/src/iter/mod.rs"
RAYON = "/cargo/registry/src/index/rayon-1.12.0/src/join.rs"


def ours(function, file="search/fast.rs"):
    return Frame(function, f"/home/lastmove/src/{file}", 7)


class Names(unittest.TestCase):
    def test_a_name_keeps_its_type_or_module(self):
        for full, short in [
            ("lastmove::table::bucket::probe", "bucket::probe"),
            ("lastmove::search::Worker<K>::expand", "Worker::expand"),
            ("<lastmove::sylver::Kunz<L,R> as lastmove::search::Knowledge>::begin", "Kunz::begin"),
            ("<lastmove::table::Table<alloc::vec::Vec<u8>>>::probe::<u64>", "Table::probe"),
            ("lastmove::bits::<impl lastmove::bits::Set for u128>::len", "u128::len"),
            ("core::slice::<impl [T]>::sort_by_key", "slice::sort_by_key"),
            ("<&mut G as lastmove::game::Game>::moves", "Game::moves"),
            ("<[u64; 4] as lastmove::table::Key>::hash", "slice::hash"),
            ("<fn() -> u8 as core::ops::FnOnce<()>>::call_once", "fn::call_once"),
            ("mi_malloc", "mi_malloc"),
        ]:
            self.assertEqual(short_name(full), short)

    def test_a_stack_keeps_our_frames_once_and_the_call_that_they_make(self):
        start = [Frame("_start"), ours("lastmove::main", "main.rs")]
        start.append(ours("lastmove::cli::execute", "cli/session.rs"))
        search = [ours("search"), Frame("join", RAYON), ours("search::{{closure}}"), ours("child")]
        inlined, called = Frame("next", STD, 1, True), Frame("sort", STD)
        word = ours("<u64 as Word>::read")._replace(is_inlined=True)
        register = ours("sse2::and", "bits/register.rs")
        for frames, functions in [
            (start, "cli::execute"),
            ([ours("mine::main", "main.rs"), ours("mine::f", "main.rs")], "mine::main mine::f"),
            (start + search + search + [ours("probe"), inlined], "search child probe"),
            (start + search + [word, register._replace(is_inlined=True)], "search child"),
            (start + search + [register], "search child sse2::and"),
            (start + search + [called, inlined, Frame("memcpy")], "search child sort"),
            (start + search + [Frame("[kernel]"), Frame("[kernel]")], "search child [kernel]"),
            ([Frame("clone"), Frame("steal", RAYON)], "steal"),
        ]:
            self.assertEqual(shortened(frames).names, tuple(functions.split()))


class Tables(unittest.TestCase):
    def test_each_event_is_weighted_by_its_periods(self):
        printed = """1000 cpu-clock:u:
            1a f+0x1a (/bin/program)
            2b main+0xb (/bin/program)

            30 cpu_core/cache-misses/u:
            ffffffff81000000 [unknown] ([unknown])

            12 cpu_core/cache-misses/u:
            ffffffff81000000 [unknown] ([unknown])

        """
        found = sampling.parse(printed.splitlines(), [sampling.CLOCK, *sampling.MISSES])
        [(stack, nanoseconds)] = found.events[sampling.CLOCK].items()
        self.assertEqual([(c.symbol, c.offset) for c in stack], [("main", 11), ("f", 26)])
        self.assertEqual((nanoseconds, found.clock_samples), (1000, 1))
        self.assertEqual(list(found.events["cache-misses"].values()), [42])

    def test_shares_are_of_each_event_and_of_each_build(self):
        a, b = Stack(("a",), None), Stack(("a", "b"), None)
        time, misses = Counter({a: 1, b: 3}), Counter({a: 9, b: 1})
        table = shares.functions({sampling.CLOCK: time, "cache-misses": misses}, 9)
        expected = ["75.0% 10.0% 75.0% b a", "25.0% 90.0% 100.0% a"]
        self.assertEqual([" ".join(row.split()) for row in table.splitlines()[1:]], expected)
        self.assertEqual(flame.folded(20, misses, time), "a 18 5\na;b 2 15\n")

    def test_a_line_has_no_text_if_its_file_is_newer_than_the_build(self):
        events = {sampling.CLOCK: Counter({Stack(("f",), Frame("f", __file__, 3)): 1})}
        written = os.path.getmtime(__file__)
        self.assertIn("import os", shares.lines(events, 9, written + 1))
        self.assertNotIn("import os", shares.lines(events, 9, written - 1))

    def test_the_calls_that_nearly_all_stacks_begin_with_are_one_frame(self):
        stacks = {"a b c d e": 60, "a b c d f": 39, "z": 1}
        folded = flame.folded(
            100, Counter({Stack(tuple(s.split()), None): n for s, n in stacks.items()})
        )
        self.assertEqual(folded, "[start-up: a to c];d;e 60\n[start-up: a to c];d;f 39\nz 1\n")


class Script(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.folder = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, cls.folder)
        rustc = ["rustc", "--edition=2024", "-O", "-Cdebuginfo=1", "--out-dir", cls.folder]
        subprocess.run([*rustc, ROOT / "tests/measure/planted.rs"], check=True)
        # In inferno's place, so that the picture is the folded stacks.
        (cls.folder / "inferno-flamegraph").write_text("#!/bin/sh\nexec cat\n")
        (cls.folder / "inferno-flamegraph").chmod(0o755)

    def profile(self, arguments, path=os.environ["PATH"]):
        command = [sys.executable, ROOT / "scripts/measure/profiler.py", "--build", "planted"]
        environment = {**os.environ, "PATH": f"{self.folder}:{path}"}
        options = {"cwd": self.folder, "env": environment, "capture_output": True, "text": True}
        return subprocess.run([*command, *arguments.split()], **options)

    def skip_without_perf(self):
        if not shutil.which("perf") or sampling.refusal(sampling.CLOCK):
            self.skipTest("perf cannot sample on this machine")

    def test_the_hot_line_is_found_inside_an_inlined_function(self):
        self.skip_without_perf()
        for steps, name, line in [("50000000 1", "first", 7), ("1 50000000", "second", 12)]:
            ran = self.profile(f"--event minor-faults,page-faults graph.svg {steps}")
            self.assertEqual((ran.returncode, ran.stdout), (0, "true\n"), ran.stderr)
            self.assertRegex(ran.stderr, rf"page-faults +total +function.*\n.* planted::{name} ")
            self.assertRegex(ran.stderr, rf"line\n.* tests/measure/planted.rs:{line} +\(0..steps")
            stack = rf"(?m)^(.start-up: )?planted::main(;| to )planted::recur.?;planted::{name} "
            self.assertRegex((self.folder / "graph.svg").read_text(), stack)

    def test_endless_work_is_stopped_and_two_builds_are_drawn_together(self):
        self.skip_without_perf()
        ran = self.profile(f"--against planted --seconds 1 both.svg {2**60} 1")
        self.assertRegex(ran.stderr, r"before +after +change +function")
        self.assertRegex((self.folder / "both.svg").read_text(), r"planted::first \d+ \d+\n")

    def test_a_fault_is_named(self):
        self.assertRegex(
            self.profile("g.svg 1 1", path="").stderr, "perf is not installed: .*linux"
        )
        self.assertIn("name a .svg file", self.profile("sylver solve 4 5").stderr)
        self.assertIn("name a file", self.profile("--against planted g.svg --input -").stderr)
        self.assertIn("no folder", self.profile("missing/graph.svg 1 1").stderr)
