package physical

import (
	"fmt"
	"slices"
	"strconv"

	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/plan"
	"joinlab/engine/sql/tree"
)

// The operators here order, cut or gather rows, and change none.

// Sort orders each partition. A Global one has its input shuffled by ranges, and so orders all rows.
type Sort struct {
	Unary
	Keys   []*expr.Expr
	Global bool
}

func (s *Sort) clone() Node               { return new(*s) }
func (s *Sort) slots(slots *expr.Slots)   { slots.List(&s.Keys) }
func (s *Sort) orderings() [][]*expr.Expr { return [][]*expr.Expr{s.Keys} }

func (s *Sort) Describe() (name, detail string) {
	return "Sort", spaced(expr.Bracketed(s.Keys), fmt.Sprint(s.Global), "0")
}

func (s *Sort) requires() requirement {
	if s.Global {
		return requirement{distribution: ordered, keys: s.Keys}
	}
	return requirement{}
}

// NoLimit is the Limit of a Cut that only skips rows.
const NoLimit = -1

// Cut keeps the rows from Offset up to Limit.
type Cut struct{ Limit, Offset int }

// arguments leaves out an offset of 0.
func (c Cut) arguments(between ...string) string {
	offset := ""
	if c.Offset > 0 {
		offset = strconv.Itoa(c.Offset)
	}
	return tree.Arguments(slices.Concat([]string{strconv.Itoa(c.Limit)}, between, []string{offset})...)
}

// LocalLimit keeps the first rows of each partition.
type LocalLimit struct {
	Unary
	Count int
}

func (l *LocalLimit) clone() Node { return new(*l) }
func (l *LocalLimit) Describe() (name, detail string) {
	return "LocalLimit", spaced(strconv.Itoa(l.Count))
}
func (l *LocalLimit) orderings() [][]*expr.Expr { return l.Child.orderings() }

// GlobalLimit cuts the rows of its one partition.
type GlobalLimit struct {
	Unary
	Cut
}

func (l *GlobalLimit) clone() Node               { return new(*l) }
func (l *GlobalLimit) orderings() [][]*expr.Expr { return l.Child.orderings() }
func (*GlobalLimit) requires() requirement       { return requirement{distribution: clustered} }

func (l *GlobalLimit) Describe() (name, detail string) {
	return "GlobalLimit", spaced(strconv.Itoa(l.Limit), strconv.Itoa(l.Offset))
}

// CollectLimit cuts a query's result on the driver, which takes the partitions in order and needs no shuffle.
type CollectLimit struct {
	Unary
	Cut
}

func (l *CollectLimit) clone() Node                     { return new(*l) }
func (l *CollectLimit) Describe() (name, detail string) { return "CollectLimit", spaced(l.arguments()) }
func (*CollectLimit) partitionings() []Partitioning     { return []Partitioning{single} }
func (*CollectLimit) supportsCodegen() bool             { return false }

// TakeOrderedAndProject takes the first rows of each partition in an order, and then the first of those.
type TakeOrderedAndProject struct {
	Unary
	Cut
	Order, List []*expr.Expr
}

func (t *TakeOrderedAndProject) clone() Node                 { return new(*t) }
func (t *TakeOrderedAndProject) Output() []*expr.Expr        { return expr.Outputs(t.List) }
func (t *TakeOrderedAndProject) slots(s *expr.Slots)         { s.List(&t.Order); s.List(&t.List) }
func (*TakeOrderedAndProject) partitionings() []Partitioning { return []Partitioning{single} }
func (t *TakeOrderedAndProject) orderings() [][]*expr.Expr   { return throughAliases(t.Order, t.List) }
func (*TakeOrderedAndProject) supportsCodegen() bool         { return false }

func (t *TakeOrderedAndProject) Describe() (name, detail string) {
	offset := ""
	if t.Offset > 0 {
		offset = fmt.Sprintf(" offset=%d,", t.Offset)
	}
	return "TakeOrderedAndProject", fmt.Sprintf("(limit=%d,%s orderBy=[%s], output=[%s])",
		t.Limit, offset, expr.List(t.Order, ","), expr.List(t.Output(), ","))
}

func (t *TakeOrderedAndProject) fields() []string {
	arguments := t.arguments(expr.Bracketed(t.Order), expr.Bracketed(t.List))
	return []string{listField("Input", t.Child.Output()), "Arguments: " + arguments}
}

// Coalesce merges adjacent partitions without a shuffle.
type Coalesce struct {
	Unary
	Count int
}

func (c *Coalesce) clone() Node                     { return new(*c) }
func (c *Coalesce) Describe() (name, detail string) { return "Coalesce", spaced(strconv.Itoa(c.Count)) }
func (*Coalesce) supportsCodegen() bool             { return false }

func (c *Coalesce) partitionings() []Partitioning {
	if c.Count == 1 {
		return []Partitioning{single}
	}
	return nil
}

// Union lists the partitions of one input after another, unless it IsAligned.
type Union struct {
	Head
	Inputs []Node
}

func (u *Union) clone() Node                   { return new(*u) }
func (u *Union) Children() []Node              { return u.Inputs }
func (u *Union) setChildren(children []Node)   { u.Inputs = children }
func (u *Union) Output() []*expr.Expr          { return plan.UnionOutput(expr.Map(u.Inputs, Node.Output)) }
func (*Union) Describe() (name, detail string) { return "Union", "" }
func (*Union) supportsCodegen() bool           { return false }

// IsAligned tells whether the inputs are partitioned alike. Partition i then has partition i of every input.
func (u *Union) IsAligned() bool { return u.partitionings() != nil }

// partitionings is the hash or single partitioning that all inputs have.
func (u *Union) partitionings() (shared []Partitioning) {
	output := u.Output()
	for _, input := range u.Inputs {
		known, columns := input.partitionings(), input.Output()
		if len(known) != 1 || known[0].Scheme != Hash && known[0].Scheme != Single {
			return nil
		}
		own := known[0]
		own.Keys = expr.Map(own.Keys, func(key *expr.Expr) *expr.Expr { return key.ReplaceSame(columns, output) })
		if shared != nil && !own.equal(shared[0]) {
			return nil
		}
		shared = []Partitioning{own}
	}
	return shared
}
