package regex

import (
	"slices"
	"strconv"
	"strings"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/message"
)

// Limits on one pattern.
const (
	maxInstructions = 20_000
	maxGroups       = 50
)

// compiler reads a pattern from the front. After its first error the rest is empty.
type compiler struct {
	pattern, rest string
	ignoresCase   bool
	groups, loops int
	depth         int
	err           error
}

// Compile refuses the rarer parts of Java's syntax by name.
func Compile(pattern string) (*Pattern, error) {
	c := &compiler{pattern: pattern, rest: pattern, groups: 1}
	c.ignoresCase = c.accept("(?i)")
	program := c.alternatives()
	if c.rest != "" {
		c.invalid("regex.unopenedGroup")
	}
	slots := slices.Repeat([]int{-1}, 2*maxGroups+c.loops)
	return &Pattern{program: program, Groups: c.groups, matcher: matcher{slots: slots}}, c.err
}

func (c *compiler) fail(err error) {
	if c.rest = ""; c.err == nil {
		c.err = err
	}
}

func (c *compiler) invalid(id string, args ...any) {
	c.fail(fault.New("INVALID_PARAMETER_VALUE.PATTERN", "regex.invalid", "pattern", c.pattern,
		"problem", message.New(id, args...)))
}

func (c *compiler) unsupported(id string, args ...any) {
	c.fail(fault.Unsupported("regex.featureInPattern", "feature", message.New(id, args...), "pattern", c.pattern))
}

func (c *compiler) accept(text string) (found bool) {
	c.rest, found = strings.CutPrefix(c.rest, text)
	return found
}

func (c *compiler) alternatives() (program []instruction) {
	for c.rest != "" && c.rest[0] != '|' && c.rest[0] != ')' {
		if program = append(program, c.quantified(c.atom())...); len(program) > maxInstructions {
			c.unsupported("regex.tooManyRepeats")
		}
	}
	if !c.accept("|") {
		return program
	}
	others := c.alternatives()
	return slices.Concat(
		[]instruction{{op: fork, distance: len(program) + 1}}, program,
		[]instruction{{op: jump, distance: len(others)}}, others,
	)
}

func (c *compiler) atom() []instruction {
	switch {
	case c.accept("("):
		return c.group()
	case c.accept("["):
		return taking(c.class())
	case c.accept("^"), c.accept(`\A`):
		return []instruction{{op: begin}}
	case c.accept("."):
		return taking(func(r rune) bool { return !isLineBreak(r) })
	case strings.IndexByte("*+?{", c.rest[0]) >= 0:
		c.invalid("regex.nothingToRepeat", "quantifier", c.rest[:1])
		return nil
	case len(c.rest) > 1 && c.rest[0] == '\\' && c.rest[1] >= '1' && c.rest[1] <= '9' && !c.ignoresCase:
		group := int(c.rest[1] - '0')
		c.rest = c.rest[2:]
		return []instruction{{op: repeat, slot: group}}
	}
	for _, anchor := range anchors {
		if c.accept(anchor.spelling) {
			return []instruction{{op: assert, holds: anchor.holds}}
		}
	}
	r, test := c.character()
	if test == nil {
		test = c.between(r, r)
	}
	return taking(test)
}

var enclosures = map[string]instruction{
	"?=": {op: ahead}, "?!": {op: ahead, negated: true},
	"?<=": {op: behind}, "?<!": {op: behind, negated: true},
	"?>": {op: atomic},
}

func (c *compiler) group() []instruction {
	if c.depth++; c.depth > maxGroups || c.groups == maxGroups {
		c.unsupported("regex.tooManyGroups")
	}
	defer func() {
		if c.depth--; !c.accept(")") {
			c.invalid("regex.unclosedGroup")
		}
	}()
	for opening, enclosure := range enclosures {
		if c.accept(opening) {
			enclosure.body = c.alternatives()
			isUnbounded := func(in instruction) bool { return in.distance < 0 || in.op >= repeat }
			if enclosure.op == behind && slices.ContainsFunc(enclosure.body, isUnbounded) {
				c.unsupported("regex.openLookbehind")
			}
			return []instruction{enclosure}
		}
	}
	if c.accept("?:") {
		return c.alternatives()
	}
	if c.accept("?") {
		c.unsupported("regex.namedGroupOrFlag")
	}
	slot := 2 * min(c.groups, maxGroups-1)
	c.groups++
	return slices.Concat(
		[]instruction{{op: save, slot: slot}}, c.alternatives(), []instruction{{op: save, slot: slot + 1}},
	)
}

// bounds reads a quantifier. Most is -1 for any number.
func (c *compiler) bounds() (least, most int, found bool) {
	switch {
	case c.accept("*"):
		return 0, -1, true
	case c.accept("+"):
		return 1, -1, true
	case c.accept("?"):
		return 0, 1, true
	case !c.accept("{"):
		return 1, 1, false
	}
	inside, rest, closed := strings.Cut(c.rest, "}")
	low, high, hasComma := strings.Cut(inside, ",")
	least, err := strconv.Atoi(low)
	if most = least; high != "" && err == nil {
		most, err = strconv.Atoi(high)
	}
	if c.rest = rest; err != nil || !closed || least < 0 || most < least {
		c.invalid("regex.notCount", "text", "{"+inside)
		return 1, 1, false
	}
	if hasComma && high == "" {
		most = -1
	}
	return least, most, true
}

func (c *compiler) quantified(body []instruction) []instruction {
	least, most, found := c.bounds()
	if !found {
		return body
	}
	if max(least, most) > maxInstructions/(len(body)+1) {
		c.unsupported("regex.tooManyRepeats")
		return nil
	}
	lazy := c.accept("?")
	program := slices.Repeat(body, least)
	for left := most - least; left > 0; left-- {
		program = slices.Concat(program, []instruction{{op: fork, lazy: lazy, distance: left*(len(body)+1) - 1}}, body)
	}
	if most < 0 && !lazy && len(body) == 1 && body[0].op == take {
		program = append(program, instruction{op: takeMany, set: body[0].set})
	} else if most < 0 {
		// A round that takes nothing ends the loop.
		slot := 2*maxGroups + c.loops
		c.loops++
		program = slices.Concat(program,
			[]instruction{{op: fork, lazy: lazy, distance: len(body) + 3}, {op: save, slot: slot}}, body,
			[]instruction{{op: progress, slot: slot, distance: 1}, {op: jump, distance: -len(body) - 4}})
	}
	if !lazy && c.accept("+") {
		return []instruction{{op: atomic, body: program}}
	}
	return program
}
