from pyspark.sql import SparkSession, Window
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()
sales = spark.createDataFrame(
    [(1, "ash", 10), (1, "bay", 20), (2, "ash", 20), (2, "ash", None), (None, "elm", 5)], "shop int, wood string, n int"
)
shops = spark.createDataFrame([(1, 15), (2, 30), (3, None)], "id int, goal int")
sales.createOrReplaceTempView("sales")
shops.createOrReplaceTempView("shops")


def tell(df):
    df.explain()
    print(df.dtypes, [f.nullable for f in df.schema], sorted(map(tuple, df.select("*").collect()), key=repr))


# %% rollup and cube
tell(sales.rollup("shop", "wood").agg(F.sum("n"), F.grouping("wood"), F.grouping_id()))
tell(sales.cube(sales.shop).count())
print(sales.rollup("shop"), sales.cube("shop").max("n").columns)

# %% distinct aggregates
tell(sales.groupBy("shop").agg(F.count_distinct("wood"), F.sum("n")))
tell(sales.select(F.sum(F.col("n").cast("decimal(5,1)")), F.avg(F.col("n").cast("decimal(5,1)"))))

# %% limits and offsets
tell(sales.orderBy("n").offset(1).limit(2))
tell(sales.orderBy("n").limit(2).join(shops, sales.shop == shops.id))
tell(sales.sortWithinPartitions("n", ascending=False))

# %% the first row of each group
tell(sales.withColumn("place", F.row_number().over(Window.partitionBy("shop").orderBy("n"))).where("place = 1"))

# %% subqueries become joins
tell(spark.sql("select * from shops where goal > 20 or id in (select shop from sales)"))
tell(spark.sql("select id, (select count(*) from sales where shop = id) from shops"))
tell(spark.sql("select id, (select max(n) from sales where n < goal) from shops"))
tell(spark.sql("select id, (select sum(n) from sales where shop = id group by shop) from shops"))
tell(spark.sql("select * from shops where goal > (select avg(n) from sales)"))
tell(spark.sql("select null in (select n from sales), null not in (select n from sales where n > 99)"))

# %% a subquery as a grouping key
test = "int(exists (select 1 from sales where shop = id))"
print(sorted(spark.sql(f"select {test}, count(*) from shops group by {test}").collect()))
print(spark.sql("select (select max(n) from sales where shop = id and n > id) from shops").columns)

# %% lateral joins
own = sales.where(F.col("shop") == F.col("id").outer())
tell(shops.lateralJoin(own.select("wood"), how="left"))
tell(shops.lateralJoin(own.select(F.count("*").alias("sold")), F.col("sold") < F.col("goal")))
tell(spark.sql("select * from shops, lateral (select n from sales where shop = id order by n desc limit 1)"))
tell(spark.sql("select * from shops, lateral stack(2, 'id', id, 'goal', goal) t(name, value)"))
print(spark.sql("from lateral range(2) select id + 1 next").collect())

# %% set operations
tell(sales.select("shop").exceptAll(shops.select("id")))
tell(sales.select("shop").intersect(shops.select("id")))
sales.select(F.create_map("wood", "n")).distinct()

# %% structs with other field names
print(spark.sql("select (shop, n) in ((1, 10)) from sales").collect())
spark.sql("select array(struct(shop), struct(n)) from sales")

# %% an exchange is reused
spark.conf.set("spark.sql.adaptive.enabled", "false")
totals = sales.groupBy("shop").count()
tell(totals.alias("a").join(totals.alias("b"), "shop"))

# %% the modes of explain
spark.conf.set("spark.sql.adaptive.enabled", "false")
query = spark.sql("""
    with small as (select id from range(9) where id < (select max(id) from range(4)))
    select id % 2 odd, count(*) from small where exists (select 1 from range(3) r where r.id = small.id) group by 1
""")
query.explain("formatted")
query.explain("cost")
spark.sql("select id, -id from range(9) t where id in (select 1) limit 2 offset 1").explain("cost")
spark.sql("select shop from sales where shop in (select id from shops) except select 1 limit 2").explain(True)
