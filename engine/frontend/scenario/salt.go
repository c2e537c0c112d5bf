package scenario

import (
	"fmt"
	"slices"

	"joinlab/engine/codegen/pyspark"
	"joinlab/engine/codegen/sparksql"
	"joinlab/engine/data/fault"
	"joinlab/engine/data/message"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/parser"
	"joinlab/engine/sql/plan"
)

// Limits on salting.
const (
	MaxBuckets = 1024
	MaxHotKeys = 50
)

const (
	saltSeed = 42
	// unmatchedSalt is in no bucket.
	unmatchedSalt = -1
)

func (s *Salt) check() error {
	switch {
	case s.Side != "left" && s.Side != "right":
		return invalid("salt.side", "salt.badSide")
	case s.Buckets < 1:
		return invalid("salt.buckets", "salt.noBuckets")
	case s.Buckets > MaxBuckets || len(s.HotKeys) > MaxHotKeys:
		err := fault.New(fault.LimitExceeded, "salt.tooMany", "buckets", MaxBuckets, "keys", MaxHotKeys)
		return fault.In(err, "salt")
	}
	return nil
}

func (b *builder) declineSalt(id string, args ...any) {
	if b.Scenario.Salt != nil {
		b.note(saltNote, "salt.declined", "reason", message.New(id, args...))
	}
}

// salting gives each row of the skewed side a random bucket, copies each row of the other side
// into every bucket, and joins on the bucket too.
//
// If the join keeps the copied side's unmatched rows, every copy that finds no partner in its own
// bucket would come out. So those copies are filtered away, and the rows that match nowhere, found by
// an anti join, go in once more under a salt that is in no bucket. It all ends in one join of the two
// tables under their own names, so later steps see just what they would after the plain join.
type salting struct {
	*builder
	*Salt
	// plain is the analysed join without salt.
	plain          *plan.Join
	skewed, copied plan.Side
}

// salted is nil where the join must stay plain.
func (b *builder) salted() *frame.Frame {
	analyzed, err := b.Analyzer.Analyze(b.mainJoin(b.inputs, b.how, b.Scenario.Join.On, b.condition, false))
	if err != nil {
		return nil
	}
	s := salting{builder: b, Salt: b.Scenario.Salt, plain: mainJoinOf(analyzed)}
	s.skewed = b.JoinSide(sideNamed(s.Side))
	s.copied = s.skewed.Other()
	switch equalities, _ := s.plain.Equalities(); {
	case equalities == nil:
		b.declineSalt("salt.declined.noKey")
	case slices.ContainsFunc(s.plain.Children(), b.repeatsNames):
		b.declineSalt("salt.declined.repeatedName")
	case slices.ContainsFunc(b.steps, passesStarToFunction):
		b.declineSalt("salt.declined.star")
	case s.plain.Type.IsExistence() && s.skewed == plan.Right && !s.Textbook:
		return s.withDistinctKeys()
	default:
		return s.join()
	}
	return nil
}

func (b *builder) repeatsNames(node plan.Node) bool {
	for i, column := range node.Output() {
		isNamesake := func(other *expr.Expr) bool { return b.Settings.SameName(column.Name, other.Name) }
		if slices.ContainsFunc(node.Output()[:i], isNamesake) {
			return true
		}
	}
	return false
}

func passesStarToFunction(step *frame.Frame) bool {
	return expr.AnyIn(step.Call.Expressions(), func(e *expr.Expr) bool {
		return slices.ContainsFunc(e.Args, isQualifiedStar)
	})
}

// distinctKeys is the skewed table with just the columns that the join reads, each combination once.
func (s salting) distinctKeys() *frame.Frame {
	read := expr.Keep(s.plain.Sides[s.skewed].Output(), expr.References(s.plain.Condition).Has)
	return s.inputs[s.skewed].Select(named(read)...).Then(frame.DropDuplicates{}).
		Keep(s.freshVariable(s.skewed, "keys"), "")
}

func (s salting) withDistinctKeys() *frame.Frame {
	name := s.tables[s.skewed].Name
	s.note(saltNote, "salt.distinctKeys", "table", name)
	sides := s.inputs
	sides[s.skewed] = s.distinctKeys()
	sides[s.skewed].Comment = "The join only asks whether " + name + " has a match, so its duplicates can go. " +
		"That removes its skew with no salt."
	return s.mainJoin(sides, s.how, s.Scenario.Join.On, s.condition, false)
}

func (s salting) join() *frame.Frame {
	s.helper = s.freshColumn("salt")
	saltOf := func(side plan.Side) *expr.Expr { return expr.Named(s.tables[side].Name, s.helper) }
	keepsCopies := s.plain.Type.KeepsUnmatched(s.copied) || s.plain.Type.IsExistence() && s.copied == plan.Left
	repairs := keepsCopies && !s.Textbook

	sides := s.withSalt()
	if repairs {
		sides[s.copied] = sides[s.copied].Then(frame.UnionByName{}, s.unmatched())
	}
	names, condition := s.Scenario.Join.On, s.condition
	if names != nil {
		names = append(slices.Clip(names), s.helper)
	} else {
		condition = expr.Apply("and", condition.Unaliased(), expr.Apply("=", saltOf(plan.Left), saltOf(plan.Right)))
	}
	joined, comment := s.mainJoin(sides, s.how, names, condition, repairs), ""
	switch copiedName := s.tables[s.copied].Name; {
	case repairs:
		isUnmatched := expr.Apply("=", saltOf(s.copied), expr.Integer(unmatchedSalt))
		joined = joined.Where(expr.Apply("or", expr.Apply("isnotnull", saltOf(s.skewed)), isUnmatched))
		comment = "Join on the salt too, and drop the copies of " + copiedName +
			" that found no partner in their bucket."
		s.note(saltNote, "salt.repairs", "table", copiedName)
	case keepsCopies:
		comment = "WRONG ON PURPOSE: the textbook recipe treats each copy of a row of " + copiedName +
			" as a row of its own."
		s.note(saltNote, "salt.textbook", "table", copiedName)
		s.Notes[len(s.Notes)-1].RetoldBy = "textbook-salt"
	}
	return joined.Drop(s.helper).Keep("", comment)
}

// withSalt adds the salt column to both sides.
func (s salting) withSalt() (sides [2]*frame.Frame) {
	buckets := make([]*expr.Expr, s.Buckets)
	for i := range buckets {
		buckets[i] = expr.Integer(int64(i))
	}
	random := expr.Apply("*", expr.Apply("rand", expr.Integer(saltSeed)), expr.Integer(int64(s.Buckets))).
		CastTo(table.IntType)
	every, which := expr.Apply("array", buckets...), "key"
	if isHot, ok := s.hotTests(); ok {
		random = expr.Apply("case", isHot[s.skewed], random, buckets[0])
		every, which = expr.Apply("case", isHot[s.copied], every, expr.Apply("array", buckets[0])), "hot key"
	}
	sides[s.skewed] = s.inputs[s.skewed].WithColumn(s.helper, random).
		Keep(s.freshVariable(s.skewed, "salted"),
			fmt.Sprintf("Spread the rows of each %s over %s, at random.", which, table.Count(s.Buckets, "bucket")))
	sides[s.copied] = s.inputs[s.copied].WithColumn(s.helper, expr.Apply("explode", every)).
		Keep(s.freshVariable(s.copied, "copies"),
			fmt.Sprintf("Copy the other side's rows of each %s into every bucket.", which))
	sides[s.skewed].Field, sides[s.copied].Field = "salt", "salt"
	return sides
}

// unmatched is the copied table's rows that match no row at all.
func (s salting) unmatched() *frame.Frame {
	copied, keys := s.inputs[s.copied], s.distinctKeys()
	var names []string
	for _, name := range s.Scenario.Join.On {
		if expr.Fresh(name, names) == name || s.Settings.CaseSensitive && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if s.condition != nil {
		copied, keys = copied.As(s.tables[s.copied].Name), keys.As(s.tables[s.skewed].Name)
	}
	return copied.Join(keys, "left_anti", names, s.condition).WithColumn(s.helper, expr.Integer(unmatchedSalt)).
		Keep(s.freshVariable(s.copied, "unmatched"), "The rows with no partner anywhere go in once more, in no bucket.")
}

// hotTests tells, for each side, whether a row has a hot key. Both compare in the join's own type, so they agree.
func (s salting) hotTests() (tests [2]*expr.Expr, ok bool) {
	equalities, _ := s.plain.Equalities()
	for _, side := range plan.Sides {
		for _, cells := range s.HotKeys {
			test := hotTest(equalities, side, cells)
			if test == nil {
				s.note(saltNote, "salt.everyKey")
				return tests, false
			}
			tests[side] = chain("or", tests[side], test)
		}
	}
	return tests, len(s.HotKeys) > 0
}

func chain(operator string, first, next *expr.Expr) *expr.Expr {
	if first == nil {
		return next
	}
	return expr.Apply(operator, first, next)
}

func hotTest(equalities []plan.Equality, side plan.Side, cells []*Scalar) (all *expr.Expr) {
	if len(cells) != len(equalities) {
		return nil
	}
	for i, equality := range equalities {
		operand := equality.Operands[side]
		bare := func(column *expr.Expr) string { return pyspark.SQLName(column.Name) }
		key, err := parser.Expression(sparksql.Expression(operand, bare), "")
		if err != nil || !operand.Deterministic() {
			return nil
		} else if operand.Implicit {
			key = key.CastTo(operand.Type)
		}
		value, problem := parseCell(cells[i], table.Field{Type: operand.Type, Nullable: true})
		switch number, isWhole := value.(int64); {
		case problem != nil:
			return nil
		case value == nil:
			all = chain("and", all, expr.Apply("isnull", key))
		case isWhole && operand.Type.IsIntegral():
			all = chain("and", all, expr.Apply("=", key, expr.Integer(number)))
		case operand.Type.Kind == table.String:
			all = chain("and", all, expr.Apply("=", key, expr.Text(value.(string))))
		default:
			literal := expr.Text(table.Format(operand.Type, value)).CastTo(operand.Type)
			all = chain("and", all, expr.Apply("=", key, literal))
		}
	}
	return all
}
