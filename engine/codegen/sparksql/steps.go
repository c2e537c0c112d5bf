package sparksql

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"joinlab/engine/codegen/pyspark"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/parser"
	"joinlab/engine/sql/plan"
)

// stepper adds one call to the SELECT of its input.
type stepper struct {
	*printer
	*block
	input plan.Node
	// blocked is set when the call reads a column that the FROM does not have.
	blocked bool
}

// step tries to fold a call into a SELECT, and else gives it one of its own.
func (p *printer) step(f *frame.Frame, b *block) *block {
	if frame.Is[frame.Alias](f) || frame.Is[frame.CheckSameCount](f) {
		return b
	}
	for _, wraps := range []bool{false, true} {
		if wraps {
			b = p.wrap(b)
		} else if b.closed {
			continue
		}
		s := stepper{printer: p, block: new(*b), input: p.node(f.Inputs[0])}
		if s.apply(f); !s.blocked {
			return s.block
		}
	}
	p.failed = true
	return b
}

func (s *stepper) apply(f *frame.Frame) {
	output := s.node(f).Output()
	switch call := f.Call.(type) {
	case frame.Where:
		condition := call.Condition.Unaliased()
		text := s.text(condition, s)
		if condition.Is("or") {
			text = "(" + text + ")"
		}
		// rand() must see just the rows that earlier filters let through.
		if !plan.First[*plan.Filter](s.node(f)).Condition.Deterministic() {
			s.blocked, s.closed = s.blocked || s.where != nil, true
		}
		s.where = append(slices.Clip(s.where), text)
		return
	case frame.DropNa:
		for _, column := range s.node(f).(*plan.Filter).Condition.Args[1:] {
			s.where = append(slices.Clip(s.where), s.present(column, s.column(column))+" IS NOT NULL")
		}
		return
	case frame.DropDuplicates:
		s.deduplicate(s.node(f).(*plan.Deduplicate))
	case frame.Repartition:
		s.hint("REPARTITION", call.Count, call.Keys)
	case frame.Coalesce:
		s.hint("COALESCE", call.Count, nil)
	case frame.CountBy:
		s.groupBy, s.closed = s.texts(call.Keys), true
		s.selectAs(output, append(slices.Clip(s.groupBy), "count(*)"))
	case frame.Select:
		s.selectAs(output, s.texts(call.List))
	default:
		s.selectAs(output, s.changedColumns(call, output))
	}
	for node := s.node(f); node.Origin() == f; node = node.Children()[0] {
		s.closed = s.closed || !plan.Is[*plan.Project](node) || !plan.IsDeterministic(node)
	}
}

// hint reads the names of the select list.
func (s *stepper) hint(name string, partitions int, keys []*expr.Expr) {
	args := append([]string{strconv.Itoa(partitions)}, s.texts(keys)...)
	s.blocked = s.blocked || len(keys) > 0 && (!s.isStar() || len(s.from) > 1)
	s.hints, s.closed = append(slices.Clip(s.hints), name+"("+strings.Join(args, ", ")+")"), true
}

func (s *stepper) selectAs(output []*expr.Expr, texts []string) {
	s.items = make([]item, len(output))
	for i, column := range output {
		s.items[i] = item{column.ID, column.Name, texts[i]}
	}
}

// changedColumns writes the select list of a call that leaves most columns as they are.
func (s *stepper) changedColumns(call frame.Call, output []*expr.Expr) (texts []string) {
	for i, column := range output {
		if at := slices.IndexFunc(s.items, func(it item) bool { return it.id == column.ID }); at >= 0 {
			texts = append(texts, s.items[at].text)
		} else {
			texts = append(texts, s.changedColumn(call, i))
		}
	}
	return texts
}

func (s *stepper) changedColumn(call frame.Call, place int) string {
	switch call := call.(type) {
	case frame.Rename:
		return s.items[place].text
	case frame.WithColumns:
		return s.text(call.Aliases[0].Unaliased(), s)
	case frame.FillNa:
		return s.filled(call, s.input.Output()[place])
	case frame.WithIndex:
		switch call.Method {
		case frame.RowNumber:
			return "row_number() OVER (ORDER BY " + cmp.Or(strings.Join(s.texts(call.OrderBy), ", "), "1") + ")"
		case frame.MonotonicID:
			return "monotonically_increasing_id()"
		}
	}
	s.failed = true
	return ""
}

// present makes NaN count as missing, as fillna and dropna do.
func (s *stepper) present(column *expr.Expr, text string) string {
	if column.Type.IsFloating() {
		return "nanvl(" + text + ", NULL)"
	}
	return text
}

func (s *stepper) filled(call frame.FillNa, column *expr.Expr) (text string) {
	for i, filled := range call.Columns {
		if value := call.Values[i]; s.resolve(filled).ID == column.ID {
			if !value.Type.Equal(column.Type) {
				value = value.CastTo(column.Type)
			}
			text = "coalesce(" + s.present(column, s.column(column)) + ", " + s.text(value, s) + ")"
		}
	}
	return text
}

func (s *stepper) deduplicate(node *plan.Deduplicate) {
	if s.closed = true; expr.All(node.Output(), expr.IDs(node.Keys).Has) {
		s.distinct = true
		return
	}
	s.groupBy = expr.Map(node.Keys, s.column)
	s.selectAs(node.Output(), expr.Map(node.Output(), func(column *expr.Expr) string {
		if column.In(node.Keys) {
			return s.column(column)
		}
		return "first(" + s.column(column) + ")"
	}))
}

func (s *stepper) column(column *expr.Expr) string {
	s.blocked = s.blocked || s.scope[column.ID] == ""
	return s.scope[column.ID]
}

// resolve also finds a column that an earlier select has left out, as a filter may.
func (s *stepper) resolve(name *expr.Expr) *expr.Expr {
	for node := s.input; ; node = node.Children()[0] {
		if resolved, err := s.Resolve(name, node); err == nil {
			return resolved
		} else if len(node.Children()) != 1 {
			return &expr.Expr{ID: -1}
		}
	}
}

// name gives the text for a column, or for a field within one.
func (s *stepper) name(written *expr.Expr) string {
	resolved := s.resolve(written)
	depth := 0
	for ; resolved.Kind == expr.Call; resolved = resolved.Args[0] {
		depth++
	}
	fields := expr.Map(written.Path[len(written.Path)-depth:], pyspark.SQLName)
	return strings.Join(append([]string{s.column(resolved)}, fields...), ".")
}

// texts writes a list of expressions, with its stars expanded.
func (s *stepper) texts(list []*expr.Expr) (texts []string) {
	for _, e := range list {
		if e.Kind != expr.Star {
			texts = append(texts, s.text(e.Unaliased(), s))
		} else if expanded, err := s.Select(s.input, []*expr.Expr{e}); err == nil {
			texts = append(texts, expr.Map(expanded.Output(), s.column)...)
		}
	}
	return texts
}

// text keeps an expression as the user wrote it, but for its names. With no stepper, those stay too.
func (p *printer) text(e *expr.Expr, s *stepper) string {
	name := func(part *expr.Expr) string {
		switch {
		case s == nil:
		case part.Kind == expr.Name:
			return s.name(part)
		case !part.Is("count") && slices.ContainsFunc(part.Args, expr.OfKind(expr.Star)):
			return part.Name + "(" + strings.Join(s.texts(part.Args), ", ") + ")"
		}
		return ""
	}
	if e.Source != "" {
		return parser.Rewrite(e, name)
	}
	// A recipe made it, perhaps around parts that the user wrote.
	return Expression(e.Replace(func(part *expr.Expr) *expr.Expr {
		switch {
		case part.Source != "" && part.Is("or"):
			return expr.Verbatim("("+p.text(part, s)+")", part.Type)
		case part.Source != "":
			return expr.Verbatim(p.text(part, s), part.Type)
		case part.Kind == expr.Name && s != nil:
			return expr.Verbatim(s.name(part), part.Type)
		}
		return nil
	}), nil)
}
