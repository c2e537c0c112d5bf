"""Functions of text, and hashes of it."""

from pyspark.errors import PySparkValueError
from pyspark.sql.column import Column, ColumnOrName, literal
from pyspark.sql.functions._kinds import of_many, of_one, of_sides, on, operand, optional

upper = of_one("upper")
lower = of_one("lower")
initcap = of_one("initcap")
length = of_one("length")
octet_length = of_one("octet_length")
bit_length = of_one("bit_length")
reverse = of_one("reverse")
ascii = of_one("ascii")
char = of_one("char")
soundex = of_one("soundex")
base64 = of_one("base64")
hex = of_one("hex")
md5 = of_one("md5")
sha1 = of_one("sha1")
sha = of_one("sha")
crc32 = of_one("crc32")
contains = of_sides("contains")
concat = of_many("concat")


def ucase(str: ColumnOrName) -> Column:
    return on("ucase", str)


def lcase(str: ColumnOrName) -> Column:
    return on("lcase", str)


def char_length(str: ColumnOrName) -> Column:
    return on("char_length", str)


def character_length(str: ColumnOrName) -> Column:
    return on("character_length", str)


def _trim(name: str, col: ColumnOrName, trim: ColumnOrName | None) -> Column:
    return on(name, col) if trim is None else on(name, trim, col)


def trim(col: ColumnOrName, trim: ColumnOrName | None = None) -> Column:
    return _trim("trim", col, trim)


def ltrim(col: ColumnOrName, trim: ColumnOrName | None = None) -> Column:
    return _trim("ltrim", col, trim)


def rtrim(col: ColumnOrName, trim: ColumnOrName | None = None) -> Column:
    return _trim("rtrim", col, trim)


def btrim(str: ColumnOrName, trim: ColumnOrName | None = None) -> Column:
    return on("btrim", str, trim)


def lpad(col: ColumnOrName, len: Column | int, pad: Column | str) -> Column:
    return on("lpad", col, literal(len), literal(pad))


def rpad(col: ColumnOrName, len: Column | int, pad: Column | str) -> Column:
    return on("rpad", col, literal(len), literal(pad))


def concat_ws(sep: str, *cols: ColumnOrName) -> Column:
    return on("concat_ws", literal(sep), *cols)


def substring(str: ColumnOrName, pos: ColumnOrName | int, len: ColumnOrName | int) -> Column:
    return on("substring", str, operand(pos), operand(len))


def substr(str: ColumnOrName, pos: ColumnOrName, len: ColumnOrName | None = None) -> Column:
    return on("substr", str, pos, len)


def substring_index(str: ColumnOrName, delim: str, count: int) -> Column:
    return on("substring_index", str, literal(delim), literal(count))


def left(str: ColumnOrName, len: ColumnOrName) -> Column:
    return on("left", str, len)


def right(str: ColumnOrName, len: ColumnOrName) -> Column:
    return on("right", str, len)


def overlay(src: ColumnOrName, replace: ColumnOrName, pos: ColumnOrName | int, len: ColumnOrName | int = -1) -> Column:
    return on("overlay", src, replace, operand(pos), operand(len))


def repeat(col: ColumnOrName, n: ColumnOrName | int) -> Column:
    return on("repeat", col, operand(n))


def replace(src: ColumnOrName, search: ColumnOrName, replace: ColumnOrName | None = None) -> Column:
    return on("replace", src, search, replace)


def translate(srcCol: ColumnOrName, matching: str, replace: str) -> Column:
    return on("translate", srcCol, literal(matching), literal(replace))


def instr(str: ColumnOrName, substr: Column | str) -> Column:
    return on("instr", str, literal(substr))


def locate(substr: str, str: ColumnOrName, pos: int = 1) -> Column:
    return on("locate", literal(substr), str, literal(pos))


def position(substr: ColumnOrName, str: ColumnOrName, start: ColumnOrName | None = None) -> Column:
    return on("position", substr, str, start)


def startswith(str: ColumnOrName, prefix: ColumnOrName) -> Column:
    return on("startswith", str, prefix)


def endswith(str: ColumnOrName, suffix: ColumnOrName) -> Column:
    return on("endswith", str, suffix)


def like(str: ColumnOrName, pattern: ColumnOrName, escapeChar: Column | None = None) -> Column:
    return on("like", str, pattern, escapeChar)


def ilike(str: ColumnOrName, pattern: ColumnOrName, escapeChar: Column | None = None) -> Column:
    return on("ilike", str, pattern, escapeChar)


def rlike(str: ColumnOrName, regexp: ColumnOrName) -> Column:
    return on("rlike", str, regexp)


def regexp(str: ColumnOrName, regexp: ColumnOrName) -> Column:
    return on("regexp", str, regexp)


def regexp_like(str: ColumnOrName, regexp: ColumnOrName) -> Column:
    return on("regexp_like", str, regexp)


def regexp_count(str: ColumnOrName, regexp: ColumnOrName) -> Column:
    return on("regexp_count", str, regexp)


def regexp_substr(str: ColumnOrName, regexp: ColumnOrName) -> Column:
    return on("regexp_substr", str, regexp)


def split(str: ColumnOrName, pattern: Column | str, limit: ColumnOrName | int = -1) -> Column:
    return on("split", str, literal(pattern), operand(limit))


def split_part(src: ColumnOrName, delimiter: ColumnOrName, partNum: ColumnOrName) -> Column:
    return on("split_part", src, delimiter, partNum)


def regexp_replace(string: ColumnOrName, pattern: Column | str, replacement: Column | str) -> Column:
    return on("regexp_replace", string, literal(pattern), literal(replacement))


def regexp_extract(str: ColumnOrName, pattern: str, idx: int) -> Column:
    return on("regexp_extract", str, literal(pattern), literal(idx))


def regexp_extract_all(str: ColumnOrName, regexp: ColumnOrName, idx: ColumnOrName | int | None = None) -> Column:
    return on("regexp_extract_all", str, regexp, operand(idx))


def levenshtein(left: ColumnOrName, right: ColumnOrName, threshold: int | None = None) -> Column:
    return on("levenshtein", left, right, optional(threshold))


def format_number(col: ColumnOrName, d: int) -> Column:
    return on("format_number", col, literal(d))


def format_string(format: str, *cols: ColumnOrName) -> Column:
    return on("format_string", literal(format), *cols)


def printf(format: ColumnOrName, *cols: ColumnOrName) -> Column:
    return on("printf", format, *cols)


def sha2(col: ColumnOrName, numBits: int) -> Column:
    if numBits not in (0, 224, 256, 384, 512):
        raise PySparkValueError("numBits must be 0, 224, 256, 384 or 512.", "VALUE_NOT_ALLOWED")
    return on("sha2", col, literal(numBits))


def chr(n: ColumnOrName) -> Column:
    return on("chr", n)


def collate(col: ColumnOrName, collation: str) -> Column:
    return on("collate", col, literal(collation))


def encode(col: ColumnOrName, charset: str) -> Column:
    return on("encode", col, literal(charset))


def decode(col: ColumnOrName, charset: str) -> Column:
    return on("decode", col, literal(charset))


collation = of_one("collation")
unhex = of_one("unhex")
unbase64 = of_one("unbase64")
