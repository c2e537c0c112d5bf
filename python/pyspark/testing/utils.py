"""The assertions of pyspark.testing."""

import math
from decimal import Decimal
from itertools import zip_longest
from typing import Any

from pyspark.errors import PySparkAssertionError, PySparkTypeError
from pyspark.sql import Column, DataFrame
from pyspark.sql import types as T
from pyspark.sql.functions import when


def _same_type(a: T.DataType, b: T.DataType) -> bool:
    """Ignores what may be NULL."""
    if isinstance(a, T.StructType) and isinstance(b, T.StructType):
        return a.names == b.names and all(_same_type(x.dataType, y.dataType) for x, y in zip(a, b, strict=True))
    if isinstance(a, T.ArrayType) and isinstance(b, T.ArrayType):
        return _same_type(a.elementType, b.elementType)
    if isinstance(a, T.MapType) and isinstance(b, T.MapType):
        return _same_type(a.keyType, b.keyType) and _same_type(a.valueType, b.valueType)
    return a == b


def assertSchemaEqual(
    actual: T.StructType,
    expected: T.StructType,
    ignoreNullable: bool = True,
    ignoreColumnOrder: bool = False,
    ignoreColumnName: bool = False,
) -> None:
    if not isinstance(actual, T.StructType) or not isinstance(expected, T.StructType):
        raise PySparkTypeError("Both schemas must be StructTypes.", "NOT_STRUCT")

    def prepared(schema: T.StructType) -> T.StructType:
        fields = sorted(schema, key=lambda field: field.name) if ignoreColumnOrder else list(schema)
        if ignoreColumnName:
            fields = [T.StructField(str(i), field.dataType, field.nullable) for i, field in enumerate(fields)]
        return T.StructType(fields)

    got, wanted = prepared(actual), prepared(expected)
    if not (_same_type(got, wanted) if ignoreNullable else got == wanted):
        raise PySparkAssertionError(f"The schemas differ.\nactual:   {got}\nexpected: {wanted}", "DIFFERENT_SCHEMA")


def _is_close(a: Any, b: Any, rtol: float, atol: float) -> bool:
    if isinstance(a, list | T.Row) and isinstance(b, list | T.Row) and isinstance(a, list) == isinstance(b, list):
        return len(a) == len(b) and all(_is_close(x, y, rtol, atol) for x, y in zip(a, b, strict=True))
    if isinstance(a, dict) and isinstance(b, dict):
        return a.keys() == b.keys() and all(_is_close(a[key], b[key], rtol, atol) for key in a)
    if isinstance(a, float) and isinstance(b, float):
        # Like Spark, this lets NaN pass for any number.
        return math.isnan(a - b) or abs(a - b) <= atol + rtol * abs(b)
    if isinstance(a, Decimal) and isinstance(b, Decimal):
        return abs(a - b) <= Decimal(atol) + Decimal(rtol) * abs(b)
    return bool(a == b)


def _as_text(values: Column) -> Column:
    """A whole number loses its fraction. As in Spark, that test fails on text with ANSI on."""
    is_whole = values.cast("float").isNotNull() & (values.cast("float") == values.cast("int"))
    return when(is_whole, values.cast("int").cast("string")).otherwise(values.cast("string"))


def assertDataFrameEqual(
    actual: Any,
    expected: Any,
    checkRowOrder: bool = False,
    rtol: float = 1e-5,
    atol: float = 1e-8,
    ignoreNullable: bool = True,
    ignoreColumnOrder: bool = False,
    ignoreColumnName: bool = False,
    ignoreColumnType: bool = False,
    maxErrors: int | None = None,
    showOnlyDiff: bool = False,
    includeDiffRows: bool = False,
) -> None:
    if actual is None and expected is None:
        return
    if not isinstance(actual, DataFrame | list) or not isinstance(expected, DataFrame | list):
        raise PySparkAssertionError("Each side must be a DataFrame or a list of rows.", "INVALID_TYPE_DF_EQUALITY_ARG")

    def prepared(df: Any) -> Any:
        if ignoreColumnOrder:
            df = df.select(*sorted(df.columns))
        if ignoreColumnName:
            df = df.toDF(*map(str, range(len(df.columns))))
        if ignoreColumnType:
            df = df.withColumns({name: _as_text(df[name]) for name in df.columns})
        return df

    sides = [prepared(actual), prepared(expected)]
    if all(isinstance(side, DataFrame) for side in sides):
        assertSchemaEqual(sides[0].schema, sides[1].schema, ignoreNullable)
    rows = [side.collect() if isinstance(side, DataFrame) else side for side in sides]
    pairs = zip_longest(*(side if checkRowOrder else sorted(side, key=str) for side in rows))
    if different := [(got, wanted) for got, wanted in pairs if not _is_close(got, wanted, rtol, atol)][:maxErrors]:
        lines = "".join(f"\nactual:   {got}\nexpected: {wanted}" for got, wanted in different)
        error = PySparkAssertionError(f"The rows differ.{lines}", "DIFFERENT_ROWS")
        vars(error)["data"] = different if includeDiffRows else None
        raise error
