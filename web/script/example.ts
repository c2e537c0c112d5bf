/** A job whose total is wrong in three ways. */
export const EXAMPLE = `from pyspark.sql import functions as F

# A real job reads spark.table(...) or a path, and is given samples.
orders = spark.range(2000).selectExpr(
    "id AS order_id", "id * 7 % 120 AS customer_id", "id % 10 AS store_id",
    "IF(id % 4 = 0, 'usd', 'EUR') AS currency", "20 + id % 180 AS amount")
customers = spark.range(132).selectExpr(
    "id % 120 AS customer_id", "id >= 12 AS is_current")
stores = spark.range(9).selectExpr("id AS store_id", "id % 2 AS region")
rates = spark.createDataFrame(
    [("EUR", 1.0), ("USD", 0.9)], ["currency", "rate"])

sales = orders.join(customers, "customer_id", "left")
sales = sales.join(stores, "store_id")
sales = sales.join(rates, "currency", "left")
sales = sales.filter(F.col("rate") > 0)
eur = F.sum(F.col("amount") * F.col("rate")).alias("eur")
sales.groupBy("region").agg(eur).show()
`;
