"""The text of a live function or class, from its file or its notebook cell."""

import ast
import inspect
import linecache
import os
import symtable
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from types import CodeType, FunctionType

from ._refusal import Place, Refusal

Definition = ast.FunctionDef | ast.Lambda | ast.ClassDef


@dataclass(frozen=True)
class Source:
    """A definition, and where it stands."""

    node: Definition
    filename: str
    lines: list[str]

    def place(self, line: int) -> Place:
        return Place(self.filename, line, self.lines[line - 1].rstrip("\n"))

    def place_of(self, name: str) -> Place:
        """Where it first uses this name."""
        uses = (node for node in ast.walk(self.node) if isinstance(node, ast.Name))
        return self.place(
            min((use.lineno for use in uses if use.id == name), default=self.node.lineno)
        )


def of_function(function: FunctionType) -> Source:
    code = function.__code__
    lines = _lines(code)
    arguments = code.co_varnames[: code.co_argcount]

    def is_it(node: ast.FunctionDef | ast.Lambda) -> bool:
        first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
        names = tuple(own.arg for own in node.args.posonlyargs + node.args.args)
        found = (getattr(node, "name", "<lambda>"), first, names)
        return found == (code.co_name, code.co_firstlineno, arguments)

    nodes = ast.walk(ast.parse("".join(lines)))
    match [
        node for node in nodes if isinstance(node, ast.FunctionDef | ast.Lambda) and is_it(node)
    ]:
        case [node]:
            return Source(node, code.co_filename, lines)
        case []:
            raise Refusal(f"{code.co_name} has no source to read: define it in a file or a cell")
    place = Place(code.co_filename, code.co_firstlineno, lines[code.co_firstlineno - 1])
    raise Refusal("this line has several lambdas: give each a line of its own", place)


def of_class(kind: type) -> Source:
    """A class has no code of its own, so it is found by a method, or else by its name."""
    methods = [own.__code__ for own in vars(kind).values() if isinstance(own, FunctionType)]
    methods = [code for code in methods if code.co_qualname.startswith(f"{kind.__qualname__}.")]
    if methods:
        texts = {methods[0].co_filename: _lines(methods[0])}
    elif filename := getattr(sys.modules.get(kind.__module__), "__file__", None):
        texts = {filename: linecache.getlines(filename)}
    else:
        texts = {name: linecache.getlines(name) for name in list(linecache.cache) if _is_cell(name)}
    found = {
        ast.dump(node): Source(node, filename, lines)
        for filename, lines in texts.items()
        if f"class {kind.__name__}" in (text := "".join(lines))
        for node in ast.walk(ast.parse(text))
        if isinstance(node, ast.ClassDef) and node.name == kind.__name__
        if all(node.lineno <= code.co_firstlineno <= (node.end_lineno or 0) for code in methods[:1])
    }
    if len(found) != 1:
        raise Refusal(f"cannot tell which source defines the class {kind.__name__}")
    return found.popitem()[1]


def scope(function: FunctionType) -> dict[str, object]:
    """What the names from outside it stand for now."""
    cells = zip(function.__code__.co_freevars, function.__closure__ or (), strict=True)
    return function.__globals__ | {name: cell.cell_contents for name, cell in cells}


def class_scope(kind: type) -> dict[str, object]:
    names = dict(vars(inspect.getmodule(kind))) if inspect.getmodule(kind) else {}
    for own in vars(kind).values():
        if isinstance(own, FunctionType) and own.__code__.co_qualname.startswith(kind.__qualname__):
            names |= scope(own)
    return names


def outer_names(text: str) -> list[str]:
    """The globals that some source reads."""

    def within(table: symtable.SymbolTable) -> Iterator[str]:
        for symbol in table.get_symbols():
            if symbol.is_declared_global() or (symbol.is_global() and symbol.is_referenced()):
                yield symbol.get_name()
        for child in table.get_children():
            yield from within(child)

    return list(dict.fromkeys(within(symtable.symtable(text, "", "exec"))))


def _is_cell(filename: str) -> bool:
    entry = linecache.cache.get(filename, ())
    return len(entry) > 1 and entry[1] is None


def _lines(code: CodeType) -> list[str]:
    """A file that has changed since it was imported would give the answer of another function."""
    linecache.checkcache(code.co_filename)
    lines = linecache.getlines(code.co_filename)
    if os.path.isfile(code.co_filename) and not _is_cell(code.co_filename):
        try:
            codes = [compile("".join(lines), code.co_filename, "exec", dont_inherit=True)]
        except SyntaxError:
            codes = []
        for outer in codes:
            codes += [inner for inner in outer.co_consts if isinstance(inner, CodeType)]
        if code not in codes:
            raise Refusal(f"{code.co_filename} has changed since it was loaded: load it again")
    return lines
