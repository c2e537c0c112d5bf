"""Functions of arrays, maps and structs."""

from typing import Any

from pyspark._missing import refuse
from pyspark.sql.column import Column, ColumnOrName, literal
from pyspark.sql.functions._kinds import of_many, of_one, of_two, on, operand, optional

array = of_many("array", takes_list=True)
create_map = of_many("map", takes_list=True)
map_keys = of_one("map_keys")
map_values = of_one("map_values")
map_entries = of_one("map_entries")
struct = of_many("struct", takes_list=True)
named_struct = of_many("named_struct")
arrays_zip = of_many("arrays_zip")
explode = of_one("explode")
explode_outer = of_one("explode_outer")
inline = of_one("inline")
inline_outer = of_one("inline_outer")
stack = of_many("stack")
posexplode = of_one("posexplode")
posexplode_outer = of_one("posexplode_outer")
size = of_one("size")
cardinality = of_one("cardinality")
array_size = of_one("array_size")
array_distinct = of_one("array_distinct")
array_compact = of_one("array_compact")
array_min = of_one("array_min")
array_max = of_one("array_max")
flatten = of_one("flatten")
array_union = of_two("array_union")
array_intersect = of_two("array_intersect")
array_except = of_two("array_except")


def array_contains(col: ColumnOrName, value: Any) -> Column:
    return on("array_contains", col, literal(value))


def array_position(col: ColumnOrName, value: Any) -> Column:
    return on("array_position", col, literal(value))


def array_append(col: ColumnOrName, value: Any) -> Column:
    return on("array_append", col, literal(value))


def array_prepend(col: ColumnOrName, value: Any) -> Column:
    return on("array_prepend", col, literal(value))


def array_remove(col: ColumnOrName, element: Any) -> Column:
    return on("array_remove", col, literal(element))


def arrays_overlap(a1: ColumnOrName, a2: ColumnOrName) -> Column:
    return on("arrays_overlap", a1, a2)


def array_join(col: ColumnOrName, delimiter: str, null_replacement: str | None = None) -> Column:
    return on("array_join", col, literal(delimiter), optional(null_replacement))


def array_repeat(col: ColumnOrName, count: ColumnOrName | int) -> Column:
    return on("array_repeat", col, operand(count))


def element_at(col: ColumnOrName, extraction: Any) -> Column:
    return on("element_at", col, literal(extraction))


def try_element_at(col: ColumnOrName, extraction: ColumnOrName) -> Column:
    return on("try_element_at", col, extraction)


def get(col: ColumnOrName, index: ColumnOrName | int) -> Column:
    return on("get", col, operand(index))


def slice(x: ColumnOrName, start: ColumnOrName | int, length: ColumnOrName | int) -> Column:
    return on("slice", x, operand(start), operand(length))


def sequence(start: ColumnOrName, stop: ColumnOrName, step: ColumnOrName | None = None) -> Column:
    return on("sequence", start, stop, step)


def sort_array(col: ColumnOrName, asc: bool = True) -> Column:
    return on("sort_array", col, literal(asc))


def array_sort(col: ColumnOrName, comparator: object = None) -> Column:
    if comparator is not None:
        refuse("array_sort with a comparator")
    return on("array_sort", col)


def map_contains_key(col: ColumnOrName, value: Any) -> Column:
    return on("map_contains_key", col, literal(value))
