package scenario

import (
	"math"
	"strings"

	"joinlab/engine/data/conf"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/parser"
)

// MaxSteps limits each list of steps.
const MaxSteps = 100

// Step has one field set, which means its PySpark namesake.
type Step struct {
	Select         []string       `json:"select,omitzero"`
	Where          *string        `json:"where,omitempty"`
	WithColumn     *WithColumn    `json:"withColumn,omitempty"`
	Rename         *Rename        `json:"rename,omitempty"`
	Drop           []string       `json:"drop,omitzero"`
	FillNa         map[string]any `json:"fillna,omitzero"`
	DropNa         []string       `json:"dropna,omitzero"`
	Distinct       bool           `json:"distinct,omitempty"`
	DropDuplicates []string       `json:"dropDuplicates,omitzero"`
	CountBy        []string       `json:"countBy,omitzero"`
	Repartition    *Repartition   `json:"repartition,omitempty"`
	Coalesce       *int           `json:"coalesce,omitempty"`
}

// WithColumn adds or replaces a column.
type WithColumn struct {
	Name string `json:"name"`
	Expr string `json:"expr"`
}

// Rename renames every column of a name.
type Rename struct {
	From string `json:"from"`
	To   string `json:"to"`
}

// Repartition shuffles by some columns, or evenly.
type Repartition struct {
	Partitions int      `json:"partitions"`
	Columns    []string `json:"columns,omitempty"`
}

func (s Step) fieldsSet() (count int) {
	for _, isSet := range []bool{
		s.Select != nil, s.Where != nil, s.WithColumn != nil, s.Rename != nil, s.Drop != nil, s.FillNa != nil,
		s.DropNa != nil, s.Distinct, s.DropDuplicates != nil, s.CountBy != nil, s.Repartition != nil, s.Coalesce != nil,
	} {
		count += int(table.Bit(isSet))
	}
	return count
}

// step makes a step's call.
func (b *builder) step(s Step, field string) (frame.Call, error) {
	parse := func(source string) (*expr.Expr, error) { return parser.Expression(source, field) }
	switch {
	case s.fieldsSet() != 1:
		return nil, invalid(field, "scenario.badStep")
	case s.Select != nil:
		list, err := expr.TryMap(s.Select, parse)
		return frame.Select{List: list}, err
	case s.Where != nil:
		condition, err := parse(*s.Where)
		return frame.Where{Condition: condition}, err
	case s.WithColumn != nil:
		value, err := parse(s.WithColumn.Expr)
		if err != nil {
			return nil, err
		}
		return frame.WithColumns{Aliases: []*expr.Expr{value.Unaliased().As(s.WithColumn.Name, 0)}}, nil
	case s.Rename != nil:
		return frame.Rename{From: []string{s.Rename.From}, To: []string{s.Rename.To}}, nil
	case s.Drop != nil:
		return frame.Drop{Names: s.Drop}, nil
	case s.FillNa != nil:
		return b.fillNa(s.FillNa, field)
	case s.DropNa != nil:
		return frame.DropNa{Columns: b.columns(s.DropNa)}, nil
	case s.CountBy != nil:
		return frame.CountBy{Keys: b.columns(s.CountBy)}, nil
	case s.Repartition != nil:
		call := frame.Repartition{Count: s.Repartition.Partitions, Keys: b.columns(s.Repartition.Columns)}
		return call, conf.CheckPartitions(call.Count, "repartition")
	case s.Coalesce != nil:
		return frame.Coalesce{Count: *s.Coalesce}, conf.CheckPartitions(*s.Coalesce, "coalesce")
	case len(s.DropDuplicates) > 0:
		return frame.DropDuplicates{Names: s.DropDuplicates}, nil
	}
	return frame.DropDuplicates{}, nil
}

// column reads a name as PySpark does if it has backquotes or starts with a table's name. Any other dot is part of it.
func (b *builder) column(name string) *expr.Expr {
	parsed, err := parser.ColumnName(name)
	if err != nil || parsed.Kind != expr.Name {
		return expr.Named(name)
	}
	isTable := func(t *Table) bool { return b.Settings.SameName(t.Name, parsed.Path[0]) }
	if strings.Contains(name, "`") || len(parsed.Path) == 2 &&
		(isTable(&b.Scenario.Left) || isTable(&b.Scenario.Right)) {
		return parsed
	}
	return expr.Named(name)
}

// columns is nil for an empty list, which means every column.
func (b *builder) columns(names []string) []*expr.Expr {
	return append([]*expr.Expr(nil), expr.Map(names, b.column)...)
}

// fillNa pairs each column with the literal that Python would make of its value.
func (b *builder) fillNa(values map[string]any, field string) (call frame.FillNa, _ error) {
	for _, name := range table.SortedKeys(values) {
		var literal *expr.Expr
		switch value := values[name].(type) {
		case string:
			literal = expr.Text(value)
		case bool:
			literal = expr.Bool(value)
		case float64:
			literal = expr.NewLiteral(table.DoubleType, value)
			if value == math.Trunc(value) && math.Abs(value) <= 1<<53 {
				literal = expr.Integer(int64(value))
			}
		default:
			return call, invalid(field, "scenario.badFill", "column", name)
		}
		call.Columns, call.Values = append(call.Columns, b.column(name)), append(call.Values, literal)
	}
	return call, nil
}

func isQualifiedStar(e *expr.Expr) bool { return e.Kind == expr.Star && e.Path != nil }

func hasQualifier(e *expr.Expr) bool { return len(e.Path) > 1 || isQualifiedStar(e) }

// isQualified tells whether a step needs its tables to have aliases.
func isQualified(step *frame.Frame) bool { return expr.AnyIn(step.Call.Expressions(), hasQualifier) }
