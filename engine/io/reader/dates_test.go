package reader

import (
	"fmt"
	"testing"

	"joinlab/engine/data/table"
)

func TestTheQuickReadingOfDatesTakesOnlyDaysThatExist(t *testing.T) {
	for _, year := range []int{0, 1, 1900, 1999, 2000, 2024, 9999} {
		for month := range 20 {
			for day := range 40 {
				text, dates := fmt.Sprintf("%04d-%02d-%02d", year, month, day), make([]calendarDate, 1)
				isTaken := isoDates(text, []cell{{0, uint32(len(text)), bare}}, dates)
				_, exists := table.Days(year, month, day)
				// The leap day of a century is left to the slow reading.
				if want := exists && year > 0 && text != "2000-02-29"; isTaken != want {
					t.Fatalf("%s is taken: %v", text, isTaken)
				}
				if isTaken && dates[0].numbers != [3]int16{int16(year), int16(month), int16(day)} {
					t.Fatalf("%s is read as %v", text, dates[0].numbers)
				}
			}
		}
	}
}
