import datetime as dt
import string
from collections.abc import Iterable
from typing import Any, ClassVar

from pyspark import _engine, _source
from pyspark._missing import Partial, refuse
from pyspark.conf import SparkConf, setting_text
from pyspark.context import SparkContext
from pyspark.errors import PySparkRuntimeError, PySparkTypeError
from pyspark.rdd import RDD
from pyspark.sql import _creation
from pyspark.sql.catalog import Catalog
from pyspark.sql.column import Column, literal, nodes
from pyspark.sql.conf import RuntimeConfig
from pyspark.sql.dataframe import DataFrame
from pyspark.sql.readwriter import DataFrameReader
from pyspark.sql.udf import UDFRegistration
from pyspark.version import __version__


class Builder(Partial):
    def __init__(self) -> None:
        self._options: dict[str, str] = {}

    def __get__(self, session: object, owner: type) -> "Builder":
        """Each use of SparkSession.builder starts afresh."""
        return Builder()

    def config(
        self,
        key: str | None = None,
        value: object = None,
        conf: SparkConf | None = None,
        *,
        map: dict[str, object] | None = None,
    ) -> "Builder":
        pairs = conf.getAll() if conf is not None else map.items() if map is not None else [(str(key), value)]
        self._options.update((name, setting_text(setting)) for name, setting in pairs)
        return self

    def master(self, master: str) -> "Builder":
        return self.config("spark.master", master)

    def appName(self, name: str) -> "Builder":
        return self.config("spark.app.name", name)

    def enableHiveSupport(self) -> "Builder":
        return self

    def getOrCreate(self) -> "SparkSession":
        context = SparkContext.getOrCreate(SparkConf().setAll(self._options.items()))
        for key, value in self._options.items():
            if key != "spark.default.parallelism":
                _engine.call("set", key=key, value=value)
        return SparkSession.getActiveSession() or SparkSession(context)


class SparkSession(Partial):
    Builder = Builder
    builder = Builder()
    version = __version__
    udf = UDFRegistration()
    _active: ClassVar["SparkSession | None"] = None

    def __init__(self, sparkContext: SparkContext) -> None:
        self.sparkContext, self.conf, self.catalog = sparkContext, RuntimeConfig(), Catalog()
        SparkSession._active = self

    @classmethod
    def getActiveSession(cls) -> "SparkSession | None":
        return cls._active if cls._active and cls._active.sparkContext is SparkContext._active else None

    @classmethod
    def active(cls) -> "SparkSession":
        if session := cls.getActiveSession():
            return session
        raise PySparkRuntimeError("There is no active session.", "NO_ACTIVE_OR_DEFAULT_SESSION")

    @property
    def _sc(self) -> SparkContext:
        return self.sparkContext

    @property
    def _jsc(self) -> object:
        return self.sparkContext._jsc

    def __enter__(self) -> "SparkSession":
        return self

    def __exit__(self, *failure: object) -> None:
        self.stop()

    def stop(self) -> None:
        self.sparkContext.stop()

    def createDataFrame(
        self,
        data: RDD | Iterable[Any],
        schema: Any = None,
        samplingRatio: float | None = None,
        verifySchema: bool = True,
    ) -> DataFrame:
        if samplingRatio is not None and isinstance(data, RDD):
            refuse("samplingRatio")
        return _creation.create(data, schema, verifySchema)

    def range(self, start: int, end: int | None = None, step: int = 1, numPartitions: int | None = None) -> DataFrame:
        start, end = (0, start) if end is None else (start, end)
        return DataFrame("range", start=int(start), end=int(end), step=int(step), partitions=numPartitions)

    def table(self, tableName: str) -> DataFrame:
        if not isinstance(tableName, str):
            raise PySparkTypeError("A table's name must be text.", "NOT_STR")
        return DataFrame("table", name=tableName)

    @property
    def read(self) -> DataFrameReader:
        return DataFrameReader()

    def sql(self, sqlQuery: str, args: dict[str, Any] | list[Any] | None = None, **kwargs: Any) -> DataFrame:
        formatter = _QueryFormatter()
        values = args.values() if isinstance(args, dict) else args or []
        try:
            text = formatter.format(sqlQuery, **kwargs) if kwargs else sqlQuery
            names = list(args) if isinstance(args, dict) else None
            frame = _engine.script_frame()
            first = _source.first_line_of(text, frame.f_lineno) if frame else 0
            return DataFrame("sql", text=text, names=names, values=nodes(map(literal, values)), firstLine=first)
        finally:
            for view in formatter.views.values():
                self.catalog.dropTempView(view)


class _QueryFormatter(string.Formatter):
    """Fills the {fields} of a query with DataFrames, their columns, and values."""

    def __init__(self) -> None:
        self.views: dict[int, str] = {}

    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, DataFrame):
            view = self.views.setdefault(value._id, f"_pyspark_{value._id}")
            value.createOrReplaceTempView(view)
            return view
        if isinstance(value, Column):
            if value._node["kind"] not in ("name", "column"):
                refuse("An expression as a field of a query")
            return value._text
        if isinstance(value, str | dt.date):
            return "'" + str(value).replace("\\", "\\\\").replace("'", "\\'") + "'"
        return format(value, format_spec)


class SQLContext(Partial):
    """The entry point of Spark 1, which old answers on forums still use."""

    def __init__(self, sparkContext: SparkContext) -> None:
        session = self.sparkSession = SparkSession.getActiveSession() or SparkSession(sparkContext)
        self.createDataFrame, self.range = session.createDataFrame, session.range
        self.sql, self.table = session.sql, session.table
        self.udf, self.registerFunction = session.udf, session.udf.register
        self.setConf, self.getConf = session.conf.set, session.conf.get

    @property
    def read(self) -> DataFrameReader:
        return DataFrameReader()
