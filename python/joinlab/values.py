"""Works out, without running a script, the values that an expression in it may have."""

import ast
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice, product
from typing import Any

# Stands for what only a run could tell. engine/frontend/script/needs.go knows it too.
UNKNOWN = "__unknown__"

_MOST_VALUES = 64
_DEEPEST = 12
_LONGEST = 200_000
_PLAIN = (str, int, float, list, tuple, dict)
_FIELD_WITH_FORMAT = re.compile(r"\{\w*:")
_PURE_METHODS = {"lower", "upper", "strip", "rstrip", "lstrip", "split", "keys", "values", "items", "get"}


def last_name(node: ast.AST) -> str:
    """The name of a variable, or the last one of a.b.c."""
    return node.id if isinstance(node, ast.Name) else node.attr if isinstance(node, ast.Attribute) else ""


def argument(call: ast.Call, place: int, *keywords: str) -> ast.expr | None:
    named = (keyword.value for keyword in call.keywords if keyword.arg in keywords)
    return next(named, call.args[place] if 0 <= place < len(call.args) else None)


class Values:
    """It knows nothing of order or of scopes: a name may hold whatever is anywhere assigned to it."""

    def __init__(self, tree: ast.AST, known: Mapping[str, object], parameters: Mapping[str, str]) -> None:
        self._known, self._parameters = known, parameters
        # For each name, its expressions, each with the steps into it: None for any element, or a place.
        self._sources: dict[str, list[tuple[ast.expr, tuple[int | None, ...]]]] = defaultdict(list)
        self._functions = {node.name: node for node in ast.walk(tree) if isinstance(node, ast.FunctionDef)}
        self._found: dict[str, list[Any]] = {}
        for node in ast.walk(tree):
            self._note(node)

    def _own_function(self, call: ast.Call) -> ast.FunctionDef | None:
        """A method is only ever called on something, and a plain function never."""
        function = self._functions.get(last_name(call.func))
        is_method = bool(function and function.args.args and function.args.args[0].arg in ("self", "cls"))
        owner = getattr(call.func, "value", None)
        is_on_spark = isinstance(owner, ast.Call) or owner and last_name(owner) in ("spark", "read", "write")
        return function if is_method == isinstance(call.func, ast.Attribute) and not is_on_spark else None

    def _note(self, node: ast.AST) -> None:
        if isinstance(node, ast.Assign):
            for target in node.targets:
                self._bind(target, node.value, ())
        elif isinstance(node, ast.AnnAssign) and node.value:
            self._bind(node.target, node.value, ())
        elif isinstance(node, ast.For | ast.comprehension):
            self._bind(node.target, node.iter, (None,))
        elif isinstance(node, ast.Call) and (function := self._own_function(node)):
            names = [name.arg for name in function.args.args if name.arg not in ("self", "cls")]
            defaults = dict(zip(reversed(names), reversed(function.args.defaults), strict=False))
            for place, name in enumerate(names):
                if value := argument(node, place, name) or defaults.get(name):
                    self._sources[name].append((value, ()))
        elif isinstance(node, ast.Call) and last_name(node.func) in ("map", "reduce") and len(node.args) > 1:
            function = self._functions.get(last_name(node.args[0]))
            if function and function.args.args:
                self._sources[function.args.args[-1].arg].append((node.args[1], (None,)))

    def _bind(self, target: ast.expr, value: ast.expr, steps: tuple[int | None, ...]) -> None:
        if isinstance(target, ast.Tuple | ast.List):
            for place, part in enumerate(target.elts):
                self._bind(part, value, (*steps, place))
        elif name := last_name(target):
            self._sources[name].append((value, steps))

    def texts(self, node: ast.expr | None) -> list[str]:
        return list(dict.fromkeys(value for value in self.of(node) if isinstance(value, str) and value != UNKNOWN))

    def of(self, node: ast.expr | None, depth: int = 0) -> list[Any]:
        """There is always one, if only UNKNOWN."""
        found = []
        if node and depth < _DEEPEST:
            # An expression that would fail has no further values.
            with suppress(Exception):
                for value in islice(self._evaluate(node, depth + 1), _MOST_VALUES):
                    found.append(UNKNOWN if isinstance(value, str) and len(value) > _LONGEST else value)
        return found or [UNKNOWN]

    def _each(self, nodes: list[Any], depth: int) -> Iterator[tuple[Any, ...]]:
        return islice(product(*(self.of(node, depth) for node in nodes)), _MOST_VALUES)

    def _evaluate(self, node: ast.expr, depth: int) -> Iterator[Any]:
        match node:
            case ast.Constant(value):
                yield value
            case ast.Name() | ast.Attribute():
                yield from self._named(last_name(node), depth)
            case ast.JoinedStr(parts):
                yield from ("".join(map(_text, values)) for values in self._each(parts, depth))
            case ast.FormattedValue(value, _, None):
                yield from self.of(value, depth)
            case ast.List(items) | ast.Tuple(items) | ast.Set(items):
                yield next(self._each(items, depth))
            case ast.Dict(keys, items):
                yield dict(zip(next(self._each(keys, depth)), next(self._each(items, depth)), strict=True))
            case ast.BinOp(left, ast.Add() | ast.Div() as operator, right):
                between = "/" if isinstance(operator, ast.Div) else ""
                yield from (between.join(map(_text, pair)) for pair in self._each([left, right], depth))
            case ast.BinOp(left, ast.Mod(), right):
                for pattern, values in self._each([left, right], depth):
                    fields = tuple(map(_text, values if isinstance(values, tuple) else [values]))
                    yield pattern.replace("%", "%%").replace("%%s", "%s").replace("%%d", "%s") % fields
            case ast.Subscript(holder, key):
                yield from (held[at] for held, at in self._each([holder, key], depth) if not isinstance(held, str))
            case ast.Call():
                yield from self._called(node, depth)

    def _named(self, name: str, depth: int) -> list[Any]:
        if name in self._found:
            return self._found[name]
        # A name that depends on itself is unknown.
        self._found[name] = []
        found: list[Any] = []
        for source, steps in self._sources.get(name, []):
            values = self.of(source, depth)
            for step in steps:
                holders = [list(value) for value in values if isinstance(value, list | tuple | dict)]
                values = [item for held in holders for item in (held if step is None else held[step : step + 1])]
            found += values
        if all(UNKNOWN in _text(value) for value in found if not isinstance(value, list | tuple | dict)):
            if type(self._known.get(name)) in _PLAIN:
                found = [self._known[name]]
            elif name in self._parameters:
                found = [self._parameters[name]]
        self._found[name] = found[:_MOST_VALUES]
        return self._found[name]

    def _called(self, call: ast.Call, depth: int) -> Iterator[Any]:
        name, owner = last_name(call.func), getattr(call.func, "value", call.func)
        if function := self._own_function(call):
            for node in ast.walk(function):
                if isinstance(node, ast.Return):
                    yield from self.of(node.value, depth)
            return
        for args in self._each(call.args, depth):
            if last_name(owner) == "widgets" or name == "getArgument":
                yield self._parameters.get(args[0], UNKNOWN)
            elif name == "join" and last_name(owner) == "path" or name in ("str", "Path", "dedent"):
                yield posixpath.join(*map(_text, args))
            elif name in ("getenv", "get") and last_name(owner) in ("os", "environ"):
                yield args[1]
            elif name == "format":
                named = {str(keyword.arg): _text(self.of(keyword.value, depth)[0]) for keyword in call.keywords}
                plain = (text for text in self.of(owner, depth) if not _FIELD_WITH_FORMAT.search(text))
                yield from (text.format(*map(_text, args), **named) for text in plain)
            elif name in _PURE_METHODS:
                results = (getattr(held, name)(*args) for held in self.of(owner, depth) if held != UNKNOWN)
                yield from (list(result) if name in ("keys", "values", "items") else result for result in results)


def _text(value: object) -> str:
    return str(value) if isinstance(value, str | int | float) else UNKNOWN
