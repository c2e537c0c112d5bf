package datasource

import (
	"strings"
	"testing"

	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
)

// The types and the first values are those that PySpark 4.1.2 gave.
func TestPartitionValuesAreTypedAsInSpark(t *testing.T) {
	const huge = "99999999999999999999"
	for written, want := range map[string]string{
		"007|1": "int 7", "+1": "int 1", "1|3000000000": "bigint 1", "1|1.5": "double 1.0", "1d": "double 1.0",
		"NaN": "double NaN", " 1": "double 1.0", "1e3": "decimal(4,0) 1000", "1.": "decimal(1,0) 1",
		"1|" + huge: "decimal(20,0) 1", "1.5|" + huge: "string 1.5", "1.5|3000000000": "string 1.5",
		"007|a": "string 007",
		"true":  "string true", "%31": "string 1", "a=b": "string a=b", "a%2Fb%zz%2541%C3%A9+": "string a/b%zz%41Ã©+",
		"2024-01-05": "date 2024-01-05", "2024-1-5": "string 2024-1-5", "2024-02-30": "string 2024-02-30",
		"2024%2D01%2D05": "string 2024-01-05", "1|2024-01-05": "string 1", "1|" + defaultPartition: "int 1",

		"2024-01-06|2024-01-05 10%3A00%3A00": "timestamp 2024-01-06 00:00:00",
		"2024-01-05 10%3A00%3A00.5":          "timestamp 2024-01-05 10:00:00.5",
		"2024-01-05 10%3A00%3A00.55":         "string 2024-01-05 10:00:00.55",
		"2024-01-05T10%3A00%3A00":            "string 2024-01-05T10:00:00",
	} {
		paths := expr.Map(strings.Split(written, "|"), func(value string) string { return "k=" + value + "/part" })
		partitioning, err := Discover(paths)
		if err != nil {
			t.Fatal(err)
		}
		source := &table.Source{Held: table.Batch{Rows: 1}, File: &table.File{Parts: make([]table.Part, len(paths))}}
		source.File.Parts[0].Rows = 1
		if err := partitioning.Attach(source, strings.EqualFold); err != nil {
			t.Fatal(written, err)
		}
		if got := source.Schema[0].Type.String() + " " + *source.Held.Row(0)[0]; got != want {
			t.Errorf("%s: got %s, want %s", written, got, want)
		}
	}
}
