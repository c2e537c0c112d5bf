"""What to do about the things that jobs most often use and the playground lacks."""

_UDF = "Write it as a plain udf, which takes one row at a time."
_GROUPS = "Use groupBy with agg, or a window."
_BATCH = "Read a sample with spark.read, and join it as a batch."
_DRAW = "Remove the chart, and look at the rows with display(df)."
_FETCH = "Add the data as a sample, and read it with spark.read."
_MERGE = "Write the merge as a join of the target with the source, and save the result."
_JVM = "There is no JVM here. Remove the line."
_GLUE = "Use SparkSession.builder.getOrCreate(), and spark.table in place of a DynamicFrame."
_ASSERT = "Use unittest, with pyspark.testing.assertDataFrameEqual."

# By any one part of a dotted name.
ADVICE = {
    "pandas": "Make the rows with spark.createDataFrame and a list, or add them as a sample.",
    "toPandas": "Use show(), display(df) or collect().",
    "toArrow": "Use collect().",
    "pandas_api": "Stay with the DataFrame's own methods.",
    "numpy": "Use Python's math, random and statistics, or pyspark.sql.functions.",
    "ml": "Remove the model, and add its output as a sample.",
    "udtf": "Return an array from a udf, and explode it.",
    "%run": "Paste the other notebook's code in place of this cell.",
    "notebook": "Paste the other notebook's code in its place.",
    "fs": "There are no folders to list. Name the paths in the script.",
    **dict.fromkeys(["%scala", "%r"], "Write the cell in Python or SQL."),
    **dict.fromkeys(["pandas_udf", "arrow_udf", "mapInPandas", "mapInArrow"], _UDF),
    **dict.fromkeys(["applyInPandas", "applyInArrow", "applyInPandasWithState"], _GROUPS),
    **dict.fromkeys(["readStream", "streaming", "streams", "dlt"], _BATCH),
    **dict.fromkeys(["writeStream", "withWatermark"], "Remove it, and use write or display(df) on a batch."),
    **dict.fromkeys(["matplotlib", "seaborn", "plotly"], _DRAW),
    **dict.fromkeys(["requests", "boto3", "botocore", "google", "azure", "psycopg2", "sqlalchemy"], _FETCH),
    **dict.fromkeys(["delta", "mergeInto"], _MERGE),
    **dict.fromkeys(["_jvm", "_jsc", "_jdf", "_jc", "_jsparkSession"], _JVM),
    **dict.fromkeys(["pytest", "chispa"], _ASSERT),
    "awsglue": _GLUE,
}


def instead_of(what: str) -> str:
    return next((ADVICE[part] for part in what.split(".") if part in ADVICE), "")
