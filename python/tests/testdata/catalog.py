from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()


def run(*statements):
    for statement in statements:
        try:
            df = spark.sql(statement)
            if df.columns:
                print(df.dtypes, sorted(map(tuple, df.collect()), key=repr))
        except Exception as error:
            print(statement, "=>", type(error).__name__, error.getCondition())


run("use default", "drop database if exists farm cascade", "create database farm", "use farm")

# %% tables
run(
    "create table hens (id int, name string not null, weight decimal(4, 1)) using parquet",
    "select * from hens",
    "insert into hens values (1, 'dot', 2.25), (2, null, null)",
    "insert into hens (name, id) select 'peg', 3.9",
    "insert into table farm.hens select id + 10, id, 1 from hens where id < 2",
    "select * from spark_catalog.farm.hens",
    "select farm.hens.id, spark_catalog.farm.hens.name, HENS.weight from Hens where id = 1",
    "create table heavy using json as select id, array(weight) w, map('n', name) m from hens where weight > 2",
    "select id, w, m['n'] from heavy",
    "insert overwrite hens select * from hens where id > 2",
    "insert overwrite hens values (7, 'kit', 1)",
    "select * from hens",
    "truncate table hens",
    "select count(*) from hens",
    "create table if not exists hens (other int) using orc",
    "select * from hens",
    "show tables",
    "drop table hens",
    "drop table if exists hens",
    "select * from hens",
)

# %% what a table refuses
run(
    "create table eggs (day date, laid int) using parquet",
    "create table eggs (day date) using parquet",
    "create table twice (a int, A int) using parquet",
    "create table `hen-house` (a int) using parquet",
    "create table barn.eggs (a int) using parquet",
    "create table bare using parquet",
    "create table both (a int) using parquet as select 1",
    "insert into eggs values (date'2024-01-01')",
    "insert into eggs values (null, 1, 2)",
    "insert into eggs values ('2024-01-01', 1)",
    "insert into eggs values (null, true)",
    "insert into eggs values (null, 3000000000)",
    "insert into eggs values (null, cast(3000000000 as int))",
    "insert into eggs (count) values (1)",
    "insert into eggs (laid, laid) values (1, 2)",
    "drop view eggs",
    "drop table nothing",
    "select * from a.b.c",
    "select * from eggs",
)

# %% views follow their tables
run(
    "create table eggs (hen int, laid int) using parquet",
    "create view totals (hen, total) as select hen, sum(laid) n from eggs group by hen",
    "create temp view best as select max(total) + 1 from totals",
    "insert into eggs values (1, 2), (1, 3), (2, 1)",
    "select * from totals, best",
    "use default",
    "select * from farm.totals",
    "use farm",
    "create or replace view totals as select hen from eggs",
    "select * from best",
    "create view totals as select 1 one",
    "create or replace view eggs as select 1 one",
    "create view unnamed as select laid + 1 from eggs",
    "create view renamed (more) as select laid + 1 from eggs",
    "create view short (a) as select * from eggs",
    "create view long (a, b, c) as select * from eggs",
    "create temp view one as select 1 one",
    "create view lasting as select * from one",
    "create or replace temp view one as select * from one",
    "insert into totals values (1)",
    "drop table totals",
    "drop table one",
    "drop table eggs",
    "select * from totals",
)

# %% a temporary view hides a table
run(
    "create table t using parquet as select 'table' kind",
    "create temp view t as select 'view' kind",
    "create or replace global temp view t as select 'global' kind",
    "select * from t, farm.t, global_temp.t",
    "select global_temp.t.kind from global_temp.t",
    "drop view t",
    "drop view global_temp.t",
    "select * from t",
)
print(spark.catalog.tableExists("t"), spark.catalog.tableExists("t", "default"), spark.catalog.tableExists("farm.t"))

# %% databases
run(
    "create database farm",
    "create schema if not exists farm",
    "create database global_temp",
    "show databases",
    "create table t (a int) using parquet",
    "drop database farm",
    "drop database barn",
    "use barn",
    "show tables in barn",
)
print(spark.catalog.currentDatabase())
spark.catalog.setCurrentDatabase("default")
print(spark.catalog.currentDatabase(), spark.table("farm.t").count())

# %% a cache sees new rows
run("create table t using parquet as select 1 a")
print(spark.table("t").cache().count())
run("insert into t values (2)")
print(spark.table("t").count())
