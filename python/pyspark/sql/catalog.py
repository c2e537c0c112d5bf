from pyspark import _engine
from pyspark._missing import Partial
from pyspark.sql.dataframe import DataFrame


def _quoted(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"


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

    def cacheTable(self, tableName: str) -> None:
        DataFrame("table", name=tableName).cache()

    def uncacheTable(self, tableName: str) -> None:
        DataFrame("table", name=tableName).unpersist()

    def clearCache(self) -> None:
        _engine.call("clearCache")
