"""Finds a schema from Python's values, by PySpark's rules."""

import datetime as dt
from collections.abc import Iterable
from decimal import Decimal
from functools import reduce
from typing import Any

from pyspark._missing import refuse
from pyspark.errors import PySparkTypeError, PySparkValueError
from pyspark.sql import types as T

SCALARS: dict[type, T.DataType] = {
    type(None): T.NullType(),
    bool: T.BooleanType(),
    int: T.LongType(),
    float: T.DoubleType(),
    str: T.StringType(),
    Decimal: T.DecimalType(38, 18),
    dt.date: T.DateType(),
    dt.datetime: T.TimestampType(),
    dt.timedelta: T.DayTimeIntervalType(),
    bytes: T.BinaryType(),
    bytearray: T.BinaryType(),
}


def schema_of(rows: Iterable[Any], names: list[str]) -> T.StructType:
    return reduce(_merge_structs, (_row_type(row, names) for row in rows))


def check_determined(schema: T.StructType) -> None:
    if has_void(schema):
        raise PySparkValueError(
            "A column holds only None, so its type is unknown. Give a schema.", "CANNOT_DETERMINE_TYPE"
        )


def has_void(kind: T.DataType) -> bool:
    if isinstance(kind, T.StructType):
        return any(has_void(field.dataType) for field in kind)
    if isinstance(kind, T.MapType):
        return has_void(kind._entry())
    return has_void(kind.elementType) if isinstance(kind, T.ArrayType) else isinstance(kind, T.NullType)


def _row_type(row: Any, names: list[str]) -> T.StructType:
    items: Iterable[tuple[str, Any]]
    if isinstance(row, tuple | list):
        own = vars(row).get("__fields__") if isinstance(row, T.Row) else getattr(row, "_fields", None)
        items = zip(own or [*names, *(f"_{i + 1}" for i in range(len(names), len(row)))], row, strict=False)
    elif isinstance(row, dict) or hasattr(row, "__dict__"):
        items = sorted((row if isinstance(row, dict) else vars(row)).items())
    else:
        raise PySparkTypeError(
            f"A row cannot be a {type(row).__name__}. For one column, write each row as (value,).",
            "CANNOT_INFER_SCHEMA_FOR_TYPE",
        )
    return T.StructType([T.StructField(name, _field_type(name, value)) for name, value in items])


def _field_type(name: str, value: Any) -> T.DataType:
    try:
        return _value_type(value)
    except TypeError as error:
        raise PySparkTypeError(
            f"The type of the field `{name}` cannot be found.", "CANNOT_INFER_TYPE_FOR_FIELD"
        ) from error


def _value_type(value: Any) -> T.DataType:
    if type(value) in SCALARS:
        return SCALARS[type(value)]
    if isinstance(value, dt.time):
        refuse("A column of the type time")
    if isinstance(value, list):
        return T.ArrayType(_common_type(value))
    if isinstance(value, dict):
        return T.MapType(_common_type(value), _common_type(value.values()))
    return _row_type(value, [])


def _common_type(values: Iterable[Any]) -> T.DataType:
    return reduce(_merge, map(_value_type, values), SCALARS[type(None)])


def _merge(a: T.DataType, b: T.DataType) -> T.DataType:
    if isinstance(a, T.StructType) and isinstance(b, T.StructType):
        return _merge_structs(a, b)
    if isinstance(a, T.ArrayType) and isinstance(b, T.ArrayType):
        return T.ArrayType(_merge(a.elementType, b.elementType))
    if isinstance(a, T.MapType) and isinstance(b, T.MapType):
        return T.MapType(_merge(a.keyType, b.keyType), _merge(a.valueType, b.valueType))
    for winner, other in (a, b), (b, a):
        if other in (winner, T.NullType()) or isinstance(winner, T.StringType) and isinstance(other, T.AtomicType):
            return winner
    raise PySparkTypeError(f"One column holds both {a} and {b}.", "CANNOT_MERGE_TYPE")


def _merge_structs(a: T.StructType, b: T.StructType) -> T.StructType:
    if a.fields == b.fields:
        return a
    others = {field.name: field.dataType for field in b}
    merged = [T.StructField(field.name, _merge(field.dataType, others.get(field.name, T.NullType()))) for field in a]
    return T.StructType(merged + [field for field in b if field.name not in a.names])


def as_inferred(value: Any, kind: T.DataType) -> Any:
    """Makes text of the other values in a column that was found to hold strings."""
    if value is None or isinstance(value, str):
        return value
    if isinstance(kind, T.StringType):
        return str(value).lower() if isinstance(value, bool) else str(value)
    if isinstance(kind, T.ArrayType):
        return [as_inferred(element, kind.elementType) for element in value]
    if isinstance(kind, T.MapType):
        return {as_inferred(key, kind.keyType): as_inferred(item, kind.valueType) for key, item in value.items()}
    if not isinstance(kind, T.StructType):
        return value
    if not isinstance(value, tuple | list):
        value = list(map((value if isinstance(value, dict) else vars(value)).get, kind.names))
    if len(value) < len(kind):
        refuse("A row that is shorter than the others, for which Spark fails in a task,")
    return [as_inferred(part, field.dataType) for part, field in zip(value, kind, strict=False)]
