"""The one exception."""

from typing import NamedTuple


class Place(NamedTuple):
    """A line of one of the user's files or cells."""

    filename: str
    line: int
    text: str


class Refusal(Exception):
    """There is no exact answer, or none within the budget. The message says why, and where."""

    def __init__(self, reason: str, place: Place | None = None, notes: str = "") -> None:
        super().__init__(reason, place, notes)
        self.reason = reason
        self.notes = notes
        self.filename = place.filename if place else None
        self.line = place.line if place else None
        self.text = place.text if place else None

    def __str__(self) -> str:
        where = self.text and f'  File "{self.filename}", line {self.line}\n    {self.text.strip()}'
        return "\n".join(part for part in (self.reason, where, self.notes) if part)
