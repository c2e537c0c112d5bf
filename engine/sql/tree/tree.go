// Package tree draws plans as explain() does.
package tree

import (
	"slices"
	"strings"
)

// Line is one operator, with those below it.
type Line struct {
	Text string
	// Inner has the plans of its subqueries, which are drawn before its children.
	Inner, Children []Line
	// Sections take the place of children under an adaptive plan that has run. Each has a heading over one plan.
	Sections []Line
}

// Over puts a line above others.
func Over(text string, children ...Line) Line { return Line{Text: text, Children: children} }

func (l Line) String() string {
	var out strings.Builder
	l.draw(&out, "", "", "")
	return out.String()
}

// draw starts each line with a margin, and then this one with its lead, and those below it with their rails.
func (l Line) draw(out *strings.Builder, margin, lead, rails string) {
	out.WriteString(margin + lead + l.Text + "\n")
	if len(l.Children) > 0 {
		drawAll(out, l.Inner, margin, rails+":  ")
	} else {
		drawAll(out, l.Inner, margin, rails+"   ")
	}
	drawAll(out, l.Children, margin, rails)
	for _, section := range l.Sections {
		indent := strings.Repeat(" ", len(rails))
		out.WriteString(indent + "+- == " + section.Text + " ==\n")
		section.Children[0].draw(out, indent+"   ", "", "")
	}
}

func drawAll(out *strings.Builder, lines []Line, margin, rails string) {
	for i, line := range lines {
		if i < len(lines)-1 {
			line.draw(out, margin, rails+":- ", rails+":  ")
		} else {
			line.draw(out, margin, rails+"+- ", rails+"   ")
		}
	}
}

// Words writes an operator's name, and then between commas those of its arguments that are not empty.
func Words(name string, arguments ...string) string {
	return strings.TrimSuffix(name+" "+Arguments(arguments...), " ")
}

// Arguments leaves out empty texts and empty lists, as Spark does.
func Arguments(arguments ...string) string {
	isEmpty := func(argument string) bool { return argument == "" || argument == "[]" }
	return strings.Join(slices.DeleteFunc(arguments, isEmpty), ", ")
}
