"""Writing. No file is made: the engine keeps the rows, and a script can read them again."""

from typing import TYPE_CHECKING, Any, Self

from pyspark._missing import Partial, refuse
from pyspark.conf import setting_text
from pyspark.errors import AnalysisException, IllegalArgumentException, PySparkTypeError
from pyspark.sql.column import Column

if TYPE_CHECKING:
    from pyspark.sql._frame import Frame

_MODES = {"append", "overwrite", "ignore", "error", "errorifexists", "default"}
# The options by which other systems' connectors name a table.
_TABLE_OPTIONS = ("dbtable", "table", "collection")


def _names(cols: tuple[Any, ...]) -> list[str]:
    names = list(cols[0] if len(cols) == 1 and isinstance(cols[0], list | tuple) else cols)
    if not all(isinstance(name, str) for name in names):
        raise PySparkTypeError("Give the columns by their names.", "NOT_LIST_OF_STR")
    return names


class WithOptions(Partial):
    """What readers and writers share."""

    def __init__(self) -> None:
        self._format = ""
        self._options: dict[str, str] = {}

    def format(self, source: str) -> Self:
        self._format = source.lower().removeprefix("com.databricks.spark.")
        return self

    def option(self, key: str, value: object) -> Self:
        if value is not None:
            self._options[key.lower()] = setting_text(value)
        return self

    def options(self, **options: object) -> Self:
        for key, value in options.items():
            self.option(key, value)
        return self

    def _other_systems_table(self) -> str | None:
        """The table of a database that the options name, as the catalog spells it."""
        table = next(filter(None, map(self._options.get, _TABLE_OPTIONS)), None)
        if "(" in (table or "") or "query" in self._options:
            refuse("Sending a query to another database")
        return table and ".".join("`" + part.strip('`"[]') + "`" for part in table.replace(":", ".").split("."))


class DataFrameWriter(WithOptions):
    def __init__(self, df: "Frame") -> None:
        super().__init__()
        self._df, self._mode = df, "error"
        self._partitions: list[str] = []
        self._buckets: dict[str, object] = {}

    def mode(self, saveMode: str | None) -> Self:
        if saveMode is not None and saveMode.lower() not in _MODES:
            raise AnalysisException(f"{saveMode} is not append, overwrite, ignore or error.", "INVALID_SAVE_MODE")
        self._mode = (saveMode or self._mode).lower()
        return self

    def partitionBy(self, *cols: Any) -> Self:
        self._partitions = _names(cols)
        return self

    def bucketBy(self, numBuckets: int, col: Any, *cols: str) -> Self:
        if not isinstance(numBuckets, int):
            raise PySparkTypeError("numBuckets must be an int.", "NOT_INT")
        self._buckets |= {"count": numBuckets, "keys": _names((col, *cols))}
        return self

    def sortBy(self, col: Any, *cols: str) -> Self:
        self._buckets["sortKeys"] = _names((col, *cols))
        return self

    def _given(self, format: str | None, mode: str | None, partitionBy: Any, options: dict[str, Any]) -> None:
        self.format(format or self._format).mode(mode).options(**options)
        if partitionBy is not None:
            self.partitionBy(partitionBy)
        if self._buckets and "keys" not in self._buckets:
            raise AnalysisException("sortBy needs bucketBy.", "SORT_BY_WITHOUT_BUCKETING")

    def _check_unbucketed(self, call: str) -> None:
        if self._buckets:
            raise AnalysisException(f"bucketBy needs saveAsTable, not {call}.", "_LEGACY_ERROR_TEMP_1312")

    def _write(self, **target: object) -> None:
        layout = {"format": self._format, "partitionBy": self._partitions or None, "buckets": self._buckets or None}
        self._df._ask("write", mode=self._mode, options=self._options, **(layout | target))

    def save(
        self,
        path: Any = None,
        format: str | None = None,
        mode: str | None = None,
        partitionBy: Any = None,
        **options: Any,
    ) -> None:
        self._given(format, mode, partitionBy, options)
        self._check_unbucketed("save")
        if self._format == "noop":
            self._write()
        elif path := path or self._options.get("path"):
            self._write(path=str(path))
        elif table := self._other_systems_table():
            # The database is not here, so the rows are kept under the table's name, as a path.
            self._write(path=f"{self._format}:{table.replace('`', '')}", format="parquet")
        else:
            raise IllegalArgumentException("'path' is not specified.", "_LEGACY_ERROR_TEMP_2047")

    def saveAsTable(
        self, name: str, format: str | None = None, mode: str | None = None, partitionBy: Any = None, **options: Any
    ) -> None:
        self._given(format, mode, partitionBy, options)
        self._write(table=name, path=self._options.get("path", ""), format=self._format.replace("hive", "parquet"))

    def insertInto(self, tableName: str, overwrite: bool | None = None) -> None:
        self._given(None, None if overwrite is None else "overwrite" if overwrite else "append", None, {})
        self._check_unbucketed("insertInto")
        if self._partitions:
            raise AnalysisException("insertInto takes the partition columns from the table.", "_LEGACY_ERROR_TEMP_1309")
        self._write(table=tableName, inserts=True)

    def parquet(self, path: str, mode: str | None = None, partitionBy: Any = None, compression: Any = None) -> None:
        self.save(path, "parquet", mode, partitionBy)

    def orc(self, path: str, mode: str | None = None, partitionBy: Any = None, compression: Any = None) -> None:
        self.save(path, "orc", mode, partitionBy)

    def json(self, path: str, mode: str | None = None, compression: Any = None, **options: Any) -> None:
        self.save(path, "json", mode, **options)

    def csv(self, path: str, mode: str | None = None, compression: Any = None, sep: Any = None, **options: Any) -> None:
        self.save(path, "csv", mode, sep=sep, **options)

    def text(self, path: str, compression: Any = None) -> None:
        self.save(path, "text")

    def jdbc(self, url: str, table: str, mode: str | None = None, properties: object = None) -> None:
        self.save(None, "jdbc", mode, dbtable=table)


class DataFrameWriterV2(Partial):
    """writeTo, which can only change the tables of Delta, Iceberg and their like."""

    def __init__(self, df: "Frame", table: str) -> None:
        self._writer, self._table = DataFrameWriter(df), table

    def using(self, provider: str) -> Self:
        self._writer.format(provider)
        return self

    def option(self, key: str, value: object) -> Self:
        return self.options(**{key: value})

    def options(self, **options: object) -> Self:
        self._writer.options(**options)
        return self

    def tableProperty(self, property: str, value: str) -> Self:
        return self

    def partitionedBy(self, *cols: Column | str) -> Self:
        if any(isinstance(key, Column) and key._node["kind"] not in ("name", "column") for key in cols):
            refuse("Partitioning by a transform")
        self._writer.partitionBy([key if isinstance(key, str) else key._node["name"] for key in cols])
        return self

    def create(self) -> None:
        self._writer.saveAsTable(self._table)

    def _change(self, mode: str, **options: str) -> None:
        self._writer._given(None, mode, None, options)
        self._writer._write(table=self._table, isV2=True)

    def createOrReplace(self) -> None:
        self._change("overwrite", partitionOverwriteMode="static")

    replace = createOrReplace

    def append(self) -> None:
        self._change("append")
