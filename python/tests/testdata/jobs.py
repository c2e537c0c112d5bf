"""Jobs as people write them. Their tables are made here, so that real Spark has them too."""

import sys
import tempfile
from datetime import date, timedelta

from pyspark.sql import SparkSession

LAKE = tempfile.mkdtemp()
spark = SparkSession.builder.getOrCreate()
trips = [
    (n, f"r{n % 9}" if n % 11 else None, n % 5, date(2025, 6, 1) + timedelta(n % 4), 4.0 + n % 7, f'{{"tip": {n % 3}}}')
    for n in range(60)
]
riders = [(f"r{n % 7}", ["member", "Casual ", None][n % 3], n // 7) for n in range(9)]
spark.createDataFrame(trips, "trip int, rider string, dock int, day date, fare double, extra string").createOrReplaceTempView("all_trips")
spark.createDataFrame(riders, "rider string, plan string, version int").createOrReplaceTempView("all_riders")
spark.createDataFrame([(0, "Quay"), (1, "Mill"), (2, "Park"), (3, "Park")], "dock int, area string").createOrReplaceTempView("all_docks")

# %% Databricks
spark.sql("CREATE DATABASE IF NOT EXISTS bikes COMMENT 'Hires'")
for name in "trips", "riders", "docks":
    spark.sql(f"CREATE TABLE bikes.{name} AS SELECT * FROM all_{name}")

# COMMAND ----------

# MAGIC %md
# MAGIC ## Takings by area

# COMMAND ----------

from pyspark.sql.functions import *
from pyspark.sql.types import *

dbutils.widgets.text("from_day", "2025-06-02", "From")
spark.conf.set("spark.databricks.delta.optimizeWrite.enabled", "true")
spark.conf.set("spark.sql.parquet.datetimeRebaseModeInWrite", "CORRECTED")
spark.sql("USE bikes")

# COMMAND ----------

plan_name = udf(lambda text: text.strip().title() if text else "None", StringType())
trips = spark.read.table("trips").filter(col("day") >= dbutils.widgets.get("from_day"))
trips = trips.withColumn("tip", from_json("extra", StructType([StructField("tip", IntegerType())])).tip)
wide = (
    trips.join(spark.table("riders").withColumn("plan", plan_name("plan")), on="rider", how="left")
    .join(broadcast(spark.table("docks")), ["dock"])
    .where(col("plan") != "None")
)
display(wide)
print(trips.count(), wide.count())
wide.write.mode("overwrite").option("overwriteSchema", "true").partitionBy("day").saveAsTable("bikes.takings")
spark.sql("SELECT area, plan, sum(fare + tip) FROM takings WHERE day < :last GROUP BY ALL ORDER BY ALL", {"last": "2025-06-04"}).show()
spark.sql("DESCRIBE docks").show()
print([table.name for table in spark.catalog.listTables() if not table.isTemporary], spark.catalog.databaseExists("bikes"))
spark.sql("USE default")

# %% EMR
import argparse
import logging

from pyspark.sql import Window
from pyspark.sql import functions as F

spark.table("all_trips").write.partitionBy("day").parquet(f"{LAKE}/raw/trips")
spark.table("all_riders").write.json(f"{LAKE}/raw/riders")
spark.table("all_docks").coalesce(1).write.option("header", True).option("sep", "|").csv(f"{LAKE}/raw/docks")


def run(options):
    spark = (
        SparkSession.builder.appName("nightly")
        .config("spark.sql.sources.partitionOverwriteMode", "dynamic")
        .config("spark.sql.hive.convertMetastoreParquet", "true")
        .config("spark.sql.parquet.compression.codec", "snappy")
        .getOrCreate()
    )
    spark.sparkContext._jsc.hadoopConfiguration().set("fs.s3a.fast.upload", "true")
    logging.getLogger(__name__).info("Running as %s", spark.sparkContext.applicationId)
    trips = spark.read.option("basePath", f"{options.lake}/raw/trips").parquet(f"{options.lake}/raw/trips/day={options.day}")
    newest = F.row_number().over(Window.partitionBy("rider").orderBy(F.col("version").desc()))
    riders = spark.read.json(f"{options.lake}/raw/riders/*.json").withColumn("n", newest).where("n = 1").drop("n")
    docks = spark.read.csv(f"{options.lake}/raw/docks/", sep="|", header=True, inferSchema=True)
    known = trips.join(riders, "rider").join(docks, "dock", "left").localCheckpoint()
    known.repartition("day").write.mode("overwrite").partitionBy("day").parquet(f"{options.lake}/clean")
    trips.join(known, "trip", "left_anti").write.mode("append").json(f"{options.lake}/rejected")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--lake")
    parser.add_argument("--day")
    for day in "2025-06-01", "2025-06-02", "2025-06-01":
        run(parser.parse_args(["--lake", LAKE, "--day", day]))
    spark.read.parquet(f"{LAKE}/clean").groupBy("day").agg(F.count("*"), F.count("area")).orderBy("day").show()
    print(spark.read.json(f"{LAKE}/rejected").count())

# %% a class with tests
import io
import unittest

from pyspark.sql import functions as F
from pyspark.testing.utils import assertDataFrameEqual


class Tariff:
    def __init__(self, discounts):
        self.discounts = discounts

    def price(self, fare, plan):
        return fare * self.discounts.get(plan, 1.0)

    def apply(self, trips, riders):
        priced = F.udf(self.price, "double")
        return trips.join(riders, "rider", "left").select("trip", priced("fare", "plan").alias("paid"))


class TariffTest(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.trips, cls.riders = spark.table("all_trips"), spark.table("all_riders")

    def test_members_pay_half(self):
        paid = Tariff({"member": 0.5}).apply(self.trips.where("trip in (3, 11)"), self.riders)
        assertDataFrameEqual(paid, spark.createDataFrame([(3, 3.5), (11, 8.0)], "trip int, paid double"))

    def test_each_trip_is_paid_once(self):
        self.assertEqual(Tariff({}).apply(self.trips, self.riders).count(), self.trips.count())


result = unittest.TextTestRunner(io.StringIO()).run(unittest.defaultTestLoader.loadTestsFromTestCase(TariffTest))
print(result.testsRun, result.errors, [(test.id().split(".")[-1], text.strip().splitlines()[-1]) for test, text in result.failures])

# %% RDDs of lines
sc = spark.sparkContext
spark.table("all_trips").select("dock", "fare").coalesce(1).write.csv(f"{LAKE}/fares")
fares = sc.textFile(f"{LAKE}/fares").map(lambda line: line.split(",")).map(lambda cells: (int(cells[0]), float(cells[1])))
print(fares.glom().map(len).collect(), sc.textFile("awkward.csv", 3).glom().map(len).collect())
totals = fares.reduceByKey(lambda x, y: x + y).leftOuterJoin(spark.table("all_docks").rdd.map(tuple))
totals.coalesce(1).saveAsTextFile(f"{LAKE}/totals")
spark.read.text(f"{LAKE}/totals").show()
print(spark.table("all_docks").toJSON().first(), file=sys.stdout)
