import random
from collections.abc import Callable
from itertools import accumulate, pairwise
from typing import Any

from py4j.protocol import Py4JJavaError

from pyspark import _engine
from pyspark._missing import NotSupported, refuse
from pyspark.errors import (
    IllegalArgumentException,
    PySparkAttributeError,
    PySparkIndexError,
    PySparkTypeError,
    PySparkValueError,
)
from pyspark.rdd import RDD
from pyspark.sql._frame import Frame
from pyspark.sql._statistics import summary
from pyspark.sql.column import Column, ColumnOrName, checked, column, columns, literal, nodes
from pyspark.sql.group import GroupedData
from pyspark.sql.na import NO_VALUE, DataFrameNaFunctions

__all__ = ["DataFrame", "DataFrameNaFunctions"]

# From here on, Spark draws how often a row comes in another way.
_MOST_REPEATS = 40


def _seed(given: int | None) -> int:
    return random.SystemRandom().getrandbits(63) if given is None else int(given)


def _sql(text: str) -> Column:
    return Column(text, kind="sql", name=text)


def _frame_id(other: object) -> int:
    if not isinstance(other, DataFrame):
        raise AttributeError(f"'{type(other).__name__}' object has no attribute '_jdf'")
    return other._id


class DataFrame(Frame):
    __module__ = "pyspark.sql.classic.dataframe"
    # The DataFrame that this one only gives a hint or an alias to.
    _wrapped: "DataFrame | None" = None

    def __getitem__(self, item: Any) -> Any:
        if isinstance(item, int):
            return self[self.columns[item]]
        if isinstance(item, Column):
            return self.filter(item)
        if isinstance(item, list | tuple):
            return self.select(*item)
        if not isinstance(item, str):
            raise PySparkTypeError(
                "A DataFrame cannot be indexed by this.", "NOT_COLUMN_OR_FLOAT_OR_INT_OR_LIST_OR_STR"
            )
        if item == "*":
            return Column(item, kind="all", frame=self._id)
        return Column(self._ask("column", name=item), kind="column", frame=self._id, name=item)

    def __getattr__(self, name: str) -> Any:
        self._refuse_if_sparks(name)
        if name == "_id" or name not in self.columns:
            raise PySparkAttributeError(f"Attribute `{name}` is not supported.", "ATTRIBUTE_NOT_SUPPORTED")
        return self[name]

    def join(self, other: "DataFrame", on: Any = None, how: str | None = None) -> "DataFrame":
        keys = on if isinstance(on, list) else [on]
        call: dict[str, object] = {}
        if on is not None and isinstance(keys[0], str):
            if not all(isinstance(key, str) for key in keys):
                refuse("A list of both names and Columns as `on`")
            call["using"] = keys
        elif on is not None:
            assert isinstance(keys[0], Column), "on should be Column or list of Column"
            call["conditions"] = nodes(map(literal, keys))
        assert how is None or isinstance(how, str), "how should be a string"
        right = _frame_id(other)
        variables = [self._variable(), other._variable()]
        return self._then("join", right, how="inner" if how is None else how, variables=variables, **call)

    def lateralJoin(self, other: "DataFrame", on: Column | None = None, how: str | None = None) -> "DataFrame":
        conditions = [] if on is None else nodes([checked(on)])
        return self._then("lateralJoin", right=_frame_id(other), how=how or "inner", conditions=conditions)

    def _as_subquery(self, name: str, *values: Column) -> Column:
        try:
            shown = f"({repr(self).removeprefix('DataFrame')})"
        except NotSupported:  # With an outer() column, it has no schema yet.
            shown = "(...)"
        lead = f"({values[0]._text}) IN " if values else "EXISTS " * (name == "exists")
        return Column(lead + shown, kind="subquery", name=name, frame=self._id, args=nodes(values))

    def scalar(self) -> Column:
        return self._as_subquery("scalar")

    def exists(self) -> Column:
        return self._as_subquery("exists")

    def crossJoin(self, other: "DataFrame") -> "DataFrame":
        return self.join(other, how="cross")

    def hint(self, name: str, *parameters: Any) -> "DataFrame":
        if not isinstance(name, str):
            raise PySparkTypeError("A hint's name must be text.", "NOT_STR")
        values = parameters[0] if len(parameters) == 1 and isinstance(parameters[0], list) else parameters
        hinted = self._then("hint", name=name, parameters=nodes(map(literal, values)))
        hinted._wrapped = None if values else self
        return hinted

    def alias(self, alias: str) -> "DataFrame":
        assert isinstance(alias, str), "alias should be a string"
        aliased = self._then("alias", name=alias)
        aliased._wrapped = self
        return aliased

    def _variable(self) -> dict[str, Any]:
        """What the script calls this DataFrame, or else the one under its hints and aliases, and how many those are."""
        name = _engine.variable_of(self)
        if name or self._wrapped is None:
            return {"name": name, "wrappers": 0}
        inner = self._wrapped._variable()
        return {**inner, "wrappers": inner["wrappers"] + 1}

    def select(self, *cols: Any) -> "DataFrame":
        return self._then("select", columns=nodes(columns(cols)))

    def selectExpr(self, *expr: Any) -> "DataFrame":
        return self.select(*map(_sql, expr[0] if len(expr) == 1 and isinstance(expr[0], list) else expr))

    def filter(self, condition: ColumnOrName) -> "DataFrame":
        written = _sql(condition) if isinstance(condition, str) else column(condition)
        return self._then("filter", condition=written._node)

    where = filter

    def withColumn(self, colName: str, col: Column) -> "DataFrame":
        return self.withColumns({colName: checked(col)})

    def withColumns(self, *colsMap: dict[str, Column]) -> "DataFrame":
        assert len(colsMap) == 1
        if not isinstance(colsMap[0], dict):
            raise PySparkTypeError("withColumns takes a dict.", "NOT_DICT")
        return self._then("withColumns", aliases=nodes(column(value).alias(name) for name, value in colsMap[0].items()))

    def withColumnRenamed(self, existing: str, new: str) -> "DataFrame":
        return self.withColumnsRenamed({existing: new})

    def withColumnsRenamed(self, colsMap: dict[str, str]) -> "DataFrame":
        if not isinstance(colsMap, dict):
            raise PySparkTypeError("withColumnsRenamed takes a dict.", "NOT_DICT")
        return self._then("rename", existing=list(colsMap), new=list(colsMap.values()))

    def toDF(self, *cols: str) -> "DataFrame":
        if not all(isinstance(name, str) for name in cols):
            raise PySparkTypeError("toDF takes each name as an argument. For a list, write *names.", "NOT_LIST_OF_STR")
        return self._then("toDF", names=cols)

    def drop(self, *cols: ColumnOrName) -> "DataFrame":
        particular = [column(c) for c in cols if not isinstance(c, str)]
        return self._then("drop", names=[c for c in cols if isinstance(c, str)], columns=nodes(particular))

    def transform(self, func: Callable[..., "DataFrame"], *args: Any, **kwargs: Any) -> "DataFrame":
        result = func(self, *args, **kwargs)
        assert isinstance(result, DataFrame), (
            f"Func returned an instance of type [{type(result)}], should have been DataFrame."
        )
        return result

    @property
    def na(self) -> DataFrameNaFunctions:
        return DataFrameNaFunctions(self)

    def fillna(self, value: Any, subset: Any = None) -> "DataFrame":
        return self.na.fill(value, subset)

    def dropna(self, how: str = "any", thresh: int | None = None, subset: Any = None) -> "DataFrame":
        return self.na.drop(how, thresh, subset)

    def replace(self, to_replace: Any, value: Any = NO_VALUE, subset: Any = None) -> "DataFrame":
        return self.na.replace(to_replace, value, subset)

    def distinct(self) -> "DataFrame":
        return self.dropDuplicates()

    def dropDuplicates(self, subset: list[str] | None = None) -> "DataFrame":
        if not isinstance(subset, list | tuple | None):
            raise PySparkTypeError("subset must be a list of names.", "NOT_LIST_OR_TUPLE")
        if not all(isinstance(name, str) for name in subset or ()):
            raise PySparkTypeError("subset must hold names, not Columns.", "NOT_STR")
        return self._then("dropDuplicates", subset=subset)

    drop_duplicates = dropDuplicates

    def _by_place(self, key: Any) -> Column:
        """A number is the place of a column, from 1."""
        if not isinstance(key, int) or isinstance(key, bool):
            return column(key)
        if key < 1:
            raise PySparkIndexError("The places of columns count from 1.", "INDEX_NOT_POSITIVE")
        return column(self[key - 1])

    def _grouped(self, cols: tuple[Any, ...], grouping: str = "") -> GroupedData:
        keys = cols[0] if len(cols) == 1 and isinstance(cols[0], list) else cols
        return GroupedData(self, [self._by_place(key) for key in keys], grouping)

    def groupBy(self, *cols: Any) -> GroupedData:
        return self._grouped(cols)

    groupby = groupBy

    def rollup(self, *cols: Any) -> GroupedData:
        return self._grouped(cols, "rollup")

    def cube(self, *cols: Any) -> GroupedData:
        return self._grouped(cols, "cube")

    def agg(self, *exprs: Any) -> "DataFrame":
        return self.groupBy().agg(*exprs)

    def _sort_keys(self, cols: tuple[Any, ...], ascending: Any) -> list[dict[str, Any]]:
        if not cols:
            raise PySparkValueError("At least one column must be specified.", "CANNOT_BE_EMPTY")
        written = cols[0] if len(cols) == 1 and isinstance(cols[0], list) else cols
        if not all(isinstance(key, Column | int | str) for key in written):
            raise PySparkTypeError("A sort key must be a Column, a name or a place.", "NOT_COLUMN_OR_INT_OR_STR")
        keys = [self._by_place(-k).desc() if isinstance(k, int) and k < 0 else self._by_place(k) for k in written]
        if not isinstance(ascending, int | list):
            raise PySparkTypeError("ascending must be a bool or a list.", "NOT_BOOL_OR_LIST")
        directions = ascending if isinstance(ascending, list) else [ascending] * len(keys)
        return nodes(key if up else key.desc() for up, key in zip(directions, keys, strict=False))

    def orderBy(self, *cols: Any, **kwargs: Any) -> "DataFrame":
        return self._then("sort", keys=self._sort_keys(cols, kwargs.get("ascending", True)))

    sort = orderBy

    def sortWithinPartitions(self, *cols: Any, **kwargs: Any) -> "DataFrame":
        return self._then("sort", keys=self._sort_keys(cols, kwargs.get("ascending", True)), withinPartitions=True)

    def offset(self, num: int) -> "DataFrame":
        return self._then("offset", count=num)

    def _combine(self, operator: str, other: "DataFrame", distinct: bool) -> "DataFrame":
        return self._then("setOperation", _frame_id(other), operator=operator, all=not distinct)

    def union(self, other: "DataFrame") -> "DataFrame":
        return self._combine("Union", other, distinct=False)

    unionAll = union

    def unionByName(self, other: "DataFrame", allowMissingColumns: bool = False) -> "DataFrame":
        return self._then("unionByName", _frame_id(other), allowsMissing=allowMissingColumns)

    def intersect(self, other: "DataFrame") -> "DataFrame":
        return self._combine("Intersect", other, distinct=True)

    def intersectAll(self, other: "DataFrame") -> "DataFrame":
        return self._combine("Intersect", other, distinct=False)

    def subtract(self, other: "DataFrame") -> "DataFrame":
        return self._combine("Except", other, distinct=True)

    def exceptAll(self, other: "DataFrame") -> "DataFrame":
        return self._combine("Except", other, distinct=False)

    def repartition(self, numPartitions: int | ColumnOrName, *cols: Any) -> "DataFrame":
        if isinstance(numPartitions, int):
            return self._then("repartition", count=numPartitions, keys=nodes(columns(cols)))
        return self._then("repartition", keys=nodes(map(column, (numPartitions, *cols))))

    def coalesce(self, numPartitions: int) -> "DataFrame":
        return self._then("coalesce", count=numPartitions)

    def sample(self, withReplacement: Any = None, fraction: Any = None, seed: int | None = None) -> "DataFrame":
        if isinstance(withReplacement, float):
            withReplacement, fraction, seed = None, withReplacement, seed if fraction is None else fraction
        if not isinstance(withReplacement, bool | None) or not isinstance(fraction, float):
            raise PySparkTypeError("sample needs a fraction such as 0.1.", "NOT_BOOL_OR_FLOAT_OR_INT")
        if not fraction >= 0 or fraction > 1 and not withReplacement:
            raise IllegalArgumentException(f"requirement failed: a fraction cannot be {fraction}.")
        if fraction >= _MOST_REPEATS:
            refuse(f"A fraction of {_MOST_REPEATS} or more")
        return self._then("sample", upper=fraction, withReplacement=bool(withReplacement), seed=_seed(seed))

    def randomSplit(self, weights: list[float], seed: int | None = None) -> list["DataFrame"]:
        if any(weight < 0 for weight in weights):
            raise PySparkValueError("A weight cannot be negative.", "VALUE_NOT_POSITIVE")
        if not sum(weights):
            raise IllegalArgumentException("requirement failed: the sum of the weights must be positive.")
        # Each split reads the rows again, and must find them in the same order.
        plain = self.toDF(*map(str, range(len(self.columns)))) if len(set(self.columns)) < len(self.columns) else self
        keys = [plain[f"`{name.replace('`', '``')}`"] for name, kind in plain.dtypes if "map<" not in kind]
        ordered = plain.sortWithinPartitions(*keys) if keys else plain.cache()
        ordered = ordered if plain is self else ordered.toDF(*self.columns)
        total, drawn = list(accumulate(weights))[-1], _seed(seed)
        bounds = pairwise(accumulate((weight / total for weight in weights), initial=0.0))
        return [ordered._then("sample", lower=lower, upper=upper, seed=drawn) for lower, upper in bounds]

    def localCheckpoint(self, eager: bool = True, storageLevel: object = None) -> "DataFrame":
        return self._then("checkpoint")

    def checkpoint(self, eager: bool = True) -> "DataFrame":
        if self.sparkSession.sparkContext.getCheckpointDir() is None:
            raise Py4JJavaError("Checkpoint directory has not been set in the SparkContext")
        return self.localCheckpoint()

    def describe(self, *cols: Any) -> "DataFrame":
        return summary(self.select(*cols) if cols else self, ["count", "mean", "stddev", "min", "max"])

    def summary(self, *statistics: Any) -> "DataFrame":
        named = statistics[0] if len(statistics) == 1 and isinstance(statistics[0], list) else statistics
        return summary(self, list(named) or ["count", "mean", "stddev", "min", "25%", "50%", "75%", "max"])

    def toJSON(self, use_unicode: bool = True) -> RDD:
        return self.selectExpr("to_json(struct(*))").rdd.map(lambda row: row[0])
