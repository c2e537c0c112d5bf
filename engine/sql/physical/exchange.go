package physical

import (
	"fmt"
	"slices"

	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
)

// Exchange is a ShuffleExchange or a BroadcastExchange. Each ends a stage.
type Exchange interface {
	Node
	stage() *Stage
	// canonical is its line without its own id.
	canonical() string
}

// Stage is what both kinds of exchange have.
type Stage struct {
	Unary
	// Number counts from 1 among the exchanges that have run, and is 0 until then.
	Number int
	// Reuses is another exchange of the same rows. This one takes those, and its own input does not run.
	Reuses Exchange
}

func (s *Stage) stage() *Stage       { return s }
func (*Stage) supportsCodegen() bool { return false }

// StageOf is the Number of an exchange, and 0 for any other node.
func StageOf(node Node) int {
	if exchange, isExchange := node.(Exchange); isExchange {
		return exchange.stage().Number
	}
	return 0
}

// Reused is what an exchange Reuses, and nil for any other node.
func Reused(node Node) Exchange {
	if exchange, isExchange := node.(Exchange); isExchange {
		return exchange.stage().Reuses
	}
	return nil
}

// WithStage copies an exchange.
func WithStage(exchange Exchange, number int, reuses Exchange) Exchange {
	return Edit(exchange, func(e Exchange) { e.stage().Number, e.stage().Reuses = number, reuses })
}

func describeExchange(exchange Exchange, name string) (_, detail string) {
	if original := Reused(exchange); original != nil {
		name, detail = original.Describe()
		return "ReusedExchange", spaced(expr.Bracketed(withBuffers(exchange.Output())), name+detail)
	}
	return name, spaced(exchange.canonical(), fmt.Sprintf("[plan_id=%d]", exchange.ID()))
}

// ShuffleOrigin is why a shuffle is there.
type ShuffleOrigin string

// The origins.
const (
	Required ShuffleOrigin = "ENSURE_REQUIREMENTS"
	ByNumber ShuffleOrigin = "REPARTITION_BY_NUM"
	ByColumn ShuffleOrigin = "REPARTITION_BY_COL"
)

// ShuffleExchange moves each row to its partition.
type ShuffleExchange struct {
	Stage
	Target Partitioning
	Origin ShuffleOrigin
}

func (e *ShuffleExchange) clone() Node                     { return new(*e) }
func (e *ShuffleExchange) slots(s *expr.Slots)             { s.List(&e.Target.Keys) }
func (e *ShuffleExchange) partitionings() []Partitioning   { return []Partitioning{e.Target} }
func (e *ShuffleExchange) canonical() string               { return e.Target.String() + ", " + string(e.Origin) }
func (e *ShuffleExchange) Describe() (name, detail string) { return describeExchange(e, "Exchange") }

// BroadcastExchange gives every worker all rows. A hash join's has its Keys.
type BroadcastExchange struct {
	Stage
	Keys      []*expr.Expr
	NullAware bool
}

func (b *BroadcastExchange) clone() Node                 { return new(*b) }
func (b *BroadcastExchange) slots(s *expr.Slots)         { s.List(&b.Keys) }
func (*BroadcastExchange) partitionings() []Partitioning { return nil }
func (b *BroadcastExchange) Describe() (name, detail string) {
	return describeExchange(b, "BroadcastExchange")
}

func (b *BroadcastExchange) canonical() string {
	if b.Keys == nil {
		return "IdentityBroadcastMode"
	}
	byPlace := map[int]*expr.Expr{}
	for i, column := range slices.Backward(b.Child.Output()) {
		byPlace[column.ID] = expr.Verbatim(fmt.Sprintf("input[%d, %s, %t]", i, column.Type, column.MayBeNull), column.Type)
	}
	keys := expr.SubstituteAll(packedKeys(b.Keys), byPlace)
	return fmt.Sprintf("HashedRelationBroadcastMode(List(%s),%t)", expr.List(keys, ", "), b.NullAware)
}

// packedKeys is how Spark shows integer keys that fit in one bigint together.
func packedKeys(keys []*expr.Expr) []*expr.Expr {
	width := 0
	for _, key := range keys {
		if width += key.Type.Width(); !key.Type.IsIntegral() || width > 8 {
			return keys
		}
	}
	whole := function.Coerce(keys[0], table.LongType, expr.ANSI)
	for _, key := range keys[1:] {
		bits := int64(8 * key.Type.Width())
		mask := expr.NewLiteral(table.LongType, int64(1)<<bits-1)
		whole = function.Call("|", function.Call("shiftleft", whole, expr.Integer(bits)), function.Call("&", key, mask))
	}
	return []*expr.Expr{whole}
}

// ShuffleRead is Spark's AQEShuffleRead: how adaptive execution has the tasks read a finished shuffle.
type ShuffleRead struct {
	Unary
	Reads []Read
	// IsLocal leaves rows on the worker that wrote them. The other two say what was done to the partitions.
	IsLocal, IsCoalesced, IsSkewed bool
}

// Read is what one task takes from a shuffle: some partitions, as written by some map tasks. Spark calls it a
// ShufflePartitionSpec.
type Read struct {
	FromPartition, ToPartition int
	FromMap, ToMap             int
	// Split marks one of several tasks that share a skewed partition.
	Split bool
}

// Exchange is the shuffle that is read.
func (r *ShuffleRead) Exchange() *ShuffleExchange { return r.Child.(*ShuffleExchange) }

func (r *ShuffleRead) clone() Node         { return new(*r) }
func (*ShuffleRead) supportsCodegen() bool { return false }

func (r *ShuffleRead) partitionings() []Partitioning {
	if r.IsLocal || slices.ContainsFunc(r.Reads, func(read Read) bool { return read.Split }) {
		// Equal keys no longer share a task.
		return nil
	}
	return r.Child.partitionings()
}

func (r *ShuffleRead) Describe() (name, detail string) {
	switch name = "AQEShuffleRead"; {
	case r.IsLocal:
		return name, " local"
	case r.IsCoalesced && r.IsSkewed:
		return name, " coalesced and skewed"
	case r.IsSkewed:
		return name, " skewed"
	}
	return name, " coalesced"
}
