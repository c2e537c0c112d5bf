package writer

import (
	"bytes"
	"math"
	"strings"
	"testing"

	"joinlab/engine/data/table"
)

func texts(name string, values ...any) (table.Schema, table.Batch) {
	words, numbers := table.NewBuilder(table.StringType, 0), table.NewBuilder(table.LongType, 0)
	for i, value := range values {
		words.Append(value)
		numbers.Append(int64(-i))
	}
	schema := table.Schema{{Name: name, Type: table.StringType}, {Name: "n", Type: table.LongType}}
	return schema, table.Batch{Columns: []*table.Column{words.Finish(), numbers.Finish()}, Rows: len(values)}
}

func TestWriters(t *testing.T) {
	text := func(file []byte, _ int) []byte { return file }
	for name, c := range map[string]struct {
		got  []byte
		want string
	}{
		"NULL against text": {
			text(CSV(texts("k", nil, "", "NULL", " a", "b\"\n"))),
			"k,n\n,0\n\"\",-1\n\"NULL\",-2\n\" a\",-3\n\"b\"\"\n\",-4\n",
		},
		"formulas": {text(CSV(texts("=k", "+1", "\t@f(1)", "a;=b"))),
			"'=k,n\n+1,0\n\"'\t@f(1)\",-1\n\"a;=b\",-2\n"},
		"byte order mark": {text(CSV(texts("é"))), "\ufeffé,n\n"},
		"cells": {text(Cells(texts("k", "=1", nil, "a\tb", "a,b"))),
			"k\tn\n'=1\t0\n\t-1\n\"a\tb\"\t-2\na,b\t-3\n"},
		"markdown": {
			Markdown(texts("a_b", "<i>|", nil, "_a\nb")),
			"| a_b      |   n |\n| -------- | --: |\n| &lt;i>\\| |   0 |\n| NULL     |  -1 |\n| \\_a<br>b |  -2 |\n",
		},
	} {
		if string(c.got) != c.want {
			t.Errorf("%s:\n got %q\nwant %q", name, c.got, c.want)
		}
	}
}

func TestOnlyFormulasAreGuarded(t *testing.T) {
	exact := []any{
		"+962 6 555 0101", "+1 (555) 010-0199", "@home", "-", "--", "-1.5", "-1e5", "+03:00", "-1+1", "- milk", "-5 °C",
		"@team_2024", "-hello!", "- a | b", "- note: later", "a=b", "",
	}
	formulas := []any{
		"=1", "=", " =A1", "\t=1", "＝1", "@SUM(1,2)", "+sum (1)", "-2+3+cmd|' /C calc'!A0", "+cmd|calc", "-A1", "+$B$7",
		"-1+xfd1048576", "+R1C1", "-A:A", "+Sheet1!total", "+[book.xlsx]total", "+'file:///a.ods'#total", "+СУММ(1)",
		"＋ＳＵＭ（１）", "-LOG10(5)",
	}
	for want, values := range [][]any{exact, formulas} {
		for _, value := range values {
			file, guarded := CSV(texts("k", value))
			if guarded != want || bytes.Contains(file, []byte("\n'")) && want == 0 {
				t.Errorf("%q: %d guarded, in %q", value, guarded, file)
			}
		}
	}
}

func TestAWorksheetChangesNoValue(t *testing.T) {
	const text = `s="1" t="inlineStr"><is><t xml:space="preserve">`
	for _, c := range []struct {
		t      table.Type
		values []any
		want   string
	}{
		{table.StringType, []any{"=A1<\x00_x0041_"}, text + "=A1&#60;_x0000__x005F_x0041_</t>"},
		{table.StringType, []any{"007"}, text + "007<"},
		{table.LongType, []any{int64(999_999_999_999_999)}, `s="3"><v>999999999999999<`},
		{table.LongType, []any{int64(1), int64(9_007_199_254_740_993)}, text + "1<"},
		{table.DecimalType(5, 2), []any{table.Int128Of(-150)}, `s="0"><v>-1.50<`},
		{table.DoubleType, []any{0.5, math.NaN()}, text + "0.5<"},
		{table.BooleanType, []any{true}, `s="0" t="b"><v>1<`},
		{table.DateType, []any{int64(0)}, `s="4"><v>25569<`},
		{table.DateType, []any{int64(-30000)}, text + "1887-11-12<"},
		{table.TimestampType, []any{int64(43_200_000_000)}, `s="5"><v>25569.5<`},
		{table.TimestampType, []any{int64(1)}, text + "1970-01-01 00:00:00.000001<"},
	} {
		column := table.NewBuilder(c.t, 0)
		for _, value := range c.values {
			column.Append(value)
		}
		rows := table.Batch{Rows: len(c.values)}.Beside(column.Finish())
		sheet, err := Worksheet(table.Schema{{Name: "v", Type: c.t}}, rows)
		if err != nil || !bytes.Contains(sheet, []byte(`<c r="A2" `+c.want)) {
			t.Errorf("%v: got %s, %v", c.values, sheet, err)
		}
	}
	if _, err := Worksheet(texts("k", strings.Repeat("x", maxCellCharacters+1))); err == nil {
		t.Error("a value too long for a cell was written")
	}
	if got := columnLetters(25) + " " + columnLetters(26) + " " + columnLetters(maxSheetColumns-1); got != "Z AA XFD" {
		t.Errorf("got the columns %s", got)
	}
}
