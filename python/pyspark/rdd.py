"""RDDs, as far as joins need them. Their functions are Python's, so their rows stay in Python."""

import contextlib
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, reduce
from itertools import accumulate, chain, pairwise, product
from operator import add
from typing import TYPE_CHECKING, Any

from py4j.protocol import Py4JJavaError

from pyspark._missing import Partial, refuse
from pyspark._pairs import PairFunctions
from pyspark.errors import AnalysisException

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

Partitions = list[list[Any]]

MAX_PARTITIONS = 4096
_LARGEST_BATCH = 1024


def _check_count(partitions: int) -> None:
    if not 1 <= partitions <= MAX_PARTITIONS:
        refuse(f"An RDD of {partitions} partitions")


def batch_size(items: int, partitions: int) -> int:
    return max(1, min(items // partitions, _LARGEST_BATCH))


def slices(items: Sequence[Any], count: int) -> Partitions:
    """Cuts a range evenly, and a list into batches first."""
    _check_count(count)
    batch = 1 if isinstance(items, range) else batch_size(len(items), count)
    batches = -(-len(items) // batch)
    return [list(items[start:end]) for start, end in pairwise(i * batches // count * batch for i in range(count + 1))]


@contextlib.contextmanager
def _in_task() -> Iterator[None]:
    try:
        # What a task prints goes to its own log.
        with contextlib.redirect_stdout(sys.stderr):
            yield
    except Exception as error:
        raise Py4JJavaError(f"A task failed with {type(error).__name__}: {error}") from error


class RDD(PairFunctions, Partial):
    __module__ = "pyspark.core.rdd"
    # The count and the function by which its keys are known to be partitioned.
    _partitioner: tuple[int, Callable[[Any], int]] | None = None
    # How many items travel together, or None where that doubles from one batch to the next.
    _batch: int | None = None

    def __init__(self, compute: Callable[[], Partitions], count_partitions: Callable[[], int]) -> None:
        self._compute, self.getNumPartitions = compute, count_partitions

    def __class_getitem__(cls, element: object) -> type["RDD"]:
        return cls

    def mapPartitionsWithIndex(
        self, f: Callable[[int, Iterator[Any]], Iterable[Any]], preservesPartitioning: bool = False
    ) -> "RDD":
        def compute() -> Partitions:
            inputs = self._compute()
            with _in_task():
                return [list(f(index, iter(partition))) for index, partition in enumerate(inputs)]

        rdd = RDD(compute, self.getNumPartitions)
        rdd._partitioner = self._partitioner if preservesPartitioning else None
        return rdd

    def _reducers(self) -> int:
        from pyspark.context import SparkContext

        context = SparkContext.getOrCreate()
        is_set = context.getConf().contains("spark.default.parallelism")
        return context.defaultParallelism if is_set else self.getNumPartitions()

    def _shuffled(self, wanted: int | None, place_of: Callable[[Any], int]) -> "RDD":
        count = wanted or self._reducers()
        if self._partitioner == (count, place_of):
            return self
        _check_count(count)

        # Spark keeps the output of a shuffle, which also spares a loop of joins its earlier rounds.
        @cache
        def compute() -> Partitions:
            pairs = self.collect()
            partitions: Partitions = [[] for _ in range(count)]
            with _in_task():
                for key, value in pairs:
                    partitions[place_of(key) % count].append((key, value))
            return partitions

        rdd = RDD(compute, lambda: count)
        rdd._partitioner = count, place_of
        return rdd

    def union(self, other: "RDD") -> "RDD":
        if self._partitioner and self._partitioner == other._partitioner:
            rdd = RDD(lambda: list(map(add, self._compute(), other._compute())), self.getNumPartitions)
            rdd._partitioner = self._partitioner
            return rdd
        return RDD(
            lambda: self._compute() + other._compute(), lambda: self.getNumPartitions() + other.getNumPartitions()
        )

    __add__ = union

    def _batches(self) -> Iterator[Partitions]:
        for partition in self._compute():
            batches: Partitions = []
            start = 0
            while start < len(partition):
                batches.append(partition[start : start + (self._batch or 1 << len(batches))])
                start += len(batches[-1])
            yield batches

    def cartesian(self, other: "RDD") -> "RDD":
        def compute() -> Partitions:
            pairs = product(self._batches(), other._batches())
            return [[pair for batches in product(*sides) for pair in product(*batches)] for sides in pairs]

        return RDD(compute, lambda: self.getNumPartitions() * other.getNumPartitions())

    def mapPartitions(self, f: Callable[[Iterator[Any]], Iterable[Any]], preservesPartitioning: bool = False) -> "RDD":
        return self.mapPartitionsWithIndex(lambda _, items: f(items), preservesPartitioning)

    def map(self, f: Callable[[Any], Any], preservesPartitioning: bool = False) -> "RDD":
        return self.mapPartitions(lambda items: map(f, items), preservesPartitioning)

    def flatMap(self, f: Callable[[Any], Iterable[Any]], preservesPartitioning: bool = False) -> "RDD":
        return self.mapPartitions(lambda items: chain.from_iterable(map(f, items)), preservesPartitioning)

    def filter(self, f: Callable[[Any], bool]) -> "RDD":
        return self.mapPartitions(lambda items: filter(f, items), True)

    def keyBy(self, f: Callable[[Any], Any]) -> "RDD":
        return self.map(lambda item: (f(item), item))

    def glom(self) -> "RDD":
        return self.mapPartitions(lambda items: [list(items)])

    def zip(self, other: "RDD") -> "RDD":
        if self.getNumPartitions() != other.getNumPartitions():
            raise ValueError("Can only zip with RDD which has the same number of partitions")

        def compute() -> Partitions:
            pairs = list(zip(self._compute(), other._compute(), strict=True))
            if any(len(ours) != len(theirs) for ours, theirs in pairs):
                raise Py4JJavaError("Can only zip RDDs with same number of elements in each partition")
            return [list(zip(ours, theirs, strict=True)) for ours, theirs in pairs]

        return RDD(compute, self.getNumPartitions)

    def zipWithIndex(self) -> "RDD":
        starts = [0, *accumulate(map(len, self._compute()))]
        return self.mapPartitionsWithIndex(lambda p, items: ((item, i) for i, item in enumerate(items, starts[p])))

    def zipWithUniqueId(self) -> "RDD":
        count = self.getNumPartitions()
        return self.mapPartitionsWithIndex(lambda p, items: ((item, i * count + p) for i, item in enumerate(items)))

    def persist(self, storageLevel: object = None) -> "RDD":
        self._compute = cache(self._compute)
        return self

    cache = persist

    def unpersist(self, blocking: bool = False) -> "RDD":
        return self

    def foreach(self, f: Callable[[Any], object]) -> None:
        self.map(f).collect()

    def foreachPartition(self, f: Callable[[Iterator[Any]], object]) -> None:
        self.mapPartitions(lambda items: [f(items)]).collect()

    def toLocalIterator(self, prefetchPartitions: bool = False) -> Iterator[Any]:
        return iter(self.collect())

    def coalesce(self, numPartitions: int, shuffle: bool = False) -> "RDD":
        if numPartitions != 1:
            refuse("Dealing an RDD without keys into several partitions")
        return RDD(lambda: [self.collect()], lambda: 1)

    repartition = coalesce

    def saveAsTextFile(self, path: str, compressionCodecClass: str | None = None) -> None:
        try:
            self.map(lambda item: (str(item),)).toDF("value string").write.text(path)
        except AnalysisException as error:
            raise Py4JJavaError(f"FileAlreadyExistsException: {error}") from None

    def reduce(self, f: Callable[[Any, Any], Any]) -> Any:
        totals = self.mapPartitions(lambda items: [reduce(f, items, first) for first in items]).collect()
        if not totals:
            raise ValueError("Can not reduce() empty RDD")
        return reduce(f, totals)

    def max(self, key: Any = None) -> Any:
        return self.reduce(lambda a, b: max(a, b, key=key))

    def min(self, key: Any = None) -> Any:
        return self.reduce(lambda a, b: min(a, b, key=key))

    def top(self, num: int, key: Any = None) -> list[Any]:
        return sorted(self.collect(), key=key, reverse=True)[:num]

    def takeOrdered(self, num: int, key: Any = None) -> list[Any]:
        return sorted(self.collect(), key=key)[:num]

    def countByValue(self) -> dict[Any, int]:
        return self.keyBy(lambda item: item).countByKey()

    def collect(self) -> list[Any]:
        return list(chain.from_iterable(self._compute()))

    def count(self) -> int:
        return len(self.collect())

    def sum(self) -> Any:
        return sum(map(sum, self._compute()))

    def isEmpty(self) -> bool:
        return not self.collect()

    def take(self, num: int) -> list[Any]:
        return self.collect()[: max(num, 0)]

    def first(self) -> Any:
        for item in self.take(1):
            return item
        raise ValueError("RDD is empty")

    def toDF(self, schema: Any = None, sampleRatio: float | None = None) -> "DataFrame":
        from pyspark.sql import SparkSession

        return SparkSession.builder.getOrCreate().createDataFrame(self, schema, sampleRatio)
