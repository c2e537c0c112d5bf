package script

import (
	"fmt"
	"slices"
	"strings"

	"joinlab/engine/data/conf"
	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/frontend/scenario"
	"joinlab/engine/session"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/physical"
	"joinlab/engine/sql/plan"
)

// joinView is one join of a script as a scenario, which the form's views can explain.
// Its tables are the rows that reached the join.
type joinView struct {
	Scenario scenario.Scenario `json:"scenario"`
	// Notes says where the scenario differs from the script.
	Notes []string `json:"notes"`
	// Plan is the physical plan of the whole action that the join first ran in.
	Plan string `json:"plan,omitempty"`
	// Blocks has, by their names, the tables that are too large to write out. The page loads them.
	Blocks map[string]block `json:"blocks"`
}

type block struct {
	Fields  []BlockField `json:"fields"`
	Content []byte       `json:"content"`
}

const adaptiveThresholdKey = "spark.sql.adaptive.autoBroadcastJoinThreshold"

// mostWritten is the most cells of a table that is written out, and so can be edited.
const mostWritten = 5000

type joinScenario struct{ Index int }

func (j joinScenario) answer(s *request) (any, error) {
	record := s.joins[j.Index]
	settings, err := conf.Parse(record.settings)
	if err != nil {
		return nil, err
	}
	view := joinView{Notes: []string{}, Blocks: map[string]block{}, Scenario: scenario.Scenario{
		Version: scenario.Version, Join: scenario.Join{How: new(record.spelling()), On: record.keys}, Conf: map[string]scenario.Scalar{},
	}}
	for key, value := range record.settings {
		view.Scenario.Conf[key] = scenario.Scalar(value)
	}
	condition, err := s.withColumnsFound(record)
	if err != nil {
		return nil, err
	}
	references := map[int]string{}
	for side, input := range []plan.Node{record.left, record.right} {
		spec := view.Scenario.Table(plan.Side(side))
		spec.Name = record.tableNames()[side]
		isKey := func(column *expr.Expr) bool {
			return expr.References(condition).Has(column) || slices.ContainsFunc(record.keys, func(key string) bool { return settings.SameName(key, column.Name) })
		}
		if err := s.tabulate(&view, spec, input, settings, isKey, references); err != nil {
			return nil, err
		}
	}
	if condition != nil {
		view.Scenario.Join.Condition = new(asSQL(condition, references, true))
	}
	if view.matchStrategy(record); len(view.Blocks) > 0 {
		// A loaded table has a size, by which Spark would broadcast it where the script's plan did not.
		view.Scenario = view.Scenario.With(conf.ThresholdKey, "-1").With(adaptiveThresholdKey, fmt.Sprint(settings.AdaptiveBroadcastThreshold))
		view.note("Large tables are loaded as files, with broadcasting by size turned off.")
	}
	// A plan that would not be Spark's is left out.
	if record.ran != nil && session.CheckShown(record.ran) == nil {
		view.Plan = record.ran.Physical.Explain()
	}
	return view, nil
}

// withColumnsFound is a join's condition as it was written, but with columns for its names.
func (s *Session) withColumnsFound(record *joinRecord) (_ *expr.Expr, err error) {
	condition := record.condition.Replace(func(part *expr.Expr) *expr.Expr {
		if part.Kind != expr.Name || err != nil {
			return nil
		}
		part, err = s.Resolve(part, record.left, record.right)
		return part
	})
	return condition, err
}

// tabulate runs one input of a join, and writes its rows as a scenario's table.
func (s *Session) tabulate(view *joinView, spec *scenario.Table, input plan.Node, settings conf.Settings, isKey func(*expr.Expr) bool, references map[int]string) error {
	if len(input.Output()) == 0 {
		return fault.Unsupported("Explaining a join of a table without columns")
	}
	e, err := s.Execute(input, settings, session.MaxCollected)
	if err != nil {
		return err
	}
	var definitions, names []string
	var fields []BlockField
	for i, column := range input.Output() {
		name, t := column.Name, column.Type
		for copies := 2; slices.ContainsFunc(names, func(taken string) bool { return settings.SameName(taken, name) }); copies++ {
			name = fmt.Sprint(column.Name, "_", copies)
		}
		if name != column.Name {
			view.note("%s has more than one column called %s. Here another is called %s.", spec.Name, column.Name, name)
		}
		if t.IsNested() && isKey(column) {
			return fault.Unsupported("Explaining a join on an array or a struct")
		} else if t.IsNested() {
			t, e.Rows.Columns[i] = table.StringType, asText(e.Rows.Columns[i])
			view.note("The column %s of %s is shown as text.", name, spec.Name)
		}
		definition := expr.QuoteIfNeeded(name) + " " + t.String()
		if !column.MayBeNull {
			definition += " not null"
		}
		definitions, names, fields = append(definitions, definition), append(names, name), append(fields, BlockField{Name: name, Type: t.String()})
		if references[column.ID] == "" {
			references[column.ID] = spec.Name + "." + expr.QuoteIfNeeded(name)
		}
	}
	isLarge := e.Rows.Rows*len(fields) > mostWritten
	if isLarge {
		view.Blocks[spec.Name] = block{fields, table.Encode(e.Rows.Types(), []table.Span{e.Rows.All()})}
	} else {
		spec.Schema, spec.Rows = strings.Join(definitions, ", "), expr.Map(e.Rows.Cells(), func(row []*string) []*scenario.Scalar {
			return expr.Map(row, func(cell *string) *scenario.Scalar { return (*scenario.Scalar)(cell) })
		})
	}
	sizes := e.Result.Partitions()
	count := min(max(len(sizes), 1), conf.MaxPartitions)
	if count != settings.Parallelism || isLarge {
		spec.Partitions = &count
	}
	cut := map[bool]func(rows, parts int) []int{true: table.EvenBounds, false: physical.ListBounds}[isLarge]
	if !slices.Equal(table.BoundsOf(sizes), cut(e.Rows.Rows, count)) && e.Rows.Rows > 0 {
		view.note("The rows of %s start out in other partitions than in the script.", spec.Name)
	}
	for ; len(input.Children()) == 1 && spec.Hint == ""; input = input.Children()[0] {
		if hint, isHint := input.(*plan.ResolvedHint); isHint {
			spec.Hint = hint.Strategy
		}
	}
	return nil
}

func asText(column *table.Column) *table.Column {
	texts := table.NewBuilder(table.StringType, column.Len())
	for row := range column.Len() {
		if column.IsNull(row) {
			texts.Append(nil)
		} else {
			texts.AppendString(table.Format(column.Type, column.Value(row)))
		}
	}
	return texts.Finish()
}

func (view *joinView) note(format string, args ...any) {
	view.Notes = append(view.Notes, fmt.Sprintf(format, args...))
}

// matchStrategy makes up for the sizes of the script's tables, which a scenario's typed tables do not have.
func (view *joinView) matchStrategy(record *joinRecord) {
	join := record.strategy()
	if join == nil {
		return
	}
	if join.Type != record.node.Type {
		view.note("In the script, a later filter lets Spark run this as %s.", join.Type.Words())
	} else if built := view.Scenario.Table(join.Build); join.Strategy == physical.BroadcastHashJoin && !join.NullAware && built.Hint != plan.BroadcastHint {
		built.Hint = plan.BroadcastHint
		view.note("Spark broadcasts %s because it knows it to be small. Here a hint has that effect.", built.Name)
	}
}
