package reader

import (
	"fmt"
	"testing"
)

func TestCells(t *testing.T) {
	top, name := Target{Columns: 3}, Target{Row: -1, Column: 1, Columns: 3}
	rowStart, inside := Target{Row: 1, Columns: 3}, Target{Column: 1, Columns: 3}
	for _, example := range []struct {
		text   string
		target Target
		want   string
	}{
		{"a\t\"b\nc\"\n\t\"\"\n", inside, `["a" "b\nc"][∅ ""]`},
		{"007,x\nNULL, y", top, `["007" "x"][∅ " y"]`},
		{"Doe, Jane", top, `["Doe, Jane"]`},
		{"a\n\nb, c\n", top, `["a"][∅]["b, c"]`},
		{"Berlin, DE\nParis, FR\n", top, `["Berlin, DE"]["Paris, FR"]`},
		{"1,5\n2,5", top, `["1" "5"]["2" "5"]`},
		{"1,5\n2,5", name, `["1" "5"]["2" "5"]`},
		{"1,5\n2,5", rowStart, `["1,5"]["2,5"]`},
		{"1,5\r\n\r\n2,5\r\n", inside, `["1,5"][∅]["2,5"]`},
		{"a;1;x\nb;2;y", rowStart, `["a" "1" "x"]["b" "2" "y"]`},
		{"a;1;x\nb;2;y", inside, `["a;1;x"]["b;2;y"]`},
		{"\"a\",1\n\"b\",2", inside, `["\"a\",1"]["\"b\",2"]`},
		{"\"a\nb\",1\nc,2", inside, `["a\nb" "1"]["c" "2"]`},
	} {
		rows, err := Cells(example.text, example.target)
		got := ""
		for _, row := range rows {
			var cells []string
			for _, cell := range row {
				if cell == nil {
					cells = append(cells, "∅")
				} else {
					cells = append(cells, fmt.Sprintf("%q", *cell))
				}
			}
			got += fmt.Sprint(cells)
		}
		if err != nil || got != example.want {
			t.Errorf("%q at %+v: got %s, %v, want %s", example.text, example.target, got, err, example.want)
		}
	}
}
