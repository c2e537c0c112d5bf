"""Spark pickles a UDF when it is first used, with the values that it then sees. This copy has the same effect."""

import copy
import dis
import pickle
from collections.abc import Iterator
from contextlib import suppress
from types import CellType, CodeType, FunctionType
from typing import Any

from pyspark import _engine

_ON_THE_DRIVER = {"DataFrame", "RDD", "SparkSession", "SparkContext"}


def _globals_of(code: CodeType) -> Iterator[str]:
    yield from (step.argval for step in dis.get_instructions(code) if step.opname == "LOAD_GLOBAL")
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _globals_of(constant)


def frozen(value: Any, copies: dict[int, Any]) -> Any:
    if id(value) in copies:
        return copies[id(value)]
    if type(value).__name__ in _ON_THE_DRIVER and type(value).__module__.startswith("pyspark"):
        raise pickle.PicklingError(f"A UDF cannot use a {type(value).__name__}. Join with it, or collect it first.")
    if not isinstance(value, FunctionType) or value.__code__.co_filename != _engine.SCRIPT_FILE:
        # What cannot be copied, such as a module, is shared.
        with suppress(Exception):
            return copy.deepcopy(value, copies)
        return value
    code, cells = value.__code__, tuple(CellType() for _ in value.__closure__ or ())
    scope = {name: value.__globals__[name] for name in ("__builtins__", "__name__")}
    function = copies[id(value)] = FunctionType(code, scope, value.__name__, None, cells)
    function.__defaults__, function.__kwdefaults__ = frozen((value.__defaults__, value.__kwdefaults__), copies)
    for name in set(_globals_of(code)) & value.__globals__.keys():
        scope[name] = frozen(value.__globals__[name], copies)
    for cell, original in zip(cells, value.__closure__ or (), strict=True):
        with suppress(ValueError):  # A cell may still be empty.
            cell.cell_contents = frozen(original.cell_contents, copies)
    return function
