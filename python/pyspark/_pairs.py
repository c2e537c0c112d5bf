"""The calls on an RDD of keys and values. Rows reach the partitions, and the order, that they do in Spark."""

import copy
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import product
from typing import TYPE_CHECKING, Any, cast

from pyspark._hashing import portable_hash
from pyspark.resultiterable import ResultIterable

if TYPE_CHECKING:
    from pyspark.rdd import RDD

Function = Callable[..., Any]


def _combined(pairs: Iterable[Any], start: Function, add: Function) -> Iterable[tuple[Any, Any]]:
    totals: dict[Any, Any] = {}
    for key, value in pairs:
        totals[key] = add(totals[key], value) if key in totals else start(value)
    return totals.items()


def _grouped(pairs: Iterable[Any]) -> Iterator[tuple[Any, ResultIterable]]:
    groups = defaultdict(list)
    for key, value in pairs:
        groups[key].append(value)
    return ((key, ResultIterable(values)) for key, values in groups.items())


def _same(value: Any) -> Any:
    return value


class PairFunctions:
    @property
    def _rdd(self) -> "RDD":
        return cast("RDD", self)

    def keys(self) -> "RDD":
        return self._rdd.map(lambda pair: pair[0])

    def values(self) -> "RDD":
        return self._rdd.map(lambda pair: pair[1])

    def mapValues(self, f: Function) -> "RDD":
        return self._rdd.map(lambda pair: (pair[0], f(pair[1])), preservesPartitioning=True)

    def flatMapValues(self, f: Function) -> "RDD":
        return self._rdd.flatMap(lambda pair: ((pair[0], value) for value in f(pair[1])), preservesPartitioning=True)

    def collectAsMap(self) -> dict[Any, Any]:
        return dict(self._rdd.collect())

    def countByKey(self) -> dict[Any, int]:
        return defaultdict(int, Counter(self.keys().collect()))

    def lookup(self, key: Any) -> list[Any]:
        return self._rdd.filter(lambda pair: pair[0] == key).values().collect()

    def partitionBy(self, numPartitions: int | None, partitionFunc: Function = portable_hash) -> "RDD":
        return self._rdd._shuffled(numPartitions, partitionFunc)

    def combineByKey(
        self, createCombiner: Function, mergeValue: Function, mergeCombiners: Function, numPartitions: int | None = None
    ) -> "RDD":
        # Spark's functions get copies, which they may change.
        local = self._rdd.mapPartitions(
            lambda pairs: _combined(pairs, lambda v: createCombiner(copy.copy(v)), mergeValue), True
        )
        return local.partitionBy(numPartitions).mapPartitions(
            lambda pairs: _combined(pairs, _same, mergeCombiners), True
        )

    def reduceByKey(self, func: Function, numPartitions: int | None = None) -> "RDD":
        return self.combineByKey(_same, func, func, numPartitions)

    def aggregateByKey(
        self, zeroValue: Any, seqFunc: Function, combFunc: Function, numPartitions: int | None = None
    ) -> "RDD":
        return self.combineByKey(
            lambda value: seqFunc(copy.deepcopy(zeroValue), value), seqFunc, combFunc, numPartitions
        )

    def foldByKey(self, zeroValue: Any, func: Function, numPartitions: int | None = None) -> "RDD":
        return self.aggregateByKey(zeroValue, func, func, numPartitions)

    def groupByKey(self, numPartitions: int | None = None) -> "RDD":
        return self.partitionBy(numPartitions).mapPartitions(_grouped, True)

    def groupBy(self, f: Function, numPartitions: int | None = None) -> "RDD":
        return self._rdd.keyBy(f).groupByKey(numPartitions)

    def distinct(self, numPartitions: int | None = None) -> "RDD":
        return self._rdd.map(lambda item: (item, None)).reduceByKey(lambda first, _: first, numPartitions).keys()

    def _cogrouped(self, others: list["RDD"], numPartitions: int | None) -> "RDD":
        def tagged(rdd: PairFunctions, side: int) -> "RDD":
            return rdd.mapValues(lambda value: (side, value))

        def by_side(values: Iterable[Any]) -> tuple[ResultIterable, ...]:
            return tuple(ResultIterable(v for tag, v in values if tag == side) for side in range(len(others) + 1))

        together = tagged(self, 0)
        for side, other in enumerate(others, 1):
            together = together.union(tagged(other, side))
        return together.groupByKey(numPartitions).mapValues(by_side)

    def cogroup(self, other: "RDD", numPartitions: int | None = None) -> "RDD":
        return self._cogrouped([other], numPartitions)

    def groupWith(self, other: "RDD", *others: "RDD") -> "RDD":
        return self._cogrouped([other, *others], None)

    def _joined(self, other: "RDD", numPartitions: int | None, pads_left: bool, pads_right: bool) -> "RDD":
        return self.cogroup(other, numPartitions).flatMapValues(
            lambda sides: product(sides[0].data or [None] * pads_left, sides[1].data or [None] * pads_right)
        )

    def join(self, other: "RDD", numPartitions: int | None = None) -> "RDD":
        return self._joined(other, numPartitions, pads_left=False, pads_right=False)

    def leftOuterJoin(self, other: "RDD", numPartitions: int | None = None) -> "RDD":
        return self._joined(other, numPartitions, pads_left=False, pads_right=True)

    def rightOuterJoin(self, other: "RDD", numPartitions: int | None = None) -> "RDD":
        return self._joined(other, numPartitions, pads_left=True, pads_right=False)

    def fullOuterJoin(self, other: "RDD", numPartitions: int | None = None) -> "RDD":
        return self._joined(other, numPartitions, pads_left=True, pads_right=True)

    def subtractByKey(self, other: "RDD", numPartitions: int | None = None) -> "RDD":
        return self.cogroup(other, numPartitions).flatMapValues(lambda sides: [] if sides[1] else sides[0])

    def subtract(self, other: "RDD", numPartitions: int | None = None) -> "RDD":
        mine, theirs = (rdd.map(lambda item: (item, True)) for rdd in (self._rdd, other))
        return mine.subtractByKey(theirs, numPartitions).keys()

    def intersection(self, other: "RDD") -> "RDD":
        mine, theirs = (rdd.map(lambda item: (item, None)) for rdd in (self._rdd, other))
        return mine.cogroup(theirs).filter(lambda pair: all(pair[1])).keys()

    def sortByKey(self, ascending: bool = True, numPartitions: int | None = None, keyfunc: Function = _same) -> "RDD":
        count, keys = numPartitions or self._rdd._reducers(), sorted(map(keyfunc, self.keys().collect()))
        # Spark takes these from a sample of the keys, which for a small RDD is all of them.
        bounds = [keys[len(keys) * (i + 1) // count] for i in range(count - 1) if keys]

        def partition_of(key: Any) -> int:
            place = bisect_left(bounds, keyfunc(key))
            return place if ascending else count - 1 - place

        return self.partitionBy(count, partition_of).mapPartitions(
            lambda pairs: sorted(pairs, key=lambda pair: keyfunc(pair[0]), reverse=not ascending), True
        )

    def sortBy(self, keyfunc: Function, ascending: bool = True, numPartitions: int | None = None) -> "RDD":
        return self._rdd.keyBy(keyfunc).sortByKey(ascending, numPartitions).values()
