"""Where things stand in the script."""

import ast
from functools import cache
from types import CodeType, FrameType

# The line of each method's name, by where its call ends.
_methods: dict[tuple[int | None, int | None], int] = {}
# Each literal text as its first line, its count of line ends, and its fixed parts.
_texts: list[tuple[int, int, list[str]]] = []


def index(tree: ast.AST) -> None:
    within_others = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            _methods[node.end_lineno, node.end_col_offset] = node.func.end_lineno or node.lineno
        elif isinstance(node, ast.JoinedStr | ast.Constant) and node not in within_others:
            pieces = node.values if isinstance(node, ast.JoinedStr) else [node]
            within_others.update(pieces)
            parts = [p.value for p in pieces if isinstance(p, ast.Constant) and isinstance(p.value, str)]
            ends, last = sum(part.count("\n") for part in parts), node.end_lineno or node.lineno
            # A backslash after the opening quotes takes one line end away.
            if parts and last - node.lineno in (ends, ends + bool(ends)):
                _texts.append((last - ends, ends, parts))


@cache
def _ends(code: CodeType) -> list[tuple[int | None, int | None]]:
    return [(line, column) for _, line, _, column in code.co_positions()]


def line_of_call(frame: FrameType) -> int:
    """Python itself gives the first line of a chain for a call with *arguments."""
    return _methods.get(_ends(frame.f_code)[frame.f_lasti // 2], frame.f_lineno)


def first_line_of(text: str, near: int) -> int:
    """Where a text is written in the script, line for line, or 0. Fields may have been filled in, and indents removed."""
    ends = text.count("\n")

    def fits(parts: list[str]) -> bool:
        words = [word for part in parts for word in part.split() if "{" not in word and "%" not in word]
        return len(words) > 3 and all(word in text for word in words) and words[0] == text.split()[0]

    lines = [line for line, own_ends, parts in _texts if own_ends == ends and fits(parts)]
    return min(lines, key=lambda line: (line > near + 1, abs(line - near)), default=0)
