import datetime as dt
import tempfile

from pyspark.errors import PySparkException
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

spark = SparkSession.builder.getOrCreate()


def ask(query):
    try:
        frame = spark.sql(query)
        print(frame.schema.simpleString(), [field.nullable for field in frame.schema])
        frame.show(50, truncate=False)
    except PySparkException as error:
        print(query, "fails with", error.getCondition() or type(error).__name__)


# The hours around both changes of the clocks, in UTC.
INSTANTS = ["03-10 06:30", "03-10 07:30", "03-09 07:30", "11-03 05:30", "11-03 06:30", "11-02 05:30", "01-31 23:30"]
spark.createDataFrame([(f"2024-{at}:00",) for at in INSTANTS] + [("1880-01-01 12:00:00",)], "s string").selectExpr(
    "s", "CAST(s || 'Z' AS timestamp) t", "CAST(s AS timestamp_ntz) n", "CAST(s AS date) d"
).createOrReplaceTempView("times")

# %% zones
for zone in ["UTC", "America/New_York", "Australia/Lord_Howe", "+05:45", "PST"]:
    spark.conf.set("spark.sql.session.timeZone", zone)
    for columns in [
        "t, n, CAST(t AS date) a, CAST(t AS timestamp_ntz) b, bigint(timestamp(n)), bigint(timestamp(d))",
        "unix_seconds(d)",
        "hour(t), hour(n), minute(t), day(t), date_format(t, 'dd HH:mm'), from_unixtime(unix_seconds(t)), t = n, t > d",
        "unix_timestamp(s), unix_timestamp(n), unix_timestamp(d), unix_seconds(to_timestamp(s, 'yyyy-MM-dd HH:mm:ss'))",
        "unix_seconds(date_trunc('hour', t)), date_trunc('day', t), date_trunc('month', t), months_between(t, d - 45)",
        "t + INTERVAL 1 DAY, t + INTERVAL 23 HOURS, unix_seconds(t - INTERVAL 1 HOUR), t + INTERVAL 1 MONTH, t - n",
        "timestampadd(HOUR, 25, t), timestampdiff(minute, t, t + INTERVAL 2 HOURS), timestampdiff(month, d - 31, n)",
        "sequence(t, t + INTERVAL 2 HOURS, INTERVAL 1 HOUR) a, sequence(t, t + INTERVAL 1 DAY) b, to_json(struct(t, n))",
        "t > TIMESTAMP '2024-03-10 02:30:00', n < TIMESTAMP '2024-03-10 07:00:00', d < TIMESTAMP '2024-03-10 00:00:01'",
    ]:
        ask(f"SELECT {columns} FROM times")
spark.conf.set("spark.sql.session.timeZone", "UTC")

# %% functions
spark.sql("SET TIME ZONE 'Europe/Lisbon'")
for query in [
    "SELECT current_timezone(), TIMESTAMP '2024-03-31 01:30:00', unix_seconds(TIMESTAMP '2024-10-27 01:30:00')",
    "SELECT timestamp('2024-07-01 10:00:00 Asia/Tokyo'), CAST('2024-07-01 10:00:00+09:00' AS timestamp_ntz)",
    "SELECT timestamp('2024-07-01 10:00:00 Nowhere')",
    "SELECT from_utc_timestamp(t, 'Asia/Kolkata'), to_utc_timestamp(t, 'EST'), convert_timezone('Asia/Tokyo', n),"
    " convert_timezone('America/New_York', 'UTC', n), to_timestamp_ntz(s, 'yyyy-MM-dd HH:mm:ss') FROM times",
    "SELECT from_utc_timestamp(t, 'asia/tokyo') FROM times",
    "SELECT INTERVAL 1 DAY 2 HOURS, INTERVAL '2 weeks', INTERVAL 90 MINUTES, INTERVAL 1500 MILLISECONDS",
    "SELECT INTERVAL '1-2' YEAR TO MONTH, INTERVAL -'1 02:03' DAY TO MINUTE, INTERVAL -5 SECONDS, INTERVAL '3' YEAR",
    "SELECT INTERVAL '1 month 1 day'",
    "SELECT CAST('1 25' AS interval day to hour)",
    "SELECT CAST('x' AS interval day)",
    "SELECT CAST('x' AS interval year)",
    "SELECT CAST('1:02:03.5' AS interval hour to second) a, CAST(\"INTERVAL '-3' MONTH\" AS interval month) b",
    "SELECT i * 1.5, 2 * i, i / 7, -i, abs(-i), i + INTERVAL 1 SECOND, i * 0.1D, CAST(i AS bigint) a,"
    " CAST(i AS interval day) b, extract(HOUR FROM i) FROM VALUES INTERVAL '1 02' DAY TO HOUR AS v(i)",
    "SELECT INTERVAL 1 DAY / 0",
    "SELECT sum(i), avg(i), max(i) FROM VALUES INTERVAL 1 DAY, INTERVAL 2 DAYS, NULL AS v(i)",
    "SELECT make_dt_interval(1, 2, 3, 4.5), make_ym_interval(1, 2), CAST(1.5 AS interval second) a",
    "SELECT d - DATE '2024-01-01', d + INTERVAL 1 MONTH, d - INTERVAL 2 DAYS, d + INTERVAL 1 HOUR, s + INTERVAL 1 HOUR"
    " FROM times",
    "SELECT sequence(DATE '2024-01-31', DATE '2024-04-30', INTERVAL 1 MONTH), sequence(DATE '2024-01-03', DATE '2024-01-01')",
    "SELECT hash(n), hash(t - n), hash(INTERVAL 5 MONTHS), xxhash64(n, INTERVAL 5 MONTHS) FROM times",
    "SELECT a.s, b.s FROM times a JOIN times b ON b.t BETWEEN a.t + INTERVAL 1 SECOND AND a.t + INTERVAL 1 DAY ORDER BY 1, 2",
    "SELECT t FROM times UNION SELECT n FROM times ORDER BY 1",
]:
    ask(query)

spark.conf.set("spark.sql.session.timeZone", "UTC")

# %% windows of time
spark.conf.set("spark.sql.session.timeZone", "Europe/Berlin")
for name, step in ("x", 97), ("y", 131):
    spark.range(1200).selectExpr(
        "id", "id % 3 k", f"nullif(id * {step} % 9000, 262) n", f"timestamp_seconds(1729980000 + id * {step} % 20000) t",
        f"date_add(DATE '2024-01-01', int(id * {step} % 900)) d",
    ).createOrReplaceTempView(name)
for window in [
    "y.t BETWEEN x.t AND x.t + INTERVAL 1 MINUTE",
    "y.n <= x.n AND x.n < y.n + y.id % 40",
    "abs(x.t - y.t) <= INTERVAL 30 SECONDS",
    "x.t - y.t > INTERVAL 3 HOURS",
    "abs(x.n - y.n) < 9",
    "x.n - y.n BETWEEN -3 AND 20",
    "5 >= datediff(x.d, y.d) AND x.d >= y.d",
    "abs(x.d - y.d) <= INTERVAL 1 DAY",
]:
    for hint, how, key in [("MERGE", "FULL", "x.k = y.k"), ("BROADCAST", "LEFT", "x.k = y.k"), ("BROADCAST", "", "true")]:
        joined = f"x {how} JOIN y ON {key} AND {window}"
        print(window, *spark.sql(f"SELECT /*+ {hint}(y) */ count(*), sum(x.id * y.id) FROM {joined}").first())
ask("SELECT t + NULL a, d + NULL b, d - NULL c, try_add(d, INTERVAL 1 MONTH) e FROM times LIMIT 1")
ask("SELECT round(INTERVAL 1 DAY)")
spark.conf.set("spark.sql.session.timeZone", "UTC")

# %% python and files
spark.conf.set("spark.sql.session.timeZone", "Europe/Lisbon")
values = spark.createDataFrame(
    [(dt.datetime(2024, 7, 1, 12), dt.datetime(2024, 7, 1, 12), dt.timedelta(hours=-25, microseconds=1))],
    "t timestamp, n timestamp_ntz, i interval day to second",
)
values.printSchema()
values.show(truncate=False)
print(values.schema, values.collect(), values.select(F.col("t") + dt.timedelta(days=1)).collect())
with tempfile.TemporaryDirectory() as folder:
    values.write.csv(f"{folder}/csv")
    print(spark.read.text(f"{folder}/csv").collect())
    spark.read.csv(f"{folder}/csv", "t timestamp, n timestamp, i interval day to second").show(truncate=False)
    spark.read.option("timeZone", "Asia/Tokyo").csv(f"{folder}/csv", "t timestamp_ntz, n timestamp").show()
spark.conf.set("spark.sql.session.timeZone", "UTC")
