"""The parameters that a script asks for, and the command line that gives them to it."""

import ast
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from joinlab.values import UNKNOWN, Values, argument, last_name


@dataclass
class Parameter:
    name: str
    line: int
    default: str | None = None
    choices: list[str] = field(default_factory=list)
    # How the command line takes it: "option", "flag", "list" or "place".
    form: str = "option"

    def sent(self) -> dict[str, object]:
        return {"name": self.name, "line": self.line, "default": self.default, "choices": self.choices}


def declared(tree: ast.AST) -> list[Parameter]:
    values = Values(tree, {}, {})
    found = [parameter for node in ast.walk(tree) for parameter in _declared_by(node, values)]
    return sorted(found, key=lambda parameter: parameter.line)


def _declared_by(node: ast.AST, values: Values) -> Iterator[Parameter]:
    match node:
        case ast.Subscript(holder, ast.Constant(int(place))) if last_name(holder) == "argv" and place > 0:
            yield Parameter(str(place), node.lineno, form="place")
        case ast.Call(ast.Attribute(owner, method)) if last_name(owner) == "widgets":
            default = None if method == "get" else _written(values, argument(node, 1, "defaultValue"))
            choices = _choices(values, argument(node, 2, "choices")) if method == "dropdown" else []
            for name in values.texts(argument(node, 0, "name")) if not method.startswith("remove") else []:
                yield Parameter(name, node.lineno, default, choices)
        case ast.Call(ast.Attribute(_, "add_argument"), names):
            spellings = [text for name in names for text in values.texts(name)]
            if spellings:
                yield _argument(node, max(spellings, key=len), values)


def _argument(call: ast.Call, spelling: str, values: Values) -> Parameter:
    def option(name: str) -> str | None:
        return _written(values, argument(call, -1, name))

    name, choices = spelling.lstrip("-"), _choices(values, argument(call, -1, "choices"))
    if option("action") in ("store_true", "store_false"):
        return Parameter(name, call.lineno, "false", ["false", "true"], "flag")
    is_required = option("required") == "True" or name == spelling and option("nargs") not in ("?", "*")
    form = "place" if name == spelling else "list" if option("nargs") in ("+", "*") else "option"
    return Parameter(name, call.lineno, None if is_required else option("default") or "", choices, form)


def _written(values: Values, node: ast.expr | None) -> str | None:
    value = values.of(node)[0]
    return None if not isinstance(value, str | int | float) or UNKNOWN in str(value) else str(value)


def _choices(values: Values, node: ast.expr | None) -> list[str]:
    listed = values.of(node)[0]
    return list(map(str, listed)) if isinstance(listed, tuple) and UNKNOWN not in listed else []


def command_line(parameters: list[Parameter], given: Mapping[str, str]) -> list[str]:
    """Those that go by place come first, and the rest as --name value."""
    forms = {parameter.name: parameter.form for parameter in parameters}
    placed = [name for name in forms if forms[name] == "place" and not name.isdecimal() and name in given]
    placed += sorted(filter(str.isdecimal, given), key=int)
    words = ["script.py", *(given[name] for name in placed)]
    for name, value in given.items():
        option = f"-{name}" if len(name) == 1 and name in forms else f"--{name}"
        if forms.get(name) == "flag":
            words += [option] * (value.lower() == "true")
        elif name not in placed:
            words += [option, *(value.split() if forms.get(name) == "list" else [value])]
    return words
