package analyze

import (
	"cmp"
	"slices"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/plan"
)

// scope is the columns that a name may mean. Each layer is searched only if those before it have no match. After
// them come the aliases of the same select list, and last the enclosing query.
type scope struct {
	layers []layer
	// alias finds an earlier item of the select list that is being resolved. It may be nil.
	alias func(name *expr.Expr) (*expr.Expr, error)
	// isClosed keeps the enclosing query out.
	isClosed bool
}

type layer struct {
	columns []*expr.Expr
	// hidden columns are reached by qualified names only.
	hidden bool
	// lenient passes over a name that means several columns, as if it meant none.
	lenient bool
}

// own is the inputs' columns, and hidden the keys that their joins by name have left out.
func (s scope) own() []*expr.Expr    { return s.layers[0].columns }
func (s scope) hidden() []*expr.Expr { return s.layers[1].columns }

func scopeOf(inputs ...plan.Node) scope {
	return scope{layers: []layer{
		{columns: slices.Concat(expr.Map(inputs, plan.Node.Output)...)},
		{columns: slices.Concat(expr.Map(inputs, hiddenColumns)...), hidden: true},
	}}
}

// visible is the scope of the calls that look only at a frame's own columns.
func visible(input plan.Node) scope {
	return scope{layers: []layer{{columns: input.Output()}, {}}, isClosed: true}
}

// deepScopeOf adds the columns that earlier projections left out, which filters and sorts may still use.
func deepScopeOf(input plan.Node) scope {
	s := scopeOf(input)
	for node := input; len(node.Children()) == 1 && !hidesInput(node); node = node.Children()[0] {
		columns := node.Children()[0].Output()
		if aggregate, groups := node.(*plan.Aggregate); groups {
			grouped := expr.Keep(columns, func(column *expr.Expr) bool { return column.In(aggregate.Keys) })
			s.layers = append(s.layers, layer{columns: grouped, lenient: true})
			break
		}
		s.layers = append(s.layers, layer{columns: columns, lenient: true})
	}
	return s
}

// hidesInput tells whether nothing below an operator can be reached from above it, but for its output.
func hidesInput(node plan.Node) bool {
	switch node.(type) {
	case *plan.SubqueryAlias, *plan.Distinct, *plan.Union, *plan.SetOperation, *plan.WithCTE, *plan.Expand:
		return true
	default:
		return plan.MakesColumns(node)
	}
}

// hiddenColumns lists the keys that joins by name have left out.
func hiddenColumns(node plan.Node) []*expr.Expr {
	switch node := node.(type) {
	case *plan.Project:
		if node.Hidden != nil {
			return node.Hidden
		}
	case *plan.Join:
		return plan.JoinOutput(node.Type, hiddenColumns(node.Left()), hiddenColumns(node.Right()))
	case *plan.Aggregate:
		return nil
	case *plan.Distinct:
		return hiddenColumns(node.Child)
	default:
	}
	if hidesInput(node) {
		return nil
	}
	return hiddenColumns(node.Children()[0])
}

// expose makes a node output the given columns too, wherever they can be passed up from below.
func expose(node plan.Node, columns []*expr.Expr) plan.Node {
	_, missing := expr.Split(columns, plan.OutputSet(node).Has)
	if plan.Is[*plan.Distinct](node) {
		// Only a hidden key gets past DISTINCT. As on Spark, rows that differ in it then count as different.
		missing = expr.Keep(missing, expr.IDs(hiddenColumns(node)).Has)
	} else if hidesInput(node) {
		return node
	}
	if len(missing) == 0 {
		return node
	}
	node = plan.MapChildren(node, func(child plan.Node) plan.Node { return expose(child, missing) })
	missing = expr.Unique(append(expr.Keep(hiddenColumns(node), expr.IDs(missing).Has), missing...))
	added := expr.Keep(missing, expr.IDs(plan.Inputs(node)).Has)
	switch node := node.(type) {
	case *plan.Project:
		if added != nil {
			return node.WithList(slices.Concat(node.List, added))
		}
	case *plan.Aggregate:
		if added != nil {
			return node.WithResults(slices.Concat(node.Results, added))
		}
	default:
	}
	return node
}

// exposing builds an operator that keeps its input's columns, on an input that also has those that a list needs.
func exposing(input plan.Node, list []*expr.Expr, build func(plan.Unary) plan.Node) plan.Node {
	wider := expose(input, expr.Columns(list...))
	if wider == input {
		return build(plan.Over(input))
	}
	return plan.NewProject(build(plan.Over(wider)), input.Output())
}

// longestQualifier is a catalog, a database and a table.
const longestQualifier = 3

// lookUp gives nil if nothing has that name. It reads as much of the name as it can as a qualifier.
func (a *Analyzer) lookUp(name *expr.Expr, l layer) (*expr.Expr, error) {
	for parts := min(len(name.Path)-1, longestQualifier); parts > 0 || parts == 0 && !l.hidden; parts-- {
		matches := a.qualifiedBy(a.called(l.columns, name.Path[parts]), name.Path[:parts])
		switch {
		case len(matches) == 0:
			continue
		case len(expr.IDs(matches)) > 1:
			return nil, errAmbiguous(name.Path, matches)
		}
		// The reference keeps the spelling that it was written in.
		column := *matches[0]
		column.Name, column.Place = name.Path[parts], name.Place
		return a.fieldsOf(&column, name.Path[parts+1:])
	}
	return nil, nil
}

func errAmbiguous(path []string, matches []*expr.Expr) error {
	candidates := table.Ascending(expr.Map(matches, qualifiedName))
	if candidates[0] == candidates[len(candidates)-1] {
		return fault.New("AMBIGUOUS_REFERENCE", "analyze.repeatedName",
			"name", expr.QuotePath(path), "columns", len(candidates))
	}
	return fault.New("AMBIGUOUS_REFERENCE", "analyze.ambiguousName", "name", expr.QuotePath(path), "meanings", candidates)
}

func (a *Analyzer) fieldsOf(holder *expr.Expr, path []string) (_ *expr.Expr, err error) {
	for i := 0; i < len(path) && err == nil; i++ {
		holder, err = function.Resolve(expr.Apply("getitem", holder, expr.Text(path[i])), a.mode())
	}
	return holder, err
}

func (a *Analyzer) called(columns []*expr.Expr, name string) []*expr.Expr {
	return expr.Keep(columns, func(column *expr.Expr) bool { return a.Settings.SameName(column.Name, name) })
}

// qualifiedBy keeps the columns whose qualifier ends in the given parts.
func (a *Analyzer) qualifiedBy(columns []*expr.Expr, qualifier []string) []*expr.Expr {
	return expr.Keep(columns, func(column *expr.Expr) bool {
		extra := len(column.Path) - len(qualifier)
		return extra >= 0 && slices.EqualFunc(column.Path[extra:], qualifier, a.Settings.SameName)
	})
}

func qualifiedName(column *expr.Expr) string {
	return expr.QuotePath(append(slices.Clip(column.Path), column.Name))
}

func (a *Analyzer) resolveName(name *expr.Expr, s scope) (*expr.Expr, error) {
	var ambiguity error
	for _, l := range s.layers {
		switch found, err := a.lookUp(name, l); {
		case l.lenient && hasCondition(err, "AMBIGUOUS_REFERENCE"):
			unresolved := *fault.From(err)
			unresolved.Condition = "UNRESOLVED_COLUMN.WITH_SUGGESTION"
			ambiguity = &unresolved
		case found != nil || err != nil:
			return found, fault.At(err, name.Place)
		}
	}
	if s.alias != nil {
		if found, err := s.alias(name); found != nil || err != nil {
			return found, fault.At(err, name.Place)
		}
	}
	if found := a.outerName(name, s); found != nil && ambiguity == nil {
		return found, nil
	}
	return nil, fault.At(cmp.Or(ambiguity, errUnresolved(name.Path, s.own())), name.Place)
}

func errUnresolved(path []string, columns []*expr.Expr) error {
	written := expr.QuotePath(path)
	if len(columns) == 0 {
		return fault.New("UNRESOLVED_COLUMN.WITHOUT_SUGGESTION", "analyze.noColumn", "column", written)
	}
	names := table.Sorted(expr.Map(columns, qualifiedName), func(a, b string) int {
		return cmp.Compare(editDistance(a, written), editDistance(b, written))
	})
	return fault.New("UNRESOLVED_COLUMN.WITH_SUGGESTION", "analyze.noColumnButNearest",
		"column", written, "nearest", names[:min(5, len(names))])
}

func editDistance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0]++
		for j := range len(b) {
			diagonal, row[j+1] = row[j+1], min(row[j]+1, row[j+1]+1, diagonal+int(table.Bit(a[i] != b[j])))
		}
	}
	return row[len(b)]
}
