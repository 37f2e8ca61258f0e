"""The three questions."""

import functools
import json
import math
import warnings
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, ParamSpec

from . import _command, _numbers
from ._handout import Handout
from ._program import Program
from ._refusal import Refusal

Arguments = ParamSpec("Arguments")

_USUAL_VALUES = 2000


@dataclass(frozen=True, kw_only=True)
class Solver:
    """The same questions on a budget of your own: `Solver(max_seconds=900).mean(play, 100)`.

    `max_memory` is in GB. With `values`, a distribution has only so many, the least ones.
    """

    max_states: int | None = None
    max_seconds: float | None = None
    max_memory: float | None = None
    values: int | None = None

    def mean(
        self,
        game: Callable[Arguments, object],
        /,
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Any:
        """The mean of `game(*args, **kwargs)`: a Fraction, or a tuple of them for a tuple.

        That of a truth is its probability. An infinite mean is `math.inf`.
        """
        program = Program()
        question = program.call(game, args, kwargs)
        answer = self._solve(program, question)
        means = tuple(_mean(result, answer) for result in answer["results"])
        return means[0] if answer["results"][0]["name"] == question else means

    def distribution(
        self,
        game: Callable[Arguments, object],
        /,
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> dict[Any, Fraction]:
        """The probability of each result of `game(*args, **kwargs)`, with numbers in order.

        Where play may never end, they add up to less than 1.
        """
        program = Program()
        question = program.call(game, args, kwargs)
        most = _USUAL_VALUES if self.values is None else self.values
        result = self._solve(program, question, f"--dist={most}")["results"][0]
        read: Callable[[str], Hashable] = _numbers.number
        if result["name"] != question or "tail" not in result:
            # Inside a list, a tuple stays whole and a string keeps its quotes.
            result, read = self._solve(program, f"[{question}]")["results"][0], _numbers.only_item
        elif result["tail"]["fraction"] != "0" and self.values is None:
            raise Refusal(
                f"{question} has more than {most} values: "
                "Solver(values=50).distribution gives the 50 least"
            )
        chances: dict[Hashable, Fraction] = {}
        for row in result.get("outcomes", []):
            key, chance = read(row["outcome"]), _numbers.fraction(row["probability"]["fraction"])
            chances[key] = chances[key] + chance if key in chances else chance
        return chances

    def explain(
        self,
        game: Callable[Arguments, object],
        /,
        *args: Arguments.args,
        **kwargs: Arguments.kwargs,
    ) -> Handout:
        """How the answer for `game(*args, **kwargs)` is found, step by step."""
        program = Program()
        question = program.call(game, args, kwargs)
        return Handout(functools.partial(self._run, "explain", program, question))

    def _run(self, command: str, program: Program, question: str, *options: str) -> str:
        limits = {"states": self.max_states, "seconds": self.max_seconds, "memory": self.max_memory}
        budget = [f"--max-{name}={most}" for name, most in limits.items() if most is not None]
        return _command.run(command, program, question, *budget, *options)

    def _solve(self, program: Program, question: str, *options: str) -> Any:
        answer = json.loads(self._run("solve", program, question, "--format=json", *options))
        for note in answer.get("notes", []):
            warnings.warn(_command.in_own_terms(note, program), stacklevel=3)
        return answer


def _mean(result: Any, answer: Any) -> Fraction | float:
    if result["value"]:
        return _numbers.fraction(result["value"]["fraction"])
    if result["infinite"]:
        return math.inf
    if "outcomes" in result:
        raise Refusal(f"{result['name']} is not a number, so it has no mean: ask for distribution")
    ending = answer["finish_probability"]["decimal"]
    raise Refusal(f"{result['name']} has no mean: play ends with probability {ending}")
