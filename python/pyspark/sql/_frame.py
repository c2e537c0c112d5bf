"""What a DataFrame is, and the calls on it that give something other than a DataFrame."""

import json
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from pyspark import _engine, _output
from pyspark._missing import Partial, refuse
from pyspark.errors import PySparkTypeError, PySparkValueError
from pyspark.rdd import RDD, Partitions
from pyspark.sql import types as T
from pyspark.sql._values import receiver
from pyspark.sql._writer import DataFrameWriter, DataFrameWriterV2
from pyspark.storagelevel import StorageLevel

if TYPE_CHECKING:
    from pyspark.sql.session import SparkSession


class Frame(Partial, _engine.Held):
    """A plan that the engine holds, and has already resolved."""

    isStreaming = False

    def __init__(self, op: str, /, *inputs: int, **args: object) -> None:
        self._id = _engine.call(op, *inputs, **args)
        self.is_cached = False
        self.storageLevel = StorageLevel.NONE

    def _then(self, op: str, /, *others: int, **args: object) -> Self:
        return type(self)(op, self._id, *others, **args)

    def _ask(self, op: str, /, **args: object) -> Any:
        return _engine.call(op, self._id, **args)

    @property
    def sparkSession(self) -> "SparkSession":
        from pyspark.sql.session import SparkSession

        return SparkSession.builder.getOrCreate()

    @cached_property
    def schema(self) -> T.StructType:
        schema = self._own_schema()
        for field, metadata in zip(schema, self._ask("metadata"), strict=True):
            field.metadata = json.loads(metadata or "{}")
        return schema

    def _own_schema(self) -> T.StructType:
        """A copy that the script cannot have changed."""
        schema: T.StructType = T._from_wire(self._ask("schema"))
        return schema

    @property
    def columns(self) -> list[str]:
        return self.schema.names

    @property
    def dtypes(self) -> list[tuple[str, str]]:
        return [(field.name, field.dataType.simpleString()) for field in self.schema]

    def __repr__(self) -> str:
        return f"DataFrame[{', '.join(f'{name}: {kind}' for name, kind in self.dtypes)}]"

    def printSchema(self, level: int | None = None) -> None:
        print(self._own_schema().treeString(level or 0))

    def show(self, n: int = 20, truncate: bool | int = True, vertical: bool = False) -> None:
        if not isinstance(n, int) or isinstance(n, bool):
            raise PySparkTypeError(f"n must be an int, not a {type(n).__name__}.", "NOT_INT")
        if not isinstance(vertical, bool):
            raise PySparkTypeError("vertical must be a bool.", "NOT_BOOL")
        try:
            width = 20 if truncate is True else int(truncate)
        except ValueError:
            raise PySparkTypeError("truncate must be a bool or an int.", "NOT_BOOL") from None
        print(self._ask("show", rows=n, truncate=width, vertical=vertical))

    def display(self, *options: object, **named: object) -> None:
        """As on Databricks, the rows go to the page and not to the output."""
        self._ask("display", after=_output.printed)

    def explain(self, extended: bool | str | None = None, mode: str | None = None) -> None:
        if extended is not None and mode is not None:
            raise PySparkValueError("Give extended or mode, not both.", "CANNOT_SET_TOGETHER")
        if not isinstance(extended, bool | str | None):
            raise PySparkTypeError("extended must be a bool or the name of a mode.", "NOT_BOOL_OR_STR")
        name = extended if isinstance(extended, str) else mode or ("extended" if extended else "simple")
        print(self._ask("explain", mode=name.lower()))

    def count(self) -> int:
        return int(self._ask("count"))

    def _rows(self, sent: list[Any]) -> list[T.Row]:
        return list(map(receiver(self._own_schema()), sent))

    def collect(self) -> list[T.Row]:
        return self._rows(self._ask("collect"))

    def toLocalIterator(self, prefetchPartitions: bool = False) -> Iterator[T.Row]:
        return iter(self.collect())

    def limit(self, num: int) -> Self:
        return self._then("limit", count=num)

    def take(self, num: int) -> list[T.Row]:
        return self.limit(num).collect()

    def tail(self, num: int) -> list[T.Row]:
        if num < 0:
            refuse("A negative tail")
        return self.collect()[-num:] if num else []

    def head(self, n: int | None = None) -> T.Row | list[T.Row] | None:
        return self.first() if n is None else self.take(n)

    def first(self) -> T.Row | None:
        return next(iter(self.take(1)), None)

    def isEmpty(self) -> bool:
        return not self._then("select").take(1)

    @cached_property
    def rdd(self) -> RDD:
        def compute() -> Partitions:
            answer = self._ask("partitions")
            rows = iter(self._rows(answer["rows"]))
            return [[next(rows) for _ in range(size)] for size in answer["sizes"]]

        return RDD(compute, lambda: int(self._ask("partitionCount")))

    def foreach(self, f: Callable[[T.Row], object]) -> None:
        self.rdd.foreach(f)

    def foreachPartition(self, f: Callable[[Iterator[T.Row]], object]) -> None:
        self.rdd.foreachPartition(f)

    @property
    def write(self) -> DataFrameWriter:
        return DataFrameWriter(self)

    def writeTo(self, table: str) -> DataFrameWriterV2:
        return DataFrameWriterV2(self, table)

    def cache(self) -> Self:
        return self.persist()

    def persist(self, storageLevel: StorageLevel = StorageLevel.MEMORY_AND_DISK_DESER) -> Self:
        if storageLevel != StorageLevel.NONE:
            self._ask("persist", storageLevel=storageLevel._in_plans())
        self.storageLevel, self.is_cached = self.storageLevel if self.is_cached else storageLevel, True
        return self

    def unpersist(self, blocking: bool = False) -> Self:
        self._ask("unpersist")
        self.storageLevel, self.is_cached = StorageLevel.NONE, False
        return self

    def createTempView(self, name: str) -> None:
        self._ask("createView", name=name)

    def createOrReplaceTempView(self, name: str) -> None:
        self._ask("createView", name=name, replaces=True)

    registerTempTable = createOrReplaceTempView

    def createGlobalTempView(self, name: str) -> None:
        self._ask("createView", name=name, isGlobal=True)

    def createOrReplaceGlobalTempView(self, name: str) -> None:
        self._ask("createView", name=name, isGlobal=True, replaces=True)
