package api

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestAFigureOfTheLedgerIsExportedAlone(t *testing.T) {
	const scenario = `{"version": 1, "join": {"how": %q, "on": ["k"]},
		"left": {"name": "l", "schema": "k int, a string", "rows": [[1, "x"], [2, "=y"], [3, "z"]]},
		"right": {"name": "r", "schema": "k int, b string", "rows": [[1, "p"], [1, "q"], [4, "r"]]}}`
	for _, c := range []struct {
		how, only, want string
		guarded         int
	}{
		{"left", "leftOnly", "k,a,b 2,'=y, 3,z,", 1},
		{"left", "rightOnly", "k,b 4,r", 0},
		{"inner", "leftOnly", "k,a 2,'=y 3,z", 1},
		{"left_anti", "matched", "k,a 1,x", 0},
		{"right_anti", "matched", "k,b 1,p 1,q", 0},
	} {
		request := fmt.Sprintf(`{"op": "exportResult", "format": "csv", "only": %q, "scenario": `+scenario+`}`,
			c.only, c.how)
		var about exported
		file, err := NewLocal(2).Call(request, nil, &about)
		if err != nil {
			t.Fatal(err)
		}
		lines := strings.Fields(string(file))
		slices.Sort(lines[1:])
		got := strings.Join(lines, " ")
		if got != c.want || about.GuardedCells != c.guarded || about.RowCount != len(lines)-1 {
			t.Errorf("%s of a %s join: got %q, %+v", c.only, c.how, got, about)
		}
	}
}
