from os import PathLike
from typing import Any

from pyspark._missing import Partial, refuse
from pyspark.conf import setting_text
from pyspark.errors import PySparkTypeError
from pyspark.sql import types as T
from pyspark.sql.dataframe import DataFrame

# The options by which other systems' connectors name a table.
_TABLE_OPTIONS = ("dbtable", "table", "collection")


class DataFrameReader(Partial):
    """Reads the files that the user has loaded into the page."""

    def __init__(self) -> None:
        self._format = "parquet"
        self._schema: T.DataType | None = None
        self._options: dict[str, str] = {}

    def format(self, source: str) -> "DataFrameReader":
        self._format = source.lower().removeprefix("com.databricks.spark.")
        return self

    def schema(self, schema: T.StructType | str) -> "DataFrameReader":
        if not isinstance(schema, T.StructType | str):
            raise PySparkTypeError("A schema must be a StructType or DDL.", "NOT_STR_OR_STRUCT")
        self._schema = T.DataType.fromDDL(schema) if isinstance(schema, str) else schema
        return self

    def option(self, key: str, value: object) -> "DataFrameReader":
        if value is not None:
            self._options[key.lower()] = setting_text(value)
        return self

    def options(self, **options: object) -> "DataFrameReader":
        for key, value in options.items():
            self.option(key, value)
        return self

    def load(
        self, path: Any = None, format: str | None = None, schema: T.StructType | str | None = None, **options: object
    ) -> DataFrame:
        self.format(format or self._format).options(**options)
        if schema is not None:
            self.schema(schema)
        paths = path if isinstance(path, list) else [path or self._options.pop("path", None)]
        if paths == [None] and (table := next(filter(None, map(self._options.get, _TABLE_OPTIONS)), None)):
            return self._other_systems(table)
        if len(paths) != 1 or not isinstance(paths[0], str | PathLike):
            refuse("Reading anything but one file or folder by its path")
        if self._format in ("text", "binaryfile", "image", "kafka"):
            refuse(f"Reading the format {self._format}")
        if self._format in ("iceberg", "bigquery") and "/" not in str(paths[0]):
            return self._other_systems(str(paths[0]))
        wire = {} if self._schema is None else self._schema._wire()
        return DataFrame("read", format=self._format, path=str(paths[0]), options=self._options, schema=wire)

    def csv(
        self, path: Any, schema: T.StructType | str | None = None, sep: str | None = None, **options: object
    ) -> DataFrame:
        return self.load(path, "csv", schema, sep=sep, **options)

    def json(self, path: Any, schema: T.StructType | str | None = None, **options: object) -> DataFrame:
        return self.load(path, "json", schema, **options)

    def parquet(self, *paths: str, **options: Any) -> DataFrame:
        return self.options(**options).load(list(paths), "parquet")

    def table(self, tableName: str) -> DataFrame:
        return DataFrame("table", name=tableName, options=self._options)

    def orc(self, path: Any, **options: object) -> DataFrame:
        return self.load(path, "orc", None, **options)

    def xml(self, path: Any, rowTag: str | None = None, schema: Any = None, **options: object) -> DataFrame:
        return self.load(path, "xml", schema, **options)

    def jdbc(self, url: str, table: str, *placement: object, predicates: object = None, **options: object) -> DataFrame:
        if predicates is not None:
            refuse("Reading a database with predicates")
        return self._other_systems(table)

    def _other_systems(self, table: str) -> DataFrame:
        if "(" in table:
            refuse("Sending a query to another database")
        return self.table(".".join(f"`{part.strip('`\"[]')}`" for part in table.replace(":", ".").split(".")))
