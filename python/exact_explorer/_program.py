"""One file of source, made from a live function and all that it uses."""

import ast
import copy
import inspect
import keyword
from collections.abc import Mapping
from types import FunctionType, ModuleType
from typing import Any

from . import _source
from ._literals import Literals, is_library, library_of
from ._refusal import Place, Refusal

_BUILT_IN = object()


class Program:
    """Globals have the values that they have now, whatever the source first gave them."""

    def __init__(self) -> None:
        self._imports: list[str] = []
        self._lines: list[tuple[str, Place | None]] = []
        self._bound: dict[str, object] = {}
        self._literal = Literals(lambda value: self._bind(self._name_for(value), value)).of

    def text(self) -> str:
        return "".join(f"{text}\n" for text, _ in self._all_lines())

    def place(self, line: int) -> Place | None:
        """Where a line of the text came from."""
        return dict(enumerate(self._all_lines(), 1)).get(line, ("", None))[1]

    def call(self, game: object, args: tuple[object, ...], kwargs: Mapping[str, object]) -> str:
        """Adds what this call needs, and gives it as an expression."""
        if not callable(game):
            raise Refusal(
                "give the function and then its arguments: mean(play, 3), not mean(play(3))"
            )
        arguments = [self._literal(value, "an argument") for value in args]
        arguments += [f"{name}={self._literal(value, name)}" for name, value in kwargs.items()]
        return f"{self._literal(game, 'the game')}({', '.join(arguments)})"

    def _all_lines(self) -> list[tuple[str, Place | None]]:
        return [(text, None) for text in self._imports] + self._lines

    def _bind(self, name: str, value: object, attributes: frozenset[str] = frozenset()) -> str:
        """Of a module of the user's, only these `attributes` are taken."""
        is_new = name not in self._bound
        if self._bound.setdefault(name, value) is not value:
            raise Refusal(f"`{name}` stands for two different things in this game: rename one")
        if isinstance(value, ModuleType) and not is_library(value.__name__):
            self._lines += [(f"class {name}: pass", None)] * is_new
            for attribute in sorted(attributes & vars(value).keys()):
                own = self._bind(attribute, getattr(value, attribute), attributes)
                if (f"{name}.{attribute} = {own}", None) not in self._lines:
                    self._lines.append((f"{name}.{attribute} = {own}", None))
        elif not is_new or value is _BUILT_IN:
            pass
        elif isinstance(value, ModuleType):
            self._import(f"import {value.__name__}", value.__name__, name)
        elif module := library_of(value):
            own = getattr(value, "__name__", "")
            self._import(f"from {module} import {own}", own, name)
        elif isinstance(value, FunctionType):
            self._define_function(name, value)
        elif isinstance(value, type):
            self._define_class(name, value)
        else:
            self._lines.append((f"{name} = {self._literal(value, f'`{name}`', name)}", None))
        return name

    def _import(self, statement: str, own: str, name: str) -> None:
        self._imports.append(statement if name == own else f"{statement} as {name}")

    def _define_function(self, name: str, function: FunctionType) -> None:
        source = _source.of_function(function)
        node = copy.deepcopy(source.node)
        assert not isinstance(node, ast.ClassDef)
        self._settle_defaults(node.args, function)
        statement: ast.stmt
        if isinstance(node, ast.Lambda):
            statement = ast.Assign([ast.Name(name, ast.Store())], node, lineno=node.lineno)
        else:
            # What a decorator made is another function, which has its own source.
            statement, node.name, node.decorator_list = node, name, []
        self._add(statement, source, _source.scope(function))

    def _settle_defaults(self, arguments: ast.arguments, function: FunctionType) -> None:
        """A default was worked out at the definition, from names that may have changed since."""

        def settled(default: ast.expr, value: object) -> ast.expr:
            if not any(isinstance(part, ast.Name) for part in ast.walk(default)):
                return default
            return ast.parse(self._literal(value, "a default value"), mode="eval").body

        arguments.defaults = list(map(settled, arguments.defaults, function.__defaults__ or ()))
        arguments.kw_defaults = [
            default and settled(default, (function.__kwdefaults__ or {})[own.arg])
            for own, default in zip(arguments.kwonlyargs, arguments.kw_defaults, strict=True)
        ]

    def _define_class(self, name: str, kind: type) -> None:
        if name != kind.__name__:
            self._lines.append((f"{name} = {self._bind(kind.__name__, kind)}", None))
            return
        source = _source.of_class(kind)
        node = copy.deepcopy(source.node)
        assert isinstance(node, ast.ClassDef)
        for method in node.body:
            if isinstance(method, ast.FunctionDef):
                own = vars(kind).get(method.name)
                if isinstance(own := getattr(own, "__func__", own), FunctionType):
                    self._settle_defaults(method.args, inspect.unwrap(own))
        self._add(node, source, _source.class_scope(kind))
        for attribute, value in vars(kind).items():
            is_special = attribute.startswith("_") and attribute.endswith("_")
            if not (is_special or hasattr(value, "__get__") or isinstance(value, kind | type)):
                literal = self._literal(value, f"`{name}.{attribute}`")
                self._lines.append((f"{name}.{attribute} = {literal}", None))

    def _add(self, node: ast.stmt, source: _source.Source, scope: Mapping[str, object]) -> None:
        text = ast.unparse(node)
        attributes = frozenset(own.attr for own in ast.walk(node) if isinstance(own, ast.Attribute))
        try:
            names = _source.outer_names(text)
        except SyntaxError as error:
            raise Refusal(error.msg, source.place(source.node.lineno)) from None
        for name in names:
            try:
                self._bind(name, scope.get(name, _BUILT_IN), attributes)
            except Refusal as refusal:
                if refusal.line is None:
                    raise Refusal(refusal.reason, source.place_of(name)) from None
                raise
        self._lines += [("", None), *_with_places(text, node, source), ("", None)]

    def _name_for(self, function: Any) -> str:
        name: str = function.__name__
        if not name.isidentifier() or keyword.iskeyword(name):
            name = "game"
        taken = _source.scope(function) if isinstance(function, FunctionType) else {}
        while self._bound.get(name, taken.get(name, function)) is not function:
            name += "_"
        return name


def _with_places(
    text: str, node: ast.stmt, source: _source.Source
) -> list[tuple[str, Place | None]]:
    """Each line of the `text` that was written from a `node`, with the line that it came from."""
    pairs = zip(ast.walk(ast.parse(text).body[0]), ast.walk(node), strict=False)
    origins = {
        new.lineno: old.lineno
        for new, old in pairs
        if isinstance(new, ast.stmt) and isinstance(old, ast.stmt)
    }
    return [
        (line, source.place(origins[number]) if number in origins else None)
        for number, line in enumerate(text.split("\n"), 1)
    ]
