"""Running the `exact` command that came with this package.

A process of its own can be interrupted, and can pass its budget of memory, with no harm to a kernel.
"""

import functools
import importlib.metadata
import re
import subprocess
import tempfile
from pathlib import Path

from ._program import Program
from ._refusal import Refusal

_FILE = "simulation.py"


@functools.cache
def _executable() -> str:
    files = importlib.metadata.files("exact-explorer") or []
    return next(str(file.locate()) for file in files if file.name in ("exact", "exact.exe"))


def run(command: str, program: Program, question: str, *options: str) -> str:
    """Its standard output."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, _FILE).write_text(program.text(), encoding="utf-8")
        done = subprocess.run(
            [_executable(), command, *options, "--", _FILE, question],
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
    if done.returncode != 0:
        raise _refusal(done.stderr or f"the solver ended with code {done.returncode}", program)
    return done.stdout


def in_own_terms(message: str, program: Program) -> str:
    """With the user's line numbers, and with our names for the command's options."""

    def own_line(found: re.Match[str]) -> str:
        place = program.place(int(found[1]))
        return f"line {place.line}" if place else found[0]

    message = re.sub(r"\bline (\d+)", own_line, message)
    message = re.sub(r", or skip the fraction with .*", "", message)
    return re.sub(r"--max-(\w+)", r"Solver(max_\1=...)", message)


def _refusal(errors: str, program: Program) -> Refusal:
    reason, *rest = re.split(r"\n *--> ", errors.removeprefix("error: ").strip(), maxsplit=1)
    snippet, *notes = re.split(r"\n *= note: ", "".join(rest))
    line = re.match(rf"{_FILE}:(\d+)", snippet)
    return Refusal(
        in_own_terms(reason, program),
        program.place(int(line[1])) if line else None,
        in_own_terms(re.sub(r"\n +", "\n  ", "\n".join(notes)), program),
    )
