from typing import Any

from pyspark._missing import Partial, refuse
from pyspark.conf import setting_text
from pyspark.errors import PySparkTypeError
from pyspark.sql import types as T
from pyspark.sql.dataframe import DataFrame

# Options that mean nothing to Parquet, which Spark ignores there too.
_IDLE_IN_PARQUET = {"header", "inferschema", "sep", "delimiter", "mergeschema", "compression"}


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
        if self._format not in ("csv", "json", "parquet"):
            refuse(f"Reading the format {self._format}")
        if len(paths) != 1 or not isinstance(paths[0], str):
            refuse("Reading anything but one file or folder by its path")
        if self._format == "parquet" and (unknown := self._options.keys() - _IDLE_IN_PARQUET):
            refuse(f"The Parquet option {min(unknown)}")
        wire = {} if self._schema is None else self._schema._wire()
        return DataFrame("read", format=self._format, path=paths[0], options=self._options, schema=wire)

    def csv(
        self, path: Any, schema: T.StructType | str | None = None, sep: str | None = None, **options: object
    ) -> DataFrame:
        return self.load(path, "csv", schema, sep=sep, **options)

    def json(self, path: Any, schema: T.StructType | str | None = None, **options: object) -> DataFrame:
        return self.load(path, "json", schema, **options)

    def parquet(self, *paths: str, **options: Any) -> DataFrame:
        return self.options(**options).load(list(paths), "parquet")

    def table(self, tableName: str) -> DataFrame:
        return DataFrame("table", name=tableName)
