"""Records what Spark makes of every pair of types, wherever it has to find them a common one.

The file lists operands and forms of query, and then one line for each pair of operands and each ANSI mode. An answer is
an error's condition, or the type of the query's one column and a checksum of its rows.
"""

import argparse
import itertools
import json
import random
import zlib
from collections.abc import Iterator
from pathlib import Path

import judge
from py4j.protocol import Py4JJavaError
from pyspark.errors import PySparkException
from pyspark.sql import SparkSession

RECORDING = Path(__file__).parents[2] / "engine/session/testdata/spark_coercion.jsonl"
VALUES_DRAWN = 4


def texts(values: str) -> list[str]:
    return [f"'{value}'" for value in values.split("|")]


WHOLE = "0|1|2|-1|123"
PAST_FLOAT = "16777216|16777217|2147483647"
PAST_DOUBLE = "9007199254740992|9007199254740993|9223372036854775807"
LISTS = ["array(1, 2)", "array(1, NULL)", "array()", "array(2)", "array(16777217)"]
ROWS = ["struct(1, 2)", "struct(1, NULL)", "struct(2, 1)", "struct(16777217, 2)"]

# Each operand is a type and values to cast to it. Text comes in several sorts, since one bad value fails an ANSI query.
OPERANDS: dict[str, tuple[str, list[str]]] = {
    "void": ("void", []),
    "boolean": ("boolean", ["true", "false"]),
    "tinyint": ("tinyint", texts(f"{WHOLE}|-128")),
    "smallint": ("smallint", texts(f"{WHOLE}|32767")),
    "int": ("int", texts(f"1|2|123|{PAST_FLOAT}")),
    "bigint": ("bigint", texts(f"1|2|16777217|{PAST_DOUBLE}")),
    "float": ("float", texts("1|1.5|0.1|-0.0|NaN|16777216")),
    "double": ("double", texts("1|0.1|0|NaN|Infinity|9007199254740992")),
    "decimal5": ("decimal(5,0)", texts(f"{WHOLE}|99999")),
    "decimal20": ("decimal(20,0)", texts(f"2|123|{PAST_DOUBLE}")),
    "decimal38": ("decimal(38,0)", texts(f"1|2|9007199254740992|{'9' * 38}")),
    "cents": ("decimal(10,2)", texts("1|1.5|0.1|123|99999999.99")),
    "fine": ("decimal(38,30)", texts("1|1.5|0.1|0|1.000000000000000000000000000001")),
    "date": ("date", texts("2024-01-01|1970-01-01|2024-02-29")),
    "timestamp": ("timestamp", texts("2024-01-01|2024-01-01 00:00:00.5|1970-01-01 00:00:01")),
    "whole text": ("string", texts("1| 2 |+0123|16777217|9007199254740993")),
    "fraction text": ("string", texts("1.5|0.1|1.0|1e0|-0.4|99999.5")),
    "time text": ("string", texts("2024-01-01|2024-1-1 00:00:00.5|2024-02-29T01:00|2024")),
    "truth text": ("string", texts("true|F| yes|0|1")),
    "odd text": ("string", texts("|1d|NaN|1e39|1 2|0x1p0")),
    "foreign digits": ("string", texts("١٢٣|１.５|१e२|𝟏|²")),
    "ints": ("array<int>", LISTS),
    "bigints": ("array<bigint>", LISTS),
    "floats": ("array<float>", LISTS),
    "decimals": ("array<decimal(10,0)>", LISTS),
    "prices": ("array<decimal(10,2)>", LISTS),
    "strings": ("array<string>", LISTS),
    "dates": ("array<date>", ["array('2024-01-01')", "array()"]),
    "row": ("struct<a:int,b:int>", ROWS),
    "wide row": ("struct<a:bigint,b:double>", ROWS),
    "capital row": ("struct<A:bigint,B:int>", ROWS),
    "renamed row": ("struct<x:int,y:int>", ROWS),
    "text row": ("struct<a:string,b:int>", ROWS),
    "decimal row": ("struct<a:decimal(9,1),b:int>", ROWS),
    "rows": ("array<struct<a:int,b:int>>", [f"array({row})" for row in ROWS]),
    "renamed rows": ("array<struct<x:bigint,y:int>>", [f"array({row})" for row in ROWS]),
    "local time": ("timestamp_ntz", texts("2024-01-01|2024-01-01 00:00:00.5|1970-01-01 00:00:01")),
    "days": ("interval day", ["0", "1", "-2", "123"]),
    "seconds": ("interval hour to second", ["1", "86400", "-90"]),
    "months": ("interval year to month", ["1", "12", "-14"]),
    "binary": ("binary", texts("1|a|A|2024-01-01")),
    "any case": ("string collate UTF8_LCASE", texts("1|True|TRUE|true ")),
    "any padding": ("string collate UTF8_BINARY_RTRIM", texts("1|1 |2|2  ")),
    "map": ("map<string,int>", ["map('a', 1)", "map('a', 1, 'b', 2)"]),
    "wide map": ("map<string,bigint>", ["map('a', 1)", "map()"]),
}

# Spark has rules of its own for some literals.
LITERALS = ["NULL", "true", "1", "0L", "2Y", "1.0", "1.5", "1e0", "99999999999999999999.5", "'1.5'", "'2024-01-01'"]

# {pairs} is a table of every l with every r. {left} and {right} are the tables a and b, of a number n and a key k.
ON_PAIRS = {
    "=": "SELECT l = r AS v FROM {pairs}",
    "coalesce": "SELECT coalesce(l, r) AS v FROM {pairs}",
    "in": "SELECT l IN (r) AS v FROM {pairs}",
    "<": "SELECT r < l AS v FROM {pairs}",
    "<=>": "SELECT l <=> r AS v FROM {pairs}",
    "in text": "SELECT l IN (r, '1') AS v FROM {pairs}",
    "case": "SELECT CASE WHEN l IS NULL THEN r ELSE l END AS v FROM {pairs}",
    "nullif": "SELECT nullif(l, r) AS v FROM {pairs}",
    "greatest": "SELECT greatest(l, r) AS v FROM {pairs}",
    "array": "SELECT array(l, r) AS v FROM {pairs}",
    "row =": "SELECT struct(l AS f) = struct(r AS f) AS v FROM {pairs}",
    "row in": "SELECT (l, 1) IN ((r, 1)) AS v FROM {pairs}",
    "contains": "SELECT array_contains(array(l), r) AS v FROM {pairs}",
    "position": "SELECT array_position(array(l), r) AS v FROM {pairs}",
    "overlap": "SELECT arrays_overlap(array(l), array(r)) AS v FROM {pairs}",
    "cast": "SELECT CAST(l AS {type}) AS v FROM {pairs}",
}
ON_TABLES = {
    "on": "SELECT a.n * 10 + b.n AS v FROM {left} JOIN {right} ON a.k = b.k",
    "on <=>": "SELECT a.n * 10 + b.n AS v FROM {left} JOIN {right} ON a.k <=> b.k",
    "using": "SELECT k AS v FROM {left} FULL JOIN {right} USING (k)",
    "in query": "SELECT n AS v FROM {left} WHERE k IN (SELECT k FROM {right})",
    "union": "SELECT k AS v FROM {left} UNION ALL SELECT k FROM {right}",
    "intersect": "SELECT k AS v FROM {left} INTERSECT SELECT k FROM {right}",
    "except": "SELECT k AS v FROM {left} EXCEPT SELECT k FROM {right}",
}
WITH_LITERAL = {
    "= literal": "SELECT k = {literal} AS v FROM {left}",
    "<=> literal": "SELECT {literal} <=> k AS v FROM {left}",
    "< literal": "SELECT k < {literal} AS v FROM {left}",
    "in literal": "SELECT k IN ({literal}, NULL) AS v FROM {left}",
}
FORMS = ON_PAIRS | ON_TABLES | WITH_LITERAL


def draw_operands(chance: random.Random) -> judge.Json:
    operands: judge.Json = {}
    for name, (kind, values) in OPERANDS.items():
        drawn = [*chance.sample(values, min(len(values), VALUES_DRAWN)), "NULL"]
        operands[name] = {"type": kind, "values": [f"CAST({value} AS {kind})" for value in drawn]}
    return operands | {literal: {"type": "", "values": [literal]} for literal in LITERALS}


def family(name: str) -> str:
    kind = OPERANDS[name][0]
    return kind.partition("<")[0] if "<" in kind else "plain"


def draw_questions(chance: random.Random) -> Iterator[tuple[str, str, list[str]]]:
    """Asks most of the pairs that may have a common type, and little of an array beside a number."""
    for pair in itertools.combinations_with_replacement(OPERANDS, 2):
        left, right = chance.sample(pair, 2)
        if family(left) == family(right) == "struct":
            yield left, right, list(ON_PAIRS | ON_TABLES)
        elif family(left) == family(right):
            always, others = list(ON_PAIRS)[:3], list(ON_PAIRS)[3:]
            yield left, right, always + chance.sample(others, 4) + chance.sample(list(ON_TABLES), 1)
        else:
            yield left, right, chance.sample(list(ON_PAIRS | ON_TABLES), 1)
    for left, literal in itertools.product(OPERANDS, LITERALS):
        if family(left) == "plain":
            yield left, literal, chance.sample(list(WITH_LITERAL), 1)


def query_of(form: str, left: judge.Json, right: judge.Json) -> str:
    def table(rows: list[str], name: str) -> str:
        return f"VALUES ({'), ('.join(rows)}) AS {name}"

    return FORMS[form].format(
        pairs=table([f"{a}, {b}" for a in left["values"] for b in right["values"]], "t(l, r)"),
        left=table([f"{n}, {value}" for n, value in enumerate(left["values"])], "a(n, k)"),
        right=table([f"{n}, {value}" for n, value in enumerate(right["values"])], "b(n, k)"),
        type=right["type"],
        literal=right["values"][0],
    )


def answer(spark: SparkSession, query: str, is_ordered: bool) -> str:
    try:
        result = spark.sql(query)
        rows = ["NULL" if row[0] is None else row[0] for row in result.selectExpr("CAST(v AS string)").collect()]
        column = result.schema[0]
    except Py4JJavaError:
        return "INTERNAL_ERROR"
    except PySparkException as error:
        return error.getCondition() or type(error).__name__
    checksum = zlib.crc32("\n".join(rows if is_ordered else sorted(rows)).encode())
    return f"{column.dataType.simpleString()}{'?' if column.nullable else ''} {checksum:x}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--into", type=Path, default=RECORDING)
    options = parser.parse_args()
    chance = random.Random(options.seed)
    operands = draw_operands(chance)
    spark = judge.start(cores=1, zone="UTC")
    # Neither changes an answer, and both take most of the time of so small a query.
    spark.conf.set("spark.sql.codegen.wholeStage", "false")
    spark.conf.set("spark.sql.shuffle.partitions", "1")
    with options.into.open("w", encoding="utf-8", buffering=1) as out:
        print(json.dumps({"operands": operands, "forms": FORMS}, ensure_ascii=False), file=out)
        for ansi in (False, True):
            spark.conf.set("spark.sql.ansi.enabled", ansi)
            for left, right, forms in draw_questions(chance):
                queries = {form: query_of(form, operands[left], operands[right]) for form in forms}
                answers = {form: answer(spark, query, form not in ON_TABLES) for form, query in queries.items()}
                line = {"ansi": ansi, "left": left, "right": right, "spark": answers}
                print(json.dumps(line, separators=(",", ":")), file=out)


if __name__ == "__main__":
    main()
