package pyspark

import (
	"strings"
	"unicode/utf8"

	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
)

// width is PEP 8's longest line.
const width = 79

const indentation = "    "

type shape uint8

const (
	// joined parts follow each other, and only break within themselves.
	joined shape = iota
	// bracketed parts stand between commas, after the text and before the closer.
	bracketed
	// stacked parts may each take a line, inside parentheses: the calls of a chain, or operands.
	stacked
)

// code is Python that is not yet cut into lines.
type code struct {
	shape        shape
	text, closer string
	parts        []code
	// gap stands between stacked parts that share a line.
	gap string
	// tall gives each part a line, even if they would fit on one.
	tall   bool
	origin *frame.Frame
}

func raw(text string) code { return code{text: text} }

func join(parts ...code) code { return code{parts: parts} }

func call(name string, args ...code) code {
	return code{shape: bracketed, text: name + "(", closer: ")", parts: args}
}

func list(items ...code) code { return code{shape: bracketed, text: "[", closer: "]", parts: items} }

func keyword(name string, value code) code { return join(raw(name+"="), value) }

func (c code) isEmpty() bool { return c.text == "" && c.parts == nil }

func (c code) isChain() bool { return c.shape == stacked && c.gap == "" }

// dot calls a method.
func (c code) dot(method string, args ...code) code { return c.then(call("."+method, args...)) }

func (c code) then(link code) code {
	if c.isChain() {
		return code{shape: stacked, parts: append(c.parts[:len(c.parts):len(c.parts)], link)}
	}
	return code{shape: stacked, parts: []code{c, link}}
}

func (c code) flat() string {
	gap := c.gap
	if c.shape == bracketed {
		gap = ", "
	}
	return c.text + strings.Join(expr.Map(c.parts, code.flat), gap) + c.closer
}

// leaves is the room that is left after the code, on one line. It stops counting below 0.
func (c *code) leaves(room int) int {
	gap := len(c.gap)
	if c.shape == bracketed {
		gap = len(", ")
	}
	room -= utf8.RuneCountInString(c.text) + len(c.closer) + gap*max(0, len(c.parts)-1)
	for i := 0; i < len(c.parts) && room >= 0; i++ {
		room = c.parts[i].leaves(room)
	}
	if c.tall {
		return -1
	}
	return room
}

// page cuts code into lines, and notes where each frame's code lands.
type page struct {
	lines  []string
	places map[*frame.Frame]frame.Lines
	setup  []frame.Lines
}

func (p *page) write(text string) { p.lines[len(p.lines)-1] += text }

func (p *page) newLine(indent string) { p.lines = append(p.lines, indent) }

func (p *page) fits(c code, tail int) bool {
	return c.leaves(width-tail-utf8.RuneCountInString(p.lines[len(p.lines)-1])) >= 0
}

// draw writes code that tail more characters will follow. Enclosed says that it has lines to itself, inside brackets.
func (p *page) draw(c code, indent string, tail int, enclosed bool) {
	first := len(p.lines)
	switch {
	case p.fits(c, tail) || len(c.parts) == 0:
		p.write(c.flat())
		p.place(c, frame.Lines{first, first})
	case c.shape == bracketed:
		p.drawBrackets(c, indent)
	case c.shape == joined || c.isChain() && len(c.parts) == 2:
		for i, part := range c.parts {
			if i < len(c.parts)-1 {
				p.draw(part, indent, len(c.parts[i+1].text), false)
			} else {
				p.draw(part, indent, tail, false)
			}
		}
	case enclosed:
		p.drawStack(c, indent)
	default:
		p.drawBrackets(code{text: "(", closer: ")", parts: []code{c}}, indent)
	}
	if c.origin != nil {
		p.places[c.origin] = frame.Lines{first, len(p.lines)}
	}
}

func (p *page) place(c code, lines frame.Lines) {
	if c.origin != nil {
		p.places[c.origin] = lines
	}
	for _, part := range c.parts {
		p.place(part, lines)
	}
}

func (p *page) drawBrackets(c code, indent string) {
	p.write(c.text)
	inner := indent + indentation
	p.newLine(inner)
	if together := (code{shape: bracketed, parts: c.parts, tall: c.tall}); c.text != "[" && p.fits(together, 0) {
		p.draw(together, inner, 0, true)
	} else {
		comma := ","
		if len(c.parts) == 1 && c.text != "[" && c.text != "{" {
			comma = ""
		}
		for i, part := range c.parts {
			if i > 0 {
				p.newLine(inner)
			}
			p.draw(part, inner, len(comma), true)
			p.write(comma)
		}
	}
	p.newLine(indent)
	p.write(c.closer)
}

func (p *page) drawStack(c code, indent string) {
	for i, part := range c.parts {
		// A bare name keeps its first call beside it.
		if i > 1 || i == 1 && (!c.isChain() || len(c.parts[0].parts) > 0) {
			p.newLine(indent)
		}
		p.draw(part, indent, 0, false)
	}
}

// withGapsBelow extends each part over the blank lines that follow it.
func (p *page) withGapsBelow(parts []frame.Lines) []frame.Lines {
	return expr.Map(parts, func(part frame.Lines) frame.Lines {
		for p.lines[part[1]] == "" {
			part[1]++
		}
		return part
	})
}

// comment writes text as lines of comment. Whatever could end a line becomes a space.
func (p *page) comment(text string) {
	for i, word := range strings.FieldsFunc(text, isHidden) {
		if i == 0 || !p.fits(raw(" "+word), 0) {
			p.newLine("#")
		}
		p.write(" " + word)
	}
}
