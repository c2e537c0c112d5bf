import datetime as dt
import json
from collections.abc import Callable, Iterable
from decimal import Decimal
from typing import TYPE_CHECKING, Any, NoReturn

from pyspark import _engine
from pyspark._missing import Partial, refuse
from pyspark.errors import (
    IllegalArgumentException,
    PySparkAttributeError,
    PySparkTypeError,
    PySparkValueError,
    SparkRuntimeException,
)
from pyspark.errors._conditions import exception_for
from pyspark.sql import types as T
from pyspark.sql._inference import SCALARS
from pyspark.sql._values import sender

if TYPE_CHECKING:
    from pyspark.sql.window import WindowSpec

_MAX_TEXT = 1_000_000


def _operator(name: str, reflected: bool = False) -> Callable[["Column", Any], "Column"]:
    def apply(self: "Column", other: Any) -> "Column":
        return call(name, literal(other), self) if reflected else call(name, self, literal(other))

    return apply


def _matcher(name: str) -> Callable[["Column", str], "Column"]:
    def match(self: "Column", other: str) -> "Column":
        if isinstance(other, Column):
            raise PySparkTypeError(f"The pattern must be text. For a column, use functions.{name}.", "NOT_ITERABLE")
        return call(name, self, literal(other))

    return match


def _ordering(descending: bool, nulls_last: bool) -> Callable[["Column"], "Column"]:
    def order(self: "Column") -> "Column":
        if self._node["kind"] == "order":
            refuse("Giving a sort key two directions, for which Spark fails in a task,")
        text = f"{self._text} {'DESC' if descending else 'ASC'} NULLS {'LAST' if nulls_last else 'FIRST'}"
        return Column(text, kind="order", args=[self._node], descending=descending, nullsLast=nulls_last)

    return order


class Column(Partial):
    """An expression. Nothing in it is resolved until a DataFrame uses it."""

    __module__ = "pyspark.sql.classic.column"

    def __init__(self, text: str, **node: Any) -> None:
        # A loop such as c = c + c doubles the text each time, and so what the engine would be sent.
        if len(text) > _MAX_TEXT:
            message = f"Written out, this expression has more than the limit of {_MAX_TEXT:,} characters."
            raise exception_for("LIMIT_EXCEEDED", message)
        self._text, self._node = text, node

    __add__, __radd__ = _operator("+"), _operator("+", reflected=True)
    __sub__, __rsub__ = _operator("-"), _operator("-", reflected=True)
    __mul__, __rmul__ = _operator("*"), _operator("*", reflected=True)
    __truediv__, __rtruediv__ = _operator("/"), _operator("/", reflected=True)
    __mod__, __rmod__ = _operator("%"), _operator("%", reflected=True)
    __pow__, __rpow__ = _operator("power"), _operator("power", reflected=True)
    __and__ = __rand__ = _operator("and")
    __or__ = __ror__ = _operator("or")
    __lt__, __le__, __gt__, __ge__ = _operator("<"), _operator("<="), _operator(">"), _operator(">=")
    eqNullSafe = _operator("<=>")
    bitwiseAND, bitwiseOR, bitwiseXOR = _operator("&"), _operator("|"), _operator("^")
    contains, startswith, endswith = _operator("contains"), _operator("startswith"), _operator("endswith")
    like, ilike, rlike = _matcher("like"), _matcher("ilike"), _matcher("rlike")
    asc = asc_nulls_first = _ordering(descending=False, nulls_last=False)
    desc = desc_nulls_last = _ordering(descending=True, nulls_last=True)
    asc_nulls_last = _ordering(descending=False, nulls_last=True)
    desc_nulls_first = _ordering(descending=True, nulls_last=False)

    def __eq__(self, other: Any) -> "Column":  # type: ignore[override]
        return call("=", self, literal(other))

    def __ne__(self, other: Any) -> "Column":  # type: ignore[override]
        return ~self.__eq__(other)

    def __neg__(self) -> "Column":
        return call("negative", self)

    def __invert__(self) -> "Column":
        return call("not", self)

    def isNull(self) -> "Column":
        return call("isnull", self)

    def isNotNull(self) -> "Column":
        return call("isnotnull", self)

    def isNaN(self) -> "Column":
        return call("isnan", self)

    def between(self, lowerBound: Any, upperBound: Any) -> "Column":
        return call("and", self >= lowerBound, self <= upperBound)

    def isin(self, *cols: Any) -> "Column":
        from pyspark.sql.dataframe import DataFrame

        if len(cols) == 1 and isinstance(cols[0], DataFrame):
            return cols[0]._as_subquery("in", self)
        values = cols[0] if len(cols) == 1 and isinstance(cols[0], list | set) else cols
        return call("in", self, *map(literal, values))

    def substr(self, startPos: "int | Column", length: "int | Column") -> "Column":
        if type(startPos) is not type(length):
            raise PySparkTypeError("startPos and length must be of the same type.", "NOT_SAME_TYPE")
        if not isinstance(startPos, int | Column):
            raise PySparkTypeError("startPos must be a Column or an int.", "NOT_COLUMN_OR_INT")
        return call("substr", self, literal(startPos), literal(length))

    def getItem(self, key: Any) -> "Column":
        index = literal(key)
        return Column(f"{self._text}[{index._text}]", kind="call", name="getitem", args=[self._node, index._node])

    def getField(self, name: Any) -> "Column":
        return self.getItem(name)

    def __getitem__(self, key: Any) -> "Column":
        if not isinstance(key, slice):
            return self.getItem(key)
        if key.step is not None:
            raise PySparkValueError("A slice of a Column cannot have a step.", "SLICE_WITH_STEP")
        return self.substr(key.start, key.stop)

    def __getattr__(self, item: str) -> "Column":
        self._refuse_if_sparks(item)
        if item.startswith("__") or item in ("_node", "_text"):
            raise PySparkAttributeError(f"A Column has no {item}.", "CANNOT_ACCESS_TO_DUNDER")
        return self.getItem(item)

    def alias(self, *alias: str, **kwargs: Any) -> "Column":
        metadata = kwargs.pop("metadata", None)
        assert not kwargs, f"alias does not take {', '.join(kwargs)}"
        if metadata and len(alias) > 1:
            raise PySparkValueError("Only one column can be given metadata.", "ONLY_ALLOWED_FOR_SINGLE_COLUMN")
        if not alias or not all(isinstance(name, str) for name in alias):
            refuse("An alias that is not text")
        names = alias[0] if len(alias) == 1 else f"({', '.join(alias)})"
        sent = json.dumps(metadata) if metadata else None
        return Column(f"{self._text} AS {names}", kind="alias", names=alias, args=[self._node], metadata=sent)

    name = alias

    def cast(self, dataType: T.DataType | str) -> "Column":
        return self._cast(dataType, tries=False)

    astype = cast

    def try_cast(self, dataType: T.DataType | str) -> "Column":
        return self._cast(dataType, tries=True)

    def _cast(self, to: T.DataType | str, tries: bool) -> "Column":
        kind = T._from_wire(_engine.call("parseType", text=to)) if isinstance(to, str) else to
        if not isinstance(kind, T.DataType):
            raise PySparkTypeError("A cast needs a DataType or its name.", "NOT_DATATYPE_OR_STR")
        text = f"{'TRY_' * tries}CAST({self._text} AS {kind.simpleString().upper()})"
        return Column(text, kind="cast", type=kind._wire(), tries=tries, args=[self._node])

    def when(self, condition: "Column", value: Any) -> "Column":
        return self._branch("when", f"WHEN {checked(condition)._text} THEN", condition, literal(value))

    def otherwise(self, value: Any) -> "Column":
        return self._branch("otherwise", "ELSE", literal(value))

    def _branch(self, method: str, lead: str, *parts: "Column") -> "Column":
        if self._node["kind"] != "call" or self._node["name"] != "case" or len(self._node["args"]) % 2:
            raise IllegalArgumentException(f"{method}() can only follow when(), and not otherwise().")
        text = f"{self._text.removesuffix('END')}{lead} {parts[-1]._text} END"
        return Column(text, kind="call", name="case", args=[*self._node["args"], *nodes(parts)])

    def over(self, window: "WindowSpec") -> "Column":
        from pyspark.sql.window import WindowSpec

        if not isinstance(window, WindowSpec):
            raise PySparkTypeError("over needs a WindowSpec, such as Window.partitionBy(...).", "NOT_WINDOWSPEC")
        return window._around(self)

    def outer(self) -> "Column":
        if self._node["kind"] != "name":
            refuse("outer() on anything but col(name)")
        return Column(f"lazy({self._text})", kind="outer", name=self._node["name"])

    def transform(self, f: Callable[["Column"], "Column"]) -> "Column":
        return f(self)

    def __bool__(self) -> NoReturn:
        raise PySparkValueError(
            "A Column is not True or False. Write & for `and`, | for `or` and ~ for `not`,"
            " with each comparison in parentheses.",
            "CANNOT_CONVERT_COLUMN_INTO_BOOL",
        )

    def __contains__(self, item: object) -> NoReturn:
        raise PySparkValueError("`in` does not work on a Column. Use contains or isin.", "CANNOT_APPLY_IN_FOR_COLUMN")

    def __iter__(self) -> NoReturn:
        raise PySparkTypeError("Column is not iterable.", "NOT_ITERABLE")

    def __repr__(self) -> str:
        return f"Column<'{self._text}'>"


ColumnOrName = Column | str

_SHOWN_NAMES = {"not": "!", "isnull": "isNull", "isnotnull": "isNotNull", "isnan": "isNaN"}


def nodes(columns: Iterable[Column]) -> list[dict[str, Any]]:
    return [column._node for column in columns]


def call(name: str, *args: Column, distinct: bool = False) -> Column:
    text = f"{_SHOWN_NAMES.get(name, name)}({', '.join(arg._text for arg in args)})"
    return Column(text, kind="call", name=name, args=nodes(args), distinct=distinct)


def checked(value: object) -> Column:
    if not isinstance(value, Column):
        raise PySparkTypeError(
            f"This must be a Column, not a {type(value).__name__}. For a value, use lit.", "NOT_COLUMN"
        )
    return value


def column(value: object) -> Column:
    """Text is a column's name."""
    if isinstance(value, str):
        return Column(value, kind="name", name=value)
    if not isinstance(value, Column):
        raise PySparkTypeError(f"This must be a Column or a name, not a {type(value).__name__}.", "NOT_COLUMN_OR_STR")
    return value


def columns(values: tuple[Any, ...]) -> list[Column]:
    """Takes several arguments, or one list."""
    return [column(value) for value in (values[0] if len(values) == 1 and isinstance(values[0], list) else values)]


def literal(value: object) -> Column:
    """Text is a string."""
    if isinstance(value, Column):
        return value
    kind = _literal_type(value)
    sent = sender(T.StructField("", kind), verifies=True)(value)
    if isinstance(value, dt.date):
        text = f"{kind.simpleString().upper()} '{value}'"
    else:
        text = "NULL" if value is None else f"'{value}'" if isinstance(value, str) else str(value).lower()
    return Column(text, kind="literal", type=kind._wire(), value=sent)


def _literal_type(value: object) -> T.DataType:
    if isinstance(value, Decimal) and value.is_finite():
        _, digits, exponent = value.as_tuple()
        scale = -int(exponent)
        return T.DecimalType(max(len(digits) - min(scale, 0), scale), max(scale, 0))
    if isinstance(value, int) and not isinstance(value, bool):
        return T.IntegerType() if -(1 << 31) <= value < 1 << 31 else T.LongType()
    for python_type in type(value).__mro__:
        if python_type in SCALARS:
            return SCALARS[python_type]
    if isinstance(value, tuple | list | set | dict):
        raise SparkRuntimeException(f"A {type(value).__name__} is no literal.", "UNSUPPORTED_FEATURE.LITERAL_TYPE")
    refuse(f"A {type(value).__name__} as a value in an expression")
