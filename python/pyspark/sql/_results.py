"""What Spark makes of a UDF's result. It checks nothing: a value of the wrong type is NULL."""

import datetime as dt
import math
from decimal import Decimal
from typing import Any

from pyspark._java import as_unpickled
from pyspark.sql import types as T
from pyspark.sql._values import BITS, SENT, Converter


def result_sender(kind: T.DataType) -> Converter:
    convert = _conversion(kind)
    return lambda value: None if value is None else convert(value)


def _conversion(kind: T.DataType) -> Converter:
    if isinstance(kind, T.ArrayType):
        element = result_sender(kind.elementType)
        return lambda values: list(map(element, values)) if isinstance(values, list | tuple) else None
    if isinstance(kind, T.MapType):
        entry = _record(kind._entry())
        return lambda items: [entry((k, items[k])) for k in as_unpickled(items)] if isinstance(items, dict) else None
    if isinstance(kind, T.StructType):
        return _record(kind)
    if isinstance(kind, T.StringType):
        return _text
    if type(kind) in BITS:
        half = 1 << BITS[type(kind)] - 1
        return lambda value: (value + half) % (2 * half) - half if _is_long(value) else None
    accepted, convert = SENT[type(kind)]
    if accepted in (dt.date, dt.datetime):
        # As in Spark, any other value fails here.
        return convert
    return lambda value: convert(value) if isinstance(value, accepted) else None


def _is_long(value: object) -> bool:
    return isinstance(value, int) and not isinstance(value, bool) and -(1 << 63) <= value < 1 << 63


def _record(schema: T.StructType) -> Converter:
    names, senders = schema.names, [result_sender(field.dataType) for field in schema]

    def send(record: Any) -> list[Any]:
        if not isinstance(record, tuple | list):
            record = list(map((record if isinstance(record, dict) else vars(record)).get, names))
        return [convert(value) for convert, value in zip(senders, record, strict=True)]

    return send


def _text(value: object) -> str:
    """Java's toString."""
    if isinstance(value, list):
        return "[" + ", ".join("null" if item is None else _text(item) for item in value) + "]"
    if isinstance(value, float) and math.isfinite(value) and value and not 1e-3 <= abs(value) < 1e7:
        _, digits, exponent = Decimal(repr(value)).normalize().as_tuple()
        fraction = "".join(map(str, digits[1:])) or "0"
        return f"{'-' * (value < 0)}{digits[0]}.{fraction}E{int(exponent) + len(digits) - 1}"
    text: str = SENT[T.StringType][1](value)
    return text
