"""Builds the work tree or a commit as the release is built, with debug information added."""

from __future__ import annotations

import hashlib
import json
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from tools import ROOT, Failure, note, output_of, require

WORK_TREE = "."
HELP = f"A BUILD is {WORK_TREE} for the work tree, a commit such as HEAD, or the path of a program."

TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve()


def program(build: str, example: str | None = None) -> Path:
    """The executable of `build`: that of `lastmove`, or of one of the examples."""
    if os.path.isfile(build):
        if not os.access(build, os.X_OK):
            raise Failure(f"{build} is not executable")
        return Path(build).resolve()
    require("cargo")
    return _of_work_tree(example) if build == WORK_TREE else _of_commit(build, example)


def _of_work_tree(example: str | None) -> Path:
    commit = _unchanged_head()
    built = _compile(ROOT, TARGET / "profile", example)
    # The next thing that one does is to edit, and to compare with this.
    if commit and commit == _unchanged_head():
        _keep(built, _place(commit, example))
    return built


def _of_commit(name: str, example: str | None) -> Path:
    require("git")
    try:
        commit = _git("rev-parse", "--verify", "--end-of-options", f"{name}^{{commit}}")
    except Failure:
        raise Failure(f"{name} is neither a file nor a commit. {HELP}") from None
    place = _place(commit, example)
    if not place.exists():
        with tempfile.TemporaryDirectory() as folder:
            archive, sources = Path(folder, "sources.tar"), Path(folder, "sources")
            _git("archive", "--output", str(archive), commit)
            sources.mkdir()
            # Cargo judges freshness by dates. So the files get today's (-m), and commits
            # do not share a target folder with the work tree, whose files would then look old.
            output_of("tar", "-xmf", archive, "-C", sources)
            _keep(_compile(sources, TARGET / "commits", example), place)
    return place


def _git(*arguments: str) -> str:
    return output_of("git", "-C", ROOT, *arguments).strip()


def _unchanged_head() -> str | None:
    """The commit whose sources the work tree holds, if there is one."""
    try:
        changes = _git("status", "--porcelain", "src", "examples", "Cargo.*", "build.rs", ".cargo")
        return None if changes else _git("rev-parse", "HEAD")
    except (Failure, OSError):
        return None


def _place(commit: str, example: str | None) -> Path:
    """Where the build of a commit is kept, for this compiler and these flags."""
    flags = sorted(p for p in os.environ.items() if "RUSTFLAGS" in p[0] or "CARGO_PROFILE" in p[0])
    settings = hashlib.sha256(f"{output_of('rustc', '-vV')}{flags}".encode()).hexdigest()
    return TARGET / "kept" / f"{commit[:12]}-{settings[:8]}" / (example or "lastmove")


def _keep(built: Path, place: Path) -> None:
    place.parent.mkdir(parents=True, exist_ok=True)
    Path(shutil.copy2(built, f"{place}.part")).replace(place)


def _compile(sources: Path, target: Path, example: str | None) -> Path:
    note(f"building {example or 'lastmove'}, which takes minutes after a change")
    command = ["cargo", "build", "--quiet", "--release", "--target-dir", str(target)]
    command += ["--example", example] if example else ["--bin", "lastmove"]
    # This much names every inlined call in full.
    command += ["--config", 'profile.release.debug="limited"']
    command += ["--message-format", "json-render-diagnostics"]
    ran = subprocess.run(command, cwd=sources, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE)
    if ran.returncode:
        raise Failure("the build failed")
    executables = (json.loads(line).get("executable") for line in ran.stdout.splitlines())
    return Path([path for path in executables if path][-1])
