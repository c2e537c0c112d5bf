package plan

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"joinlab/engine/sql/frame"
)

// UnknownSize is what Spark assumes of a table made from a Python list.
const UnknownSize float64 = math.MaxInt64

// Statistics is Spark's estimate of a node's output.
type Statistics struct {
	Bytes float64
	// Rows is nil where Spark has no count.
	Rows *float64
}

// Size is the estimate in bytes, which decides what is broadcast.
func Size(node Node) float64 { return Estimate(node).Bytes }

// Estimate follows Spark's SizeInBytesOnlyStatsPlanVisitor.
func Estimate(node Node) Statistics {
	switch node := node.(type) {
	case *Scan:
		return Statistics{Bytes: tableSize(node.Table)}
	case *Range:
		rows := float64(node.Series.Len())
		return Statistics{cmp.Or(node.Table.AssumedBytes, 8*rows), &rows}
	case *LocalRelation:
		return Statistics{float64(node.Rows.Rows) * rowWidth(node), new(float64(node.Rows.Rows))}
	case *OneRowRelation:
		return Statistics{Bytes: 1}
	case *InMemoryRelation:
		return node.Cache.Statistics()
	case *Sample:
		input, share := Estimate(node.Child), node.Upper-node.Lower
		if input.Bytes = max(1, math.Ceil(input.Bytes*share)); input.Rows != nil {
			input.Rows = new(math.Ceil(*input.Rows * share))
		}
		return input
	case *ZipWithIndex, *UnionLoop:
		return Statistics{Bytes: UnknownSize}
	case *GlobalLimit:
		return ofRows(node, min(float64(node.Count), *cmp.Or(Estimate(node.Child).Rows, new(Unbounded))))
	case *Offset:
		return ofRows(node, max(0, *cmp.Or(Estimate(node.Child).Rows, new(0.0))-float64(node.Count)))
	case *LocalLimit, *Repartition, *Sort:
		return Estimate(node.Children()[0])
	case *WithCTE:
		return Estimate(node.Query())
	case *Generate:
		return Statistics{Bytes: Size(node.Child)}
	case *Expand:
		return Statistics{Bytes: scaled(node) * float64(len(node.Projections))}
	case *Union:
		var total Statistics
		for _, input := range node.Inputs {
			total.Bytes += Size(input)
		}
		return total
	case *Join:
		return joinEstimate(node)
	case *Aggregate:
		if len(node.Keys) == 0 {
			return ofRows(node, 1)
		}
	default:
	}
	return Statistics{Bytes: scaled(node)}
}

// scaled is the size of a node's first input, by the width of its own rows.
func scaled(node Node) float64 {
	child := node.Children()[0]
	return max(1, math.Floor(Size(child)*rowWidth(node)/rowWidth(child)))
}

func ofRows(node Node, rows float64) Statistics {
	return Statistics{max(1, rows*rowWidth(node)), &rows}
}

func tableSize(t *frame.Table) float64 {
	switch {
	case t.AssumedBytes > 0:
		return t.AssumedBytes
	case t.Source.File != nil:
		return float64(t.Source.File.Bytes())
	}
	return UnknownSize
}

// joinEstimate is the product of its sides', unless one has each key once.
func joinEstimate(join *Join) Statistics {
	if join.Type.IsSemiOrAnti() {
		return Estimate(join.Left())
	}
	left, right := Size(join.Left()), Size(join.Right())
	isAdditive := join.Type != Existence && join.Type != LeftSingle
	if isAdditive && (join.IsUniqueOnKeys(Left) || join.IsUniqueOnKeys(Right)) {
		return Statistics{Bytes: left + right}
	}
	return Statistics{Bytes: max(1, left) * max(1, right)}
}

func rowWidth(node Node) float64 {
	h := node.head()
	if h.rowWidth == 0 {
		h.rowWidth = 8
		for _, column := range node.Output() {
			h.rowWidth += column.Type.Width()
		}
	}
	return float64(h.rowWidth)
}

// String is what explain("cost") adds to an operator.
func (s Statistics) String() string {
	rows := ""
	switch {
	case s.Rows == nil:
	case *s.Rows < 1000:
		rows = fmt.Sprint(", rowCount=", *s.Rows)
	default:
		rows = ", rowCount=" + scientific(*s.Rows)
	}
	return "Statistics(sizeInBytes=" + inBytes(s.Bytes) + rows + ")"
}

func scientific(number float64) string {
	return strings.Replace(fmt.Sprintf("%.2E", number), "+0", "+", 1)
}

func inBytes(size float64) string {
	if size >= 1<<71 {
		return scientific(size) + " B"
	}
	units := strings.Fields("B KiB MiB GiB TiB PiB EiB")
	for size >= 2048 {
		size, units = size/1024, units[1:]
	}
	return fmt.Sprintf("%.1f %s", math.Floor(size*10+0.5)/10, units[0])
}
