"""Which class PySpark raises for each of the engine's conditions."""

from py4j.protocol import Py4JJavaError

from pyspark import errors
from pyspark._missing import NotSupported


class PlaygroundLimit(NotSupported):
    def getCondition(self) -> str:
        return "LIMIT_EXCEEDED"


class PlaygroundFailure(NotSupported):
    def getCondition(self) -> str:
        return "INTERNAL_ERROR"


_OURS: dict[str, type[BaseException]] = {
    "NOT_SUPPORTED_IN_PLAYGROUND": NotSupported,
    "LIMIT_EXCEEDED": PlaygroundLimit,
    "INTERNAL_ERROR": PlaygroundFailure,
    "Py4JJavaError": Py4JJavaError,
}

# Any other condition is an AnalysisException.
_CLASSES: dict[type[errors.PySparkException], str] = {
    errors.ParseException: """PARSE_SYNTAX_ERROR PARSE_EMPTY_STATEMENT UNSUPPORTED_DATATYPE INVALID_IDENTIFIER
        INVALID_TYPED_LITERAL INVALID_NUMERIC_LITERAL_RANGE INCOMPATIBLE_JOIN_TYPES DUPLICATED_CTE_NAMES
        INVALID_INLINE_TABLE INVALID_LATERAL_JOIN_TYPE INVALID_SQL_SYNTAX _LEGACY_ERROR_TEMP_0035""",
    errors.ArithmeticException: """ARITHMETIC_OVERFLOW BINARY_ARITHMETIC_OVERFLOW DIVIDE_BY_ZERO REMAINDER_BY_ZERO
        CAST_OVERFLOW CAST_OVERFLOW_IN_TABLE_INSERT NUMERIC_VALUE_OUT_OF_RANGE NUMERIC_OUT_OF_SUPPORTED_RANGE
        DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION""",
    errors.ArrayIndexOutOfBoundsException: "INVALID_ARRAY_INDEX INVALID_ARRAY_INDEX_IN_ELEMENT_AT",
    errors.DateTimeException: "CANNOT_PARSE_TIMESTAMP DATETIME_FIELD_OUT_OF_BOUNDS",
    errors.IllegalArgumentException: "INVALID_CONF_VALUE ILLEGAL_DAY_OF_WEEK IllegalArgumentException",
    errors.PythonException: "PythonException",
    errors.SparkNoSuchElementException: "SQL_CONF_NOT_FOUND",
    errors.SparkRuntimeException: """INVALID_INDEX_OF_ZERO INVALID_PARAMETER_VALUE INVALID_REGEXP_REPLACE
        USER_RAISED_EXCEPTION NULL_MAP_KEY DUPLICATED_MAP_KEY SCALAR_SUBQUERY_TOO_MANY_ROWS""",
}


def exception_for(condition: str, message: str, class_name: str | None = None) -> BaseException:
    """The engine names the class where one condition has several, as a failed cast does."""
    if condition in _OURS:
        return _OURS[condition](message)
    if class_name:
        named: type[errors.PySparkException] = getattr(errors, class_name)
        return named(message, condition)
    main = condition.partition(".")[0]
    found = next((kind for kind, names in _CLASSES.items() if main in names.split()), errors.AnalysisException)
    # Where Spark has no condition, the engine gives the name of the class.
    return found(message, None if condition == found.__name__ else condition)
