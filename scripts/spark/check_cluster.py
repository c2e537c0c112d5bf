"""Runs on real Spark the code that is meant for a cluster: the function that counts a join, and a log's salting."""

import argparse
import contextlib
import io
import json
import subprocess
import sys
import tempfile
from collections import Counter
from functools import partial

import judge
from check_scripts import ROOT, ask_engine, scenarios
from judge import Json
from pyspark.sql import SparkSession
from pyspark.sql import functions as F

SIDES = ("left", "right")


def report_on_spark(scenario: Json, script: str, function: str) -> Json:
    scope: Json = {}
    # The join itself need not run.
    exec(script.split("\nresult.show(")[0], scope)
    exec(function, scope)
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        scope["diagnose_join"](*(scope[scenario[side]["name"]] for side in SIDES))
    return {"report": printed.getvalue()}


def figures(diagnosis: Json) -> Json:
    """The order in which a spelling's differences are named is no figure."""
    causes = {
        side: sorted((sorted(group["cause"].split("+")), group["rows"]) for group in diagnosis["unmatched"][side])
        for side in SIDES
    }
    return causes | {figure: diagnosis["ledger"][figure] for figure in ("entries", "joined", "cardinality")}


def has_bare_tables(scenario: Json) -> bool:
    """Whether the script's two variables are the join's inputs."""
    return all(scenario[side]["name"].isidentifier() and not scenario[side].get("steps") for side in SIDES)


def count_wrong_salts(spark: SparkSession) -> int:
    """The commonest key has a NULL on the right, and none on the left."""
    with tempfile.NamedTemporaryFile() as file:
        command = ["go", "test", "./engine/frontend/scenario", "-run", "SaltCode", "-salts", file.name]
        subprocess.run(command, cwd=ROOT, stdout=subprocess.DEVNULL, check=True)
        salts = json.load(file)
    left = spark.range(30, numPartitions=1).selectExpr("IF(id < 15, 1, nullif(id % 6, 2)) AS k", "0 AS j", "id AS a")
    right = spark.range(20, numPartitions=1).selectExpr("IF(id < 9, NULL, id % 7 + 1) AS k", "0 AS j", "id AS b")
    wrong = 0
    for how, code in salts:
        scope: Json = {"left": left, "right": right, "F": F}
        exec(code, scope)
        if Counter(scope["result"].collect()) != Counter(left.join(right, ["k", "j"], how).collect()):
            wrong += 1
            print(f"FAIL the salted {how} join", code, sep="\n")
    print(f"salting for a log: {len(salts) - wrong} of {len(salts)} give the plain join's rows")
    return wrong


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", nargs="*", default=["cluster"])
    parser.add_argument("--count", type=int, default=20, help="how many seeds of each seeded kind")
    options = parser.parse_args()
    named = [pair for pair in scenarios(options.kinds, range(options.count)) if has_bare_tables(pair[1])]
    runs, diagnoses, functions = (
        ask_engine([{"op": op, "scenario": scenario} for _, scenario in named])
        for op in ("run", "diagnose", "clusterFunction")
    )
    spark = judge.start(cores=2, zone="Pacific/Auckland")
    asked = {
        name: (diagnosis, judge.ask(spark, partial(report_on_spark, scenario, run["pyspark"], str(function))))
        for (name, scenario), run, diagnosis, function in zip(named, runs, diagnoses, functions, strict=True)
        if isinstance(function, str) and "error" not in run
    }
    readings = ask_engine([{"op": "readPlan", "payload": answer.get("report", "")} for _, answer in asked.values()])
    failed = 0
    for (name, (diagnosis, answer)), reading in zip(asked.items(), readings, strict=True):
        theirs = figures(reading["report"]) if "report" in reading else answer
        if theirs != figures(diagnosis):
            failed += 1
            print(
                f"FAIL {name}",
                f"  engine: {json.dumps(figures(diagnosis))}",
                f"  Spark:  {json.dumps(theirs)}",
                sep="\n",
            )
    print(f"cluster function on Spark {spark.version}: {len(asked) - failed} of {len(asked)} reports agree")
    sys.exit(1 if count_wrong_salts(spark) or failed or options.kinds == ["cluster"] and len(asked) < len(named) else 0)


if __name__ == "__main__":
    main()
