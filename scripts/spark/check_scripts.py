"""Runs the engine's printed PySpark on real Spark, set up unlike the playground, and compares the answers."""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import cases
import judge
from judge import Json
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as F

ROOT = Path(__file__).parents[2]
MOST_ROWS = 20_000


def scenarios(kinds: list[str], seeds: range) -> Iterator[tuple[str, Json]]:
    for kind in kinds:
        if kind in cases.KINDS:
            yield from ((f"{kind}-{seed}", cases.make(kind, seed)) for seed in seeds)
        elif kind == "lessons":
            for path in sorted(ROOT.glob("web/lessons/*.json")):
                yield path.stem, json.loads(path.read_text(encoding="utf-8"))["scenario"]
        elif kind == "fixes":
            yield from fixes().items()
        else:
            yield from json.loads((ROOT / f"scripts/spark/testdata/{kind}.json").read_text(encoding="utf-8")).items()


def fixes() -> Json:
    """Every fix that is offered in the findings' own cases."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "fixes.json")
        command = ["go", "test", "./engine/diagnose/finding", "-run", "TestCases", "-fixes", str(path)]
        subprocess.run(command, cwd=ROOT, stdout=subprocess.DEVNULL, check=True)
        by_case: Json = json.loads(path.read_text(encoding="utf-8"))
        return by_case


def ask_engine(requests: list[Json]) -> list[Json]:
    lines = "\n".join(map(json.dumps, requests))
    done = subprocess.run(
        ["go", "run", "./scripts/answer"], cwd=ROOT, input=lines, stdout=subprocess.PIPE, text=True, check=True
    )
    return [json.loads(line) for line in done.stdout.rstrip("\n").split("\n")]


def operators(plan: str) -> list[str]:
    """The operators that decide a plan's cost."""
    return re.findall(
        r"\w+Join(?:\(skew=true\))?|CartesianProduct|\w*Exchange \w+|Build\w+|AQEShuffleRead[a-z ]*|Sort |Window ", plan
    )


def on_spark(script: str, engine: Json, checks_final_plan: bool) -> Json:
    """The facts that the engine's answer lets us compare."""
    scope: Json = {}
    exec(script, scope)
    result: DataFrame = scope["result"]
    answer = judge.describe(result.select("*"), with_rows=engine.get("rowCount", 0) <= MOST_ROWS)
    facts = {"schema": answer["schema"], "operators": operators(answer["explain"]), "explain": answer["explain"]}
    if "rows" in answer:
        facts["rows"] = Counter(map(tuple, answer["rows"]))
    elif "adaptive" not in engine:
        counts = dict(result.groupBy(F.spark_partition_id()).count().collect())
        facts["partitions"] = [counts.get(p, 0) for p in range(len(engine["stages"][-1]["tasks"]))]
    else:
        facts["rowCount"] = result.count()
    if checks_final_plan:
        executed = result._jdf.queryExecution()
        facts["tasks"] = executed.toRdd().getNumPartitions()
        facts["final plan"] = operators(executed.executedPlan().toString().split("== Initial Plan ==")[0])
    return facts


def on_engine(engine: Json) -> Json:
    if "error" in engine:
        return engine
    tasks = engine["stages"][-1]["tasks"] if engine["stages"] else []
    return engine | {
        "explain": judge.without_ids(engine["explain"]),
        "operators": operators(engine["explain"]),
        "rows": Counter(map(tuple, engine["rows"])),
        "partitions": [task["outputRows"] for task in tasks],
        "tasks": len(tasks),
        "final plan": operators(engine.get("adaptive", {}).get("explain", "").split("== Initial Plan ==")[0]),
    }


def differences(spark: SparkSession, name: str, engine: Json, compares_text: bool) -> list[str]:
    theirs = judge.ask(spark, partial(on_spark, engine["pyspark"], engine, name.startswith("adaptive")))
    ours = on_engine(engine)
    if not compares_text:
        theirs.pop("explain", None)
    if any(note["kind"] == "undetermined" for note in engine.get("notes", [])):
        theirs.pop("rows", None)
    aspects = ["error"] if "error" in ours or "error" in theirs else theirs
    return [
        f"{key}\n  engine: {ours.get(key)}\n  Spark:  {theirs.get(key)}"
        for key in aspects
        if ours.get(key) != theirs.get(key)
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    everything = ["lessons", "fixes", "awkward", "functions", "large", *cases.KINDS]
    parser.add_argument("kinds", nargs="*", default=everything)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=20, help="how many seeds of each seeded kind")
    parser.add_argument("--text", action="store_true", help="compare the whole text of plans")
    options = parser.parse_args()
    named = list(scenarios(options.kinds, range(options.first, options.first + options.count)))
    answers = ask_engine([{"op": "run", "scenario": scenario, "limit": MOST_ROWS} for _, scenario in named])
    spark = judge.start(cores=3, zone="Pacific/Auckland")
    outcomes: Counter[str] = Counter()
    for (name, _), engine in zip(named, answers, strict=True):
        if engine.get("error") == "NOT_SUPPORTED_IN_PLAYGROUND":
            outcomes["skipped"] += 1
            continue
        problems = differences(spark, name, engine, options.text) if engine["pyspark"] else [engine["message"]]
        outcomes["failed" if problems else "passed"] += 1
        if problems:
            print(f"FAIL {name}", *problems, engine["pyspark"], sep="\n", flush=True)
    print(", ".join(f"{outcomes[outcome]} {outcome}" for outcome in ("passed", "failed", "skipped")))
    sys.exit(1 if outcomes["failed"] else 0)


if __name__ == "__main__":
    main()
