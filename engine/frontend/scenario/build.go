package scenario

import (
	"fmt"
	"slices"
	"strings"

	"joinlab/engine/data/conf"
	"joinlab/engine/data/fault"
	"joinlab/engine/data/message"
	"joinlab/engine/sql/analyze"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/parser"
	"joinlab/engine/sql/plan"
)

// Program is a scenario as DataFrame calls.
type Program struct {
	// Scenario is as it was Written, but has keys with different names as a condition.
	Scenario, Written Scenario
	Settings          conf.Settings
	Analyzer          *analyze.Analyzer
	// Tables are the scenario's left and right tables, and Inputs the same after their steps.
	Tables, Inputs [2]*frame.Frame
	// Joined is the join, before the later steps that give Result.
	Joined, Result *frame.Frame
	// Swapped is set when the scenario's right table is the left of the join.
	Swapped bool
	Notes   []Note
	// Assertions is empty unless the scenario asks for an audit.
	Assertions []Assertion
}

// Note is something to know about how a scenario runs.
type Note struct {
	Kind string          `json:"kind"`
	Text message.Message `json:"text"`
	// RetoldBy is the id of a finding that says the same, with figures and a fix.
	RetoldBy string `json:"retoldBy,omitempty"`
}

// The kinds of note. The second says that Spark may answer otherwise, and the third that Spark 3.5 does.
const (
	saltNote         = "salt"
	undeterminedNote = "undetermined"
	versionNote      = "version"
)

// builder holds what the recipes share. Its sides are those of the join, after any swap.
type builder struct {
	*Program
	how       string
	tables    [2]*Table
	inputs    [2]*frame.Frame
	condition *expr.Expr
	// steps are calls that have no input yet.
	steps []*frame.Frame
	// helper is the column that a recipe joined on and dropped.
	helper string
}

// Build makes a scenario's calls. Most mistakes show only when they are analysed, so the code can still be printed.
func Build(s Scenario, loaded Loaded) (_ *Program, err error) {
	b := &builder{Program: &Program{Scenario: s, Written: s, Notes: []Note{}}}
	if b.Settings, err = conf.Parse(s.Settings()); err != nil {
		return nil, err
	}
	b.Analyzer = analyze.New(b.Settings)
	b.how, b.Swapped = s.Join.Spelled()
	if err := b.check(); err != nil {
		return nil, err
	}
	s = s.withCondition()
	b.Scenario = s
	for _, side := range plan.Sides {
		if err := b.prepareInput(side, loaded); err != nil {
			return nil, err
		}
	}
	if s.Join.Condition != nil {
		if b.condition, err = parser.Expression(*s.Join.Condition, "join.condition"); err != nil {
			return nil, err
		}
	}
	if b.steps, err = b.calls(s.Steps, "steps"); err != nil {
		return nil, err
	}
	b.Joined = b.join()
	b.Result = b.withSteps(b.Joined)
	if b.Swapped {
		why := fmt.Sprintf("Spark has no right %s join, so swap the tables and use %s.", b.how[len("left_"):], b.how)
		b.Result.Comment = strings.TrimSpace(why + " " + b.Result.Comment)
	}
	b.noteUndetermined()
	if s.Audit {
		b.audit()
	}
	return b.Program, nil
}

// JoinSide converts between a side of the scenario and a side of its join, either way.
func (p *Program) JoinSide(side plan.Side) plan.Side {
	if p.Swapped {
		return side.Other()
	}
	return side
}

// mainJoinOf finds the scenario's own join in a plan, or nil if it was optimised away.
func mainJoinOf(root plan.Node) *plan.Join {
	isMain := func(node plan.Node) bool { return plan.Is[*plan.Join](node) && node.Origin().Main }
	join, _ := plan.Find(root, isMain).(*plan.Join)
	return join
}

// Main is the frame of the scenario's own join.
func (p *Program) Main() (main *frame.Frame) {
	p.Joined.Walk(func(f *frame.Frame) {
		if f.Main {
			main = f
		}
	})
	return main
}

// note says each thing once.
func (b *builder) note(kind, id string, args ...any) {
	text := message.New(id, args...)
	if !slices.ContainsFunc(b.Notes, func(note Note) bool { return note.Text.String() == text.String() }) {
		b.Notes = append(b.Notes, Note{Kind: kind, Text: text})
	}
}

func (b *builder) check() error {
	s, j := b.Scenario, b.Scenario.Join
	isIn := func(value string, choices ...string) bool { return value == "" || slices.Contains(choices, value) }
	t, _ := plan.ParseJoinType(b.how)
	switch {
	case s.Left.Name == "" || s.Right.Name == "" || b.Settings.SameName(s.Left.Name, s.Right.Name):
		return invalid("right.name", "scenario.sameName")
	case j.On != nil && j.Condition != nil || j.Position != "" && (j.On != nil || j.Condition != nil):
		return invalid("join", "scenario.twoMatches")
	case j.On != nil && len(j.On) == 0:
		return fault.In(fault.New("IndexError", "scenario.noKeys"), "join.on")
	case j.RightOn != nil && (len(j.RightOn) != len(j.On) || j.On == nil || j.Via != ""):
		return invalid("join.rightOn", "scenario.badRightOn")
	case !isIn(j.Position, frame.RowNumber, frame.MonotonicID, frame.ZipWithIndex):
		return invalid("join.position", "scenario.badPosition")
	case !isIn(j.Via, frame.NotIn, frame.NotExists, outerIsNull) || j.Via != "" && (j.On == nil || t != plan.LeftAnti):
		return invalid("join.via", "scenario.badVia")
	case s.Salt != nil:
		return s.Salt.check()
	}
	return nil
}

func (b *builder) prepareInput(side plan.Side, loaded Loaded) (err error) {
	t := b.Scenario.Table(side)
	if t.Hint != "" && plan.HintNamed(t.Hint) == "" {
		return invalid(side.String()+".hint", "scenario.badHint")
	}
	if b.Tables[side], err = t.Frame(side.String(), loaded, b.Settings); err != nil {
		return err
	}
	calls, err := b.calls(t.Steps, side.String()+".steps")
	input := b.Tables[side]
	for _, call := range calls {
		if isQualified(call) {
			input = input.As(t.Name)
		}
		input = then(input, call)
	}
	b.Inputs[side] = input.Keep(t.Name, "")
	b.tables[b.JoinSide(side)], b.inputs[b.JoinSide(side)] = t, input
	return err
}

func (b *builder) calls(steps []Step, field string) ([]*frame.Frame, error) {
	if len(steps) > MaxSteps {
		return nil, fault.In(fault.New(fault.LimitExceeded, "scenario.tooManySteps", "limit", MaxSteps), field)
	}
	var calls []*frame.Frame
	for i, step := range steps {
		place := fmt.Sprint(field, ".", i)
		call, err := b.step(step, place)
		if err != nil {
			return nil, fault.In(err, place)
		}
		// PySpark refuses a fillna of nothing.
		if fill, fills := call.(frame.FillNa); !fills || fill.Columns != nil {
			calls = append(calls, frame.New(call).In(place))
		}
	}
	return calls, nil
}

// then gives a step its input.
func then(input, step *frame.Frame) *frame.Frame { return input.Then(step.Call).In(step.Field) }

func (b *builder) withSteps(joined *frame.Frame) *frame.Frame {
	result, comment := joined, joined.Comment
	for _, call := range b.steps {
		result = then(result, call)
		// A table's star brings back the keys that a join by names has hidden, the recipe's own among them.
		if b.helper != "" && slices.ContainsFunc(call.Call.Expressions(), isQualifiedStar) {
			result = result.Drop(b.helper)
		}
	}
	joined.Comment = ""
	return result.Keep("", comment)
}

func (b *builder) join() *frame.Frame {
	switch j := b.Scenario.Join; {
	case j.Position != "":
		b.declineSalt("salt.declined.byPosition")
		return b.byPosition()
	case j.Via != "":
		b.declineSalt("salt.declined.antiForm")
		return b.antiVia(j.Via)
	case b.Scenario.Salt != nil:
		if salted := b.salted(); salted != nil {
			return salted
		}
	}
	return b.mainJoin(b.inputs, b.how, b.Scenario.Join.On, b.condition, false)
}

// mainJoin joins two frames under the tables' hints, and under their names if any expression needs those.
func (b *builder) mainJoin(
	sides [2]*frame.Frame, how string, names []string, condition *expr.Expr, needsAliases bool,
) *frame.Frame {
	needsAliases = needsAliases || condition.Any(hasQualifier) || slices.ContainsFunc(b.steps, isQualified)
	for side, t := range b.tables {
		if sides[side] = hinted(sides[side], t); needsAliases {
			sides[side] = sides[side].As(t.Name)
		}
	}
	join := sides[plan.Left].Join(sides[plan.Right], how, names, condition)
	join.Main, join.Field = true, "join.on"
	if b.condition != nil {
		join.Field = "join.condition"
	}
	return join
}

func hinted(input *frame.Frame, t *Table) *frame.Frame {
	if hint := plan.HintNamed(t.Hint); hint != "" {
		return input.Then(frame.Hint{Name: hint})
	}
	return input
}

// columnsOf lists a frame's columns. It has none if it cannot be analysed, which will be reported later.
func (b *builder) columnsOf(f *frame.Frame) []*expr.Expr {
	node, err := b.Analyzer.Analyze(f)
	if err != nil {
		return nil
	}
	return node.Output()
}

// freshColumn is a name that no input has, and that nothing after the join mentions.
func (b *builder) freshColumn(name string) string {
	var taken []string
	mention := func(e *expr.Expr) { taken = append(append(taken, e.Name), e.Path...) }
	columns := slices.Concat(expr.Map(b.inputs[:], b.columnsOf)...)
	for _, e := range append(columns, b.condition) {
		e.Visit(mention)
	}
	for _, call := range b.steps {
		switch call := call.Call.(type) {
		case frame.Rename:
			taken = slices.Concat(taken, call.From, call.To)
		case frame.Drop:
			taken = append(taken, call.Names...)
		case frame.DropDuplicates:
			taken = append(taken, call.Names...)
		}
		for _, e := range call.Call.Expressions() {
			e.Visit(mention)
		}
	}
	return expr.Fresh(name, taken)
}

// freshVariable is a name in the code that neither table has.
func (b *builder) freshVariable(side plan.Side, suffix string) string {
	return expr.Fresh(b.tables[side].Name+"_"+suffix, []string{b.tables[side.Other()].Name})
}
