from typing import Any

from py4j.protocol import Py4JError

from pyspark import _engine
from pyspark._missing import Partial
from pyspark.conf import setting_text
from pyspark.errors import AnalysisException, IllegalArgumentException

_NO_DEFAULT: Any = object()

# The beginnings of settings that are fixed once Spark has started.
_FIXED = ("spark.default.parallelism", "spark.executor.", "spark.driver.", "spark.memory.", "spark.dynamicAllocation.")


class RuntimeConfig(Partial):
    def set(self, key: str, value: str | int | bool) -> None:
        if key.startswith(_FIXED):
            raise AnalysisException(f"{key} cannot be changed in a running session.", "CANNOT_MODIFY_CONFIG")
        if value is None:
            raise IllegalArgumentException(f"requirement failed: value cannot be null for key: {key}")
        if not isinstance(value, str | int):
            raise Py4JError(f"A setting cannot be a {type(value).__name__}. Give it as text.")
        _engine.call("set", key=key, value=setting_text(value))

    def get(self, key: str, default: str | None = _NO_DEFAULT) -> str | None:
        value: str | None = _engine.call("get", key=key, hasDefault=default is not _NO_DEFAULT)
        return default if value is None else value

    def unset(self, key: str) -> None:
        _engine.call("unset", key=key)
