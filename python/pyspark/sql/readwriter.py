from os import PathLike
from typing import Any

from pyspark._missing import refuse
from pyspark.errors import PySparkTypeError
from pyspark.sql import types as T
from pyspark.sql._writer import DataFrameWriter, DataFrameWriterV2, WithOptions
from pyspark.sql.dataframe import DataFrame

__all__ = ["DataFrameReader", "DataFrameWriter", "DataFrameWriterV2"]


class DataFrameReader(WithOptions):
    """Reads the files that the user has loaded into the page."""

    def __init__(self) -> None:
        super().__init__()
        self._format = "parquet"
        self._schema: T.DataType | None = None

    def schema(self, schema: T.StructType | str) -> "DataFrameReader":
        if not isinstance(schema, T.StructType | str):
            raise PySparkTypeError("A schema must be a StructType or DDL.", "NOT_STR_OR_STRUCT")
        self._schema = T.DataType.fromDDL(schema) if isinstance(schema, str) else schema
        return self

    def load(
        self, path: Any = None, format: str | None = None, schema: T.StructType | str | None = None, **options: object
    ) -> DataFrame:
        self.format(format or self._format).options(**options)
        if schema is not None:
            self.schema(schema)
        paths = path if isinstance(path, list) else [path or self._options.pop("path", None)]
        if paths == [None] and (table := self._other_systems_table()):
            return self.table(table)
        if len(paths) != 1 or not isinstance(paths[0], str | PathLike):
            refuse("Reading anything but one file or folder by its path")
        if self._format in ("binaryfile", "image", "kafka"):
            refuse(f"Reading the format {self._format}")
        if self._format in ("iceberg", "bigquery") and "/" not in str(paths[0]):
            return self.load(table=paths[0])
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

    def text(self, paths: Any, wholetext: bool = False, **options: object) -> DataFrame:
        return self.load(paths, "text", None, wholetext=wholetext or None, **options)

    def orc(self, path: Any, **options: object) -> DataFrame:
        return self.load(path, "orc", None, **options)

    def xml(self, path: Any, rowTag: str | None = None, schema: Any = None, **options: object) -> DataFrame:
        return self.load(path, "xml", schema, **options)

    def jdbc(self, url: str, table: str, *placement: object, predicates: object = None, **options: object) -> DataFrame:
        if predicates is not None:
            refuse("Reading a database with predicates")
        return self.load(dbtable=table)
