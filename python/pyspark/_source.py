"""Where things stand in the script."""

import ast
from functools import cache
from types import CodeType, FrameType

_SHORTEST_QUERY = 4  # words, as in SELECT * FROM t

# The line of each method's name, by where its call ends.
_methods: dict[tuple[int | None, int | None], int] = {}
# Each literal text as its first line, its count of line ends, and its fixed words.
_texts: list[tuple[int, int, list[str]]] = []


def index(tree: ast.AST) -> None:
    within_others: set[ast.AST] = set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            _methods[node.end_lineno, node.end_col_offset] = node.func.end_lineno or node.lineno
        elif isinstance(node, ast.JoinedStr | ast.Constant) and node not in within_others:
            pieces = node.values if isinstance(node, ast.JoinedStr) else [node]
            within_others.update(pieces)
            parts = [p.value for p in pieces if isinstance(p, ast.Constant) and isinstance(p.value, str)]
            ends, last = sum(part.count("\n") for part in parts), node.end_lineno or node.lineno
            # A backslash after the opening quotes takes one line end away.
            is_line_for_line = last - node.lineno in (ends, ends + bool(ends))
            words = [word for part in parts for word in part.split() if "{" not in word and "%" not in word]
            if is_line_for_line and len(words) >= _SHORTEST_QUERY:
                _texts.append((last - ends, ends, words))


@cache
def _ends(code: CodeType) -> list[tuple[int | None, int | None]]:
    return [(line, column) for _, line, _, column in code.co_positions()]


def line_of_call(frame: FrameType) -> int:
    """Python itself gives the first line of a chain for a call with *arguments."""
    return _methods.get(_ends(frame.f_code)[frame.f_lasti // 2], frame.f_lineno)


def first_line_of(text: str, near: int) -> int:
    """Where a text is written in the script, or 0. Its fields may have been filled in, and its indents removed."""
    ends = text.count("\n")

    def fits(words: list[str]) -> bool:
        return text.lstrip().startswith(words[0]) and all(word in text for word in words)

    lines = [line for line, own_ends, words in _texts if own_ends == ends and fits(words)]
    return min(lines, key=lambda line: (line > near + 1, abs(line - near)), default=0)
