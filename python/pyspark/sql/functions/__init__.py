"""Each function only names a call. The engine knows its types and computes it."""

# ruff: noqa: F403
from pyspark import _missing
from pyspark.sql.functions._aggregates import *
from pyspark.sql.functions._arrays import *
from pyspark.sql.functions._basic import *
from pyspark.sql.functions._basic import col
from pyspark.sql.functions._dates import *
from pyspark.sql.functions._json import *
from pyspark.sql.functions._strings import *
from pyspark.sql.udf import UserDefinedFunction, udf  # noqa: F401

column = col

for _name in _missing.SPARK_NAMES["older functions"]:
    globals().setdefault(_name, _missing.absent(f"{__name__}.{_name}"))
_missing.complete(globals())
