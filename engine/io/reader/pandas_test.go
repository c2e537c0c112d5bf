package reader

import (
	"strings"
	"testing"
)

func TestPandasJSON(t *testing.T) {
	const plain = "id bigint, v string / 7¦tea / 8¦∅"
	const indexed = "index string, id bigint, v string / a¦7¦tea / b¦8¦∅"
	const fields = `"fields":[{"name":"index","type":"integer"},{"name":"id"},{"name":"v"}],"primaryKey":["index"]`
	check(t, []example{
		{name: "columns", text: `{"id":{"0":7,"1":8},"v":{"0":"tea","1":null}}`, want: plain},
		{name: "index", text: `{"0":{"id":7,"v":"tea"},"1":{"id":8,"v":null}}`, want: plain},
		{name: "split", text: `{"columns":["id","v"],"index":[0,1],"data":[[7,"tea"],[8,null]]}`, want: plain},
		{name: "split, no index", text: `{"columns":["id","v"],"data":[[7,"tea"],[8,null]]}`, want: plain},
		{name: "table", text: `{"schema":{` + fields + `},"data":[{"index":0,"id":7,"v":"tea"},{"index":1,"id":8}]}`,
			want: plain},
		{name: "values", text: `[[7,"tea"],[8,null]]`, want: "_1 bigint, _2 string / 7¦tea / 8¦∅"},
		{name: "columns, labels", text: `{"id":{"a":7,"b":8},"v":{"a":"tea","b":null}}`, want: indexed,
			note: "pandas.indexKept"},
		{name: "index, labels", text: `{"a":{"id":7,"v":"tea"},"b":{"id":8,"v":null}}`, want: indexed},
		{name: "split, labels", text: `{"columns":["id","v"],"index":["a","b"],"data":[[7,"tea"],[8,null]]}`,
			want: indexed},
		{name: "ids as labels", text: `{"101":{"n":1},"205":{"n":2}}`, want: "index bigint, n bigint / 101¦1 / 205¦2"},
		{name: "years as names", text: `{"2022":{"0":1},"2023":{"0":2}}`, want: "2022 bigint, 2023 bigint / 1¦2"},
		{name: "either way", text: `{"a":{"x":1},"b":{"x":2}}`, want: "index string, a bigint, b bigint / x¦1¦2",
			note: "pandas.outerKeys"},
		{name: "levels", text: `{"columns":["n"],"index":[["a",1]],"data":[[5]]}`,
			want: "level_0 string, level_1 bigint, n bigint / a¦1¦5"},
		{name: "table, no rows", text: `{"schema":{` + fields + `},"data":[]}`, want: "id string, v string"},
		{name: "columns, no rows", text: `{"id":{},"v":{}}`, want: "id string, v string"},
		{name: "one record", text: `{"a":{"x":1},"b":{"y":2}}`, want: `a string, b string / {"x":1}¦{"y":2}`},
		{name: "too few names", text: `{"columns":["a"],"data":[[1,2]]}`,
			want: atLine(1, "reader.pandas.otherWidth(cells=2, columns=1)")},
		{name: "too few labels", text: `{"columns":["a"],"index":[5],"data":[[1],[2]]}`,
			want: atLine(1, "reader.pandas.otherIndexLength(labels=1, rows=2)")},
	})
}

func TestPandasPrint(t *testing.T) {
	const people = "id bigint, first name string, at timestamp, p double / " +
		"1¦Ann Lee¦2024-01-02 01:02:03¦-1.5 / 22¦∅¦∅¦∅"
	const printed = `
   id first name                  at    p
0   1    Ann Lee 2024-01-02 01:02:03 -1.5
1  22       None                 NaT  NaN`
	check(t, []example{
		{name: "plain", text: printed, want: people},
		{name: "trimmed", text: strings.TrimSpace(printed), want: people},
		{name: "prompts", text: ">>> print(df)" + printed + "\n>>> ", want: people},
		{name: "in a comment", text: strings.ReplaceAll(printed, "\n", "\r\n# "), want: people},
		{name: "text below", text: printed + "\n\nWhy?", want: people, note: "gridBreaksOff(line=6)"},
		{name: "no index", want: people, text: `
 id first name                  at    p
  1    Ann Lee 2024-01-02 01:02:03 -1.5
 22       <NA>                 NaT  NaN`},
		{name: "named index", want: people, text: `
   first name                  at    p
id
1     Ann Lee 2024-01-02 01:02:03 -1.5
22       None                 NaT  NaN`},
		{name: "wrapped", want: people, text: `
   id first name  \
0   1    Ann Lee
1  22       None

                   at    p
0 2024-01-02 01:02:03 -1.5
1                 NaT  NaN`},
		{name: "levels", want: "city string, n bigint, v string / New York¦1¦a / New York¦2¦b / Rome¦1¦c", text: `
            v
city     n
New York 1  a
         2  b
Rome     1  c`},
		{name: "pivot", text: "year  2022  2023\nk\na        1     2",
			want: "k string, 2022 bigint, 2023 bigint / a¦1¦2"},
		{name: "labels", text: "     n\n101  1\n205  2", want: "index bigint, n bigint / 101¦1 / 205¦2",
			note: "pandas.indexKept"},
		{name: "words in line", text: "      name  n\n0  Ann Lee  1\n1  Bob Ray  2",
			want: "name string, n bigint / Ann Lee¦1 / Bob Ray¦2"},
		{name: "commas", text: "      name\n0  Lee, An", want: "name string / Lee, An"},
		{name: "cut", want: "a string, z bigint / x¦0 / y¦99",
			note: "lacksColumns=true, lacksRows=true, size=100 rows x 9 columns", text: `
    a  ...   z
0   x  ...   0
.. ..  ...  ..
99  y  ...  99

[100 rows x 9 columns]`},
		{name: "long text", text: strings.Repeat(" ", 51) + "s\n0  " + strings.Repeat("y", 46) + "...",
			want: "s string / " + strings.Repeat("y", 46) + "...", note: "pandas.cut(columns=commas(items=[s]))"},
		{name: "rounded", text: "          x\n0  0.333333",
			want: "x double / 0.333333", note: "pandas.rounded(columns=commas(items=[x]), decimals=6)"},
		{name: "empty", text: "Empty DataFrame\nColumns: [id, first name]\nIndex: []",
			want: "id string, first name string"},
		{name: "a list of names", text: "full name\nAnna Berg\nBoba Fett",
			want: "full name string / Anna Berg / Boba Fett"},
		{name: "a list of codes", text: "code\nAB  12\nCD  34", want: "code string / AB  12 / CD  34"},
		{name: "a title", text: "Sales\nitem  |  n\napple | 12", want: "item string, n bigint / apple¦12"},
		{name: "a list of streets", text: "street\n1 Main St\n2 High St",
			want: "street string / 1 Main St / 2 High St"},
		{name: "a list with stray spaces", text: "key\n a\nb  c", want: "key string /  a / b  c"},
	})
}
