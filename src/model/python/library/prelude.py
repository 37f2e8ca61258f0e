"""The parts of the library that call back into a program, or that draw more than once."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

from _machine import _discard, _refill, _weighted


def _call(function: Callable[..., Any], arguments: Iterable[Any]) -> Any:
    return function(*arguments)


def _rest(scale: Any, addend: Any, callee: Callable[[], Any]) -> Any:
    """Stands for the frames of a recursion that have only a sum left to do."""
    addend += scale * callee()
    return addend


def _drain(generator: Iterator[Any]) -> None:
    _refill(generator, [item for item in generator])


def _missing(table: dict[Any, Any], key: Any, factory: Callable[[], Any]) -> Any:
    table[key] = value = factory()
    return value


def _sum(items: Iterator[Any], total: Any) -> Any:
    for item in items:
        total = total + item
    return total


def _find(items: Iterator[Any], truth: bool) -> bool:
    for item in items:
        if (not item) != truth:
            return truth
    return not truth


def _next(items: Iterator[Any], defaults: tuple[Any, ...]) -> Any:
    for item in items:
        return item
    if not defaults:
        raise StopIteration
    return defaults[0]


def _map(function: Callable[..., Any], rows: Iterator[tuple[Any, ...]]) -> Iterator[Any]:
    for row in rows:
        yield function(*row)


def _map_each(function: Callable[..., Any], iterators: tuple[Iterator[Any], ...]) -> Iterator[Any]:
    return _map(function, _zip(iterators))


def _filter(function: Callable[[Any], Any], items: Iterator[Any]) -> Iterator[Any]:
    for item in items:
        if function(item):
            yield item


def _zip(iterators: tuple[Iterator[Any], ...]) -> Iterator[tuple[Any, ...]]:
    while True:
        row: tuple[Any, ...] = ()
        for iterator in iterators:
            for item in iterator:
                row = (*row, item)
                break
            else:
                return
        yield row


def _by_key(
    finish: Callable[..., Any],
    source: Any,
    items: tuple[Any, ...],
    key: Callable[[Any], Any],
    reverse: bool,
) -> Any:
    return finish(source, items, [key(item) for item in items], reverse)


def _choose(sequence: list[Any], draw: Callable[[int], int]) -> Any:
    return sequence[draw(len(sequence))]


def _choices(population: Any, weights: Any, count: int) -> list[Any]:
    return [_weighted(population, weights) for _ in range(count)]


def _sample(pool: list[Any], count: int) -> list[Any]:
    drawn = []
    for _ in range(count):
        item = _weighted(pool, None)
        _discard(pool, item)
        drawn.append(item)
    return drawn


def _append_each(target: list[Any], items: list[Any]) -> None:
    for item in items:
        target.append(item)  # noqa: PERF402


def _extended(target: list[Any], items: list[Any]) -> list[Any]:
    _append_each(target, items)
    return target


def _joined(first: list[Any], second: list[Any]) -> list[Any]:
    return _extended(_extended([], first), second)


def _count_each(counts: dict[Any, int], items: list[Any]) -> dict[Any, int]:
    for item in items:
        counts[item] += 1
    return counts


def _count_equal(items: list[Any], wanted: Any) -> int:
    return sum(1 for item in items if item == wanted)


def _count_true(items: list[Any]) -> int:
    return sum(1 for item in items if item)


def _reduce(function: Callable[[Any, Any], Any], items: Iterator[Any], first: tuple[Any]) -> Any:
    result = first[0] if first else next(items)
    for item in items:
        result = function(result, item)
    return result


def _repeat(item: Any, times: int) -> Iterator[Any]:
    for _ in range(times):
        yield item


def _cycle(items: tuple[Any, ...]) -> Iterator[Any]:
    while items:
        for item in items:  # noqa: UP028
            yield item


def _chain(sources: tuple[Iterable[Any], ...]) -> Iterator[Any]:
    for source in sources:
        for item in source:  # noqa: UP028
            yield item


def _accumulate(items: Iterable[Any]) -> Iterator[Any]:
    total = None
    for item in items:
        total = item if total is None else total + item
        yield total


def _time(function: Callable[[], Any], times: int, seconds: Any) -> Any:
    for _ in range(times):
        function()
    return seconds
