// Package pyspark prints DataFrame calls as a whole script that PySpark 3.5 and 4 can run.
package pyspark

import (
	"maps"
	"slices"
	"strings"

	"joinlab/engine/data/table"
	"joinlab/engine/sql/frame"
)

// Options is what a script needs besides its calls.
type Options struct {
	// Settings are set on the session, by their real names.
	Settings map[string]string
	// PinsPartitions cuts every list into Parallelism partitions, whatever the reader's cores.
	PinsPartitions bool
	Parallelism    int
	// Remarks stand as comments above the result.
	Remarks []string
	// Assertions follow the result.
	Assertions []Assertion
}

// Assertion compares the row counts of two frames. A nil Expected has no rows.
type Assertion struct {
	Claim, Operator   string
	Counted, Expected *frame.Frame
}

// Script leaves its answer in a variable named result.
type Script struct {
	Text string
	// Lines says where each frame's own call is.
	Lines map[*frame.Frame]frame.Lines
	// Setup has the imports and the settings, and the making of each table, with the blank line that follows.
	Setup []frame.Lines
}

type statement struct {
	comment string
	code    code
	isSetup bool
}

// printer collects a script's statements, and what they turn out to need above them.
type printer struct {
	Options
	statements  []statement
	definitions []string
	imports     map[string][]string
	identifiers map[string]string
	taken       map[string]bool
	assigned    map[*frame.Frame]bool

	// resultAt is the place of the statement that assigns the result.
	resultAt int

	usesFunctions, hasVariableSyntax bool

	// These serve Line.
	given           map[*frame.Frame]string
	indexed         []string
	hasIndexedInSQL bool
}

func newPrinter(options Options) *printer {
	return &printer{
		Options: options, imports: map[string][]string{}, identifiers: map[string]string{}, taken: map[string]bool{},
		assigned: map[*frame.Frame]bool{},
	}
}

// Snippet writes just the statements that compute a result from tables which the reader has in their variables.
func Snippet(result *frame.Frame, tables []*frame.Frame) string {
	p := newPrinter(Options{})
	for _, input := range tables {
		p.assigned[input] = true
	}
	p.add(result.Comment, join(raw("result = "), p.calls(result)))
	p.resultAt = len(p.statements) - 1
	out := &page{places: map[*frame.Frame]frame.Lines{}}
	p.writeStatements(out)
	return strings.TrimSpace(strings.Join(out.lines, "\n"))
}

// Print writes the script that computes and shows a frame.
func Print(result *frame.Frame, options Options) Script {
	p := newPrinter(options)
	p.use("pyspark.sql", "SparkSession")
	// The tables come first, in the order of the page, whichever the join puts first.
	p.assignTable(result, "left")
	p.assignTable(result, "right")
	value := p.calls(result)
	p.add(strings.Join(append(slices.Clip(options.Remarks), result.Comment), " "), join(raw("result = "), value))

	p.resultAt = len(p.statements) - 1
	p.add("", raw("result.show()"))
	p.audit(result)

	out := &page{places: map[*frame.Frame]frame.Lines{}}
	p.writeImports(out)
	p.writeSession(out)
	out.setup = []frame.Lines{{1, len(out.lines)}}
	p.writeDefinitions(out)
	p.writeStatements(out)
	return Script{strings.Join(out.lines, "\n") + "\n", out.places, out.withGapsBelow(out.setup)}
}

// assignTable adds each assignment to a table's variable. Only the first, which creates the DataFrame, is setup.
func (p *printer) assignTable(result *frame.Frame, side string) {
	isFirst := true
	result.Walk(func(f *frame.Frame) {
		if source := f.FirstTable(); f.Variable != source.Name || source.Side != side {
			return
		}
		before := len(p.statements)
		p.input(f)
		for i := before; i < len(p.statements); i++ {
			p.statements[i].isSetup = isFirst
		}
		isFirst = false
	})
}

func (p *printer) audit(result *frame.Frame) {
	count := func(f *frame.Frame) code {
		switch f {
		case nil:
			return raw("0")
		case result:
			return raw("result.count()")
		}
		return p.input(f).dot("count")
	}
	for _, a := range p.Assertions {
		first := len(p.statements)
		test := code{shape: stacked, gap: " ", parts: []code{count(a.Counted),
			join(raw(a.Operator+" "), count(a.Expected))}}
		p.add("", join(raw("assert "), test))
		p.statements[first].comment = a.Claim + "."
	}
}

func (p *printer) add(comment string, c code) {
	p.statements = append(p.statements, statement{comment: comment, code: c})
}

func (p *printer) use(module string, names ...string) {
	p.imports[module] = append(p.imports[module], names...)
}

const importFunctions = "from pyspark.sql import functions as F"

func (p *printer) writeImports(out *page) {
	for _, module := range table.SortedKeys(p.imports) {
		if module == "pyspark.sql" && out.lines != nil {
			out.newLine("")
		}
		out.newLine("from " + module + " import " +
			strings.Join(slices.Compact(table.Ascending(p.imports[module])), ", "))
		if module == "pyspark.sql" && p.usesFunctions {
			out.newLine(importFunctions)
		}
	}
}

func (p *printer) writeSession(out *page) {
	out.lines = append(out.lines, "", "spark = SparkSession.builder.getOrCreate()")
	settings := maps.Clone(p.Settings)
	if p.hasVariableSyntax {
		settings["spark.sql.variable.substitute"] = "false"
	}
	for _, key := range table.SortedKeys(settings) {
		out.newLine("")
		out.draw(call("spark.conf.set", str(key), str(settings[key])), "", 0, false)
	}
}

func (p *printer) writeDefinitions(out *page) {
	for _, definition := range p.definitions {
		out.lines = append(out.lines, strings.Split("\n\n"+definition, "\n")...)
	}
	if p.definitions != nil {
		out.newLine("")
	}
}

// writeStatements leaves a blank line above each comment, and around each statement of several lines.
func (p *printer) writeStatements(out *page) {
	wantsGap := true
	for i, s := range p.statements {
		isLong := !(&page{lines: []string{""}}).fits(s.code, 0)
		followsRemark := i > 0 && p.statements[i-1].code.isEmpty()
		if !followsRemark && i != p.resultAt+1 &&
			(wantsGap || isLong || strings.TrimSpace(s.comment) != "" || i == p.resultAt) {
			out.newLine("")
		}
		first := len(out.lines) + 1
		if out.comment(s.comment); !s.code.isEmpty() {
			out.newLine("")
			out.draw(s.code, "", 0, false)
		}
		if s.isSetup {
			out.setup = append(out.setup, frame.Lines{first, len(out.lines)})
		}
		wantsGap = isLong
	}
}
