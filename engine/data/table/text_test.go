package table

import (
	"math"
	"testing"
)

// The expected values in this file are those of PySpark 4.1 on Java 17.

func TestFloatingPointPrintsAsInJava(t *testing.T) {
	for number, want := range map[float64]string{
		1: "1.0", 0.001: "0.001", 9999999: "9999999.0", 1e7: "1.0E7", 12345678.9: "1.23456789E7", 1e-4: "1.0E-4",
		1e23: "9.999999999999999E22", 2e23: "1.9999999999999998E23", 1 << 60: "1.15292150460684698E18",
		math.MaxFloat64: "1.7976931348623157E308", math.SmallestNonzeroFloat64: "4.9E-324", math.Inf(-1): "-Infinity",
	} {
		if got := Format(DoubleType, number); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestTextIsReadAsSparksCastReadsIt(t *testing.T) {
	const malformed = ""
	for _, c := range []struct {
		t          Type
		text, want string
	}{
		{IntType, "\t+01\x7f", "1"}, {IntType, "1\u00a0", malformed},
		{IntType, "1.0", malformed}, {IntType, "2147483648", malformed},
		{DoubleType, "1d", "1.0"}, {DoubleType, "0x1p0", "1.0"},
		{DoubleType, "-inf", "-Infinity"}, {DoubleType, "1,0", malformed},
		{DecimalType(4, 2), " 1.005", "1.01"}, {DecimalType(4, 2), "1e2", malformed},
		{DecimalType(4, 2), "1e-999999999", "0.00"},
		{BooleanType, " Y", "true"}, {BooleanType, "on", malformed},
		{DateType, "2024", "2024-01-01"}, {DateType, "2024-1-5T?", "2024-01-05"},
		{DateType, "2024-02-30", malformed}, {DateType, "20240105", malformed},
		{TimestampType, "2024-01-05 10", "2024-01-05 10:00:00"},
		{TimestampType, "2024-01-05T10:30:00.1234567+01:00", "2024-01-05 09:30:00.123456"},
		{TimestampType, "2024-01-05 10:30Z", malformed},
	} {
		got := malformed
		if value, err := Parse(c.t, c.text); err == nil {
			got = Format(c.t, value)
		}
		if got != c.want {
			t.Errorf("%q as %s: got %q, want %q", c.text, c.t, got, c.want)
		}
	}
}

func TestHashIsSparks(t *testing.T) {
	for _, c := range []struct {
		t    Type
		text string
		want int32
	}{
		{IntType, "-1", -1604776387}, {BooleanType, "true", -559580957},
		{LongType, "1", -1712319331}, {DoubleType, "-0.0", -1670924195},
		{DoubleType, "NaN", -1281358385}, {DecimalType(10, 2), "1.5", -2056712946},
		{DecimalType(38, 18), "-1.5", -1875682696},
		{StringType, "", 142593372}, {StringType, "Spark", 228093765}, {StringType, "日本", -336983209},
		{DateType, "2024-01-15", 1697177293},
	} {
		value, _ := Parse(c.t, c.text)
		if got := int32(Hash([]*Column{Constant(c.t, value, 1), Constant(IntType, nil, 1)}, 1)[0]); got != c.want {
			t.Errorf("%s %q: got %d, want %d", c.t, c.text, got, c.want)
		}
	}
}

func TestShowPadsEscapesAndCuts(t *testing.T) {
	column := NewBuilder(StringType, 0)
	for _, value := range []any{"東京", "a\nb", nil, "abcd😀efgh"} {
		column.Append(value)
	}
	got := Show(Schema{{Name: "s", Type: StringType}}, Batch{[]*Column{column.Finish()}, 4}, 8, true)
	want := "+--------+\n|       s|\n+--------+\n|    東京|\n|    a\\nb|\n|    NULL|\n|abcd?...|\n+--------+\n" +
		"only showing top 4 rows"
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
