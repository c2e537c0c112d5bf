package expr

import (
	"math"
	"strconv"
	"strings"
)

// The ends of a frame that has none.
const (
	UnboundedPreceding = math.MinInt64
	UnboundedFollowing = math.MaxInt64
)

// Frame is the rows that a window function sees. Its ends count from the current row.
type Frame struct {
	ByRows       bool
	Lower, Upper int64
	// IsSQL keeps the word PRECEDING in the column's name, where a frame from Python has a negative number.
	IsSQL bool
}

// WindowKeys splits an Over's arguments.
func (e *Expr) WindowKeys() (partition, order []*Expr) {
	return Split(e.Args[1:], func(key *Expr) bool { return key.Kind != Order })
}

// Shift is how many rows ahead a resolved call of lag or lead looks.
func (e *Expr) Shift() int64 {
	if e.Name == "lag" {
		return -e.Args[1].Value.(int64)
	}
	return e.Args[1].Value.(int64)
}

// WindowFrame is an Over's written frame, or else Spark's default.
func (e *Expr) WindowFrame() Frame {
	if e.Frame != nil {
		return *e.Frame
	}
	return e.DefaultFrame()
}

// DefaultFrame runs up to the current row if the window is ordered, and otherwise takes all of it.
func (e *Expr) DefaultFrame() Frame {
	_, order := e.WindowKeys()
	switch call := e.Args[0]; {
	case call.Is("lag", "lead") && call.Traits != nil:
		return Frame{ByRows: true, Lower: call.Shift(), Upper: call.Shift()}
	case len(order) == 0:
		return Frame{ByRows: true, Lower: UnboundedPreceding, Upper: UnboundedFollowing}
	default:
		return Frame{ByRows: call.Plays(Ranking) && !call.Is("cume_dist"), Lower: UnboundedPreceding}
	}
}

// Text is the frame in a column's name if sql is set, and otherwise in a plan.
func (f Frame) Text(sql bool) string {
	lower, upper := f.endText(f.Lower, sql), f.endText(f.Upper, sql)
	if sql {
		return either(f.ByRows, "ROWS", "RANGE") + " BETWEEN " + lower + " AND " + upper
	}
	return "specifiedwindowframe(" + either(f.ByRows, "RowFrame", "RangeFrame") + ", " + lower + ", " + upper + ")"
}

var specialEnds = map[int64]string{
	UnboundedPreceding: "UNBOUNDED PRECEDING", 0: "CURRENT ROW", UnboundedFollowing: "UNBOUNDED FOLLOWING",
}

func (f Frame) endText(end int64, sql bool) string {
	switch words, isSpecial := specialEnds[end]; {
	case isSpecial && sql:
		return words
	case isSpecial:
		return strings.ToLower(strings.ReplaceAll(words, " ", "")) + "$()"
	case !sql:
		return strconv.FormatInt(end, 10)
	case f.IsSQL && end < 0:
		return strconv.FormatInt(-end, 10) + " PRECEDING"
	}
	return strconv.FormatInt(end, 10) + " FOLLOWING"
}
