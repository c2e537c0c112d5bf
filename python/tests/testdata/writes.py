import tempfile
from datetime import date, datetime

from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
lake = tempfile.mkdtemp()
a = spark.createDataFrame([(1, "x"), (2, None), (3, ""), (4, "x")], "k int, v string")
b = spark.createDataFrame([(1, 10), (2, 20), (2, 21)], "k int, w int")


def attempt(*actions):
    for action in actions:
        try:
            action()
            print("done")
        except Exception as error:
            print(type(error).__name__, error.getCondition() if hasattr(error, "getCondition") else "")


def rows(df):
    print(df.dtypes, sorted(map(str, map(tuple, df.collect()))))


def plan(df):
    import contextlib
    import io
    import re

    with contextlib.redirect_stdout(io.StringIO()) as text:
        df.explain()
    print(re.sub(r"Location: .*?, Partition", "Partition", text.getvalue()))


# %% modes of a path
for kind in "parquet", "orc", "json", "csv":
    path = f"{lake}/{kind}"
    a.write.format(kind).save(path)
    a.write.format(kind).mode("ignore").save(path)
    a.limit(1).write.format(kind).mode("append").save(path + "/")
    rows(spark.read.format(kind).load(path))
    b.write.format(kind).mode("overwrite").save(path)
    rows(spark.read.format(kind).load(path))
a.limit(0).write.parquet(f"{lake}/empty")
rows(spark.read.parquet(f"{lake}/empty"))
b.write.parquet(f"{lake}/empty", "append")
rows(spark.read.option("mergeSchema", True).parquet(f"{lake}/empty").select("k", "v", "w"))

# %% text formats lose what Spark's lose
odd = spark.createDataFrame(
    [(" a,b ", 'q"\\z', 1e20, date(2024, 1, 2), datetime(2024, 1, 2, 3, 4, 5, 678901))], "s string, q string, d double, day date, at timestamp"
)
odd.write.csv(f"{lake}/c", header=True, sep=";")
rows(spark.read.csv(f"{lake}/c", header=True, sep=";", inferSchema=True))
rows(spark.read.csv(f"{lake}/c", sep=";"))
odd.select("*", F.array(F.struct("d", "s")).alias("deep")).write.json(f"{lake}/j")
rows(spark.read.json(f"{lake}/j"))
for kind in "csv", "json":
    odd.write.format(kind).saveAsTable(f"odd_{kind}")
    rows(spark.table(f"odd_{kind}"))

# %% partitions
b.withColumn("code", F.format_string("%03d", "k")).select("code", "w").write.partitionBy("code").parquet(f"{lake}/p")
rows(spark.read.parquet(f"{lake}/p"))
rows(spark.read.parquet(f"{lake}/p/code=002"))
rows(spark.read.option("basePath", f"{lake}/p").parquet(f"{lake}/p/code={{001,003}}"))
late = spark.createDataFrame([("002", 99)], "code string, w int").write.partitionBy("code").mode("overwrite")
late.option("partitionOverwriteMode", "dynamic").parquet(f"{lake}/p")
rows(spark.read.parquet(f"{lake}/p"))
a.select("v", "k").write.partitionBy("v").saveAsTable("by_v")
rows(spark.table("by_v"))
plan(spark.table("by_v").where("v = 'x'"))
spark.sql("insert overwrite by_v partition (v = 'x') values (7)")
spark.sql("insert into by_v partition (v) values (8, 'y')")
rows(spark.table("by_v"))
spark.conf.set("spark.sql.sources.partitionOverwriteMode", "dynamic")
spark.sql("select 9, 'y'").write.insertInto("by_v", overwrite=True)
rows(spark.sql(f"select * from by_v join parquet.`{lake}/p` on k < w"))

# %% tables
a.write.saveAsTable("kept")
earlier = spark.table("kept")
a.select("v", "k").write.mode("append").saveAsTable("kept")
rows(earlier)
b.write.insertInto("kept")
rows(spark.table("kept"))
b.write.mode("overwrite").saveAsTable("kept")
rows(spark.table("kept"))
a.write.option("path", f"{lake}/own").saveAsTable("placed")
spark.sql(f"create table again using parquet location '{lake}/own'")
spark.sql("drop table placed")
rows(spark.table("again"))
spark.sql("cache table few as select k from again where k > 2")
rows(spark.table("few"))

# %% failures
a.write.parquet(f"{lake}/a")
a.write.saveAsTable("taken")
both = a.join(b, a.k == b.k)
attempt(
    lambda: a.write.parquet(f"{lake}/a"),
    lambda: a.write.mode("replace"),
    lambda: both.write.parquet(f"{lake}/1"),
    lambda: both.write.json(f"{lake}/1"),
    lambda: both.write.saveAsTable("both"),
    lambda: both.write.csv(f"{lake}/2"),
    lambda: a.write.partitionBy("k", "v").parquet(f"{lake}/1"),
    lambda: a.write.partitionBy("z").parquet(f"{lake}/1"),
    lambda: a.write.partitionBy("z").saveAsTable("z"),
    lambda: a.withColumn("l", F.array("k")).write.partitionBy("l").parquet(f"{lake}/1"),
    lambda: a.withColumn("l", F.array("k")).write.csv(f"{lake}/1"),
    lambda: a.withColumn("l", F.lit(None)).write.orc(f"{lake}/1"),
    lambda: a.write.bucketBy(2, "k").parquet(f"{lake}/1"),
    lambda: a.write.sortBy("k").saveAsTable("z"),
    lambda: a.write.bucketBy(0, "k").saveAsTable("z"),
    lambda: a.write.bucketBy(2, "k").partitionBy("k").saveAsTable("z"),
    lambda: a.write.save(),
    lambda: a.write.saveAsTable("taken"),
    lambda: a.write.saveAsTable("nowhere.t"),
    lambda: a.write.insertInto("nothing"),
    lambda: spark.table("taken").write.mode("overwrite").saveAsTable("taken"),
    lambda: a.select("k").write.mode("append").saveAsTable("taken"),
    lambda: b.write.mode("append").saveAsTable("taken"),
    lambda: a.write.format("orc").mode("append").saveAsTable("taken"),
    lambda: a.write.partitionBy("k").mode("append").saveAsTable("taken"),
    lambda: a.write.bucketBy(2, "k").mode("append").saveAsTable("taken"),
    lambda: a.select("v", "k").write.insertInto("taken"),
    lambda: a.write.partitionBy("k").insertInto("taken"),
    lambda: a.writeTo("taken").createOrReplace(),
    lambda: spark.read.parquet(f"{lake}/a").write.mode("overwrite").parquet(f"{lake}/a"),
)

# %% buckets
spark.conf.set("spark.sql.autoBroadcastJoinThreshold", -1)
a.write.bucketBy(4, "k").sortBy("k").saveAsTable("four")
b.write.bucketBy(4, "k").saveAsTable("also_four")
b.write.bucketBy(2, "k").saveAsTable("two")
four = spark.table("four")
for df in (
    four.join(spark.table("also_four"), "k", "left"),
    four.join(spark.table("two"), "k"),
    spark.table("two").join(a, "k"),
    four.join(spark.range(3).withColumnRenamed("id", "k"), "k"),
    four.join(F.broadcast(b), "k"),
    four.select("v"),
    four.where("k in (1, 2)").groupBy("k").count(),
    four.groupBy("v").agg(F.max("k")),
):
    plan(df)
    rows(df)
rows(four.union(four).groupBy("k").count().join(b.repartition(4, "k"), "k").join(a, "k"))
rows(four.join(spark.table("also_four"), "k").select("k", F.spark_partition_id()))

# %% long lists
spark.sql("SELECT int(id) k, string(id) v FROM range(-2, 14) UNION ALL SELECT NULL, NULL").write.saveAsTable("listed")
spark.table("listed").write.bucketBy(32, "k").saveAsTable("many")
few, far = ", ".join(map(str, range(11))), ", ".join(str(3_000_000_000 + n) for n in range(11))
for test in (
    f"k IN ({few})",
    f"k NOT IN ({few})",
    f"k IN ({few}, NULL)",
    f"k NOT IN ({few}, NULL)",
    f"(k IN ({few}, NULL)) IS NULL",
    f"k IN ({few}, 1.5)",
    f"k IN ({far})",
    f"k IN ({far}, 1L)",
    f"bigint(k) IN ({far}, 1L)",
    f"k IN ({far}, 1, NULL)",
    f"k IN ({few}) AND k IN ({few}, 12)",
    f"v IN ({', '.join(repr(str(n)) for n in range(11))})",
):
    plan(spark.table("listed").where(test))
    rows(spark.table("listed").where(test))
plan(spark.table("many").where(f"k IN ({few})").groupBy("k").count())
plan(spark.table("listed").where(f"k IN ({few})").join(spark.table("listed").hint("merge"), "k"))
