from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from pyspark import _engine
from pyspark._java import in_hash_order
from pyspark._missing import Partial, refuse
from pyspark.sql.column import Column, call, column, literal, nodes

if TYPE_CHECKING:
    from pyspark.sql.dataframe import DataFrame

_SYNONYMS = {"average": "avg", "mean": "avg", "std": "stddev", "size": "count"}

_KINDS = {"": "GroupBy", "rollup": "Rollup", "cube": "Cube"}

_MAX_PIVOT_VALUES = 1000


def _java_order(names: list[str]) -> list[str]:
    """A dict becomes a Java map, and that a Scala one."""
    return list(_engine.call("mapOrder", names=in_hash_order(names)) or ())


class GroupedData(Partial):
    def __init__(self, df: "DataFrame", keys: list[Column], grouping: str, pivot: list[Column] | None = None) -> None:
        # The grouping is rollup, cube or empty. A pivot is a column and then its values.
        self._df, self._keys, self._grouping, self._pivot = df, keys, grouping, pivot

    def __repr__(self) -> str:
        def typed(df: "DataFrame") -> list[str]:
            return [f"{name}: {kind}" for name, kind in df.dtypes]

        def listed(fields: list[str]) -> str:
            more = len(fields) - 2
            return ", ".join(fields[:2]) + (f" ... {more} more field{'s' * (more > 1)}" if more > 0 else "")

        # Spark knows the type only of a key that was taken from a DataFrame.
        keys = [typed(self._df.select(k))[0] if k._node["kind"] == "column" else k._text for k in self._keys]
        kind = "Pivot" if self._pivot else _KINDS[self._grouping]
        return f"GroupedData[grouping expressions: [{listed(keys)}], value: [{listed(typed(self._df))}], type: {kind}]"

    def pivot(self, pivot_col: str, values: list[Any] | None = None) -> "GroupedData":
        if self._pivot or self._grouping:
            refuse("A pivot after anything but groupBy")
        if values is None:
            found = self._df.select(pivot_col).distinct().orderBy(1).take(_MAX_PIVOT_VALUES + 1)
            values = [row[0] for row in found]
        if len(values) > _MAX_PIVOT_VALUES:
            refuse(f"A pivot with more than {_MAX_PIVOT_VALUES} values")
        return GroupedData(self._df, self._keys, "", [column(pivot_col), *map(literal, values)])

    def _of_numbers(self, name: str, cols: tuple[str, ...]) -> "DataFrame":
        numbers = self._df._ask("numericColumns", function=name, names=cols) or []
        return self._aggregate([call(name, column(number)) for number in numbers])

    def _aggregate(self, aggregates: Iterable[Column]) -> "DataFrame":
        args = {"keys": nodes(self._keys), "aggregates": nodes(aggregates)}
        if self._pivot:
            return self._df._then("pivot", column=self._pivot[0]._node, values=nodes(self._pivot[1:]), **args)
        return self._df._then("agg", grouping=self._grouping, **args)

    def agg(self, *exprs: Any) -> "DataFrame":
        assert exprs, "exprs should not be empty"
        if len(exprs) == 1 and isinstance(exprs[0], dict):
            functions = {name: _SYNONYMS.get(function.lower(), function.lower()) for name, function in exprs[0].items()}
            exprs = tuple(
                call(functions[n], column(n if n == "*" else self._df[n])) for n in _java_order(list(functions))
            )
        assert all(isinstance(e, Column) for e in exprs), "all exprs should be Column"
        return self._aggregate(exprs)

    def count(self) -> "DataFrame":
        return self.agg(call("count", literal(1)).alias("count"))

    def sum(self, *cols: str) -> "DataFrame":
        return self._of_numbers("sum", cols)

    def avg(self, *cols: str) -> "DataFrame":
        return self._of_numbers("avg", cols)

    mean = avg

    def min(self, *cols: str) -> "DataFrame":
        return self._of_numbers("min", cols)

    def max(self, *cols: str) -> "DataFrame":
        return self._of_numbers("max", cols)
