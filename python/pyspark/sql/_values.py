"""Python's values as the engine takes and gives them. Python runs in UTC, whatever the session's zone."""

import datetime as dt
import math
from collections.abc import Callable
from decimal import Decimal
from typing import Any

from pyspark._java import as_unpickled, in_hash_order
from pyspark._missing import refuse
from pyspark.errors import AnalysisException, PySparkTypeError, PySparkValueError
from pyspark.sql import types as T
from pyspark.sql._row import named_row

Converter = Callable[[Any], Any]

_EPOCH = dt.datetime(1970, 1, 1)
_MICROSECOND = dt.timedelta(microseconds=1)
BITS: dict[type, int] = {T.ByteType: 8, T.ShortType: 16, T.IntegerType: 32, T.LongType: 64}


def _micros(moment: dt.datetime) -> int:
    return (moment.replace(tzinfo=None) - _EPOCH - (moment.utcoffset() or dt.timedelta())) // _MICROSECOND


def _days(day: dt.date) -> int:
    return day.toordinal() - _EPOCH.toordinal()


def _java_text(value: object) -> str:
    """Any value suits a string column, where Java's way of printing it counts."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, str | int | Decimal) or isinstance(value, float) and (not value or 1e-3 <= abs(value) < 1e7):
        return str.__str__(value) if isinstance(value, str) else str(value)
    if isinstance(value, float) and math.isnan(value):
        return "NaN"
    refuse(f"The {type(value).__name__} {value!r} in a string column")


# What each type accepts, and how it is sent.
SENT: dict[type, tuple[Any, Converter]] = {
    T.NullType: (type(None), lambda _: None),
    T.StringType: (object, _java_text),
    T.BooleanType: (bool, bool),
    T.FloatType: (float, float.__repr__),
    T.DoubleType: (float, float.__repr__),
    T.DecimalType: (Decimal, str),
    T.DateType: (dt.date, _days),
    T.TimestampType: (dt.datetime, _micros),
    T.TimestampNTZType: (dt.datetime, lambda moment: _micros(moment.replace(tzinfo=None))),
    T.DayTimeIntervalType: (dt.timedelta, lambda length: length // _MICROSECOND),
    T.BinaryType: (bytes | bytearray, lambda content: content.hex()),
}


def sender(field: T.StructField, verifies: bool) -> Converter:
    """Unless it verifies, a value of the wrong type becomes NULL, as in Spark."""
    accepted, convert = _conversion(field, verifies)
    with_name = "_WITH_NAME" if field.name else ""
    subject = f"The field {field.name}" if field.name else "A row"

    def send(value: Any) -> Any:
        if value is None:
            if not field.nullable:
                raise PySparkValueError(f"{subject} is not nullable, but got None.", "FIELD_NOT_NULLABLE" + with_name)
            return None
        if isinstance(value, accepted) or isinstance(field.dataType, T.StructType) and hasattr(value, "__dict__"):
            return convert(value)
        if verifies:
            raise PySparkTypeError(
                f"{subject} is {field.dataType}, which does not accept the {type(value).__name__} {value!r}.",
                "FIELD_DATA_TYPE_UNACCEPTABLE" + with_name,
            )
        if isinstance(field.dataType, T.DateType | T.TimestampType | T.ArrayType | T.MapType | T.StructType):
            refuse(f"The {type(value).__name__} {value!r} in a column of {field.dataType.simpleString()}")
        return None

    return send


def _conversion(field: T.StructField, verifies: bool) -> tuple[Any, Converter]:
    kind = field.dataType
    if isinstance(kind, T.ArrayType):
        element = sender(T.StructField(f"element in {field.name}", kind.elementType, kind.containsNull), verifies)
        return list | tuple, lambda values: [element(value) for value in values]
    if isinstance(kind, T.MapType):
        entry = _record_sender(kind._entry(), "_WITH_NAME", verifies)
        return dict, lambda items: [entry((key, items[key])) for key in as_unpickled(items)]
    if isinstance(kind, T.StructType):
        return tuple | list | dict, _record_sender(kind, "_WITH_NAME" if field.name else "", verifies)
    if type(kind) not in BITS:
        return SENT.get(type(kind)) or (object, lambda _: _refuse_values(kind))
    limit = 1 << BITS[type(kind)] - 1

    def whole(value: int) -> int | None:
        if -limit <= value < limit:
            return None if isinstance(value, bool) else int(value)
        if verifies:
            raise PySparkValueError(f"{value} is outside the range of {kind.simpleString()}.", "VALUE_OUT_OF_BOUNDS")
        refuse(f"The number {value} in a column of {kind.simpleString()}")

    return int, whole


def _refuse_values(kind: T.DataType) -> None:
    if isinstance(kind, T.CharType | T.VarcharType):
        raise AnalysisException(
            "Spark takes CHAR and VARCHAR only for a column of CREATE TABLE.", "UNSUPPORTED_CHAR_OR_VARCHAR_AS_STRING"
        )
    refuse(f"A Python value of the type {kind.simpleString()}")


def _record_sender(schema: T.StructType, with_name: str, verifies: bool) -> Converter:
    names, senders = schema.names, [sender(field, verifies) for field in schema]

    def send(record: Any) -> list[Any]:
        if not isinstance(record, tuple | list):
            record = list(map((record if isinstance(record, dict) else vars(record)).get, names))
        if len(record) != len(names):
            raise PySparkValueError(
                f"A row has {len(record)} values, but there are {len(names)} fields.",
                "FIELD_STRUCT_LENGTH_MISMATCH" + with_name,
            )
        return [convert(value) for convert, value in zip(senders, record, strict=True)]

    return send


def receiver(kind: T.DataType) -> Converter:
    convert = _reception(kind)
    return lambda value: None if value is None else convert(value)


def _reception(kind: T.DataType) -> Converter:
    if isinstance(kind, T.StructType):
        names, parts = kind.names, [receiver(field.dataType) for field in kind]
        return lambda values: named_row(names, [part(value) for part, value in zip(parts, values, strict=True)])
    if isinstance(kind, T.ArrayType):
        element = receiver(kind.elementType)
        return lambda values: [element(value) for value in values]
    if isinstance(kind, T.MapType):
        entry = receiver(kind._entry())
        return lambda entries: _as_dict(dict(map(entry, entries)))
    return _RECEIVED.get(type(kind), lambda value: value)


def _as_dict(items: dict[Any, Any]) -> dict[Any, Any]:
    return {key: items[key] for key in in_hash_order(items, len(items))}


_RECEIVED: dict[type, Converter] = {
    T.FloatType: float,
    T.DoubleType: float,
    T.DecimalType: Decimal,
    T.DateType: lambda days: _EPOCH.date() + dt.timedelta(days),
    T.TimestampType: lambda micros: _EPOCH + micros * _MICROSECOND,
    T.TimestampNTZType: lambda micros: _EPOCH + micros * _MICROSECOND,
    T.DayTimeIntervalType: lambda micros: micros * _MICROSECOND,
    T.YearMonthIntervalType: lambda _: _refuse_values(T.YearMonthIntervalType()),
    T.BinaryType: bytes.fromhex,
}
