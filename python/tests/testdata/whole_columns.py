from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()

# %% expressions, aggregates and windows on enough rows for their fast paths
spark.range(0, 3000, 1, 1).selectExpr(
    "id",
    "pmod(hash(id), 7) g",
    "nullif(pmod(hash(id, 1), 90), 5) n",
    "if(id % 11 = 0, null, pmod(hash(id, 2), 200000) / 1000 - 50) x",
    "cast(pmod(hash(id, 3), 99999) / 100 - 300 as decimal(7, 2)) d",
    "date_add(date'2023-12-01', pmod(hash(id, 4), 99)) day",
    "timestamp_seconds(1700000000 + id * 7919) t",
    "if(id % 13 = 0, null, concat(repeat('é', cast(id % 2 as int)), 'k', id % 97)) s",
).createTempView("t")


def check(expressions: str, rest: str = "") -> None:
    listed = [line.strip() for line in expressions.strip().splitlines()]
    columns = ", ".join(f"cast({e} as string) c{i}" for i, e in enumerate(listed))
    sums = ", ".join(f"sum(hash(key, c{i}))" for i in range(len(listed)))
    key = "g" if rest.startswith("group") else "id"
    totals = spark.sql(f"select {sums} from (select {key} key, {columns} from t {rest})").collect()[0]
    for expression, total in zip(listed, totals, strict=True):
        print(expression, total)


check("""
    n in (1, 2, 3, 50, 60, 70, 80, 81, 82, 83, 84, 85)
    s in ('k1', 'ék2', null)
    n = 1 or n = 2 or n = 3 or n = 40
    case n when 1 then 'a' when 2 then 'b' when 1 then 'c' when 7 then null else s end
    map(1, 'a', 2, null, 80, 'c')[n]
    round(x, 2)
    round(d, 1)
    cast(x as decimal(9, 2))
    cast(cast(d as string) as decimal(6, 1))
    cast(d as int)
    d * n - d / 7 + 1.005
    cast(d as decimal(38, 10)) * cast(d as decimal(38, 10))
    greatest(n, g, 3)
    -abs(x)
    lpad(s, 7, 'xé')
    rpad(cast(id as string), 3, '0')
    replace(s, '1', 'one')
    s like '_k1%'
    split(concat(s, '.1k.'), '[.]') = split(concat(s, '.1k.'), '\\\\.')
    split(s, 'k1')
    split(s, 'k')[1]
    split_part(concat(s, 'k'), 'k', cast(nullif(g - 4, 0) as int))
    split_part(s, '', cast(nullif(g - 4, 0) as int))
    regexp_replace(s, '(é)?k(1)*', '$2$1')
    date_format(day, 'yyyy-MM')
    datediff(day, t) + hour(t)
    array(n, g)[1] + struct(n, s).n
""")
AGGREGATES = "sum(n) sum(x) sum(d*d) avg(x) avg(d) count(x) min(s) max(x) first(x,true) last(s) max_by(s,id) stddev(x)"
check("\n".join([*AGGREGATES.split(), "collect_list(n)", "sort_array(collect_set(s))"]), "group by g")
for frame in ("order by id", "order by id rows between 3 preceding and 1 following"):
    check("\n".join(f"{call} over w" for call in AGGREGATES.split()), f"window w as (partition by g {frame})")
check("""
    sum(id) over (partition by g order by n desc range between 4 preceding and 2 following)
    count(*) over (partition by g order by n range between 3 following and 9 following)
    max(id) over (order by x nulls last range between 1 preceding and current row)
    lag(s, 2, 'none') over (partition by g order by id)
    ntile(9) over (partition by g order by id)
    cume_dist() over (partition by g order by n)
""")

# %% a quotient of intervals
spark.sql("select interval 7 hours div interval '1:30' hour to minute q, split_part('a', ',', 1) p").printSchema()
for query in ("select interval 1 day div '2'", "select interval 1 day div null", "select null div interval 1 day"):
    try:
        print(spark.sql(query).collect()[0][0])
    except Exception as error:
        print(type(error).__name__)

# %% packed keys and single partners
spark.conf.set("spark.sql.autoBroadcastJoinThreshold", -1)
facts = spark.range(3000).selectExpr(
    "id",
    "int(id * 7919 % 101) - 50 AS a",
    "id * 104729 % 37 * 100000 AS b",
    "array('', 'web', 'shop', 'web ', NULL)[id * 31 % 5] AS channel",
    "element_at(array(-0.0d, double('nan'), double('-inf'), NULL, id / 7, -id / 3), int(id * 13 % 6) + 1) AS x",
)
once = facts.where("id % 3 = 0").selectExpr("a", "b", "id AS other")
for how in "inner", "left", "right", "full", "semi", "anti":
    for hint in "merge", "shuffle_hash":
        joined = facts.join(once.hint(hint), ["a", "b"], how)
        print(how, hint, joined.selectExpr("count(*)", "sum(hash(*))").collect())
facts.join(once, ["a", "b"], "left").select("a", "b", "id", "other").show(8)
facts.groupBy("channel", F.expr("id % 6 DIV 2 AS part")).agg(
    F.min("x"),
    F.max("x"),
    F.min("a"),
    F.expr("sum(CASE WHEN a < 0 THEN 1 WHEN a > 20 THEN NULL ELSE b END) AS chosen"),
    F.expr("count(DISTINCT coalesce(x, NULL, 1.5d, id)) AS filled"),
).orderBy("channel", "part").show()
