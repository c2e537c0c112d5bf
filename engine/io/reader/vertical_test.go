package reader

import (
	"strings"
	"testing"
)

func TestVerticalRecords(t *testing.T) {
	const shown = "-RECORD 0-----\n id  | 1     \n a b | x | y \n-RECORD 1-----\n id  | NULL  \n a b |  z    \n"
	const want = "id bigint, a b string / 1¦x | y / ∅¦ z"
	check(t, []example{
		{name: "show", text: ">>> df.show(vertical=True)\n" + shown + "only showing top 2 rows", want: want,
			note: "onlyTopRows(rows=2)"},
		{name: "in a comment", text: "# " + strings.ReplaceAll(shown, "\n", "\n# "), want: want},
		{name: "empty text", text: "-RECORD 0--\n k |\n n | 1", want: "k string, n bigint / ¦1"},
		{name: "psql", text: "-[ RECORD 1 ]\nk | \nn | 1", want: "k string, n bigint / ∅¦1"},
		{name: "cut", text: "-RECORD 0--\n k | abc...\n v | hm...", want: "k string, v string / abc...¦hm...",
			note: "cutByShow(columns=commas(items=[k]))"},
		{name: "short", text: shown + "-RECORD 2---\n id  | 3",
			want: atLine(8, "reader.shortRecord(fields=1, first=2)")},
		{name: "other field", text: shown + " c | 3", want: atLine(7, `reader.otherField(field="c")`)},
	})
}
