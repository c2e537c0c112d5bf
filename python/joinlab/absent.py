"""Packages that scripts often import, and that are not here. Importing one does no harm, and using it is refused."""

from collections.abc import Sequence
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

from pyspark import _missing

PACKAGES = {
    *("pandas", "numpy", "pyarrow", "scipy", "sklearn", "polars", "mlflow", "graphframes", "IPython"),
    *("matplotlib", "seaborn", "plotly", "pytest", "chispa", "delta", "dlt", "awsglue", "databricks"),
    *("requests", "boto3", "botocore", "google", "azure", "psycopg2", "sqlalchemy"),
}


class AbsentModule(ModuleType):
    def __getattr__(self, name: str) -> Any:
        if name.startswith("__"):
            raise AttributeError(name)
        return _missing.absent(f"{self.__name__}.{name}")


class Finder:
    """It comes after all others."""

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        is_sparks = any(f"{name}.".startswith(f"{known}.") for known in _missing.SPARK_NAMES["other modules"])
        loader: Any = self
        return ModuleSpec(name, loader, is_package=True) if is_sparks or name.partition(".")[0] in PACKAGES else None

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return AbsentModule(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        pass
