"""describe and summary."""

import math
from typing import TYPE_CHECKING

from pyspark._missing import refuse
from pyspark.errors import IllegalArgumentException
from pyspark.sql import types as T
from pyspark.sql.column import Column, call, column, literal

if TYPE_CHECKING:
    from pyspark.sql.dataframe import DataFrame

_ON_NUMBERS = {"mean": "avg", "stddev": "stddev_samp"}
# Below this, Spark's approximate percentiles are exact.
_EXACT_ROWS = 5000


def _statistic(df: "DataFrame", name: str, values: Column, numbers: Column) -> Column:
    if name in ("count", "min", "max"):
        return call(name, values)
    if name == "count_distinct":
        return call("count", values, distinct=True)
    if name in _ON_NUMBERS:
        return call(_ON_NUMBERS[name], numbers)
    if name == "approx_count_distinct":
        refuse(name)
    if not name.endswith("%"):
        raise IllegalArgumentException(f"{name} is no statistic.", "_LEGACY_ERROR_TEMP_2114")
    count = df.where(numbers.isNotNull()).count()
    if count >= _EXACT_ROWS:
        refuse(f"A percentile of {_EXACT_ROWS:,} values or more, which Spark estimates,")
    rank = max(1, math.ceil(float(name[:-1]) / 100 * count))
    return call("try_element_at", call("sort_array", call("collect_list", numbers)), literal(rank))


def summary(df: "DataFrame", statistics: list[str]) -> "DataFrame":
    fields = [field for field in df.schema if isinstance(field.dataType, T.NumericType | T.StringType)]
    renamed = df.toDF(*map(str, range(len(df.columns))))
    places = [place for place, field in enumerate(df.schema) if any(field is wanted for wanted in fields)]
    rows = []
    for name in statistics:
        cells = [literal(name)]
        for place, field in zip(places, fields, strict=True):
            values = column(str(place))
            numbers = values.try_cast("double") if isinstance(field.dataType, T.StringType) else values
            cells.append(_statistic(renamed, name.lower(), values, numbers).cast("string"))
        rows += cells
    # With no aggregate among them, the names alone would be repeated for each row.
    cells = [cell.alias(f"_{place}") for place, cell in enumerate(rows)]
    totals = renamed.agg(call("count", literal(1)), *cells)
    stacked = call("stack", literal(len(statistics)), *(column(f"_{place}") for place in range(len(rows))))
    return totals.select(stacked).toDF("summary", *(field.name for field in fields))
