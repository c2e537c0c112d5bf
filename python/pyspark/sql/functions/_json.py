"""JSON in a column of text."""

from typing import Any

from pyspark._missing import refuse
from pyspark.sql import types as T
from pyspark.sql.column import Column, ColumnOrName, call, column, literal


def _without_options(name: str, options: object) -> None:
    if options:
        refuse(f"{name} with options")


def from_json(col: ColumnOrName, schema: Any, options: dict[str, str] | None = None) -> Column:
    _without_options("from_json", options)
    if isinstance(schema, T.DataType):
        schema = Column(schema.simpleString(), kind="literal", type=schema._wire(), value=None)
    return call("from_json", column(col), literal(schema))


def to_json(col: ColumnOrName, options: dict[str, str] | None = None) -> Column:
    _without_options("to_json", options)
    return call("to_json", column(col))


def schema_of_json(json: Column | str, options: dict[str, str] | None = None) -> Column:
    _without_options("schema_of_json", options)
    return call("schema_of_json", literal(json))


def get_json_object(col: ColumnOrName, path: str) -> Column:
    return call("get_json_object", column(col), literal(path))


def json_tuple(col: ColumnOrName, *fields: str) -> Column:
    return call("json_tuple", column(col), *map(literal, fields))
