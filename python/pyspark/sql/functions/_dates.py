"""Functions of dates and timestamps."""

from pyspark.sql.column import Column, ColumnOrName, literal
from pyspark.sql.functions._kinds import of_none, of_one, on, operand, optional

current_date = of_none("current_date")
curdate = of_none("curdate")
current_timestamp = of_none("current_timestamp")
now = of_none("now")
localtimestamp = of_none("localtimestamp")
current_timezone = of_none("current_timezone")
year = of_one("year")
quarter = of_one("quarter")
month = of_one("month")
day = of_one("day")
dayofmonth = of_one("dayofmonth")
dayofweek = of_one("dayofweek")
dayofyear = of_one("dayofyear")
weekday = of_one("weekday")
weekofyear = of_one("weekofyear")
hour = of_one("hour")
minute = of_one("minute")
second = of_one("second")
dayname = of_one("dayname")
monthname = of_one("monthname")
unix_date = of_one("unix_date")
unix_seconds = of_one("unix_seconds")
unix_millis = of_one("unix_millis")
unix_micros = of_one("unix_micros")
timestamp_seconds = of_one("timestamp_seconds")
timestamp_millis = of_one("timestamp_millis")
timestamp_micros = of_one("timestamp_micros")
_USUAL_FORMAT = "yyyy-MM-dd HH:mm:ss"


def date_add(start: ColumnOrName, days: ColumnOrName | int) -> Column:
    return on("date_add", start, operand(days))


def dateadd(start: ColumnOrName, days: ColumnOrName | int) -> Column:
    return on("dateadd", start, operand(days))


def date_sub(start: ColumnOrName, days: ColumnOrName | int) -> Column:
    return on("date_sub", start, operand(days))


def datediff(end: ColumnOrName, start: ColumnOrName) -> Column:
    return on("datediff", end, start)


def date_diff(end: ColumnOrName, start: ColumnOrName) -> Column:
    return on("date_diff", end, start)


def add_months(start: ColumnOrName, months: ColumnOrName | int) -> Column:
    return on("add_months", start, operand(months))


def months_between(date1: ColumnOrName, date2: ColumnOrName, roundOff: bool = True) -> Column:
    return on("months_between", date1, date2, literal(roundOff))


def last_day(date: ColumnOrName) -> Column:
    return on("last_day", date)


def next_day(date: ColumnOrName, dayOfWeek: str) -> Column:
    return on("next_day", date, literal(dayOfWeek))


def trunc(date: ColumnOrName, format: str) -> Column:
    return on("trunc", date, literal(format))


def date_trunc(format: str, timestamp: ColumnOrName) -> Column:
    return on("date_trunc", literal(format), timestamp)


def date_format(date: ColumnOrName, format: str) -> Column:
    return on("date_format", date, literal(format))


def to_date(col: ColumnOrName, format: str | None = None) -> Column:
    return on("to_date", col, optional(format))


def try_to_date(col: ColumnOrName, format: str | None = None) -> Column:
    return on("try_to_date", col, optional(format))


def to_timestamp(col: ColumnOrName, format: str | None = None) -> Column:
    return on("to_timestamp", col, optional(format))


def try_to_timestamp(col: ColumnOrName, format: ColumnOrName | None = None) -> Column:
    return on("try_to_timestamp", col, format)


def unix_timestamp(timestamp: ColumnOrName | None = None, format: str = _USUAL_FORMAT) -> Column:
    return on("unix_timestamp", current_timestamp() if timestamp is None else timestamp, literal(format))


def to_unix_timestamp(timestamp: ColumnOrName, format: ColumnOrName | None = None) -> Column:
    return on("to_unix_timestamp", timestamp, format)


def from_unixtime(timestamp: ColumnOrName, format: str = _USUAL_FORMAT) -> Column:
    return on("from_unixtime", timestamp, literal(format))


def make_date(year: ColumnOrName, month: ColumnOrName, day: ColumnOrName) -> Column:
    return on("make_date", year, month, day)


def date_from_unix_date(days: ColumnOrName) -> Column:
    return on("date_from_unix_date", days)


def date_part(field: Column, source: ColumnOrName) -> Column:
    return on("date_part", field, source)


def datepart(field: Column, source: ColumnOrName) -> Column:
    return on("datepart", field, source)


def from_utc_timestamp(timestamp: ColumnOrName, tz: Column | str) -> Column:
    return on("from_utc_timestamp", timestamp, literal(tz))


def to_utc_timestamp(timestamp: ColumnOrName, tz: Column | str) -> Column:
    return on("to_utc_timestamp", timestamp, literal(tz))


def convert_timezone(sourceTz: Column | None, targetTz: Column, sourceTs: ColumnOrName) -> Column:
    return on("convert_timezone", *([] if sourceTz is None else [sourceTz]), targetTz, sourceTs)


def to_timestamp_ltz(timestamp: ColumnOrName, format: ColumnOrName | None = None) -> Column:
    return on("to_timestamp_ltz", timestamp, format)


def to_timestamp_ntz(timestamp: ColumnOrName, format: ColumnOrName | None = None) -> Column:
    return on("to_timestamp_ntz", timestamp, format)


def timestamp_add(unit: str, quantity: ColumnOrName, ts: ColumnOrName) -> Column:
    return on("timestampadd", literal(unit), quantity, ts)


def timestamp_diff(unit: str, start: ColumnOrName, end: ColumnOrName) -> Column:
    return on("timestampdiff", literal(unit), start, end)


def make_dt_interval(
    days: ColumnOrName | None = None,
    hours: ColumnOrName | None = None,
    mins: ColumnOrName | None = None,
    secs: ColumnOrName | None = None,
) -> Column:
    return on("make_dt_interval", *(literal(0) if part is None else part for part in (days, hours, mins, secs)))


def make_ym_interval(years: ColumnOrName | None = None, months: ColumnOrName | None = None) -> Column:
    return on("make_ym_interval", *(literal(0) if part is None else part for part in (years, months)))
