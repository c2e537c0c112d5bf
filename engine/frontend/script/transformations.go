package script

import (
	"slices"
	"strings"

	"joinlab/engine/data/fault"
	"joinlab/engine/sql/analyze"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
)

// The calls that give a DataFrame from others.
type (
	alias struct{ Name string }
	hint  struct {
		Name       string
		Parameters []column
	}
	selection   struct{ Columns []column }
	filter      struct{ Condition column }
	withColumns struct{ Aliases []column }
	rename      struct{ Existing, New []string }
	toDF        struct{ Names []string }
	drop        struct {
		Names   []string
		Columns []column
	}
	fillAll struct {
		Value  column
		Subset []string
	}
	fillColumns struct{ Columns, Values []column }
	dropna      struct {
		Columns []column
		Least   int
	}
	replace struct {
		Old, New []column
		Subset   []string
	}
	dropDuplicates struct{ Subset []string }
	// aggregate may have rollup or cube as its Grouping.
	aggregate struct {
		Keys, Aggregates []column
		Grouping         string
	}
	pivot struct {
		Keys, Values, Aggregates []column
		Column                   column
	}
	sort struct {
		Keys             []column
		WithinPartitions bool
	}
	limit       struct{ Count int64 }
	offset      struct{ Count int64 }
	repartition struct {
		Count *int
		Keys  []column
	}
	sample     struct{ frame.Sampling }
	checkpoint struct{}
	coalesce   struct{ Count int }
	join       struct {
		How        string
		Using      []string
		Conditions []column
		// Variables has the script's names for the two inputs.
		Variables [2]variable
	}
	// lateralJoin names its Right apart from its inputs, since that may have outer() columns.
	lateralJoin struct {
		Right      int
		How        string
		Conditions []column
	}
	setOperation struct {
		Operator frame.SetOperator
		All      bool
	}
	unionByName struct{ AllowsMissing bool }
)

func (a alias) call(*request) frame.Call       { return frame.Alias{Name: a.Name} }
func (s selection) call(r *request) frame.Call { return frame.Select{List: r.columns(s.Columns)} }
func (f filter) call(r *request) frame.Call    { return frame.Where{Condition: r.column(f.Condition)} }
func (n rename) call(*request) frame.Call      { return frame.Rename{From: n.Existing, To: n.New} }
func (t toDF) call(*request) frame.Call        { return frame.ToDF{Names: t.Names} }
func (l limit) call(*request) frame.Call       { return frame.Limit{Count: expr.Integer(l.Count)} }
func (o offset) call(*request) frame.Call      { return frame.Offset{Count: expr.Integer(o.Count)} }

func (h hint) call(r *request) frame.Call {
	return frame.Hint{Name: h.Name, Parameters: r.columns(h.Parameters)}
}

func (w withColumns) call(r *request) frame.Call {
	return frame.WithColumns{Aliases: r.columns(w.Aliases)}
}

func (d drop) call(r *request) frame.Call {
	// A star stands for no column here.
	isStar := func(c column) bool { return c.Kind == "all" || c.Kind == "name" && strings.HasSuffix(c.Name, "*") }
	return frame.Drop{Names: d.Names, Columns: r.columns(slices.DeleteFunc(d.Columns, isStar))}
}

func (f fillAll) call(r *request) frame.Call {
	return frame.FillAll{Value: r.column(f.Value), Among: r.names(f.Subset)}
}

func (f fillColumns) call(r *request) frame.Call {
	return frame.FillNa{Columns: r.columns(f.Columns), Values: r.columns(f.Values)}
}

func (d dropna) call(r *request) frame.Call {
	if len(d.Columns) == 0 {
		return frame.Where{Condition: expr.Bool(d.Least <= 0)}
	}
	return frame.DropNa{Columns: r.columns(d.Columns), Least: new(max(d.Least, 0))}
}

func (p replace) call(r *request) frame.Call {
	return frame.Replace{Old: r.columns(p.Old), New: r.columns(p.New), Among: r.names(p.Subset)}
}

func (d dropDuplicates) call(*request) frame.Call { return frame.DropDuplicates{Names: d.Subset} }

func (a aggregate) call(r *request) frame.Call {
	keys := r.columns(a.Keys)
	if slices.ContainsFunc(keys, expr.OfKind(expr.Star)) {
		r.fail(fault.New("INVALID_USAGE_OF_STAR_OR_REGEX", "script.starAsGroupingKey"))
	}
	results := slices.Concat(keys, r.columns(a.Aggregates))
	if a.Grouping != "" {
		keys = []*expr.Expr{expr.Apply(a.Grouping, keys...)}
	}
	return frame.Aggregate{Keys: keys, Results: results}
}

func (p pivot) call(r *request) frame.Call {
	return frame.Pivot{
		Keys: r.columns(p.Keys), Column: r.column(p.Column), Values: r.columns(p.Values), Aggregates: r.columns(p.Aggregates),
	}
}

func (s sort) call(r *request) frame.Call {
	keys := expr.Map(r.columns(s.Keys), func(key *expr.Expr) *expr.Expr {
		if key.Has(expr.Star) {
			r.fail(fault.New("INVALID_USAGE_OF_STAR_OR_REGEX", "script.starInSortKey"))
		}
		if key.Kind == expr.Order {
			return key
		}
		return key.Ascending()
	})
	return frame.Sort{Keys: keys, WithinPartitions: s.WithinPartitions}
}

func (p repartition) call(r *request) frame.Call {
	call := frame.Repartition{Keys: r.columns(p.Keys)}
	if p.Count != nil {
		call.Count = *p.Count
		r.fail(analyze.CheckPartitions(call.Count))
	}
	return call
}

func (c coalesce) call(r *request) frame.Call {
	r.fail(analyze.CheckPartitions(c.Count))
	return frame.Coalesce{Count: c.Count}
}

func (s sample) call(*request) frame.Call { return frame.Sample{Sampling: s.Sampling} }

func (checkpoint) call(r *request) frame.Call {
	if r.isLazy() {
		r.fail(errLazy)
		return nil
	}
	rows, err := r.Checkpoint(r.input())
	r.fail(err)
	return frame.Checkpoint{Table: rows}
}

func (j join) call(r *request) frame.Call {
	return frame.Join{How: j.How, Using: j.Using, Condition: r.allOf(j.Conditions)}
}

func (j lateralJoin) open(r *request) (*frame.Frame, error) {
	if r.isLazy() {
		return nil, errLazy
	}
	call := frame.LateralJoin{How: j.How, Condition: r.allOf(j.Conditions)}
	return r.inputs[0].Then(call, r.dataFrames[j.Right].Frame), nil
}

func (s setOperation) call(*request) frame.Call {
	return frame.SetOperation{Operator: s.Operator, All: s.All, Flattens: true}
}

func (u unionByName) call(*request) frame.Call {
	return frame.UnionByName{AllowsMissing: u.AllowsMissing}
}
