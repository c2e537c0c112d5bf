"""Has Spark write types.parquet, and pyarrow nulls.parquet. Run it with PySpark 4.1, in this folder."""

import shutil
import tempfile
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.sql import SparkSession

spark = SparkSession.builder.master("local[1]").getOrCreate()
with tempfile.TemporaryDirectory() as folder:
    spark.sql(
        "SELECT TIMESTAMP_NTZ '2024-03-31 02:30:00' n, INTERVAL '1 02' DAY TO HOUR i, INTERVAL 14 MONTHS y,"
        " 'Oak' COLLATE UTF8_LCASE c, array('Elm' COLLATE UTF8_LCASE) a, X'00FF' b, map('k', X'01') m"
    ).write.parquet(f"{folder}/types")
    shutil.copy(next(Path(folder).glob("types/*.parquet")), "types.parquet")
pq.write_table(pa.table({"id": [1], "nothing": pa.nulls(1)}), "nulls.parquet")
