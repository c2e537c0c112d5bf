from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
spark.sql("CREATE TEMP VIEW a AS SELECT * FROM VALUES (1, 5), (2, 5), (2, 5), (3, 6) t(k, x)")
spark.sql("CREATE TEMP VIEW b AS SELECT * FROM VALUES (2, 7), (1, 8), (4, 9) t(k, y)")


def ask(*queries):
    for query in queries:
        try:
            result = spark.sql(query)
            print(query, [kind for _, kind in result.dtypes], [tuple(row) for row in result.collect()])
        except PySparkException as error:
            print(query, error.getCondition())


# %% the key that USING hides gets past DISTINCT, and nothing else does
ask(
    "SELECT DISTINCT k FROM a JOIN b USING (k) ORDER BY b.k",
    "SELECT DISTINCT x FROM a JOIN b USING (k) ORDER BY b.k",
    "SELECT DISTINCT x FROM a JOIN b USING (k) ORDER BY a.k",
    "SELECT DISTINCT x FROM a JOIN b USING (k) ORDER BY b.y",
    "SELECT DISTINCT k FROM a FULL JOIN b USING (k) ORDER BY b.k DESC, a.k",
    "SELECT DISTINCT k FROM a LEFT JOIN b USING (k) WHERE x > 0 ORDER BY b.k + 1 LIMIT 2",
    "SELECT DISTINCT k FROM a JOIN b USING (k) GROUP BY k ORDER BY b.k",
    "SELECT k FROM a JOIN b USING (k) UNION SELECT 1 ORDER BY b.k",
    "SELECT b.k FROM (SELECT DISTINCT k FROM a JOIN b USING (k))",
)

# %% arrays, maps and structs meet only so far
ask(
    "SELECT array_remove(array(1, 2), NULL), array_append(array(1), NULL), array_prepend(array(1), NULL)",
    "SELECT array_position(array(NULL), NULL)",
    "SELECT array_append(array(NULL), NULL)",
    "SELECT array_prepend(array(NULL), NULL)",
    "SELECT array_remove(array(NULL), NULL)",
    "SELECT array_append(array(1.5), 1.25)",
    "SELECT array_union(array(1.5), array(1.25))",
    "SELECT array_union(array(0d), array(-0.0d)), array_except(array(0d), array(-0.0d))",
    "SELECT array_intersect(array(0d), array(-0.0d)), array_distinct(array(0d, -0.0d, 0d))",
    "SELECT concat(array(1), array('2')), concat(array(1.5), array(2))",
    "SELECT coalesce(map(1, 1), map(2, 2.5))",
    "SELECT coalesce(map('1', 1), map(2, 2))",
    "SELECT * FROM VALUES (array(1)), (array('a'))",
    "SELECT * FROM VALUES (named_struct('a', 1)), (named_struct('b', 2))",
    "SELECT * FROM VALUES (named_struct('a', 1)), (named_struct('A', 2L))",
    "SELECT (1, named_struct('a', 1)) IN (SELECT 1L, named_struct('b', 1))",
    "SELECT CAST('-\u0660.\u0665E\u0661' AS decimal(5,1)), try_cast('\u0661' AS int), try_cast('\u0661' AS double)",
)

# %% a struct of constants is one itself
spark.sql("SELECT named_struct('a', 1, 'b', 'x') AS s, struct(2 AS c).c AS c FROM range(1)").show()
spark.sql("SELECT id FROM range(3) WHERE named_struct('a', id) = named_struct('a', 1L)").show()

# %% a decimal beyond every bigint settles a comparison
far = spark.sql(
    "SELECT k < 9223372036854775807.5, -1e19BD >= k, k > -9223372036854775808.5 FROM VALUES (1), (NULL) t(k)"
)
print(far.columns, [tuple(row) for row in far.collect()])

# %% the names of fields follow spark.sql.caseSensitive
for minds_case in ("false", "true"):
    spark.conf.set("spark.sql.caseSensitive", minds_case)
    ask(
        "SELECT coalesce(named_struct('a', 1), named_struct('A', 1))",
        "SELECT nvl(named_struct('a', 1), named_struct('A', 1))",
        "SELECT nullif(named_struct('a', 1), named_struct('A', 1L))",
        "SELECT named_struct('a', 1) = named_struct('A', 1)",
        "SELECT named_struct('a', 1) = named_struct('A', 1L)",
        "SELECT named_struct('a', 1) AS s UNION ALL SELECT named_struct('A', 1)",
        "SELECT named_struct('a', 1) AS s UNION ALL SELECT named_struct('A', 1L)",
    )
spark.conf.set("spark.sql.caseSensitive", "false")
lower, upper = (spark.sql(f"SELECT array(named_struct('{name}', 1)) AS s") for name in "aA")
print(lower.unionByName(upper).collect())
