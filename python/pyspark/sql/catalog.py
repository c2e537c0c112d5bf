from typing import NamedTuple

from pyspark import _engine
from pyspark._missing import Partial
from pyspark.sql.dataframe import DataFrame


def _quoted(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"


class Table(NamedTuple):
    name: str
    catalog: str | None
    namespace: list[str]
    description: str | None
    tableType: str
    isTemporary: bool

    @property
    def database(self) -> str | None:
        return self.namespace[0] if self.namespace else None


class Catalog(Partial):
    """The databases, tables and views that the script has made."""

    def dropTempView(self, viewName: str) -> bool:
        return bool(_engine.call("dropView", name=viewName))

    def dropGlobalTempView(self, viewName: str) -> bool:
        return bool(_engine.call("dropView", name=viewName, isGlobal=True))

    def tableExists(self, tableName: str, dbName: str | None = None) -> bool:
        name = tableName if dbName is None else f"{_quoted(dbName)}.{_quoted(tableName)}"
        return bool(_engine.call("tableExists", name=name))

    def currentDatabase(self) -> str:
        return str(_engine.call("currentDatabase")[1])

    def currentCatalog(self) -> str:
        return str(_engine.call("currentDatabase")[0])

    def setCurrentCatalog(self, catalogName: str) -> None:
        DataFrame("sql", text=f"USE CATALOG {_quoted(catalogName)}")

    def setCurrentDatabase(self, dbName: str) -> None:
        DataFrame("sql", text=f"USE {_quoted(dbName)}")

    def databaseExists(self, dbName: str) -> bool:
        return (dbName.lower(),) in DataFrame("sql", text="SHOW DATABASES").collect()

    def listTables(self, dbName: str | None = None) -> list[Table]:
        return [
            Table(path[-1], path[0] if len(path) == 3 else None, path[-2:-1], None, kind, kind == "TEMPORARY")
            for *path, kind in _engine.call("listTables", database=dbName.split(".") if dbName else None)
        ]

    def refreshTable(self, tableName: str) -> None:
        DataFrame("table", name=tableName)

    def cacheTable(self, tableName: str) -> None:
        DataFrame("table", name=tableName).cache()

    def uncacheTable(self, tableName: str) -> None:
        DataFrame("table", name=tableName).unpersist()

    def clearCache(self) -> None:
        _engine.call("clearCache")
