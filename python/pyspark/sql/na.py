from typing import TYPE_CHECKING, Any

from pyspark.errors import PySparkTypeError, PySparkValueError
from pyspark.sql.column import column, literal, nodes

if TYPE_CHECKING:
    from pyspark.sql.dataframe import DataFrame

NO_VALUE: Any = object()


def _names(subset: Any, condition: str) -> list[str] | None:
    if not isinstance(subset, str | list | tuple | None):
        raise PySparkTypeError(f"subset must be a name or a list of names, not a {type(subset).__name__}.", condition)
    return None if subset is None else [subset] if isinstance(subset, str) else list(subset)


def _as_double(value: Any) -> Any:
    return float(value) if isinstance(value, int) and not isinstance(value, bool) else value


class DataFrameNaFunctions:
    __module__ = "pyspark.sql.classic.dataframe"

    def __init__(self, df: "DataFrame") -> None:
        self.df = df

    def drop(self, how: str = "any", thresh: int | None = None, subset: Any = None) -> "DataFrame":
        if how not in ("any", "all", None):
            raise PySparkValueError(f"how must be 'any' or 'all', not {how!r}.", "VALUE_NOT_ANY_OR_ALL")
        names = _names(subset, "NOT_LIST_OR_STR_OR_TUPLE")
        names = self.df.columns if names is None else names
        needed = thresh if thresh is not None else len(names) if how == "any" else 1
        return self.df._then("dropna", columns=nodes(map(column, names)), least=needed)

    def fill(self, value: Any, subset: Any = None) -> "DataFrame":
        if isinstance(value, dict):
            fillers = nodes(map(literal, value.values()))
            return self.df._then("fillColumns", columns=nodes(map(column, value)), values=fillers)
        if not isinstance(value, bool | int | float | str):
            raise PySparkTypeError(
                f"A {type(value).__name__} cannot fill NULLs.", "NOT_BOOL_OR_DICT_OR_FLOAT_OR_INT_OR_STR"
            )
        names = _names(subset, "NOT_LIST_OR_TUPLE")
        return self.df._then("fillAll", value=literal(_as_double(value))._node, subset=names)

    def replace(self, to_replace: Any, value: Any = NO_VALUE, subset: Any = None) -> "DataFrame":
        changes = to_replace if isinstance(to_replace, dict) else _pairs(to_replace, value)
        names = _names(subset, "NOT_LIST_OR_STR_OR_TUPLE")
        values = [*changes, *(new for new in changes.values() if new is not None)]
        if not any(all(isinstance(v, kind) for v in values) for kind in (str, int | float)):
            raise PySparkValueError("The values must be all numbers, all text or all bools.", "MIXED_TYPE_REPLACEMENT")
        old, new = (nodes(literal(_as_double(part)) for part in side) for side in (changes, changes.values()))
        return self.df._then("replace", old=old, new=new, subset=names)


def _pairs(old: Any, new: Any) -> dict[Any, Any]:
    if new is NO_VALUE:
        raise PySparkTypeError("replace needs a value, unless it is given a dict.", "ARGUMENT_REQUIRED")
    if not isinstance(old, bool | int | float | str | list | tuple):
        raise PySparkTypeError(
            f"A {type(old).__name__} cannot be replaced.", "NOT_BOOL_OR_DICT_OR_FLOAT_OR_INT_OR_LIST_OR_STR_OR_TUPLE"
        )
    if not isinstance(new, bool | int | float | str | list | tuple | None):
        raise PySparkTypeError(
            f"A {type(new).__name__} cannot replace.", "NOT_BOOL_OR_FLOAT_OR_INT_OR_LIST_OR_NONE_OR_STR_OR_TUPLE"
        )
    if isinstance(old, list | tuple) and isinstance(new, list | tuple) and len(old) != len(new):
        raise PySparkValueError("The two lists must be equally long.", "LENGTH_SHOULD_BE_THE_SAME")
    olds = old if isinstance(old, list | tuple) else [old]
    return dict(zip(olds, new if isinstance(new, list | tuple) else [new] * len(olds), strict=False))
