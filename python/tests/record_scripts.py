"""Records what real PySpark prints for the scripts in testdata/, and the names that it has.

Run it with a Python that has PySpark 4.1:  python python/tests/record_scripts.py [FILE...]
"""

import contextlib
import importlib
import io
import json
import os
import pkgutil
import re
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from types import SimpleNamespace
from typing import Any

HERE = Path(__file__).resolve().parent
MARK = "# %% "
MODULES = ["pyspark", "pyspark.errors", "pyspark.sql", "pyspark.sql.functions", "pyspark.sql.types"]
CLASSES = {
    "pyspark": "Broadcast RDD SparkConf SparkContext",
    "pyspark.sql": "Catalog Column DataFrame DataFrameReader DataFrameStatFunctions DataFrameWriter DataFrameWriterV2 "
    "GroupedData SparkSession SQLContext UDFRegistration",
    "pyspark.sql.conf": "RuntimeConfig",
    "pyspark.sql.types": "DataType StructField StructType",
}


def public(owner: Any) -> list[str]:
    return [name for name in dir(owner) if not name.startswith("_")]


def spark_names() -> dict[str, str]:
    names = {name: list(importlib.import_module(name).__all__) for name in MODULES}
    # These can be imported by name, though not by a star.
    functions = importlib.import_module("pyspark.sql.functions")
    names["older functions"] = [name for name in public(functions) if name not in functions.__all__]
    for path, classes in CLASSES.items():
        names |= {name: public(getattr(importlib.import_module(path), name)) for name in classes.split()}
    names["Builder"] = public(importlib.import_module("pyspark.sql").SparkSession.Builder)
    for name in "SparkSession", "SparkContext", "DataFrame", "Column":
        names[name] += ["_jvm", "_jsc", "_jdf", "_jc", "_jsparkSession"]
    packages = [importlib.import_module(name) for name in ("pyspark", "pyspark.errors", "pyspark.sql")]
    modules = [found.name for p in packages for found in pkgutil.iter_modules(p.__path__, p.__name__ + ".")]
    ours = HERE.parent
    names["other modules"] = [
        name
        for name in modules
        if "._" not in name and not any((ours / f"{name.replace('.', '/')}{end}").exists() for end in ("", ".py"))
    ]
    return {owner: " ".join(sorted(members)) for owner, members in names.items()}


def start() -> Any:
    """A local Spark that is set up like the playground."""
    os.environ.update(SPARK_LOCAL_IP="127.0.0.1", PYSPARK_PYTHON=sys.executable, TZ="UTC")
    time.tzset()
    session = importlib.import_module("pyspark.sql").SparkSession
    settings = {
        "spark.master": "local[4]",
        "spark.sql.shuffle.partitions": "4",
        "spark.sql.warehouse.dir": tempfile.mkdtemp(),
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.driver.extraJavaOptions": "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC",
    }
    spark = session.builder.config(map=settings).getOrCreate()
    spark.sparkContext.setLogLevel("OFF")
    session.stop = lambda _: None  # One JVM serves every script.
    spare_python_workers()
    return spark


def spare_python_workers() -> None:
    """A Python list reaches the JVM already pickled. Pickling it again changes nothing, and is most of the time."""
    rdd = importlib.import_module("pyspark").RDD
    in_batches = importlib.import_module("pyspark.serializers").BatchedSerializer
    pickled = rdd._pickled

    def unless_pickled(self: Any) -> Any:
        return self if (type(self), type(self._jrdd_deserializer)) == (rdd, in_batches) else pickled(self)

    rdd._pickled = unless_pickled


@contextlib.contextmanager
def afresh(spark: Any) -> Iterator[None]:
    before = spark.conf.getAll
    yield
    for key, value in spark.conf.getAll.items():
        if before.get(key) != value:
            with contextlib.suppress(Exception):  # A static setting never took effect.
                spark.conf.set(key, before[key]) if key in before else spark.conf.unset(key)
    spark._jsparkSession.sessionState().catalog().clearTempTables()
    spark.catalog.clearCache()


def workspace() -> dict[str, object]:
    """What a Databricks notebook has, as far as the scripts use it. A widget keeps its default."""
    values: dict[str, str] = {}
    widgets = SimpleNamespace(text=lambda name, default, label="": values.setdefault(name, default), get=values.get)
    return {"dbutils": SimpleNamespace(widgets=widgets), "display": lambda df: df.take(1)}


def run(spark: Any, script: str) -> str:
    with afresh(spark), contextlib.redirect_stdout(io.StringIO()) as output:
        try:
            exec(script, {"__name__": "__main__", **workspace()})
        except Exception as error:
            condition = error.getCondition() if hasattr(error, "getCondition") else None
            print("!!", type(error).__name__, condition or type(error).__name__)
    # Ids differ from run to run.
    return re.sub(r"(#|plan_id=)\d+", r"\1", output.getvalue())


def record(spark: Any, path: Path) -> None:
    preamble, *cells = path.read_text().split(MARK)
    with path.with_suffix(".out").open("w", buffering=1) as recording:
        for cell in cells:
            recording.write(f"{MARK}{cell.splitlines()[0]}\n{run(spark, preamble + MARK + cell)}")


if __name__ == "__main__":
    paths = [Path(name).resolve() for name in sys.argv[1:]] or sorted((HERE / "testdata").glob("*.py"))
    (HERE.parent / "pyspark/spark_names.json").write_text(json.dumps(spark_names(), indent=2) + "\n")
    # The playground has no pandas, which pyspark.testing would otherwise load.
    sys.modules["pandas"] = None  # type: ignore[assignment]
    # The scripts read files from here.
    os.chdir(HERE / "testdata")
    real_spark = start()
    for cases in paths:
        record(real_spark, cases)
