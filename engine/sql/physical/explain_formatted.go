package physical

import (
	"fmt"
	"slices"
	"strings"

	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/tree"
)

// ExplainFormatted is explain("formatted") of a plan that has not run: a tree of numbered operators, then the fields
// of each, and then the same for each subquery.
func (p *Plan) ExplainFormatted() string {
	f := &formatter{numbers: map[int]int{}}
	uses := subqueryUses(p.Root)
	f.number(p)
	for _, use := range uses {
		if !Of(use.subquery).IsReused {
			f.number(Of(use.subquery).Plan)
		}
	}
	f.out.WriteString(heading)
	f.write(p)
	for i, use := range uses {
		if i == 0 {
			f.out.WriteString("\n===== Subqueries =====\n\n")
		}
		fmt.Fprintf(&f.out, "Subquery:%d Hosting operator id = %d Hosting Expression = %s\n",
			i+1, f.numbers[use.host.ID()], use.subquery)
		if !Of(use.subquery).IsReused {
			f.write(Of(use.subquery).Plan)
		}
		f.out.WriteString("\n")
	}
	return f.out.String() + "\n"
}

type subqueryUse struct {
	host     Node
	subquery *expr.Expr
}

// subqueryUses goes from the top. Each subquery is followed by those within it.
func subqueryUses(root Node) (uses []subqueryUse) {
	for _, host := range CollectShown[Node](root) {
		for _, subquery := range Subqueries(host) {
			if uses = append(uses, subqueryUse{host, subquery}); !Of(subquery).IsReused {
				uses = append(uses, subqueryUses(Of(subquery).Root)...)
			}
		}
	}
	return uses
}

type formatter struct {
	out strings.Builder
	// numbers has that of each node by its id, and that of an AdaptiveSparkPlan under the negative id of its root.
	numbers map[int]int
	// written has the plans whose fields have been written.
	written []*Plan
}

func fromLeaves(node Node) (nodes []Node) {
	for _, child := range Shown(node) {
		nodes = append(nodes, fromLeaves(child)...)
	}
	return append(nodes, node)
}

func (f *formatter) number(query *Plan) {
	ids := expr.Map(fromLeaves(query.Root), Node.ID)
	if query.IsAdaptive {
		ids = append(ids, -query.Root.ID())
	}
	for _, id := range ids {
		if f.numbers[id] == 0 {
			f.numbers[id] = len(f.numbers) + 1
		}
	}
}

func (f *formatter) write(query *Plan) {
	var codegen map[int]int
	if !query.IsAdaptive {
		codegen = numberCodegenStages(query.Root)
	}
	lines, adaptive := f.lines(query.Root, codegen), f.numbers[-query.Root.ID()]
	if query.IsAdaptive {
		lines = tree.Over(fmt.Sprintf("AdaptiveSparkPlan (%d)", adaptive), lines)
	}
	if f.out.WriteString(lines.String() + "\n"); slices.Contains(f.written, query) {
		return
	}
	f.written = append(f.written, query)
	labels := codegenLabels(query.Root, codegen)
	for _, node := range fromLeaves(query.Root) {
		title, fields := titleOf(node), fieldsOf(node)
		if original := Reused(node); original != nil {
			title += fmt.Sprintf(" [Reuses operator id: %d]", f.numbers[original.ID()])
		} else if stage := labels[node.ID()]; stage > 0 {
			title += fmt.Sprintf(" [codegen id : %d]", stage)
		}
		f.block(f.numbers[node.ID()], title, fields...)
	}
	if query.IsAdaptive {
		f.block(adaptive, "AdaptiveSparkPlan", listField("Output", query.Root.Output()), "Arguments: isFinalPlan=false")
	}
}

// codegenLabels has the codegen id that Spark prints for each node. It is that of the last stage that a walk from the
// top has entered, and is not put back on the way up. So a join's right side can lack its id, or have another.
func codegenLabels(root Node, stages map[int]int) map[int]int {
	labels, current := map[int]int{}, 0
	var walk func(node Node, above int)
	walk = func(node Node, above int) {
		stage := stages[node.ID()]
		if stage != above {
			current = stage
		}
		labels[node.ID()] = current
		for _, child := range Shown(node) {
			walk(child, stage)
		}
	}
	walk(root, 0)
	return labels
}

func (f *formatter) block(number int, title string, fields ...string) {
	fmt.Fprintf(&f.out, "\n(%d) %s\n", number, strings.Join(append([]string{title}, fields...), "\n"))
}

func (f *formatter) lines(node Node, codegen map[int]int) tree.Line {
	text := titleOf(node)
	if join, isJoin := node.(*Join); isJoin {
		text = join.summary()
	}
	if codegen[node.ID()] > 0 {
		text = "* " + text
	}
	children := expr.Map(Shown(node), func(child Node) tree.Line { return f.lines(child, codegen) })
	return tree.Over(fmt.Sprintf("%s (%d)", text, f.numbers[node.ID()]), children...)
}

func titleOf(node Node) string {
	if scan, isFile := node.(*FileScan); isFile {
		return scan.title()
	}
	name, _ := node.Describe()
	return name
}

// fieldsOf gives an operator's own fields if it has any, and otherwise its columns and the arguments of its line.
func fieldsOf(node Node) (fields []string) {
	if own, hasOwn := node.(interface{ fields() []string }); hasOwn {
		return own.fields()
	}
	switch children := node.Children(); {
	case Reused(node) != nil:
		return []string{listField("Output", node.Output())}
	case len(children) == 0:
		fields = append(fields, listField("Output", node.Output()))
	case len(children) == 1:
		fields = append(fields, listField("Input", children[0].Output()))
	}
	if _, detail := node.Describe(); detail != "" {
		fields = append(fields, "Arguments:"+detail)
	}
	return fields
}

func listField(label string, list []*expr.Expr) string {
	return textsField(label, expr.Map(withBuffers(list), (*expr.Expr).String))
}

func textsField(label string, texts []string) string {
	if len(texts) == 0 {
		return label + ": []"
	}
	return fmt.Sprintf("%s [%d]: [%s]", label, len(texts), strings.Join(texts, ", "))
}
