import json
import re
from collections.abc import Iterator
from typing import Any, ClassVar

from pyspark import _engine, _missing
from pyspark.errors import PySparkIndexError, PySparkKeyError, PySparkTypeError, PySparkValueError
from pyspark.sql._row import Row as Row


class DataType(_missing.Partial):
    _ddl: ClassVar[str] = ""

    @classmethod
    def typeName(cls) -> str:
        return cls.__name__.removesuffix("Type").lower()

    @classmethod
    def fromDDL(cls, ddl: str) -> "DataType":
        parsed: DataType = _from_wire(_engine.call("parseType", text=ddl, takesColumns=True))
        return parsed

    def simpleString(self) -> str:
        return self._ddl or self.typeName()

    def jsonValue(self) -> Any:
        return self.typeName()

    def json(self) -> str:
        return json.dumps(self.jsonValue(), separators=(",", ":"), sort_keys=True)

    def _wire(self) -> dict[str, Any]:
        return {"name": self.simpleString()}

    def __repr__(self) -> str:
        return f"{type(self).__name__}()"

    def __eq__(self, other: object) -> bool:
        return type(self) is type(other) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash(repr(self))


class NullType(DataType):
    @classmethod
    def typeName(cls) -> str:
        return "void"


class AtomicType(DataType):
    pass


class NumericType(AtomicType):
    pass


class IntegralType(NumericType):
    pass


class FractionalType(NumericType):
    pass


class StringType(AtomicType):
    def __init__(self, collation: str = "UTF8_BINARY") -> None:
        self.collation = collation

    def isUTF8BinaryCollation(self) -> bool:
        return self.collation == "UTF8_BINARY"

    def simpleString(self) -> str:
        return "string" if self.isUTF8BinaryCollation() else f"string collate {self.collation}"

    jsonValue = simpleString

    def __repr__(self) -> str:
        return "StringType()" if self.isUTF8BinaryCollation() else f"StringType('{self.collation}')"


class _OfLength(AtomicType):
    def __init__(self, length: int) -> None:
        self.length = length

    def simpleString(self) -> str:
        return f"{self.typeName()}({self.length})"

    jsonValue = simpleString

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.length})"


class CharType(_OfLength):
    pass


class VarcharType(_OfLength):
    pass


class BinaryType(AtomicType):
    pass


class BooleanType(AtomicType):
    pass


class DateType(AtomicType):
    pass


class TimestampType(AtomicType):
    pass


class TimestampNTZType(AtomicType):
    @classmethod
    def typeName(cls) -> str:
        return "timestamp_ntz"


class AnsiIntervalType(AtomicType):
    _units: ClassVar[list[str]]

    def __init__(self, startField: int | None = None, endField: int | None = None) -> None:
        self.startField = startField or 0
        self.endField = endField if endField is not None else len(self._units) - 1 if startField is None else startField

    def simpleString(self) -> str:
        return "interval " + " to ".join(self._units[field] for field in sorted({self.startField, self.endField}))

    jsonValue = simpleString

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.startField}, {self.endField})"


class DayTimeIntervalType(AnsiIntervalType):
    DAY, HOUR, MINUTE, SECOND = range(4)
    _units: ClassVar[list[str]] = ["day", "hour", "minute", "second"]


class YearMonthIntervalType(AnsiIntervalType):
    YEAR, MONTH = range(2)
    _units: ClassVar[list[str]] = ["year", "month"]


class FloatType(FractionalType):
    pass


class DoubleType(FractionalType):
    pass


class ByteType(IntegralType):
    _ddl = "tinyint"


class ShortType(IntegralType):
    _ddl = "smallint"


class IntegerType(IntegralType):
    _ddl = "int"


class LongType(IntegralType):
    _ddl = "bigint"


class DecimalType(FractionalType):
    def __init__(self, precision: int = 10, scale: int = 0) -> None:
        self.precision, self.scale = precision, scale

    def simpleString(self) -> str:
        return f"decimal({self.precision},{self.scale})"

    jsonValue = simpleString

    def __repr__(self) -> str:
        return f"DecimalType({self.precision},{self.scale})"


class ArrayType(DataType):
    def __init__(self, elementType: DataType, containsNull: bool = True) -> None:
        assert isinstance(elementType, DataType), f"elementType {elementType} should be an instance of {DataType}"
        self.elementType, self.containsNull = elementType, containsNull

    def simpleString(self) -> str:
        return f"array<{self.elementType.simpleString()}>"

    def jsonValue(self) -> Any:
        return {"type": "array", "elementType": self.elementType.jsonValue(), "containsNull": self.containsNull}

    def _wire(self) -> dict[str, Any]:
        return {"name": "array", "fields": [StructField("element", self.elementType, self.containsNull)._wire()]}

    def __repr__(self) -> str:
        return f"ArrayType({self.elementType}, {self.containsNull})"


class MapType(DataType):
    def __init__(self, keyType: DataType, valueType: DataType, valueContainsNull: bool = True) -> None:
        self.keyType, self.valueType, self.valueContainsNull = keyType, valueType, valueContainsNull

    def simpleString(self) -> str:
        return f"map<{self.keyType.simpleString()},{self.valueType.simpleString()}>"

    def jsonValue(self) -> Any:
        parts = {"keyType": self.keyType.jsonValue(), "valueType": self.valueType.jsonValue()}
        return {"type": "map", **parts, "valueContainsNull": self.valueContainsNull}

    def _entry(self) -> "StructType":
        return StructType().add("key", self.keyType, False).add("value", self.valueType, self.valueContainsNull)

    def _wire(self) -> dict[str, Any]:
        return self._entry()._wire() | {"name": "map"}

    def __repr__(self) -> str:
        return f"MapType({self.keyType}, {self.valueType}, {self.valueContainsNull})"


class StructField(DataType):
    def __init__(self, name: str, dataType: DataType, nullable: bool = True, metadata: dict[str, Any] | None = None):
        assert isinstance(dataType, DataType), f"dataType {dataType} should be an instance of {DataType}"
        assert isinstance(name, str), f"field name {name} should be a string"
        self.name, self.dataType, self.nullable, self.metadata = name, dataType, nullable, metadata or {}

    def simpleString(self) -> str:
        return f"{self.name}:{self.dataType.simpleString()}"

    def jsonValue(self) -> Any:
        type_value = self.dataType.jsonValue()
        return {"name": self.name, "type": type_value, "nullable": self.nullable, "metadata": self.metadata}

    def _wire(self) -> dict[str, Any]:
        if self.metadata:
            _missing.refuse("The metadata of a StructField")
        return {"name": self.name, "type": self.dataType._wire(), "nullable": bool(self.nullable)}

    def __repr__(self) -> str:
        return f"StructField('{self.name}', {self.dataType}, {self.nullable})"


class StructType(DataType):
    def __init__(self, fields: list[StructField] | None = None) -> None:
        self.fields = fields or []
        assert all(isinstance(field, StructField) for field in self.fields), "fields should be a list of StructField"

    @property
    def names(self) -> list[str]:
        return [field.name for field in self.fields]

    def fieldNames(self) -> list[str]:
        return self.names

    def add(
        self,
        field: str | StructField,
        data_type: str | DataType | None = None,
        nullable: bool = True,
        metadata: dict[str, Any] | None = None,
    ) -> "StructType":
        if not isinstance(field, StructField):
            if data_type is None:
                raise PySparkValueError("A field needs a data_type.", "ARGUMENT_REQUIRED")
            field = StructField(
                field, _from_json(data_type) if isinstance(data_type, str) else data_type, nullable, metadata
            )
        self.fields.append(field)
        return self

    def __iter__(self) -> Iterator[StructField]:
        return iter(self.fields)

    def __len__(self) -> int:
        return len(self.fields)

    def __getitem__(self, key: str | int | slice) -> Any:
        if isinstance(key, slice):
            return StructType(self.fields[key])
        if isinstance(key, str):
            if key not in self.names:
                raise PySparkKeyError(f"There is no field `{key}`.", "KEY_NOT_EXISTS")
            return self.fields[self.names.index(key)]
        if not isinstance(key, int):
            raise PySparkTypeError("A key must be a name, a place or a slice.", "NOT_INT_OR_SLICE_OR_STR")
        if not -len(self) <= key < len(self):
            raise PySparkIndexError(f"There is no field {key}.", "INDEX_OUT_OF_RANGE")
        return self.fields[key]

    def simpleString(self) -> str:
        return f"struct<{','.join(field.simpleString() for field in self)}>"

    def treeString(self, maxDepth: int = 0) -> str:
        return str(_engine.call("printSchema", schema=self._wire(), depth=maxDepth))

    def jsonValue(self) -> Any:
        return {"type": "struct", "fields": [field.jsonValue() for field in self]}

    @classmethod
    def fromJson(cls, json: dict[str, Any]) -> "StructType":
        fields = json["fields"]
        return cls(
            [StructField(f["name"], _from_json(f["type"]), f.get("nullable", True), f.get("metadata")) for f in fields]
        )

    def _wire(self) -> dict[str, Any]:
        return {"name": "struct", "fields": [field._wire() for field in self]}

    def __repr__(self) -> str:
        return f"StructType({self.fields})"


_SIMPLE = [NullType(), StringType(), BooleanType(), DateType(), TimestampType(), FloatType(), DoubleType()]
_SIMPLE += [ByteType(), ShortType(), IntegerType(), LongType(), BinaryType(), TimestampNTZType()]
_BY_DDL = {simple.simpleString(): simple for simple in _SIMPLE}
_BY_NAME = {simple.typeName(): simple for simple in [*_SIMPLE, DecimalType()]}


def _from_wire(wire: dict[str, Any]) -> Any:
    fields = [StructField(f["name"], _from_wire(f["type"]), f["nullable"]) for f in wire.get("fields", [])]
    if wire["name"] == "map":
        return MapType(fields[0].dataType, fields[1].dataType, fields[1].nullable)
    if wire["name"] == "array":
        return ArrayType(fields[0].dataType, fields[0].nullable)
    return StructType(fields) if wire["name"] == "struct" else _BY_DDL.get(wire["name"]) or _from_json(wire["name"])


def _from_json(value: Any) -> DataType:
    if isinstance(value, dict) and value["type"] == "struct":
        return StructType.fromJson(value)
    if isinstance(value, dict) and value["type"] == "array":
        return ArrayType(_from_json(value["elementType"]), value["containsNull"])
    if isinstance(value, dict) and value["type"] == "map":
        return MapType(_from_json(value["keyType"]), _from_json(value["valueType"]), value["valueContainsNull"])
    if isinstance(value, dict) or re.match(r"interval$|time\(|variant", value):
        _missing.refuse(f"The type {value}")
    # A string of two collations has the collation null, whose schema PySpark cannot read either.
    if collated := re.fullmatch(r"string collate (?!null)(\w+)", value):
        return StringType(collated[1])
    if sized := re.fullmatch(r"(var)?char\(\s*(\d+)\s*\)", value):
        return (VarcharType if sized[1] else CharType)(int(sized[2]))
    for interval in DayTimeIntervalType, YearMonthIntervalType:
        units = value.removeprefix("interval ").split(" to ")
        if value.startswith("interval ") and set(units) <= set(interval._units):
            return interval(*map(interval._units.index, units))
    if digits := re.fullmatch(r"decimal\(\s*(\d+)\s*,\s*(\d+)\s*\)", value):
        return DecimalType(int(digits[1]), int(digits[2]))
    if value not in _BY_NAME:
        raise PySparkValueError(f"There is no type called {value}.", "CANNOT_PARSE_DATATYPE")
    return _BY_NAME[value]


_missing.complete(globals())
