"""Values from the command's text."""

import ast
import numbers
from collections.abc import Hashable
from fractions import Fraction
from typing import NamedTuple, cast

from ._refusal import Refusal

# Python can be set to refuse a longer string of digits.
_SAFE_DIGITS = 640


@numbers.Rational.register
class _Reduced(NamedTuple):
    """Fraction takes a Rational as it is, and so skips a gcd that is slow on long numbers."""

    numerator: int
    denominator: int


def _integer(digits: str) -> int:
    if len(digits) <= _SAFE_DIGITS:
        return int(digits)
    low = len(digits) // 2
    return cast(int, _integer(digits[:-low]) * 10**low + _integer(digits[-low:]))


def fraction(text: str) -> Fraction:
    """From a fraction in lowest terms, of any length."""
    top, _, bottom = text.removeprefix("-").partition("/")
    sign = -1 if text.startswith("-") else 1
    return Fraction(cast(Fraction, _Reduced(sign * _integer(top), _integer(bottom or "1"))))


def number(text: str) -> int | Fraction:
    """The same, but a whole number is an int."""
    value = fraction(text)
    return value.numerator if value.denominator == 1 else value


def only_item(text: str) -> Hashable:
    """The item of a list of one, as the key of a dict. Lists become tuples, and sets are frozen."""

    def key(node: ast.expr) -> Hashable:
        match node:
            case ast.List(items) | ast.Tuple(items):
                return tuple(map(key, items))
            case ast.Set(items):
                return frozenset(map(key, items))
            case ast.Call(ast.Name("Fraction"), parts):
                return Fraction(*map(ast.literal_eval, parts))
        value = ast.literal_eval(node)
        if value is ... or not isinstance(value, Hashable):
            raise ValueError(value)
        return value

    try:
        (item,) = cast(tuple[Hashable], key(ast.parse(text, mode="eval").body))
    except (SyntaxError, ValueError):
        raise Refusal(
            f"the outcome {text[1:-1]} cannot be the key of a dict: "
            "return numbers, strings, or tuples of them"
        ) from None
    return item
