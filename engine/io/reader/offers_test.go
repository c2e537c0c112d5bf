package reader

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"

	"joinlab/engine/data/table"
)

// firstColumn is "type: cell|cell", with a star if Spark needs a cleaned file.
func firstColumn(read *Table) string {
	var cells []string
	for _, row := range read.Rows.Cells() {
		cells = append(cells, *cmp.Or(row[0], new("∅")))
	}
	star := strings.Repeat("*", int(table.Bit(read.Obstacle != "")))
	return read.Schema[0].Type.String() + star + ": " + strings.Join(cells, "|")
}

func TestGuessesAreSaidAndTheOtherReadingsWork(t *testing.T) {
	for _, e := range []struct {
		// cells starts with the column's name. readings has the default, and then what each choice gives.
		delimiter, cells, note string
		readings               []string
	}{
		{",", "k|1.1|2|1.10", "wouldBeSameNumber(column=k, long=1.10, short=1.1)",
			[]string{"string: 1.1|2|1.10", "double: 1.1|2.0|1.1"}},
		{";", "k|1,10|1,1", "wouldBeSameNumber(column=k, long=1,10, short=1,1)",
			[]string{"string: 1,10|1,1", "double*: 1.1|1.1"}},
		{",", "k|1|1.0", "readAsSameNumber(column=k, long=1.0, short=1)", []string{"double: 1.0|1.0", "string: 1|1.0"}},
		{",", "k|9007199254740993.1|9007199254740993.10", "wouldBeSameNumber", []string{
			"string: 9007199254740993.1|9007199254740993.10",
			"decimal(18,2): 9007199254740993.10|9007199254740993.10"}},
		{",", "k|12E3|4711", "mayBeCode(column=k, value=12E3)",
			[]string{"string: 12E3|4711", "double: 12000.0|4711.0"}},
		{",", "k|12E3|0.5", "readCodeAsNumber", []string{"double: 12000.0|0.5", "string: 12E3|0.5"}},
		{";", "k|1.200|800", "notThousands(column=k, number=1.2, value=1.200)",
			[]string{"double: 1.2|800.0", "bigint*: 1200|800", "string: 1.200|800"}},
		{";", "k|1,200|800", "guess.decimalCommas", []string{"double*: 1.2|800.0", "bigint*: 1200|800"}},
		{";", "k|1.200.000", "", []string{"string: 1.200.000", "bigint*: 1200000"}},
		{"\t", "k|1,200", "ambiguousCommas", []string{"string: 1,200", "bigint*: 1200", "double*: 1.2"}},
		{"\t", "k|$1,200.50|-$5|($.25)||7", `hasAmounts(column=k, value="$1,200.50")`, []string{
			"string: $1,200.50|-$5|($.25)|∅|7", "double*: 1200.5|-5.0|-0.25|∅|7.0"}},
		{";", "k|1 200,50 €|3 €", "", []string{"string: 1 200,50 €|3 €", "double*: 1200.5|3.0"}},
		{";", "k|CHF 1.200", "", []string{"string: CHF 1.200", "double*: 1.2", "bigint*: 1200"}},
		{",", "k|12kg|5 kg", "", []string{"string: 12kg|5 kg", "bigint*: 12|5"}},
		{",", "k|(12.75)|3.5-|8", "", []string{"string: (12.75)|3.5-|8", "double*: -12.75|-3.5|8.0"}},
		{",", "k|12.5%", "", []string{"string: 12.5%", "double*: 12.5"}},
		{",", "orderDate|45322|", "way=serialDate", []string{"bigint: 45322|∅", "date*: 2024-01-31|∅"}},
		{",", "paid_at|45322.57303241", "", []string{"double: 45322.57303241", "timestamp*: 2024-01-31 13:45:10"}},
		{",", "k|13/02/2024|45322", "", []string{"string: 13/02/2024|45322", "date*: 2024-02-13|2024-01-31"}},
		{",", "born|-86400000|1706659200000", "way=epochMillis", []string{
			"bigint: -86400000|1706659200000", "date*: 1969-12-31|2024-01-31"}},

		{",", "k|1.10|1.25|3.5|3", "", []string{"double: 1.1|1.25|3.5|3.0"}},
		{",", "k|1.200|1e-05|1.0E7", "", []string{"double: 1.2|1.0E-5|1.0E7"}},
		{";", "k|1.200|0.125", "", []string{"double: 1.2|0.125"}},
		{",", "k|5 kg|5 g", "", []string{"string: 5 kg|5 g"}},
		{",", "k|12B|14B", "", []string{"string: 12B|14B"}},
		{",", "k|A1|A2", "", []string{"string: A1|A2"}},
		{",", "zip|45322", "", []string{"bigint: 45322"}},
		{",", "day|12", "", []string{"bigint: 12"}},
	} {
		name, cells, _ := strings.Cut(e.cells, "|")
		end := e.delimiter + "x\n"
		text := name + end + strings.ReplaceAll(cells, "|", end) + end
		read, err := Read(text, Options{})
		if err != nil {
			t.Fatal(e.cells, err)
		}
		readings := []string{firstColumn(read)}
		for _, offer := range read.Offers {
			for _, choice := range offer.Choices {
				other, err := Read(text, Options{ReadAs: map[string]Way{offer.Column: choice.ReadAs}})
				if err != nil || len(other.Offers) > 0 {
					t.Fatal(e.cells, choice, other, err)
				}
				readings = append(readings, firstColumn(other))
			}
		}
		notes := fmt.Sprint(read.Notes)
		if !slices.Equal(readings, e.readings) || !strings.Contains(notes, e.note) {
			t.Errorf("%s:\n got %q, noting %q\nwant %q", e.cells, readings, notes, e.readings)
		}
	}
}

func TestOffersShowWhatTheyGive(t *testing.T) {
	for text, want := range map[string]string{
		"k;n\n800;1\n1.200;1":               "[{k 1.200 [{decimalComma 1200} {text 1.200}]}]",
		`[{"d": 1706659200000}]`:            "[{d 1706659200000 [{epochMillis 2024-01-31}]}]",
		`[{"k": 1.1}, {"k": 1.10}]`:         "[]",
		`[{"k": "$5"}, {"k": "$1,200.00"}]`: "[{k $1,200.00 [{decimalPoint 1200.0}]}]",
	} {
		if read, err := Read(text, Options{}); err != nil || fmt.Sprint(read.Offers) != want {
			t.Errorf("%s: got %+v, %v", text, read, err)
		}
	}
}

func TestWaysGoWithOtherOptions(t *testing.T) {
	as := func(way Way) map[string]Way { return map[string]Way{"k": way} }
	cents := map[string]table.Type{"k": table.DecimalType(6, 2)}
	check(t, []example{
		{name: "type", text: "k;n\n1.200,5 €;1", options: Options{ReadAs: as(AsDecimalComma), Types: cents},
			want: "k decimal(6,2), n bigint / 1200.50¦1", note: `guess.amounts(unit="€")`},
		{name: "order", text: "k\n01/02/2024\n45322", want: "k date / 2024-02-01 / 2024-01-31",
			options: Options{ReadAs: as(AsSerialDate), Dates: map[string]string{"k": "dmy"}}},
		{name: "no order", text: "k\n01/02/2024\n45322", options: Options{ReadAs: as(AsSerialDate)},
			want: "k string / 01/02/2024 / 45322", note: "ambiguousDates"},
		{name: "two units", text: "k\n5 kg\n5 g", options: Options{ReadAs: as(AsDecimalPoint)},
			want: `[MALFORMED_INPUT] reader.misfit(column=k, row=2, value="5 g", wanted=reader.wanted.number)`},
	})
}
