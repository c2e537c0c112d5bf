package reader

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"joinlab/engine/data/table"
)

// oneColumn is an example whose column k holds the given cells, which | separates, in tab-separated text.
func oneColumn(cells, want, note string) example {
	text := "k\tn\n" + strings.ReplaceAll(cells, "|", "\t0\n") + "\t0"
	kind, values, _ := strings.Cut(want, ": ")
	return example{name: cells, text: text, note: note,
		want: "k " + kind + ", n bigint / " + strings.ReplaceAll(values, "|", "¦0 / ") + "¦0"}
}

func staysText(cells, note string) example { return oneColumn(cells, "string: "+cells, note) }

func TestKeysNeverChangeSilently(t *testing.T) {
	check(t, []example{
		staysText("12|007", `textBecauseOf(column=k, row=2, value="007")`),
		staysText("+4915112|+331", ""),
		staysText("1| 2|3", `textBecauseOf(column=k, row=2, value=" 2")`),
		staysText("NA|1.5|2.5", `textBecauseOf(column=k, row=1, value="NA")`),
		staysText("1|true", "noOneType"),
		staysText("y|n|NO", ""),
		staysText("192.168.100.200|100.100.100.100", ""),
		staysText("1,234|5,678", "ambiguousCommas"),
		staysText("1.|2.", ""),
		staysText("1e400|1", ""),
		staysText(strings.Repeat("9", 39), ""),
		staysText("2024-01-31 00:00:00.123456789", ""),
		staysText("2024-01-31 |2024-02-01", ""),
		staysText("2024-02-30", ""),
		staysText("2024-01|2024-02", ""),
		oneColumn("9223372036854775807|-9223372036854775808", "bigint: 9223372036854775807|-9223372036854775808", ""),
		oneColumn("9223372036854775808|-1", "decimal(19,0): 9223372036854775808|-1", ""),
		oneColumn("9007199254740993|0.5", "decimal(17,1): 9007199254740993.0|0.5", ""),
		oneColumn("0.1234567890123456789|2", "decimal(20,19): 0.1234567890123456789|2.0000000000000000000", ""),
		oneColumn(`""|1`, "string: |1", ""),
		oneColumn("|", "string: ∅|∅", ""),
	})
}

func TestValuesAsPeopleWriteThem(t *testing.T) {
	check(t, []example{
		oneColumn("0.30000000000000004|1.0E7|-.5|NaN|-inf", "double: 0.30000000000000004|1.0E7|-0.5|NaN|-Infinity", ""),
		oneColumn("0.10000000000000001|5.000000000000000000e-01", "double: 0.1|0.5", ""),
		oneColumn("1,234.5|−2", "double: 1234.5|-2.0", "guess.thousands"),
		oneColumn("1,234,567|12", "bigint: 1234567|12", "guess.thousands"),
		oneColumn("1.234,5|1\u00a0000", "double: 1234.5|1000.0", "guess.decimalCommas"),
		oneColumn("TRUE|false|", "boolean: true|false|∅", ""),
		oneColumn("13/01/2024|2/3/2024", "date: 2024-01-13|2024-03-02", "guess.dates(order=dmy)"),
		oneColumn("2-3-2024|01-13-2024", "date: 2024-02-03|2024-01-13", "guess.dates(order=mdy)"),
		oneColumn("01.01.2024|02.02.2024", "date: 2024-01-01|2024-02-02", ""),
		oneColumn("2024/1/2", "date: 2024-01-02", "guess.dates(order=ymd)"),
		oneColumn("1 Feb 2024|03-march-2024", "date: 2024-02-01|2024-03-03", ""),
		oneColumn("Feb 1, 2024", "date: 2024-02-01", ""),
		oneColumn("2024-01-02|2024-01-02T03:04:05.5+02:00", "timestamp: 2024-01-02 00:00:00|2024-01-02 01:04:05.5", ""),
		oneColumn("1/13/2024 12:05 AM|1/2/2024 1:05:09 pm", "timestamp: 2024-01-13 00:05:00|2024-01-02 13:05:09", ""),
		staysText("13/01/2024|01/13/2024", ""),
		{name: "thousands beside decimal commas", text: "a;b\n1.120;0,5", want: "a bigint, b double / 1120¦0.5"},
	})
}

func TestAmbiguousDatesAreOffered(t *testing.T) {
	for cells, orders := range map[string][]string{
		"01/01/2024|01/02/2024": {"dmy", "mdy"}, "31/01/24": {"ymd", "dmy"},
	} {
		read, err := Read(staysText(cells, "").text, Options{})
		if err != nil || len(read.DateOffers) != 1 || !slices.Equal(read.DateOffers[0].Orders, orders) {
			t.Errorf("%s: got %+v, %v", cells, read, err)
		}
	}
}

func TestOptionsDictateTypes(t *testing.T) {
	as := func(t table.Type) Options { return Options{Types: map[string]table.Type{"k": t}} }
	check(t, []example{
		{name: "text", text: "k\n1.50\n", options: as(table.StringType), want: "k string / 1.50"},
		{name: "int", text: "k\n007\n 8", options: as(table.IntType), want: "k int / 7 / 8"},
		{name: "decimal", text: "k;n\n1.234,5;1", options: as(table.DecimalType(6, 2)),
			want: "k decimal(6,2), n bigint / 1234.50¦1"},
		{name: "boolean", text: "k\nyes\nn", options: as(table.BooleanType), want: "k boolean / true / false"},
		{name: "timestamp", text: "k\n31/1/2024", options: as(table.TimestampType),
			want: "k timestamp / 2024-01-31 00:00:00"},
		{name: "no values", text: "k,n\n,1", options: as(table.DateType), want: "k date, n bigint / ∅¦1"},
		{name: "order", text: "k\n01/02/24", options: Options{Dates: map[string]string{"k": "mdy"}},
			want: "k date / 2024-01-02"},
		{name: "misfit", text: "k\n1\nx", options: as(table.LongType),
			want: `[MALFORMED_INPUT] reader.misfit(column=k, row=2, value="x", ` +
				`wanted=reader.wanted.type(type=bigint))`},
	})
}

func TestTheLastRowCanChangeAType(t *testing.T) {
	for last, want := range map[string]string{
		"8": "bigint", "0.5": "double", "x": "string", "99999999999999999999": "decimal(20,0)",
	} {
		read, err := Read("k,n\n,0\n"+strings.Repeat("7,1\n", 3*chunkCells)+last+",2", Options{})
		if err != nil {
			t.Fatal(err)
		}
		k := read.Rows.Columns[0]
		first, end := table.Format(k.Type, k.Value(1)), table.Format(k.Type, k.Value(k.Len()-1))
		if k.Type.String() != want || k.Len() != 3*chunkCells+2 || !k.IsNull(0) || first[0] != '7' || end != last {
			t.Errorf("%s: got %d of %s, from %s to %s", last, k.Len(), k.Type, first, end)
		}
	}
}

func TestFastPathsAgreeWithTheStandardLibrary(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	text := []byte("i,d,e,t\n")
	var want [][]any
	for range 5000 {
		integer := int64(random.Uint64()) >> random.IntN(64)
		short := strconv.FormatFloat(random.NormFloat64()*1e4, 'f', random.IntN(11), 64)
		parsed, _ := strconv.ParseFloat(short, 64)
		full := math.Ldexp(random.Float64(), random.IntN(2000)-1000)
		instant := time.Unix(random.Int64N(300e9)-60e9, 0).UTC()
		text = fmt.Appendf(text, "%d,%s,%v,%s\n", integer, short, full, instant.Format(time.DateTime))
		want = append(want, []any{integer, parsed, full, instant.UnixMicro()})
	}
	read, err := Read(string(text), Options{})
	if err != nil {
		t.Fatal(err)
	}
	for row, values := range want {
		for i, value := range values {
			if got := read.Rows.Columns[i].Value(row); got != value {
				t.Fatalf("row %d, column %d: got %v, want %v", row, i, got, value)
			}
		}
	}
}

func BenchmarkCSV(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 2))
	text := []byte("id,key,amount,name,day\n")
	for row := range 200_000 {
		text = fmt.Appendf(text, "%d,%d,%.2f,name%d,2024-%02d-%02d\n",
			row, random.IntN(1e6), random.Float64()*1000, random.IntN(1e4), 1+row%12, 1+row%28)
	}
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		if _, err := Read(view(text), Options{}); err != nil {
			b.Fatal(err)
		}
	}
}
