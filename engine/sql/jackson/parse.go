// Package jackson reads and writes JSON as Spark does with the library of that name.
package jackson

import (
	"encoding/json"
	"strings"
)

// Kind says which fields of a Value are in use.
type Kind uint8

// The kinds of value.
const (
	Null Kind = iota
	Boolean
	Whole
	Fraction
	Text
	Array
	Object
)

// Value is some JSON. An object keeps its members in order, and any that repeat.
type Value struct {
	Kind Kind
	// Text has no quotes or escapes, and Source is as it was written.
	Text, Source string
	Keys         []string
	Items        []Value
}

const (
	maxDepth = 1000
	blanks   = " \t\r\n"
)

// IsBlank is true of a text that holds no JSON at all.
func IsBlank(text string) bool { return strings.TrimLeft(text, blanks) == "" }

// Parse reads the first value of a text. Unlike encoding/json, it takes single quotes, NaN and Infinity.
func Parse(text string) (_ Value, rest string, ok bool) {
	p := parser{rest: text}
	value := p.value(0)
	return value, p.rest, !p.failed
}

type parser struct {
	rest   string
	failed bool
}

func (p *parser) accept(sign string) (found bool) {
	p.rest, found = strings.CutPrefix(strings.TrimLeft(p.rest, blanks), sign)
	return found
}

func (p *parser) require(holds bool) { p.failed = p.failed || !holds }

func (p *parser) value(depth int) (v Value) {
	start := strings.TrimLeft(p.rest, blanks)
	switch p.require(depth < maxDepth); {
	case p.failed:
	case p.accept("["):
		v = p.members(Array, "]", depth)
	case p.accept("{"):
		v = p.members(Object, "}", depth)
	case p.accept(`"`), p.accept("'"):
		v = Value{Kind: Text, Text: p.quoted(start[0])}
	default:
		v = p.word()
	}
	v.Source = start[:len(start)-min(len(p.rest), len(start))]
	return v
}

func (p *parser) members(kind Kind, closing string, depth int) Value {
	v := Value{Kind: kind}
	for more := !p.accept(closing); more && !p.failed; {
		if kind == Object {
			key := p.value(depth + 1)
			p.require(key.Kind == Text && p.accept(":"))
			v.Keys = append(v.Keys, key.Text)
		}
		v.Items = append(v.Items, p.value(depth+1))
		if more = p.accept(","); !more {
			p.require(p.accept(closing))
		}
	}
	return v
}

func (p *parser) quoted(quote byte) (text string) {
	end := 0
	for ; end < len(p.rest) && p.rest[end] != quote; end++ {
		if p.require(p.rest[end] >= ' '); p.rest[end] == '\\' {
			end++
		}
	}
	if p.require(end < len(p.rest)); p.failed {
		return ""
	}
	if text, p.rest = p.rest[:end], p.rest[end+1:]; strings.Contains(text, `\`) {
		strict := strings.NewReplacer(`\\`, `\\`, `\"`, `\"`, `\'`, `'`, `"`, `\"`).Replace(text)
		p.require(json.Unmarshal([]byte(`"`+strict+`"`), &text) == nil)
	}
	return text
}

func (p *parser) word() Value {
	end := strings.IndexAny(p.rest, blanks+`,:[]{}"'`)
	if end < 0 {
		end = len(p.rest)
	}
	v := Value{Kind: Fraction, Text: p.rest[:end]}
	switch p.rest = p.rest[end:]; v.Text {
	case "null":
		v.Kind = Null
	case "true", "false":
		v.Kind = Boolean
	case "NaN", "Infinity", "+Infinity", "-Infinity":
	default:
		if p.require(json.Valid([]byte(v.Text))); !strings.ContainsAny(v.Text, ".eE") {
			v.Kind = Whole
		}
	}
	return v
}
