package reader

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"joinlab/engine/data/message"
	"joinlab/engine/data/table"
)

// spelling is what a number forgets of its cell: how long the fraction was, and whether it ended in a zero.
// It is 0 for NULL, and for a cell with an exponent or without digits.
type spelling uint8

const longestFraction = 126

func spellingOf(fraction int, lastDigit byte) spelling {
	return spelling(fraction+1)<<1 | spelling(table.Bit(lastDigit == '0'))
}

func (s spelling) fraction() int { return int(s>>1) - 1 }

func (s spelling) isPadded() bool { return s&1 != 0 && s.fraction() > 0 }

// spelledNumbers is a column of numbers that may be something else: versions, codes or thousands.
type spelledNumbers[T comparable] struct {
	values    []T
	spellings []spelling
	// digits writes a value out, with no exponent.
	digits func(T) string
}

// written rebuilds a row's cell as the file spelled it.
func (n spelledNumbers[T]) written(row int) string {
	whole, fraction, _ := strings.Cut(n.digits(n.values[row]), ".")
	length := n.spellings[row].fraction()
	return strings.TrimSuffix(whole+"."+(fraction + strings.Repeat("0", length))[:length], ".")
}

// spellingsUsed lists the spellings that occur, from the shortest fraction to the longest.
func spellingsUsed(spellings []spelling) (used []spelling) {
	var seen [256]bool
	for _, s := range spellings {
		seen[s] = true
	}
	for s := 1; s < len(seen); s++ {
		if seen[s] {
			used = append(used, spelling(s))
		}
	}
	return used
}

// findTwins gives two cells that are one number, such as 1.1 and 1.10. It prefers a number that is not whole.
func (n spelledNumbers[T]) findTwins(used []spelling) (short, long string, isWhole bool) {
	// Only a padded cell can have a shorter twin. Most columns have none, or pad all to one length.
	mayHaveTwin := func(s spelling) bool { return s.isPadded() && s.fraction() > used[0].fraction() }
	if !slices.ContainsFunc(used, mayHaveTwin) {
		return "", "", false
	}
	longest := map[T]int{}
	for row, s := range n.spellings {
		if mayHaveTwin(s) {
			if other, known := longest[n.values[row]]; !known || s > n.spellings[other] {
				longest[n.values[row]] = row
			}
		}
	}
	for row, s := range n.spellings {
		twin, found := longest[n.values[row]]
		if !found || s == 0 || s.fraction() >= n.spellings[twin].fraction() {
			continue
		}
		delete(longest, n.values[row])
		short, long = n.written(row), n.written(twin)
		if _, fraction, _ := strings.Cut(long, "."); strings.Trim(fraction, "0") != "" {
			return short, long, false
		}
	}
	return short, long, true
}

// doubtTwins tells whether the column may be read as numbers.
// 1 and 1.0 are one amount, but 1.1 and 1.10 are two versions.
func (n spelledNumbers[T]) doubtTwins(c *column, used []spelling) (areNumbers bool) {
	short, long, isWhole := n.findTwins(used)
	if long == "" {
		return true
	}
	style := c.style
	short = strings.ReplaceAll(short, ".", string(style.point))
	long = strings.ReplaceAll(long, ".", string(style.point))
	if isWhole {
		remark := message.New("reader.readAsSameNumber", "column", c.name, "short", short, "long", long)
		c.doubt = doubt{remark, long, []Way{AsText}}
	} else {
		c.ambiguity = message.New("reader.wouldBeSameNumber", "column", c.name, "short", short, "long", long)
		c.doubt = doubt{example: long, others: []Way{style.way()}}
	}
	return isWhole
}

// doubtDoubles reports what else the cells may be, and tells whether numbers remain the likelier reading.
// code is a cell such as 12E3, if there was one.
func doubtDoubles(c *column, values []float64, spellings []spelling, code string) (areNumbers bool) {
	used := spellingsUsed(spellings)
	hasFractions := len(used) > 0 && used[len(used)-1].fraction() > 0
	if strings.Contains(code, "E") && !hasFractions {
		c.ambiguity = message.New("reader.mayBeCode", "column", c.name, "value", code)
		c.doubt = doubt{example: code, others: []Way{c.style.way()}}
		return false
	}
	numbers := spelledNumbers[float64]{values, spellings, func(value float64) string {
		return strconv.FormatFloat(value, 'f', -1, 64)
	}}
	if !numbers.doubtTwins(c, used) {
		return false
	}
	if code != "" {
		remark := message.New("reader.readCodeAsNumber", "column", c.name, "value", code)
		c.doubt = doubt{remark, code, []Way{AsText}}
	} else if row := findThousands(values, spellings); c.habit.semicolons && c.style == decimalPoint && row >= 0 {
		example := numbers.written(row)
		remark := message.New("reader.notThousands",
			"column", c.name, "value", example, "number", numbers.digits(values[row]))
		c.doubt = doubt{remark, example, []Way{AsDecimalComma, AsText}}
	}
	return true
}

// findThousands gives a row such as 1.200, if every point in the column could stand between thousands, or -1.
func findThousands(values []float64, spellings []spelling) (example int) {
	example = -1
	for row, s := range spellings {
		if s.fraction() <= 0 {
			continue
		}
		if size := math.Abs(values[row]); s.fraction() != 3 || size < 1 || size >= 1000 {
			return -1
		}
		if example < 0 {
			example = row
		}
	}
	return example
}
