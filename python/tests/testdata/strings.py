from pyspark.errors import PySparkException
from pyspark.sql import SparkSession
from pyspark.sql import functions as F
from pyspark.sql import types as T

spark = SparkSession.builder.getOrCreate()


def ask(query):
    try:
        frame = spark.sql(query)
        print(frame.schema.simpleString(), [field.nullable for field in frame.schema])
        frame.show(50, truncate=False)
    except PySparkException as error:
        print(query, "fails with", error.getCondition())


WORDS = ["Oak", "oak", "oak ", "ELM", "İz", "i\u0307z", "ΟΔΟΣ", "οδος", "yew", None]
spark.createDataFrame(list(enumerate(WORDS)), "k int, s string").selectExpr(
    "k", "s", "s COLLATE UTF8_LCASE c", "s COLLATE UTF8_LCASE_RTRIM r", "s COLLATE UNICODE_CI u", "binary(s) b"
).createOrReplaceTempView("words")

# %% expressions
spark.table("words").printSchema()
for columns in [
    "c = 'OAK', r = 'OAK', c < 'f', c IN ('elm', 'YEW'), c != 'oak', c BETWEEN c AND c",
    "c BETWEEN 'A' AND 'F'",
    "nullif(c, s)",
    "upper(c), concat(c, 'x'), substring(c, 2), length(c), collation(r), trim(c) = 'OAK', hash(c), greatest(c, 'P') g",
    "CAST(c AS string) = s a, c = s COLLATE UTF8_BINARY b, CAST(k AS string) = c d, coalesce(c, 'z') = 'Z' e",
    "c = s",
    "c = u",
    "upper(s) = c",
    "c COLLATE UNICODE = s COLLATE UTF8_LCASE",
    "coalesce(c, s)",
    "c IN (SELECT s FROM words)",
    "s COLLATE UTF8_LCASE IN (SELECT s FROM words WHERE k = 0) a",
    "b, X'61ff', hex(b), length(b), concat(b, b), substring(b, -2, 1), md5(b), b = s, b < X'61', hash(b), base64(b)",
    "unhex('1FF'), unbase64('YQ=='), encode(s, 'utf-8'), decode(b, 'UTF-8'), to_json(struct(b)), array(b)",
    "CAST(s AS char(2)) = 'Oak' a, CAST(s AS varchar(2)) b",
    "map(1, 2) = map(1, 2)",
    "hash(map(1, 2))",
]:
    ask(f"SELECT {columns} FROM words")
ask("SELECT k FROM words ORDER BY r, k")
ask("SELECT min(k), count(*), lower(max(c)) FROM words GROUP BY c ORDER BY 1")
ask("SELECT count(DISTINCT r), count(DISTINCT struct(c)) FROM words")
ask("SELECT k, row_number() OVER (PARTITION BY c ORDER BY k) n FROM words ORDER BY k")
ask("SELECT c FROM words UNION ALL SELECT s FROM words")
ask("SELECT k FROM words ORDER BY map(k, k)")

# %% joins and partitions
spark.conf.set("spark.sql.adaptive.enabled", "false")
for key in ["c", "r", "b", "array(c)"]:
    placed = spark.table("words").repartition(7, F.expr(key)).select("k", F.spark_partition_id())
    print(key, sorted(map(tuple, placed.collect())))
for condition in ["x.c = y.c", "x.r <=> y.r", "x.s COLLATE UTF8_BINARY_RTRIM = y.s", "x.b = y.b", "array(x.c) = array(y.c)"]:
    for hint in ["BROADCAST", "MERGE", "SHUFFLE_HASH", "SHUFFLE_REPLICATE_NL"]:
        pairs = spark.sql(f"SELECT /*+ {hint}(y) */ x.k * 10 + y.k FROM words x JOIN words y ON {condition}")
        print(condition, hint, sorted(row[0] for row in pairs.collect()))
spark.conf.unset("spark.sql.adaptive.enabled")

schema = T.StructType().add("b", T.BinaryType()).add("c", T.StringType("UTF8_LCASE"))
print(spark.createDataFrame([(b"\xff\x00", "A")], schema).where(F.col("c") == "a").collect(), schema)

# %% lengths
spark.sql("CREATE TABLE codes (a CHAR(3), b CHAR(5), v VARCHAR(2), s STRING) USING parquet")
spark.sql("INSERT INTO codes VALUES ('x', 'x', 'x    ', 'x'), ('abc ', 'abc', 'é', 'abc'), (NULL, 'q', '', 'q')")
ask("SELECT a || '|' a, b || '|' b, v || '|' v FROM codes ORDER BY s")
ask("SELECT a = 'x' p, a = b q, a = s r, a IN ('x', 'longer') t, a != 'x' u, upper(a) = 'X' w FROM codes ORDER BY s")
ask("SELECT a BETWEEN 'x' AND 'x' p, v = 'x' q, coalesce(a) = 'x' r FROM codes ORDER BY s")
ask("SELECT s FROM codes JOIN (SELECT b AS a FROM codes) USING (a) ORDER BY s")
ask("INSERT INTO codes VALUES ('abcd', '', '', '')")
ask("INSERT INTO codes VALUES ('', '', 'abc', '')")
spark.sql("DROP TABLE codes")
