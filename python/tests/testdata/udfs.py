from datetime import date
from decimal import Decimal

from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F
from pyspark.sql.types import BooleanType

spark = SparkSession.builder.getOrCreate()
a = spark.createDataFrame([(1, "x"), (2, None), (3, "z")], "k int, v string")
b = spark.createDataFrame([(1, 10), (2, 2), (None, 3)], "k int, w int")
same = F.udf(lambda x: x, "int")


@F.udf(returnType=BooleanType())
def equal(x, y):
    return x == y


def both(df):
    df.explain()
    print(df.columns, sorted(map(str, map(tuple, df.collect()))))


# %% plans
both(a.select(same("k"), same(same("k")).alias("z"), same(same("k") + 1)))
both(a.where((same("k") > 1) & (a.k > 0)))
both(a.groupBy(same("k")).agg(same(F.max("k")), F.sum(same("k"))))
both(a.select(same("k")).limit(1))
both(a.orderBy(same("k")))
both(a.withColumn("z", same("k")).selectExpr("z + z", "z"))
both(a.withColumn("n", F.rank().over(Window.orderBy(same("k")))))
both(a.withColumn("z", same.asNondeterministic()("k")).where("z > 1"))

# %% joins
both(a.join(b, equal(a.k, b.w)))
both(a.join(b, (a.k == b.k) & equal(a.k, b.w)))
both(a.join(b, same(a.k) == same(b.w), "left"))
both(a.withColumn("z", same("k")).join(b, F.col("z") == b.k))
both(a.crossJoin(b).where(equal(a.k, b.w)))
for how in "left", "full", "left_semi", "left_anti":
    joined = a.join(b, equal(a.k, b.w), how)
    try:
        joined.count()
    except Exception as error:
        print(how, error.getCondition())

# %% SQL
spark.udf.register("Twice", lambda x: None if x is None else 2 * x, "long")
spark.udf.register("eq", equal)
both(spark.sql("select twice(k), eq(k, 1) from {a} where k in (select twice(k) from {b})", a=a, b=b))
both(spark.sql("select twice(2)"))

# %% results of the wrong type
values = [1, 1.5e10, True, "1", 2**40 + 3, [1, None], Decimal("1.25")]
for kind in "string", "int", "double", "boolean", "decimal(5,1)", "array<int>":
    pick = F.udf(lambda place: values[place], kind)
    print(kind, [row[0] for row in spark.range(0, len(values), 1, 1).select(pick("id")).collect()])
nested = F.udf(lambda row, day: {"m": {row.v or "": row.k}, "d": day}, "m map<string,int>, d date")
a.select(nested(F.struct("k", "v"), F.lit(date(2024, 1, 2))).alias("r")).select("r.*").show()

# %% a UDF keeps the values that it first saw
df, calls = a, []
for factor in 2, 3:
    df = df.withColumn(f"by{factor}", F.udf(lambda k: calls.append(k) or k * factor, "int")("k"))
df.show()
print(calls)

# %% a when does not guard a UDF
a.select(F.when(a.v.isNotNull(), F.udf(lambda v: v.upper())("v"))).show()

# %% a DataFrame within a UDF
a.select(F.udf(lambda k: b.count())("k"))
