"""The names that a notebook or the shell has without making them."""

import ast
from collections.abc import Iterable
from types import SimpleNamespace
from typing import Any, NoReturn

from pyspark import _engine
from pyspark._missing import absent, refuse
from pyspark.errors import PySparkException
from pyspark.sql import DataFrame, SparkSession, SQLContext

from joinlab import notebook


class InputWidgetNotDefined(PySparkException):
    pass


class Widgets:
    """Each is a parameter of the run."""

    def __init__(self) -> None:
        self._names: list[str] = []

    def text(self, name: str, defaultValue: str = "", label: str | None = None) -> None:
        self.dropdown(name, defaultValue, [])

    def dropdown(self, name: str, defaultValue: str, choices: Iterable[object], label: str | None = None) -> None:
        self._names.append(name)
        _engine.call("widget", name=name, default=str(defaultValue), choices=list(map(str, choices)))

    def combobox(self, name: str, defaultValue: str, choices: Iterable[object], label: str | None = None) -> None:
        self.text(name, defaultValue)

    multiselect = combobox

    def get(self, name: str) -> str:
        return self.getArgument(name)

    def getArgument(self, name: str, defaultValue: str | None = None) -> str:
        value: str | None = _engine.call("widget", name=name, default=defaultValue)
        if value is None:
            raise InputWidgetNotDefined(f"No value was given for the parameter {name}.")
        return value

    def getAll(self) -> dict[str, str]:
        return {name: self.get(name) for name in self._names} | dict(_engine.call("parameters") or {})

    def remove(self, name: str) -> None:
        """The page keeps its field."""

    def removeAll(self) -> None:
        """The page keeps its fields."""


class _Utilities(SimpleNamespace):
    def __init__(self, path: str, **members: object) -> None:
        super().__init__(_path=path, **members)

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return absent(f"{self._path}.{name}")


def _exit(value: object = None) -> NoReturn:
    raise SystemExit


def _idle(*args: object, **options: object) -> None:
    """Stands for a call that only prepares the machine or draws on the page."""


def _remove(dir: str, recurse: bool = False) -> bool:
    return bool(_engine.call("removePath", path=dir))


dbutils = _Utilities(
    "dbutils",
    widgets=Widgets(),
    notebook=_Utilities("dbutils.notebook", exit=_exit),
    library=_Utilities("dbutils.library", restartPython=_idle),
    # A secret only opens a connection, and none is made.
    secrets=_Utilities("dbutils.secrets", get=lambda *place, **named: "[REDACTED]"),
    fs=_Utilities("dbutils.fs", mkdirs=_idle, mount=_idle, unmount=_idle, refreshMounts=_idle, mounts=list, rm=_remove),
    jobs=_Utilities("dbutils.jobs", taskValues=_Utilities("dbutils.jobs.taskValues", set=_idle)),
)


def display(value: object = None, *options: object, **named: object) -> None:
    if isinstance(value, DataFrame):
        value.display()
    elif value is not None:
        print(value)


def _sql_cell(text: str, line: int) -> DataFrame | None:
    SparkSession.builder.getOrCreate()
    result = None
    for piece in _engine.call("statements", text=text, line=line):
        result = DataFrame("sql", text=piece["text"], firstLine=piece["line"])
    display(result)
    return result


def _starts_spark(node: ast.AST) -> bool:
    """A script that makes a context or picks a master must not find Spark running."""
    called = node.func if isinstance(node, ast.Call) else None
    return getattr(called, "id", getattr(called, "attr", None)) in ("SparkContext", "master")


def variables(tree: ast.AST) -> dict[str, object]:
    given: dict[str, object] = {
        "dbutils": dbutils,
        "display": display,
        "displayHTML": _idle,
        "getArgument": dbutils.widgets.getArgument,
        notebook.SQL_CELL: _sql_cell,
        notebook.OTHER_CELL: refuse,
    }
    names = [node for node in ast.walk(tree) if isinstance(node, ast.Name)]
    unmade = {name.id for name in names} - {name.id for name in names if isinstance(name.ctx, ast.Store)}
    if unmade & {"spark", "sc", "sqlContext"} and not any(map(_starts_spark, ast.walk(tree))):
        spark = SparkSession.builder.getOrCreate()
        given |= {"spark": spark, "sc": spark.sparkContext, "sqlContext": SQLContext(spark.sparkContext)}
    return given
