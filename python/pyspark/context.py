import re
from collections.abc import Iterable
from functools import reduce
from typing import Any, ClassVar, NoReturn

from pyspark import _engine
from pyspark._missing import Partial, refuse
from pyspark.conf import SparkConf
from pyspark.errors import PySparkValueError
from pyspark.rdd import RDD, batch_size, slices
from pyspark.version import __version__

_PARALLELISM = "spark.default.parallelism"
_DEFAULT_CORES = 4


def _cores(master: str) -> int:
    counted = re.fullmatch(r"local(?:\[(\d+)(?:\s*,\s*\d+)?\])?", master)
    return int(counted[1] or 1) if counted else _DEFAULT_CORES


class Broadcast(Partial):
    def __init__(self, value: object) -> None:
        self.value = value

    def __deepcopy__(self, copies: object) -> "Broadcast":
        return self

    def destroy(self, blocking: bool = False) -> None:
        pass

    def unpersist(self, blocking: bool = False) -> None:
        pass


class _JavaContext:
    """Jobs only reach it to give Hadoop their credentials, and no connection is made."""

    def __init__(self) -> None:
        self._hadoop = SparkConf()

    def hadoopConfiguration(self) -> SparkConf:
        return self._hadoop

    def __getattr__(self, name: str) -> NoReturn:
        refuse(f"SparkContext._jsc.{name}")


class SparkContext(Partial):
    _active: ClassVar["SparkContext | None"] = None
    version = __version__
    applicationId, uiWebUrl = "local-0", None
    _checkpoints: str | None = None

    def __init__(self, master: str | None = None, appName: str | None = None, *, conf: SparkConf | None = None):
        if SparkContext._active:
            raise PySparkValueError("Cannot run multiple SparkContexts at once.")
        settings = dict(conf.getAll()) if conf else {}
        self.master = settings["spark.master"] = master or settings.get("spark.master", "local[*]")
        self.appName = settings["spark.app.name"] = appName or settings.get("spark.app.name", "pyspark-shell")
        self._jsc = _JavaContext()
        self._conf = SparkConf().setAll(settings.items())
        self.defaultParallelism = int(settings.get(_PARALLELISM, _cores(self.master)))
        _engine.call("start", settings=settings, parallelism=self.defaultParallelism)
        SparkContext._active = self

    @classmethod
    def getOrCreate(cls, conf: SparkConf | None = None) -> "SparkContext":
        return cls._active or cls(conf=conf)

    def __repr__(self) -> str:
        return f"<SparkContext master={self.master} appName={self.appName}>"

    def __enter__(self) -> "SparkContext":
        return self

    def __exit__(self, *failure: object) -> None:
        self.stop()

    def stop(self) -> None:
        if SparkContext._active is self:
            SparkContext._active = None
            _engine.call("stop")

    def getConf(self) -> SparkConf:
        return SparkConf().setAll(self._conf.getAll())

    def parallelize(self, c: Iterable[Any], numSlices: int | None = None) -> RDD:
        count = self.defaultParallelism if numSlices is None else int(numSlices)
        partitions = slices(c if isinstance(c, range) else list(c), count)
        rdd = RDD(lambda: partitions, lambda: count)
        rdd._batch = None if isinstance(c, range) else batch_size(sum(map(len, partitions)), count)
        return rdd

    def range(self, start: int, end: int | None = None, step: int = 1, numSlices: int | None = None) -> RDD:
        return self.parallelize(range(0, start, step) if end is None else range(start, end, step), numSlices)

    def emptyRDD(self) -> RDD:
        return RDD(list, int)

    def broadcast(self, value: object) -> Broadcast:
        return Broadcast(value)

    def textFile(self, name: str, minPartitions: int | None = None, use_unicode: bool = True) -> RDD:
        from pyspark.sql import DataFrame

        lines = DataFrame("textFile", path=str(name), minPartitions=minPartitions or min(self.defaultParallelism, 2))
        return lines.rdd.map(lambda row: row[0])

    def union(self, rdds: list[RDD]) -> RDD:
        return reduce(RDD.union, rdds)

    def setCheckpointDir(self, dirName: str) -> None:
        self._checkpoints = dirName

    def getCheckpointDir(self) -> str | None:
        return self._checkpoints or self._conf.get("spark.checkpoint.dir")

    # These bear only on logs and on Spark's own pages.

    def setLogLevel(self, logLevel: str) -> None:
        pass

    def setLocalProperty(self, key: str, value: str) -> None:
        pass

    def setJobDescription(self, value: str) -> None:
        pass

    def setJobGroup(self, groupId: str, description: str, interruptOnCancel: bool = False) -> None:
        pass
