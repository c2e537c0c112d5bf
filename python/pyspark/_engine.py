"""The line to the engine: one request for each call, as JSON."""

import contextlib
import json
import sys
from collections.abc import Callable, Iterator
from types import FrameType
from typing import Any

from pyspark import _source
from pyspark.errors import _conditions

SCRIPT_FILE = "<script>"

_send: Callable[[str], str] | None = None
_is_in_task = False
# The requests that only help another, and so need not look for new variables.
_LOOK_UPS = {"column", "schema", "metadata", "parseType", "numericColumns", "mapOrder"}


class Held:
    """What the engine holds under an id."""

    _id: int
    _is_named = False


def connect(send: Callable[[str], str]) -> None:
    global _send
    _send = send


@contextlib.contextmanager
def in_task() -> Iterator[None]:
    """The engine is waiting for a UDF, and cannot take a request."""
    global _is_in_task
    _is_in_task = True
    try:
        yield
    finally:
        _is_in_task = False


def call(op: str, /, *inputs: int, **args: object) -> Any:
    """The inputs are the ids of the DataFrames that the call is on."""
    if _is_in_task:
        raise RuntimeError("Spark can only be used on the driver, and not within a UDF.")
    frame = script_frame()
    assert _send, "the host connects before a script runs"
    variables = [] if op in _LOOK_UPS else _new_variables(frame)
    line = _source.line_of_call(frame) if frame else 0
    request = {"op": op, "line": line, "inputs": inputs, "args": args, "variables": variables}
    reply = json.loads(_send(json.dumps(request)))
    if "error" in reply:
        raise _conditions.exception_for(reply["error"]["condition"], reply["error"]["message"], reply.get("exception"))
    return reply["value"]


def _new_variables(frame: FrameType | None) -> list[dict[str, object]]:
    """Finds the DataFrames that have got a name. A caller's name comes before that of a function's parameter."""
    scopes = []
    while frame:
        if frame.f_code.co_filename == SCRIPT_FILE and frame.f_locals is not frame.f_globals:
            scopes.append(frame.f_locals)
        frame = frame.f_back
    found: list[dict[str, object]] = []
    for scope in [vars(sys.modules["__main__"]), *reversed(scopes)]:
        owner = getattr(scope.get("self"), "__dict__", {})
        for name, value in [*scope.items(), *owner.items()]:
            if issubclass(type(value), Held) and not value._is_named and not name.startswith("_"):
                value._is_named = True
                found.append({"frame": value._id, "name": name})
    return found


def script_frame() -> FrameType | None:
    """The innermost frame of the user's own code."""
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_code.co_filename != SCRIPT_FILE:
        frame = frame.f_back
    return frame


def variable_of(value: object) -> str:
    """What the script calls a value, if anything."""
    frame = script_frame()
    return next((name for name, held in frame.f_locals.items() if held is value), "") if frame else ""
