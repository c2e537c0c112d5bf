"""Aggregates and window functions."""

from typing import Any

from pyspark.sql.column import Column, ColumnOrName, call, column, literal
from pyspark.sql.functions._kinds import of_many, of_none, of_one, on, optional

count = of_one("count")
sum = of_one("sum")
avg = of_one("avg")
mean = of_one("avg")
min = of_one("min")
max = of_one("max")
median = of_one("median")
collect_list = of_one("collect_list")
collect_set = of_one("collect_set")
array_agg = of_one("array_agg")
count_if = of_one("count_if")
bool_and = of_one("bool_and")
bool_or = of_one("bool_or")
every = of_one("every")
some = of_one("some")
stddev = of_one("stddev")
std = of_one("std")
stddev_samp = of_one("stddev_samp")
stddev_pop = of_one("stddev_pop")
variance = of_one("variance")
var_samp = of_one("var_samp")
var_pop = of_one("var_pop")
grouping = of_one("grouping")
grouping_id = of_many("grouping_id")
row_number = of_none("row_number")
rank = of_none("rank")
dense_rank = of_none("dense_rank")
percent_rank = of_none("percent_rank")
cume_dist = of_none("cume_dist")


def count_distinct(col: ColumnOrName, *cols: ColumnOrName) -> Column:
    return call("count", *map(column, (col, *cols)), distinct=True)


def sum_distinct(col: ColumnOrName) -> Column:
    return call("sum", column(col), distinct=True)


countDistinct = count_distinct
sumDistinct = sum_distinct


def first(col: ColumnOrName, ignorenulls: bool = False) -> Column:
    return on("first", col, literal(ignorenulls))


def last(col: ColumnOrName, ignorenulls: bool = False) -> Column:
    return on("last", col, literal(ignorenulls))


def first_value(col: ColumnOrName, ignoreNulls: bool | Column | None = None) -> Column:
    return on("first_value", col, optional(ignoreNulls))


def last_value(col: ColumnOrName, ignoreNulls: bool | Column | None = None) -> Column:
    return on("last_value", col, optional(ignoreNulls))


def any_value(col: ColumnOrName, ignoreNulls: bool | Column | None = None) -> Column:
    return on("any_value", col, optional(ignoreNulls))


def max_by(col: ColumnOrName, ord: ColumnOrName) -> Column:
    return on("max_by", col, ord)


def min_by(col: ColumnOrName, ord: ColumnOrName) -> Column:
    return on("min_by", col, ord)


def lag(col: ColumnOrName, offset: int = 1, default: Any = None) -> Column:
    return on("lag", col, literal(offset), literal(default))


def lead(col: ColumnOrName, offset: int = 1, default: Any = None) -> Column:
    return on("lead", col, literal(offset), literal(default))


def ntile(n: int) -> Column:
    return call("ntile", literal(n))
