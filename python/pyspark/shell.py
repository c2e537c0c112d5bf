"""The variables of the shell, which some scripts import."""

from pyspark.sql import SparkSession, SQLContext

spark = SparkSession.builder.getOrCreate()
sc = spark.sparkContext
sql = spark.sql
sqlContext = SQLContext(sc)
