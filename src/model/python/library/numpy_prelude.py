"""The parts of numpy that are shorter in Python, or that draw more than once."""

from collections.abc import Callable
from typing import Any

from _machine import _array, _made_by, _sample

Function = Callable[..., Any]
Items = tuple[Any, ...]


def _draw_array(draw: Function, arguments: Items, size: int) -> Any:
    recipe = [draw, arguments, (None,) * len(arguments), size, False]
    return _made_by(recipe, [draw(*arguments) for _ in range(size)], False)


def _draw_row(draw: Function, arguments: Items, size: int) -> Any:
    return _array([draw(*arguments) for _ in range(size)])


def _draw_rows(draw: Function, arguments: Items, rows: int, columns: int) -> Any:
    recipe = [_draw_row, (draw, arguments, columns), (None, None, None), rows, True]
    return _made_by(recipe, [_draw_row(draw, arguments, columns) for _ in range(rows)], False)


def _sample_array(pool: list[Any], size: int) -> Any:
    return _array(_sample(pool, size))


def _geometric(uniform: Callable[[], float], chance: float) -> int:
    tries = 1
    while uniform() >= chance:
        tries += 1
    return tries


def _play(recipe: list[Any], played: list[Items]) -> Any:
    """One item. A recipe that comes up twice in it is played once."""
    for known, item in played:
        if known is recipe:
            return item
    arguments = recipe[1]
    for place, source in enumerate(recipe[2]):
        if source is not None:
            arguments = (*arguments[:place], _play(source, played), *arguments[place + 1 :])
    item = recipe[0](*arguments)
    played.insert(0, (recipe, item))
    return item


def _replay(recipe: list[Any]) -> Any:
    return _made_by(recipe, [_play(recipe, []) for _ in range(recipe[3])], True)


def _masked(item: Any, truth: Any) -> Items:
    if not isinstance(truth, bool):
        raise TypeError("among many trials, only truths can pick items")
    return (item,) if truth else ()


def _replay_masked(recipe: list[Any]) -> Any:
    items = [item for _ in range(recipe[3]) for item in _play(recipe, [])]
    _made_by(recipe, items, True)
    return _array(items)


def _each(function: Function, sources: Items, are_spread: Items, count: int) -> Any:
    results = []
    for place in range(count):
        pairs = zip(sources, are_spread)
        results.append(function(*[own[place] if spread else own for own, spread in pairs]))
    return _array(results)


def _each_result(
    function: Function, sources: Items, are_spread: Items, items: Any, recipe: Any
) -> Any:
    place = are_spread.index(True)
    before, after = sources[:place], sources[place + 1 :]
    return _made_by(recipe, [function(*before, item, *after) for item in items], False)


def _item(row: Any, column: int) -> Any:
    return row[column]


def _by_row(each: Function, join: Function, rows: Any) -> Any:
    return join(each(rows, 1))


def _by_column(each: Function, rows: Any) -> Any:
    return _array([each(rows[:, column]) for column in range(len(rows[0]))])


def _shape(items: Any) -> Items:
    return (len(items),)


def _shape_of_rows(rows: Any) -> Items:
    return len(rows), len(rows[0])


def _either(truth: Any, then: Any, otherwise: Any) -> Any:
    return then if truth else otherwise


def _greater(first: Any, second: Any) -> Any:
    return max(first, second)


def _lesser(first: Any, second: Any) -> Any:
    return min(first, second)


def _both(first: Any, second: Any) -> bool:
    return bool(first and second)


def _one_or_both(first: Any, second: Any) -> bool:
    return bool(first or second)


def _indices(truths: Any) -> Items:
    return (_array([place for place, truth in enumerate(truths) if truth]),)


def _linspace(start: float, stop: float, count: int) -> Any:
    return _array([start + (stop - start) * place / max(count - 1, 1) for place in range(count)])


def _cumulative(items: Any) -> Any:
    total, sums = 0, []
    for item in items:
        total += item
        sums.append(total)
    return _array(sums)


def _concatenate_arrays(parts: Any) -> Any:
    return _array([item for part in parts for item in part])


def _delete(items: Any, places: Any, is_single: bool) -> Any:
    everywhere = range(len(items))
    if not is_single and any(isinstance(place, bool) for place in places):
        return _array(list(items))[~_array(list(places))]
    gone = [everywhere[place] for place in ([places] if is_single else places)]
    return _array([items[place] for place in everywhere if place not in gone])


def _unique(items: Any, has_counts: bool) -> Any:
    values = sorted(set(items))
    counts = [list(items).count(value) for value in values]
    return (_array(values), _array(counts)) if has_counts else _array(values)


def _bincount(items: Any, least: int) -> Any:
    counts = [0] * least
    for item in items:
        if item < 0:
            raise ValueError("only ints from 0 up can be counted")
        if item >= len(counts):
            counts += [0] * (item + 1 - len(counts))
        counts[item] += 1
    return _array(counts)
