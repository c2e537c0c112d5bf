"""Finds the tables that a script can be seen to read and to make."""

import ast
import re
from typing import Any

from joinlab import notebook
from joinlab.values import UNKNOWN, Values, argument, last_name

_BY_PATH = {"load", "save", "csv", "json", "parquet", "orc", "xml", "text"}
# A parameter or a field of a query, which the call itself fills if it has more arguments.
_OWN_FIELD = re.compile(r"(?<!:):\w+|\{\w+\}")
_MAKE_VIEW = {"createTempView", "createOrReplaceTempView", "registerTempTable"}
_MAKE_GLOBAL_VIEW = {"createGlobalTempView", "createOrReplaceGlobalTempView"}


def _chain(node: ast.expr) -> list[str]:
    """The names in a.b().c, from the last."""
    names = []
    while isinstance(node, ast.Attribute | ast.Call):
        names.append(last_name(node))
        node = node.value if isinstance(node, ast.Attribute) else node.func
    return [*names, last_name(node)]


def seen(tree: ast.AST, values: Values) -> dict[str, list[Any]]:
    """The fields of the engine's survey."""
    found: dict[str, list[Any]] = {key: [] for key in ("tables", "paths", "statements", "madeTables", "madePaths")}
    for call in ast.walk(tree):
        if not isinstance(call, ast.Call):
            continue
        name, *before = _chain(call.func)
        side = next((part for part in before if part in ("read", "reader", "write", "writer")), "")
        given = argument(call, 0, "path", "name", "tableName", "sqlQuery")
        if name == "option" and values.texts(given) in (["path"], ["dbtable"]):
            name, given = "load" if values.texts(given) == ["path"] else "jdbc", argument(call, 1, "value")
        elif name == "jdbc":
            given = argument(call, 1, "table")
        if name in ("saveAsTable", "writeTo", *_MAKE_VIEW, *_MAKE_GLOBAL_VIEW):
            found["madeTables"] += ["global_temp." * (name in _MAKE_GLOBAL_VIEW) + text for text in values.texts(given)]
        elif name in _BY_PATH and side.startswith("write") or name == "saveAsTextFile":
            found["madePaths"] += values.texts(given)
        elif key := _kind_of_read(name, side, bool(before)):
            line = call.func.end_lineno
            # A statement's own lines count from where its text begins.
            if key == "statements" and isinstance(given, ast.Constant | ast.JoinedStr):
                line = given.lineno
            texts = values.texts(given)
            if name == "sql" and len(call.args) + len(call.keywords) > 1:
                texts = [_OWN_FIELD.sub(UNKNOWN, text) for text in texts]
            found[key] += [{"text": text, "line": line} for text in texts]
    return found


def _kind_of_read(name: str, side: str, is_method: bool) -> str:
    if name == notebook.SQL_CELL or name == "sql" and is_method:
        return "statements"
    if name in ("table", "insertInto") and is_method or name == "jdbc" and side.startswith("read"):
        return "tables"
    return "paths" if name in _BY_PATH and side or name == "textFile" else ""
