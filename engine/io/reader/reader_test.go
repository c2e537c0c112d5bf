package reader

import (
	"fmt"
	"strings"
	"testing"

	"joinlab/engine/data/table"
)

// summary is "name type, ... / cell,cell / ...", with ∅ for NULL.
func summary(read *Table) string {
	var columns []string
	for _, field := range read.Schema {
		columns = append(columns, field.Name+" "+field.Type.String())
	}
	lines := []string{strings.Join(columns, ", ")}
	for _, row := range read.Rows.Cells() {
		var cells []string
		for _, cell := range row {
			if cell == nil {
				cell = new("∅")
			}
			cells = append(cells, *cell)
		}
		lines = append(lines, strings.Join(cells, "¦"))
	}
	return strings.Join(lines, " / ")
}

type example struct {
	name, text, want string
	// note is part of the notes, as message.Message prints them.
	note    string
	options Options
}

func check(t *testing.T, examples []example) {
	t.Helper()
	for _, e := range examples {
		read, err := Read(e.text, e.options)
		if err != nil {
			if !strings.HasPrefix(err.Error(), e.want) || e.want == "" {
				t.Errorf("%s:\n got %v\nwant %s", e.name, err, e.want)
			}
		} else if got := summary(read); got != e.want {
			t.Errorf("%s:\n got %s\nwant %s", e.name, got, e.want)
		} else if notes := fmt.Sprint(read.Notes); !strings.Contains(notes, e.note) {
			t.Errorf("%s: the notes are %q, want %q", e.name, notes, e.note)
		}
	}
}

// atLine is how the error for a line begins.
func atLine(line int, problem string) string {
	return fmt.Sprintf("[MALFORMED_INPUT] reader.atLine(line=%d, problem=%s", line, problem)
}

const fruit = "item string, sold bigint, price double / red apple¦12¦0.5 / Ñame¦∅¦1.25"

func TestOneTableInEveryForm(t *testing.T) {
	var examples []example
	for name, text := range map[string]string{
		"comma":            "item,sold,price\nred apple,12,0.5\nÑame,,1.25\n",
		"line ends":        "\ufeffitem,sold,price\rred apple,12,0.5\r\nÑame,,1.25\n\n",
		"semicolon":        "item;sold;price\nred apple;12;0,5\nÑame;;1,25",
		"quoted commas":    "item,sold,price\nred apple,12,\"0,5\"\nÑame,,\"1,25\"",
		"tab":              "item\tsold\tprice\nred apple\t12\t0.5\nÑame\tNULL\t1.25",
		"pipe":             "|item|sold|price|\n|red apple|12|0.5|\n|Ñame|\\N|1.25|",
		"sep":              "sep=:\nitem:sold:price\nred apple:12:0.5\nÑame::1.25",
		"all quoted":       "\"item\",\"sold\",\"price\"\n\"red apple\",\"12\",\"0.5\"\n\"Ñame\",\"\",\"1.25\"",
		"spaced":           "item, sold, price\n\"red apple\", \"12\", 0.5\nÑame, , 1.25",
		"spaced rows":      "item,sold,price\nred apple, 12, 0.5\nÑame, , 1.25",
		"indented":         "  item,sold,price\n  red apple,12,0.5\n  Ñame,,1.25\n  ",
		"lined up":         "item      | sold | price\nred apple |   12 |   0.5\nÑame      |      |  1.25",
		"lined up after":   "item,      sold, price\nred apple, 12,   0.5\nÑame,      ,     1.25",
		"title":            "Sales, by item\n\nitem,sold,price\nred apple,12,0.5\nÑame,,1.25",
		"padded title":     "Sales,,\n,,\nitem,sold,price\nred apple,12,0.5\n,,\nÑame,,1.25\n,,",
		"details":          "By,me\nOn,2024-01-01\nitem,sold,price\nred apple,12,0.5\nÑame,,1.25",
		"comments":         "# one\n# two\n# three\n# four\nitem,sold,price\nred apple,12,0.5\nÑame,,1.25",
		"trailing":         "item,sold,price,\nred apple,12,0.5,\nÑame,,1.25,",
		"trailing in rows": "item,sold,price\nred apple,12,0.5,\nÑame,,1.25,",
		"fence":            "```csv\nitem,sold,price\nred apple,12,0.5\nÑame,,1.25\n```\n",
		"show": "+---------+----+-----+\n|     item|sold|price|\n+---------+----+-----+\n" +
			"|red apple|  12|  0.5|\n|     Ñame|NULL| 1.25|\n+---------+----+-----+",
		"show in comment": "df.show()\n# +---------+----+-----+\n# |item     |sold|price|\n# +---------+----+-----+\n" +
			"# |red apple|12  |0.5  |\n# |Ñame     |null|1.25 |\n# +---------+----+-----+\n# done",
		"show, edited": "+--+--+--+\n\n| item|sold|price|\n\n+--+--+--+\n\n" +
			"|red apple| 12| 0.5|\n\n| Ñame|NULL| 1.25|\n",
		"mysql": "+-----------+------+-------+\n| item      | sold | price |\n" +
			"+-----------+------+-------+\n| red apple |   12 |   0.5 |\n| Ñame      | NULL |  1.25 |\n" +
			"+-----------+------+-------+\n2 rows in set",
		"markdown": "Sales:\n\nitem | sold | price\n--- | --: | :-:\n" +
			"red apple | 12 | 0.5\nÑame | | 1.25\n\nThanks",
		"psql": "db=# select 1;\n   item    | sold | price\n-----------+------+-------\n" +
			" red apple |   12 |   0.5\n Ñame      |      |  1.25\n(2 rows)\n",
		"json": `[{"item": "red apple", "sold": 12, "price": 0.5}, {"price": 1.25, "item": "\u00d1ame"}]`,
		"json lines": "{\"item\": \"red apple\", \"sold\": 12, \"price\": 5e-1}\n\n" +
			"{\"item\": \"Ñame\", \"sold\": null, \"price\": 1.25}\n",
		"json wrapped": `{"n": 2, "data": [{"item": "red apple", "sold": 12, "price": 0.5}, ` +
			`{"price": 1.25, "item": "Ñame"}]}`,
		"json arrays": `[["item", "sold", "price"], ["red apple", 12, 0.5], ["Ñame", null, 1.25]]`,
		"python dicts": "[{'item': 'red apple', 'sold': 12, 'price': .5}, # first\n" +
			" {'item': '\\xd1ame', 'sold': None, 'price': 1.25},]",
		"python columns": "df = pd.DataFrame({'item': ['red apple', 'Ñame'], " +
			"'sold': [12, None], 'price': [0.5, 1.25]})",
		"python rows": "[Row(item='red apple', sold=12, price=0.5), " +
			"Row(item='Ñame', sold=None, price=Decimal('1.25'))]",
		"python names": "import x\ncols = ['item', 'sold', 'price']\n" +
			"data = [('red apple', 12, 0.5), ('Ñame', None, 1.25)]",
		"python ddl": "df = spark.createDataFrame(\n  [('red apple', 1_2, 0.5), ('Ñame', None, 1.25)], " +
			"'item string, sold int, price decimal(3,2)')",
	} {
		examples = append(examples, example{name: name, text: text, want: fruit})
	}
	check(t, examples)
}

func TestLayout(t *testing.T) {
	check(t, []example{
		{name: "no header", text: "1,a\n2.5,b",
			want: "_c0 double, _c1 string / 1.0¦a / 2.5¦b", note: "reader.noHeader"},
		{name: "one row", text: "1,a", want: "_c0 bigint, _c1 string / 1¦a"},
		{name: "years as names", text: "id,2023\n1,5", want: "id bigint, 2023 bigint / 1¦5"},
		{name: "all text", text: "a,b\nc,d", want: "a string, b string / c¦d"},
		{name: "header off", text: "a,b\nc,d", options: Options{Header: new(false)},
			want: "_c0 string, _c1 string / a¦b / c¦d"},
		{name: "header on", text: "1,2\n3,4", options: Options{Header: new(true)}, want: "1 bigint, 2 bigint / 3¦4"},
		{name: "pandas index", text: ",a\n0,x\n1,y", want: "_c0 bigint, a string / 0¦x / 1¦y"},
		{name: "repeated names", text: "a,A,a0\n1,2,3",
			want: "a0_ bigint, A1 bigint, a0 bigint / 1¦2¦3", note: "reader.renamed(names=commas(items=[a0_ A1]))"},
		{name: "empty rows", text: "a,b\n1,x\n,\n\n2,y",
			want: "a bigint, b string / 1¦x / 2¦y", note: "reader.skippedEmptyRows(rows=2)"},
		{name: "kept rows", text: "a\n1\n\n2\n", options: Options{KeepEmptyRows: true},
			want: "a bigint / 1 / ∅ / 2", note: "reader.keptEmptyRows(rows=1)"},
		{name: "row of NULLs", text: "a,b\nNULL,NULL\n1,2", want: "a bigint, b bigint / ∅¦∅ / 1¦2"},
		{name: "short rows", text: "a,b\n1\n2,x\n3",
			want: "a bigint, b string / 1¦∅ / 2¦x / 3¦∅", note: "reader.filledShortRows(line=2, rows=2)"},
		{name: "names with commas", text: "name\nDoe, Jane\nRoe, Rick", want: "name string / Doe, Jane / Roe, Rick"},
		{name: "some with commas", text: "name\nJane\nRoe,Rick\nAl", want: "name string / Jane / Roe,Rick / Al"},
		{name: "one decimal column", text: "price\n1,5\n2,25", want: "price double / 1.5 / 2.25"},
		{name: "title above text", text: "People\nname,city\nAnn,Rome",
			want: "name string, city string / Ann¦Rome", note: `reader.skippedTitle(lines=1, title="People")`},
		{name: "lists in cells", text: "id,tags\n1,a;b;c\n2,d;e;f", want: "id bigint, tags string / 1¦a;b;c / 2¦d;e;f"},
		{name: "commas among tabs", text: "a, b\tc\n1, 2\tx", want: "a, b string, c string / 1, 2¦x"},
		{name: "bracketed names", text: "[id],[n]\n1,2", want: "[id] bigint, [n] bigint / 1¦2"},
		{name: "stray quotes", text: "a\tb\n\"Weird\" Al\t5\" nail", want: `a string, b string / "Weird" Al¦5" nail`},
		{name: "stray spaces", text: "k,n\nabc ,1\nabcd,2", want: "k string, n bigint / abc ¦1 / abcd¦2"},
		{name: "space in every key", text: "k,n\na ,1\nb ,2", want: "k string, n bigint / a ¦1 / b ¦2"},
		{name: "stray among padding", text: "n, k\n1, a\n22,  b\n3, c ",
			want: "n bigint, k string / 1¦a / 22¦ b / 3¦c "},
		{name: "a quote without the padding", text: "n, k\n1, a\n22,\"b, c\"\n3, ",
			want: "n bigint, k string / 1¦a / 22¦b, c / 3¦∅"},
		{name: "stray among quotes", text: "n,k\n1, a\n22,\"b\"", want: "n bigint, k string / 1¦ a / 22¦b"},
		{name: "total", text: "k,n\na,1\nTotal,1", want: "k string, n bigint / a¦1 / Total¦1",
			note: "reader.keptOddRows(kind=total, rows=1)"},
		{name: "sheet", text: "\"k\",\"n\"\n\"12\",12\n\"NULL\",", options: Options{Sheet: true},
			want: "k string, n bigint / 12¦12 / NULL¦∅"},
	})
}

func TestGridsAndLiterals(t *testing.T) {
	check(t, []example{
		{name: "stray space", text: "+---+\n|  k|\n+---+\n| a |\n|   |\n|  b|\n+---+", want: "k string / a  /  / b"},
		{name: "stray space, flush left", text: "+---+\n|k  |\n+---+\n| a |\n|b  |\n+---+", want: "k string /  a / b"},
		{name: "bar in a cell", text: "+---+---+\n|  k|  n|\n+---+---+\n|a|b|  1|\n+---+---+",
			want: "k string, n bigint / a|b¦1"},
		{name: "no rows", text: "+---+\n|  k|\n+---+\n+---+", want: "k string"},
		{name: "cut", text: "+-----+\n|    k|\n+-----+\n|ab...|\n+-----+\nonly showing top 1 row",
			want: "k string / ab...", note: "reader.cutByShow(columns=commas(items=[k])) reader.onlyTopRows(rows=1)"},
		{name: "two grids", text: "+-+\n|a|\n+-+\n|1|\n+-+\n\n+-+\n|b|\n+-+\n|2|\n+-+",
			want: "a bigint / 1", note: "reader.firstGridOnly"},
		{name: "grid in a cell", text: "id,body\n1,\"see\n| a |\n|---|\n| b |\"",
			want: "id bigint, body string / 1¦see\n| a |\n|---|\n| b |"},
		{name: "grid in a docstring", text: "f(1, 2)\n\"\"\"\n| a |\n|---|\n| b |\n\"\"\"", want: "a string / b"},
		{name: "double-spaced", text: "| a |\n\n|---|\n\n| b |\n\n| c |\n\n| d |\n|---|\n| e |",
			want: "a string / b / c", note: "reader.firstGridOnly"},
		{name: "broken off", text: "| a |\n|---|\n| b |\nhm\n| c |",
			want: "a string / b", note: "reader.gridBreaksOff(line=4)"},
		{name: "margin marks as data", text: "# | path\n--- | ---\n#1 | /usr", want: "# string, path string / #1¦/usr"},
		{name: "quoted Markdown", text: "> a | b\n> --- | ---\n> 1 | 2", want: "a bigint, b bigint / 1¦2"},
		{name: "psql NULL", text: " k \n---\n\n b\n(2 rows)", options: Options{KeepEmptyRows: true},
			want: "k string / ∅ / b"},
		{name: "escaped bar", text: "| k |\n|---|\n| a\\|b |", want: "k string / a|b"},
		{name: "dashes as data", text: "a|b\n-|-\n1|2", want: "a string, b string / -¦- / 1¦2"},
		{name: "psql column", text: " k \n---\n a\n  b\n(2 rows)", want: "k string / a /  b"},
		{name: "json text", text: `[{"k": "12", "b": "true", "d": "2024-01-31", "e": "\ud83d\ude00\n"}]`,
			want: "k string, b string, d date, e string / 12¦true¦2024-01-31¦😀\n"},
		{name: "json nested", text: `{"k": [1, {"a": ""}], "n": 1}`,
			want: `k string, n bigint / [1, {"a": ""}]¦1`, note: "reader.nestedAsText(columns=commas(items=[k]))"},
		{name: "tuples", text: `[("a", "b"), ("c", "d")]`, want: "_1 string, _2 string / a¦b / c¦d"},
		{name: "scalars", text: "[1, 2]", want: "value bigint / 1 / 2"},
		{name: "python dates", text: "[(datetime.date(2024, 1, 2), datetime(2024, 1, 2, 3, 4), True)]",
			want: "_1 date, _2 timestamp, _3 boolean / 2024-01-02¦2024-01-02 03:04:00¦true"},
	})
}

func TestMalformedInputNamesTheLine(t *testing.T) {
	check(t, []example{
		{name: "empty", text: " \n", want: "[MALFORMED_INPUT] reader.empty"},
		{name: "only separators", text: ",,\n,,", want: "[MALFORMED_INPUT] reader.onlyEmptyCells"},
		{name: "long row", text: "a,b\r\n\"x\ny\",1\r\n2,3,4", want: atLine(4, "reader.raggedRow(cells=3, first=2)")},
		{name: "all rows long", text: "a,b\n1,x,y\n2,x,y", want: atLine(2, "reader.raggedRow(cells=3, first=2)")},
		{name: "open quote", text: "a,b\n1,\"x\n2,y", want: atLine(2, "reader.openQuote")},
		{name: "open quote in the header", text: "a,\"b\n1,2", want: atLine(1, "reader.openQuote")},
		{name: "quote closed by the next", text: "a,b\n1,\"x\n2,\"y\"",
			want: atLine(2, "reader.quoteBeforeNext(line=3)")},
		{name: "grid", text: "+-+-+\n|a|b|\n+-+-+\n|1|\n+-+-+",
			want: atLine(4, "reader.raggedGridRow(cells=1, width=2)")},
		{name: "cut JSON", text: "[{\"a\": 1},\n{\"a\":", want: atLine(2, "reader.endsEarly")},
		{name: "open quote in JSON", text: `[{"a": "x}]`, want: atLine(1, "reader.openQuote")},
		{name: "bad JSON line", text: "{\"a\": 1}\noops",
			want: atLine(2, `reader.unexpected(found="oops", wanted=reader.wanted.end)`)},
		{name: "bad Python line", text: "{'a': 1}\noops\n{'a': 2}",
			want: atLine(2, `reader.unexpected(found="oops", wanted=reader.wanted.end)`)},
		{name: "code", text: "[(1, f(2))]", want: atLine(1, `reader.codeForValue(code="f(2)")`)},
		{name: "ragged tuples", text: "[(1, 2),\n(3,)]", want: atLine(2, "reader.raggedRow(cells=1, first=2)")},
		{name: "deep", text: strings.Repeat("[", 5000), want: atLine(1, "reader.tooDeep")},
		{name: "latin", text: "a\nb\n\xe9", want: "[UNKNOWN_ENCODING] reader.notUTF8(line=3)"},
		{name: "bare UTF-16", text: "a\x00,\x00b\x00", want: "[UNKNOWN_ENCODING] reader.zeroBytes"},
		{name: "wide", text: strings.Repeat("a,", MaxColumns) + "a",
			want: "[LIMIT_EXCEEDED] reader.tooManyColumns(limit=2000)"},
	})
}

func TestCutOffJSONEndsTooSoon(t *testing.T) {
	const record = `{"id": -1.5e3, "name": "A \"b\" \u00e9", "ok": true, "tags": [null, {"k": false}]}`
	var examples []example
	for _, form := range []struct{ kept, cut string }{
		{"[" + record + ",\n", record + "]"},
		{record + "\n", record},
		{"{\"data\":\n", "[" + record + "]}"},
		{"[[1, 2],\n", `[true, "x"]]`},
	} {
		for end := 1; end < len(form.cut); end++ {
			for _, lineEnd := range []string{"", "\n"} {
				text := form.kept + form.cut[:end] + lineEnd
				examples = append(examples, example{name: text, text: text, want: atLine(2, "reader.endsEarly")})
			}
		}
	}
	check(t, examples)
}

func TestLimitsAdmitWhatUsersBring(t *testing.T) {
	if err := CheckSize(10_000_000, 12); err != nil {
		t.Error(err)
	}
	if CheckSize(MaxRows+1, 1) == nil || CheckSize(100_000, MaxColumns) == nil {
		t.Error("a table past the limits was admitted")
	}
}

func FuzzRead(f *testing.F) {
	for _, seed := range []string{
		"a,b\n1,\"x\"\"\"\n2.5e3,31/01/2024 1:05 PM", "t\n\na; b\n1.234,5; NULL",
		"sep=|\n1|2", "```\n| a |\n|---|\n| \\| |\n```",
		"+---+---+\n|  k|  n|\n+---+---+\n|a|b|...|\n+---+---+", " a | b\n---+---\n 1 | x\n(1 row)",
		`{"a": [1], "b": ["\ud83d\ude00"]}`,
		"c = ['a']\nd = [Row(a=date(2024, 1, 2)), {'a': Decimal('1')}]", "[(1, 'x')], 'a int, b string'",
		"a\n99999999999999999999.5\nJan 2, 2024",
		"-RECORD 0--\n a | 1\n-RECORD 1--\n a | b...",
		"   a  ...  b  \\\nk\n0  1  ...  x\n..\n9  2  ...  y\n\n   c\n0  1\n9  2",
		`{"a":{"x":1},"b":{"x":2}}`, `{"columns":["a"],"index":[[1,2]],"data":[[1]]}`,
		"a,2022,2023\n,kg,\n1.1,$1,45322\n1.10,,\nTotal,,",
		`{"schema":{"fields":[{"name":"index"},{"name":"a"}],"primaryKey":["index"]},"data":[{"index":0}]}`,
		"a\n\"\\\"\"",
	} {
		f.Add(seed, uint8(0))
	}
	f.Fuzz(func(t *testing.T, text string, flags uint8) {
		options := Options{KeepEmptyRows: flags&1 != 0, Sheet: flags&2 != 0}
		if flags&4 != 0 {
			options.Header = new(flags&8 != 0)
		}
		if flags&16 != 0 {
			options.Dates = map[string]string{"a": "dmy", "b": "no order"}
		}
		wanted := []table.Type{table.IntType, table.TimestampType, table.DecimalType(5, 2), table.StringType}
		if flags&32 != 0 {
			options.Types = map[string]table.Type{"a": wanted[flags>>6]}
		}
		if flags&64 != 0 {
			options.ReadAs = map[string]Way{"a": Ways[len(text)%len(Ways)]}
			options.LeaveOutTotals, options.LeaveOutUnits = true, true
		}
		_, _ = Cells(text, Target{Row: int(flags & 3), Columns: 2})
		read, err := Read(text, options)
		if err != nil {
			return
		}
		for i, column := range read.Rows.Columns {
			if column.Len() != read.Rows.Rows || !column.Type.Equal(read.Schema[i].Type) {
				t.Fatalf("column %d does not match the table", i)
			}
		}
		summary(read)
	})
}
