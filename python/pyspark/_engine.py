"""The line to the engine: one request for each call, as JSON."""

import json
import sys
from collections.abc import Callable
from types import FrameType
from typing import Any

from pyspark.errors import _conditions

SCRIPT_FILE = "<script>"

_send: Callable[[str], str] | None = None


def connect(send: Callable[[str], str]) -> None:
    global _send
    _send = send


def call(op: str, /, *inputs: int, **args: object) -> Any:
    """The inputs are the ids of the DataFrames that the call is on."""
    frame = script_frame()
    assert _send, "the host connects before a script runs"
    request = {"op": op, "line": frame.f_lineno if frame else 0, "inputs": inputs, "args": args}
    reply = json.loads(_send(json.dumps(request)))
    if "error" in reply:
        raise _conditions.exception_for(reply["error"]["condition"], reply["error"]["message"], reply.get("exception"))
    return reply["value"]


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
