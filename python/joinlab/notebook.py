"""Turns a notebook's source into Python, line for line, so that every line keeps its number."""

import ast
import re
from itertools import pairwise

from pyspark import _engine

# The functions that the translated lines call.
SQL_CELL, OTHER_CELL = "__sql_cell__", "__other_cell__"

_CELL_START = re.compile(r"# (COMMAND -+\s*$|%%( |$)|In\[[ \d]*\]:)")
_COMMENTED = re.compile(r"# MAGIC ?")
_MAGIC = re.compile(r"(%%?)([A-Za-z]\w*) ?")
# Cells of these kinds show text, or prepare a machine.
_IDLE = {"md", "markdown", "html", "pip", "conda", "sh", "bash", "fs", "configure", "writefile"}
_OTHER_CODE = {"run", "scala", "r"}
_LINE_MAGIC = re.compile(r"(\s*)(?:%(?:time|timeit) +(?!-)(.*)|%(run)\b.*|%sql +(.*)|[%!].*)")
_MOST_MAGICS = 500


def is_databricks(source: str) -> bool:
    return source.lstrip("\ufeff").startswith("# Databricks notebook source")


def parse(source: str) -> ast.Module:
    lines = re.split(r"\r\n?|\n", source.removeprefix("\ufeff"))
    starts = [number for number, line in enumerate(lines) if _CELL_START.match(line)]
    for start, end in pairwise([0, *starts, len(lines)]):
        _translate_cell(lines, start, end)
    # Only Python's own parser can tell a magic from a line of a text, or from the rest of a remainder.
    for _ in range(_MOST_MAGICS):
        try:
            return ast.parse("\n".join(lines), _engine.SCRIPT_FILE)
        except SyntaxError as error:
            if not _translate_line(lines, min(error.lineno or 1, len(lines)) - 1):
                raise
    return ast.parse("\n".join(lines), _engine.SCRIPT_FILE)


def _translate_cell(lines: list[str], start: int, end: int) -> None:
    """A cell is in another language if its first line says so."""
    is_blank = re.compile(r"\s*$|#(?! MAGIC +\S)").match
    first = next((number for number in range(start, end) if not is_blank(lines[number])), end)
    if first == end:
        return
    is_commented = bool(_COMMENTED.match(lines[first]))
    if is_commented:
        end = next((number for number in range(first, end) if lines[number].strip()[:1] not in ("", "#")), end)
    body = [line[mark.end() :] if (mark := _COMMENTED.match(line)) else line for line in lines[first:end]]
    if not (magic := _MAGIC.match(body[0].lstrip())):
        return
    kind, body[0] = magic[2].lower(), body[0].lstrip()[magic.end() :]
    is_whole_cell = is_commented or magic[1] == "%%" or kind == "md" or not body[0].strip()
    if kind in ("python", "pyspark"):
        lines[first:end] = body
    elif is_whole_cell and kind in {"sql", "sparksql", *_IDLE, *_OTHER_CODE}:
        lines[first:end] = [""] * len(body)
        if kind in _OTHER_CODE:
            lines[first] = f"{OTHER_CELL}({'%' + kind!r})"
        elif kind not in _IDLE:
            text = "\n".join("" if line.startswith("#") else line for line in body)
            lines[first] = f"_sqldf = {SQL_CELL}({text!r}, {first + 1})"


def _translate_line(lines: list[str], number: int) -> bool:
    if not (magic := _LINE_MAGIC.fullmatch(lines[number])):
        return False
    indent, timed, other, sql = magic.groups()
    code = timed or other and f"{OTHER_CELL}('%run')" or sql and f"_sqldf = {SQL_CELL}({sql!r}, {number + 1})"
    # A command of the shell may go on over several lines.
    following = number
    while lines[following].endswith("\\") and following + 1 < len(lines):
        following += 1
    lines[number : following + 1] = [indent + (code or "pass"), *[""] * (following - number)]
    return True
