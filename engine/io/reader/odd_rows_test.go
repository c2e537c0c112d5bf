package reader

import (
	"strings"
	"testing"

	"joinlab/engine/data/table"
)

func TestTotalsAndUnitsCanBeLeftOut(t *testing.T) {
	both := Options{LeaveOutTotals: true, LeaveOutUnits: true}
	typed := Options{LeaveOutTotals: true, Types: map[string]table.Type{"id": table.IntType}}
	const records = "id bigint, w bigint / 1¦5 / 2¦6"
	check(t, []example{
		{name: "kept", text: "id,w\n,kg\n1,5\n2,6", want: "id bigint, w string / ∅¦kg / 1¦5 / 2¦6",
			note: "keptOddRows(kind=units, rows=1)"},
		{name: "both", text: "id,w\n-,[t/a]\n1,5\n2,6\nTotal:,11", options: both,
			want: records, note: "leftOutOddRows(kind=units, rows=1)"},
		{name: "subtotals", text: "id,w\n1,5\nNorth total,5\n2,6\nGrand Total,11", options: both, want: records,
			note: "leftOutOddRows(kind=total, rows=2)"},
		{name: "no label", text: "id,w\n1,5\n2,6\n,11", options: both, want: records},
		{name: "longer label", text: "id,w\n1,5\n2,6\nTotal weight,11", options: both, want: records},
		{name: "Markdown", text: "id | w\n--- | ---\n1 | 5\n2 | 6\n**Total** | 11", options: both, want: records},
		{name: "with types", text: "id,w\n1,5\nTotal,5", options: typed, want: "id int, w bigint / 1¦5"},
		{name: "a film", text: "k,n\na,5\nb,6\nTotal Recall,9", options: both,
			want: "k string, n bigint / a¦5 / b¦6 / Total Recall¦9"},
		{name: "a column of units", text: "k,u\na,kg\nb,m", options: both, want: "k string, u string / a¦kg / b¦m"},
		{name: "a missing value", text: "k,n\na,n/a\nb,1", options: both, want: "k string, n string / a¦n/a / b¦1"},
	})
}

func TestRowsAreLeftOutOfEveryChunk(t *testing.T) {
	group := strings.Repeat("7,1\n", chunkCells) + "Subtotal,0\n"
	read, err := Read("id,n\n"+strings.Repeat(group, 3)+"Total,0", Options{LeaveOutTotals: true})
	if err != nil {
		t.Fatal(err)
	}
	rows, id := read.Rows.Rows, read.Schema[0].Type
	if rows != 3*chunkCells || id.Kind != table.Long || read.TotalRows != 4 || read.Obstacle == "" {
		t.Errorf("got %d rows of %v, %d totals and the obstacle %q", rows, id, read.TotalRows, read.Obstacle)
	}
}
