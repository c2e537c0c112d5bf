"""How a file of Python on Databricks gets what a notebook is given."""

from joinlab.workspace import dbutils


def DBUtils(spark: object = None) -> object:
    return dbutils
