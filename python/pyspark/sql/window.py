from dataclasses import dataclass, replace
from typing import Any

from pyspark.sql.column import Column, columns, nodes

_LAST = (1 << 63) - 1


def _end(distance: int) -> int:
    # sys.maxsize is a common way to write "no end", and is smaller under WebAssembly.
    limit = (1 << 31) - 1
    return _LAST if distance >= limit else ~_LAST if distance <= -limit else distance


@dataclass(frozen=True, eq=False, repr=False)
class WindowSpec:
    _partition: tuple[Column, ...] = ()
    _order: tuple[Column, ...] = ()
    _by_rows: bool = False
    _ends: tuple[int, int] | None = None

    def partitionBy(self, *cols: Any) -> "WindowSpec":
        return replace(self, _partition=tuple(columns(cols)))

    def orderBy(self, *cols: Any) -> "WindowSpec":
        return replace(self, _order=tuple(key if key._node["kind"] == "order" else key.asc() for key in columns(cols)))

    def rowsBetween(self, start: int, end: int) -> "WindowSpec":
        return replace(self, _by_rows=True, _ends=(_end(start), _end(end)))

    def rangeBetween(self, start: int, end: int) -> "WindowSpec":
        return replace(self, _by_rows=False, _ends=(_end(start), _end(end)))

    def _around(self, function: Column) -> Column:
        clauses = {"PARTITION BY": self._partition, "ORDER BY": self._order}
        text = " ".join(f"{lead} {', '.join(key._text for key in keys)}" for lead, keys in clauses.items() if keys)
        args = nodes([function, *self._partition, *self._order])
        return Column(f"{function._text} OVER ({text})", kind="over", args=args, byRows=self._by_rows, ends=self._ends)


class Window:
    unboundedPreceding = ~_LAST
    unboundedFollowing = _LAST
    currentRow = 0

    partitionBy = WindowSpec().partitionBy
    orderBy = WindowSpec().orderBy
    rowsBetween = WindowSpec().rowsBetween
    rangeBetween = WindowSpec().rangeBetween
