"""A derivation that shows itself in a notebook."""

import html
import os
from collections.abc import Callable


class Handout:
    """`print` gives it as text, and a notebook shows it as a page."""

    def __init__(self, write: Callable[..., str]) -> None:
        self._write = write
        self.html = write("--format=html")

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a .txt, .md, .tex or .html file."""
        self._write(f"--output={os.path.abspath(path)}")

    def __str__(self) -> str:
        return self._write("--format=text")

    def _repr_html_(self) -> str:
        # In a frame, its styles and the notebook's stay apart.
        fit = "this.style.height = this.contentDocument.documentElement.scrollHeight + 'px'"
        return (
            f'<iframe title="Derivation" sandbox="allow-same-origin" onload="{fit}" '
            f'style="width: 100%; height: 40em; border: 0" srcdoc="{html.escape(self.html)}">'
            "</iframe>"
        )
