"""The exact answer of a simulation, in place of running it a million times.

>>> mean(play, 3, 8, 0.4)
Fraction(608, 6305)
"""

from ._declarations import end_line, maximize, minimize, problem, read_decimal, read_int, read_ints
from ._handout import Handout
from ._refusal import Refusal
from ._solver import Solver

__all__ = [
    "Handout",
    "Refusal",
    "Solver",
    "distribution",
    "end_line",
    "explain",
    "maximize",
    "mean",
    "minimize",
    "problem",
    "read_decimal",
    "read_int",
    "read_ints",
]

mean = Solver().mean
distribution = Solver().distribution
explain = Solver().explain
