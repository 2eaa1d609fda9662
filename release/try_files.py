"""`python release/try_files.py SYSTEM` tries the program and the wheel that `release/build` made for this system.

Each is installed in an empty folder, away from the checkout. It is Python so that it runs on every system.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
DIST = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target")).resolve() / "dist"
PROGRAMS = "Scripts" if sys.platform == "win32" else "bin"


def output(folder: Path, *words: str | Path) -> str:
    return subprocess.run(words, cwd=folder, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def try_command(harm: Path, folder: Path) -> None:
    """The examples hold the odds that Linux gives, in their targets and snapshots."""
    print(output(folder, harm, "test", "examples").splitlines()[-1])


def try_program(system: str, folder: Path) -> None:
    [archive] = DIST.glob(f"harm-*-{system}.*")
    shutil.unpack_archive(archive, folder / "unpacked")
    [program] = (folder / "unpacked").glob("*/harm*")
    try_command(program, folder)


def try_wheel(folder: Path) -> None:
    venv.create(folder / "venv", with_pip=True)
    programs = folder / "venv" / PROGRAMS
    python = programs / "python"
    output(folder, python, "-m", "pip", "install", "--no-index", "--find-links", DIST, "harm-rules")
    try_command(programs / "harm", folder)

    fight = output(folder, python, "-X", "utf8", "examples/embedding/python/fight.py")
    if fight != (folder / "examples/embedding/fight.txt").read_text(encoding="utf-8"):
        sys.exit(f"the module played the fight otherwise:\n{fight}")


def main(system: str) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        shutil.copytree(ROOT / "examples", folder / "examples")
        try_program(system, folder)
        try_wheel(folder)


if __name__ == "__main__":
    main(sys.argv[1])
