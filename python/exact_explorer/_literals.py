"""Live values as source text."""

import random
import sys
from collections import Counter
from collections.abc import Callable
from decimal import Decimal
from fractions import Fraction
from types import FunctionType
from typing import Any

from ._refusal import Refusal

# Every decimal of so many digits comes back whole from a float.
_FLOAT_DIGITS = 15
_LIBRARIES = sys.stdlib_module_names | {"numpy", "scipy", "pandas", "matplotlib", "exact_explorer"}


def is_library(module: str | None) -> bool:
    return (module or "").partition(".")[0] in _LIBRARIES


def library_of(value: object) -> str | None:
    """The module from which it can be imported under its own name."""
    name, own = getattr(value, "__name__", ""), getattr(value, "__module__", None) or ""
    for module in filter(is_library, [own.partition(".")[0], own, "random", "numpy.random"]):
        if getattr(sys.modules.get(module), name, None) is value:
            return module
    return None


class Literals:
    """`named` makes a function, a class or a module known, and gives its name."""

    def __init__(self, named: Callable[[Any], str]) -> None:
        self._named = named
        # By identity, each mutable value with its name if it has one.
        self._mutables: dict[int, tuple[object, str | None]] = {}

    def of(self, value: Any, what: str, name: str | None = None) -> str:
        """A refusal calls it `what`. With a `name`, later uses of the same list are that name."""
        kind = type(value)
        if kind in (list, dict, set, Counter) or kind.__name__ == "ndarray":
            if id(value) in self._mutables:
                if known := self._mutables[id(value)][1]:
                    return known
                raise Refusal(
                    f"{what} holds one {kind.__name__} in two places: build it in the game"
                )
            self._mutables[id(value)] = (value, name)

        def items(values: Any) -> str:
            return ", ".join(self.of(item, what) for item in values)

        if kind is int:
            return str(value) if value.bit_length() < 2000 else hex(value)
        if value is None or kind in (bool, str, range):
            return repr(value)
        if kind is float:
            return _decimal(repr(value), what)
        if kind is Fraction:
            return f"{self._named(Fraction)}({items(value.as_integer_ratio())})"
        if kind is list:
            return f"[{items(value)}]"
        if kind is tuple:
            return f"({items(value)}{',' * (len(value) == 1)})"
        if kind in (set, frozenset):
            return f"{kind.__name__}([{items(value)}])"
        if kind in (dict, Counter):
            pairs = ", ".join(f"{items([key])}: {items([item])}" for key, item in value.items())
            return f"{{{pairs}}}" if kind is dict else f"{self._named(kind)}({{{pairs}}})"
        if kind is random.Random:
            return f"{self._named(kind)}()"
        if numpy := kind.__module__.startswith("numpy") and sys.modules["numpy"]:
            if kind is numpy.random.Generator:
                return f"{self._named(numpy.random.default_rng)}()"
            if kind is numpy.ndarray:
                return f"{self._named(numpy)}.array({items([value.tolist()])})"
            if isinstance(value, numpy.generic):
                return items([value.item()])
        if isinstance(value, FunctionType | type) or library_of(value):
            return self._named(value)
        raise Refusal(
            f"{what} is a {kind.__name__}, which cannot be read back: build it in the game"
        )


def _decimal(shortest: str, what: str) -> str:
    if not Decimal(shortest).is_finite():
        return f"float('{shortest}')"
    if len(Decimal(shortest).normalize().as_tuple().digits) > _FLOAT_DIGITS:
        raise Refusal(
            f"{what} is {shortest}, which has over {_FLOAT_DIGITS} digits and so has been rounded: "
            "give it as a fractions.Fraction, such as Fraction(1, 3)"
        )
    return shortest
