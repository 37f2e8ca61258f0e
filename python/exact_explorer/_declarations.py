"""Names that only the solver can give a meaning. They are here so that editors know them."""

from collections.abc import Callable, Iterable
from typing import Literal, TypeVar, overload

from ._refusal import Refusal

Option = TypeVar("Option")
Game = TypeVar("Game", bound=Callable[[], object])

_CHOICE = "Python cannot know the best option: hand the function to exact_explorer.mean"
_READING = "a problem file reads its input under `exact judge`, and not in Python"


def maximize(options: Iterable[Option]) -> Option:
    """The option that makes the mean of the result greatest."""
    raise Refusal(_CHOICE)


def minimize(options: Iterable[Option]) -> Option:
    """The option that makes the mean of the result least."""
    raise Refusal(_CHOICE)


@overload
def problem(game: Game, /) -> Game: ...
@overload
def problem(
    *,
    cases: int | Literal["eof"] = ...,
    until: str = ...,
    relative: float = ...,
    absolute: float = ...,
    places: int = ...,
    modulus: int = ...,
    infinite: str = ...,
    prefix: str = ...,
) -> Callable[[Game], Game]: ...
def problem(game: Game | None = None, /, **_: object) -> Game | Callable[[Game], Game]:
    """Marks the function that reads one case of a contest problem, and plays it once."""
    return game or (lambda game: game)


def read_int(low: int, high: int) -> int:
    """The next number of the input."""
    raise Refusal(_READING)


def read_decimal(low: float, high: float, places: int) -> float:
    """The next number of the input, with at most so many places after its point."""
    raise Refusal(_READING)


def read_ints(
    count: int, low: int, high: int, increasing: bool = False, distinct: bool = False
) -> list[int]:
    """The next numbers of the input."""
    raise Refusal(_READING)


def end_line() -> None:
    """The line of the input ends here."""
    raise Refusal(_READING)
