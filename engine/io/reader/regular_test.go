package reader

import (
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"
)

// scanned lists every cell that a scan finds, and what it met. Paddings, even empty ones, rule out the quick phases.
func scanned(text string, delimiter byte, width int, quickly bool) string {
	d := &delimited{document: document{text: text}, delimiter: delimiter, found: shape{width: width}}
	if !quickly {
		d.paddings = make([]padding, width)
	}
	var out strings.Builder
	err := d.scan(false, func(part chunk) {
		for row := range part.columns[0] {
			for _, column := range part.columns {
				out.WriteString(strconv.Itoa(int(column[row].kind)) + column[row].raw(text) + "¦")
			}
		}
	})
	if err != nil {
		return err.Error()
	}
	d.met.spacesInData = false
	return fmt.Sprint(out.String(), d.met)
}

func TestQuickPhasesAgreeWithTheSplitter(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	usual := []string{"1", "tea", "", "NULL", "é\x7f", `"a,b"`, `""`, `"NULL"`, " x", strings.Repeat("long ", 20)}
	rare := []string{
		`"a""b"`, "\"a\nb\"", `a"b`, `a"b,c"`, `"a"b`, ` "a"`, `"`, "\t", "\n", "\r", "\r\n", ",", "\x00", `"a","b"`,
	}
	for range 3000 {
		width, end := 1+random.IntN(3), []string{"\n", "\r\n"}[random.IntN(2)]
		var text strings.Builder
		for range 20 {
			cells := make([]string, width)
			for i := range cells {
				if cells[i] = usual[random.IntN(len(usual))]; random.IntN(50) == 0 {
					cells[i] = rare[random.IntN(len(rare))]
				}
			}
			text.WriteString(strings.Join(cells, ",") + end)
		}
		quick, slow := scanned(text.String(), ',', width, true), scanned(text.String(), ',', width, false)
		if quick != slow {
			t.Fatalf("%q:\nquick %s\n slow %s", text.String(), quick, slow)
		}
	}
}

// Cells near the end of the text take the general path, so the same cell is read both ways.
func TestQuickNumbersAgreeWithGeneralOnes(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 6))
	for range 60_000 {
		value := random.NormFloat64() * powersOfTen[random.IntN(19)] / 1e3
		number := []byte(strconv.FormatFloat(value, 'f', random.IntN(19)-1, 64))
		if random.IntN(2) == 0 {
			number[len(number)-1-random.IntN(len(number))*random.IntN(2)] = "0123456789.-x,"[random.IntN(14)]
		}
		for _, newConverter := range []func() converter{newIntegerConverter, newDoubleConverter} {
			read := func(text string) string {
				converter := newConverter()
				if converter.add(text, []cell{{0, uint32(len(number)), bare}}) >= 0 {
					return "misfit"
				}
				return fmt.Sprint(converter.finish(&column{}).Value(0))
			}
			following := []string{",", ".", "1"}[random.IntN(3)] + "1234567890123456789"
			if quick, general := read(string(number)+following), read(string(number)); quick != general {
				t.Fatalf("%s: quick %s, general %s", number, quick, general)
			}
		}
	}
}
