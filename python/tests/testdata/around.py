from datetime import date

from pyspark.sql import Row, SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
sc = spark.sparkContext
a = spark.createDataFrame([(1, "7"), (2, None), (3, "z"), (8, "1.5")], "k int, v string")
b = spark.createDataFrame([(1, 10.0), (2, 2.5), (2, None)], "k int, w double")


def attempt(action):
    try:
        print(action())
    except Exception as error:
        print(type(error).__name__, error.getCondition() if hasattr(error, "getCondition") else "")


def ids(df):
    print([row[0] for row in df.collect()])


# %% samples
numbers = spark.range(0, 60, 1, 3)
ids(numbers.sample(0.2, 5))
ids(numbers.sample(fraction=0.5, seed=-1).where("id > 30"))
ids(numbers.sample(True, 0.4, 7))
ids(numbers.limit(5).sample(True, 2.5, 7))
for part in numbers.select(-F.col("id")).randomSplit([3.0, 1.0, 1.0], 9):
    ids(part)
a.sample(0.5, 3).where("k > 1").select("k").explain(True)
a.randomSplit([1.0, 2.0], 3)[1].explain()
a.join(numbers.sample(0.1, 1), a.k == numbers.id).explain()
attempt(lambda: a.sample(1))
attempt(lambda: a.sample(1.5).count())

# %% checkpoints
cut = a.alias("a").where("k > 1").localCheckpoint()
cut.join(b, a.k == b.k).select("a.v", "w").orderBy("w").show()
spark.range(9).localCheckpoint().groupBy("id").count().explain()
a.join(spark.range(9).localCheckpoint(), F.expr("k = id")).explain()
drawn = spark.range(50).select(F.rand()).localCheckpoint()
print(drawn.intersect(drawn).count())
attempt(a.checkpoint)
spark.conf.set("spark.sql.adaptive.enabled", False)
hashed = a.repartition(4, "k").localCheckpoint().join(b, "k")
hashed.explain()
ids(hashed)

# %% grouping by partition
sizes = spark.range(20).repartition(3, "id").groupBy(F.spark_partition_id()).count()
sizes.explain()
sizes.orderBy(1).show()
a.groupBy(F.spark_partition_id().alias("p")).agg(F.max("k")).orderBy("p").show()

# %% recursion
for query in [
    "select 1 union all select n + 1 from r where n < 4",
    "select 1 union all select 2 union all select distinct n + 1 from r where n < 3",
    "select 1 union all select 2 where exists (select 1 from r where n < 0)",
    "select 1",
    "select 1 union select n + 1 from r where n < 3",
    "select 1 union all select n + 1 from r",
    "select 1 union all select n + 1L from r where n < 3",
    "select 1L union all select 2 from r where n < 2",
    "select 'a' union all select null from r where n = 'a'",
    "select n from r union all select 1",
    "select 1 union all select max(n) from r",
    "select 1 union all select 2 from range(0) left join r",
]:
    attempt(lambda: (df := spark.sql(f"with recursive r(n) as ({query}) select * from r")).collect() + [df.schema])
ids(spark.sql("with recursive r(n) as (select 1 union all select n + 1 from r) select n * 2 from r limit 3"))
for level in 2, 3:
    attempt(
        spark.sql(
            f"with recursive r(n) max recursion level {level} as (select 1 union all select n + 1 from r where n < 3) "
            "select count(*) from r x join r y using (n)"
        ).collect
    )
paths = spark.sql(
    """with recursive edges as (select * from values (1, 2), (2, 3), (1, 4) as e(parent, child)),
    walk as (select 1 as node, array(1) as path
        union all select child, concat(path, array(child)) from walk join edges on parent = node)
    select * from walk order by node"""
)
paths.printSchema()
paths.show()

# %% describe
a.join(b, "k").withColumn("day", F.current_date()).describe().show()
a.describe("k").printSchema()
a.summary().show()
b.where("false").summary("count", "50%").show()

# %% JSON
texts = [
    '{"a": 1, "b": {"c": [1, 2.50], "d": "x\\n"}, "l": [{"k": "p"}, {"k": "q"}], "t": "2024-01-02"}',
    "{'a': '1', 'b': 5, 'l': [{'k': true}], 't': 'no'}",
    '{"a": 99999999999, "b": {"c": [1, "x"], "d": {"e": 1.0e2}}} and more',
    '[{"a": 1}]',
    '{"a": 1',
    '{"a": null}',
    "",
    None,
]
j = spark.createDataFrame([(text,) for text in texts], "s string")
parsed = j.select(F.from_json("s", "a int, b struct<c: array<double>, d: string>, t date"))
parsed.printSchema()
parsed.show(truncate=False)
parsed.select(F.to_json(parsed[0])).show(truncate=False)
j.select(F.from_json("s", "map<string,string>").alias("m"), F.expr("from_json(s, 'array<struct<a:long>>')")).show(truncate=False)
paths = "$.a", "$.b", "$['b'].c[1]", "$.l[*].k", "$[0].a", "$.l.k", "a"
j.select([F.get_json_object("s", path) for path in paths]).show(truncate=False)
j.select(F.json_tuple("s", "a", "b")).show(truncate=False)
print(j.select(F.schema_of_json(texts[0]), F.schema_of_json('[{"a b": null, "n": 1e30, "e": {}}]')).first())
print(j.select(F.to_json(F.create_map(F.lit(1), F.array(F.lit(None).cast("int"), F.lit(2))))).first())

# %% pair RDDs
left = sc.parallelize([("ab", 1), ("é", 2), ("ab", 3), (None, 4), ("a long key of words", 5), ("漢", 6)], 2)
right = sc.parallelize([("ab", "x"), ("q", "y"), (None, "z"), ("ab", "w")], 3)
for how in "join", "leftOuterJoin", "rightOuterJoin", "fullOuterJoin", "subtractByKey", "cartesian":
    print(how, getattr(left, how)(right).glom().collect())
print(left.cogroup(right, 2).mapValues(lambda sides: list(map(list, sides))).collect())
totals = left.reduceByKey(lambda x, y: x + y)
print(totals.join(left.groupByKey().mapValues(list)).glom().collect())
print(totals.cartesian(right.keys().distinct(1)).collect())
keys = [-1, 2**70, 1.5, -0.25, True, (1, "a", None), date(2024, 1, 2), "", Row(x=1), -1]
print(sc.parallelize(keys).distinct(7).glom().collect())
print(right.sortBy(lambda pair: pair[1], ascending=False).glom().collect(), left.countByKey())
print(a.rdd.keyBy(lambda row: row.k).join(b.rdd).take(9), left.values().reduce(max))

# %% assertions
from pyspark.testing import assertDataFrameEqual, assertSchemaEqual

attempt(lambda: assertDataFrameEqual(a, a.orderBy(F.desc("k"))))
attempt(lambda: assertDataFrameEqual(a, a.orderBy(F.desc("k")), checkRowOrder=True))
attempt(lambda: assertDataFrameEqual(b, b.withColumn("w", b.w + 1e-7)))
attempt(lambda: assertDataFrameEqual(b, b.withColumn("w", b.w + 1e-3)))
attempt(lambda: assertDataFrameEqual(b, b.limit(2)))
attempt(lambda: assertDataFrameEqual(a, a.collect()))
attempt(lambda: assertDataFrameEqual(a, a.toDF("x", "y")))
attempt(lambda: assertDataFrameEqual(a, a.toDF("x", "y"), ignoreColumnName=True))
attempt(lambda: assertDataFrameEqual(a, a.withColumn("k", a.k.cast("long")), ignoreColumnType=True))
attempt(lambda: assertDataFrameEqual(a, None))
attempt(lambda: assertSchemaEqual(a.schema, a.fillna(0).schema, ignoreNullable=False))
attempt(lambda: assertSchemaEqual(*(a.select(a.k.cast(f"decimal({digits})")).schema for digits in (5, 6))))
