package script

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"joinlab/engine/codegen/sparksql"
	"joinlab/engine/data/conf"
	"joinlab/engine/data/fault"
	"joinlab/engine/data/message"
	"joinlab/engine/data/table"
	"joinlab/engine/diagnose"
	"joinlab/engine/exec"
	"joinlab/engine/frontend/scenario"
	"joinlab/engine/io/datasource"
	"joinlab/engine/session"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/physical"
	"joinlab/engine/sql/plan"
)

// joinCopy is one join of a script as a scenario, to try in the form. Its tables are the rows that reached it.
type joinCopy struct {
	Scenario scenario.Scenario `json:"scenario"`
	// Notes says where the scenario differs from the script.
	Notes []message.Message `json:"notes"`
	// Plan is the physical plan of the whole DataFrame that the join first ran in.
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

type copyJoin struct{ aboutJoin }

// copier makes one copy.
type copier struct {
	*Session
	*joinRecord
	joinCopy
	condition *expr.Expr
	// references has the copy's name for each column of the sides, by id.
	references map[int]string
}

func (j copyJoin) answer(r *request) (any, error) {
	record, resume, err := j.record(r)
	if err != nil {
		return nil, err
	}
	defer resume()
	c := &copier{Session: r.Session, joinRecord: record, references: map[int]string{}, joinCopy: joinCopy{
		Notes: []message.Message{}, Blocks: map[string]block{},
		Scenario: scenario.Scenario{Version: scenario.Version, Conf: map[string]scenario.Scalar{}},
	}}
	for key, value := range record.Conf {
		c.Scenario.Conf[key] = scenario.Scalar(value)
	}
	sides, err := c.copyCall()
	for side := 0; side < len(sides) && err == nil; side++ {
		err = c.tabulate(plan.Side(side), sides[side])
	}
	if err != nil {
		return nil, err
	}
	if c.condition != nil {
		name := func(column *expr.Expr) string { return c.references[column.ID] }
		c.Scenario.Join.Condition = new(sparksql.Expression(c.condition, name))
	}
	if c.matchPlan(); len(c.Blocks) > 0 {
		// A loaded table has a size, by which Spark would broadcast it where the script's plan did not.
		adaptive := fmt.Sprint(r.Settings.AdaptiveBroadcastThreshold)
		c.Scenario = c.Scenario.With(conf.ThresholdKey, "-1").With(adaptiveThresholdKey, adaptive)
		c.note("copy.loaded")
	}
	return c.joinCopy, nil
}

// copyCall takes the join's type and its keys or its condition, and gives its sides.
func (c *copier) copyCall() (sides []plan.Node, err error) {
	call := c.call()
	c.Scenario.Join = scenario.Join{How: new(c.spelling()), On: call.Using}
	if c.node == nil {
		sides = expr.Map(c.origin.Inputs, c.Analyzed)
		c.condition = call.Condition.Replace(func(part *expr.Expr) *expr.Expr {
			if part.Kind != expr.Name || err != nil {
				return nil
			}
			part, err = c.Resolve(part, sides...)
			return part
		})
		return sides, err
	}
	if call.Using == nil {
		c.condition = c.node.Condition
	}
	switch {
	case c.condition.Has(expr.Subquery):
		return nil, fault.Unsupported("copy.subquery")
	case c.node.Type == plan.Existence:
		c.Scenario.Join.How = new("left_semi")
		c.note("copy.existence")
	case c.node.Type == plan.LeftSingle:
		c.Scenario.Join.How = new("left")
		c.note("copy.single")
	}
	return c.node.Children(), nil
}

func (c *copier) isKey(column *expr.Expr) bool {
	isNamed := func(key string) bool { return c.Session.Settings.SameName(key, column.Name) }
	return expr.References(c.condition).Has(column) || slices.ContainsFunc(c.call().Using, isNamed)
}

// tabulate runs one input of a join, and writes its rows as a scenario's table.
func (c *copier) tabulate(side plan.Side, input plan.Node) error {
	if len(input.Output()) == 0 {
		return fault.Unsupported("copy.noColumns")
	}
	e, err := c.Execute(input, c.Session.Settings, session.MaxCollected)
	if err != nil {
		return err
	}
	spec := c.Scenario.Table(side)
	spec.Name = c.tableNames()[side]
	var definitions, names []string
	var fields []datasource.BlockField
	for i, column := range input.Output() {
		name, t := column.Name, column.Type
		if slices.ContainsFunc(names, func(taken string) bool { return c.Session.Settings.SameName(taken, name) }) {
			name = expr.Fresh(name, names)
			c.note("copy.renamed", "table", spec.Name, "column", column.Name, "name", name)
		}
		// The form has no cells for these.
		lacksCells := t.IsNested() || t.Kind == table.YearMonth || t.Kind == table.Binary
		if lacksCells && c.isKey(column) {
			return fault.Unsupported("copy.nestedKey")
		} else if lacksCells {
			t, e.Rows.Columns[i] = table.StringType, asText(e.Rows.Columns[i])
			c.note("copy.asText", "column", name, "table", spec.Name)
		}
		definition := expr.QuoteIfNeeded(name) + " " + t.String()
		if !column.MayBeNull {
			definition += " not null"
		}
		definitions, names = append(definitions, definition), append(names, name)
		fields = append(fields, datasource.BlockField{Name: name, Type: t.String()})
		c.references[column.ID] = cmp.Or(c.references[column.ID], sparksql.Qualified(spec.Name, name))
	}
	isLarge := e.Rows.Rows*len(fields) > mostWritten
	if isLarge {
		c.Blocks[spec.Name] = block{fields, table.Encode(e.Rows.Types(), []table.Span{e.Rows.All()})}
	} else {
		spec.Schema, spec.Rows = strings.Join(definitions, ", "), expr.Map(exactCells(e.Rows), scenario.Scalars)
	}
	c.partition(spec, e.Result, isLarge)
	return nil
}

func (c *copier) partition(spec *scenario.Table, rows *exec.Result, isLarge bool) {
	sizes := rows.Partitions()
	count := min(max(len(sizes), 1), conf.MaxPartitions)
	if count != c.Session.Settings.Parallelism || isLarge {
		spec.Partitions = &count
	}
	cut := physical.ListBounds
	if isLarge {
		cut = table.EvenBounds
	}
	if rows.RowCount() > 0 && !slices.Equal(table.BoundsOf(sizes), cut(rows.RowCount(), count)) {
		c.note("copy.otherPartitions", "table", spec.Name)
	}
}

// exactCells writes a time in UTC where the session's clocks show it twice, and its text would mean the other.
func exactCells(rows table.Batch) [][]*string {
	cells := rows.Cells()
	for i, column := range rows.Columns {
		for row := 0; row < rows.Rows && column.Type.Zone != nil; row++ {
			instant, isPresent := column.Value(row).(int64)
			if zone := column.Type.Zone; isPresent && zone.Instant(zone.Local(instant)) != instant {
				*cells[row][i] = table.Format(table.TimestampType, instant) + "Z"
			}
		}
	}
	return cells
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

func (c *copier) note(id string, args ...any) { c.Notes = append(c.Notes, message.New(id, args...)) }

// matchPlan copies the hints, and makes up for the sizes of the script's tables, which typed tables do not have.
func (c *copier) matchPlan() {
	if c.acted == nil {
		return
	}
	q, err := c.Session.Plan(c.acted)
	if err != nil {
		return
	}
	// A plan that would not be Spark's is left out.
	if session.CheckShown(q) == nil {
		c.Plan = q.Physical.Explain()
	}
	join := diagnose.Operator(q.Physical.Root, c.origin.ID)
	if join == nil {
		return
	}
	c.Scenario.Left.Hint, c.Scenario.Right.Hint = join.Plan().Hints[plan.Left], join.Plan().Hints[plan.Right]
	switch built := c.Scenario.Table(join.Build); {
	case join.Type != c.node.Type:
		c.note("copy.narrowed", "join", join.Type.Words())
	case join.Strategy == physical.BroadcastHashJoin && !join.NullAware && built.Hint != plan.BroadcastHint:
		built.Hint = plan.BroadcastHint
		c.note("copy.broadcast", "table", built.Name)
	}
}
