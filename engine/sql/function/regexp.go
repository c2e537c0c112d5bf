package function

import (
	"slices"
	"strings"
	"unicode/utf8"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/regex"
)

func init() {
	Define("rlike regexp regexp_like", Definition{
		Traits: printed(strict, inCapitals), Takes: types(text, text), Gives: boolean,
		Kernel: WithMatches(1, func(found Matches, _ []any) (any, error) { return len(found.All) > 0, nil }),
	})
	Define("regexp_replace", Definition{
		Traits: strict, Takes: types(text, text, text, integer), Defaults: []*expr.Expr{expr.Integer(1)}, Gives: text,
		Kernel: WithMatches(-1, replaceMatches),
	})
	Define("regexp_extract", Definition{
		Traits: strict, Takes: types(text, text, integer), Defaults: []*expr.Expr{expr.Integer(1)}, Gives: text,
		Kernel: WithMatches(1, extractGroup),
	})
	Define("split", Definition{
		Traits: strict, Takes: types(text, text, integer), Defaults: []*expr.Expr{expr.Integer(-1)},
		Gives: table.ArrayType(text, false), Kernel: splitAll,
	})
}

// Matches is where a pattern was found in a text.
type Matches struct {
	Text []rune
	All  []regex.Match
	// ascii is the text, if each of its characters is a byte.
	ascii string
}

// Group is the text of one group of a match, which is empty if it took no part.
func (m Matches) Group(match regex.Match, group int) string {
	return m.between(max(0, match[2*group]), max(0, match[2*group+1]))
}

// between counts in characters.
func (m Matches) between(from, to int) string {
	if m.ascii != "" {
		return m.ascii[from:to]
	}
	return string(m.Text[from:to])
}

// read keeps the memory of the text before.
func (m *Matches) read(text string) {
	m.Text, m.ascii = slices.Grow(m.Text[:0], len(text))[:len(text)], text
	var seen byte
	for i := range m.Text {
		m.Text[i], seen = rune(text[i]), seen|text[i]
	}
	if seen >= utf8.RuneSelf {
		m.Text, m.ascii = []rune(text), ""
	}
}

// WithMatches finds the second argument in the first, up to that many times or, if most is negative, everywhere.
func WithMatches(most int, compute func(found Matches, values []any) (any, error)) Kernel {
	return func(call *expr.Expr, args []*table.Column, rows int) (*table.Column, error) {
		var found Matches
		return compiling(regex.Compile, func(_ *expr.Expr, pattern *regex.Pattern, values []any) (_ any, err error) {
			found.read(values[0].(string))
			if found.All, err = pattern.FindAll(found.Text, most); err != nil {
				return nil, err
			}
			return compute(found, values)
		})(call, args, rows)
	}
}

func replaceMatches(found Matches, v []any) (any, error) {
	replacement := v[2].(string)
	if v[3] != int64(1) {
		return nil, fault.Unsupported("function.replaceFromPosition")
	}
	if len(found.All) == 0 && found.ascii != "" {
		return v[0], nil
	}
	out, copied := make([]byte, 0, 64), 0
	for _, match := range found.All {
		out, copied = table.AppendText(out, found.between(copied, match[0])), match[1]
		for i := 0; i < len(replacement); i++ {
			switch next := replacement[i+1:]; {
			case replacement[i] == '\\' && next != "":
				out, i = append(out, next[0]), i+1
			case replacement[i] == '$' && next != "" && int(next[0]-'0') < min(10, len(match)/2):
				out, i = append(out, found.Group(match, int(next[0]-'0'))...), i+1
			case replacement[i] == '$' || replacement[i] == '\\':
				return nil, fault.New("INVALID_REGEXP_REPLACE", "function.badReplacement", "replacement", replacement)
			default:
				out = append(out, replacement[i])
			}
		}
	}
	return string(table.AppendText(out, found.between(copied, len(found.Text)))), nil
}

func extractGroup(found Matches, v []any) (any, error) {
	switch wanted := int(v[2].(int64)); {
	case len(found.All) == 0:
		return "", nil
	case wanted < 0 || wanted >= len(found.All[0])/2:
		return nil, fault.New("INVALID_PARAMETER_VALUE.REGEX_GROUP_INDEX", "function.noGroup", "group", wanted)
	default:
		return found.Group(found.All[0], wanted), nil
	}
}

// splitAll needs no matcher for a pattern of plain characters, or of one escaped mark, as most are.
func splitAll(call *expr.Expr, args []*table.Column, rows int) (*table.Column, error) {
	const marks = `\^$.|?*+()[]{}`
	separator, _ := call.Args[1].Value.(string)
	isPlain := separator != "" && !strings.ContainsAny(separator, marks)
	if len(separator) == 2 && separator[0] == '\\' && strings.Contains(marks, separator[1:]) {
		separator, isPlain = separator[1:], true
	}
	if limit, isKnown := call.Args[2].WholeNumber(); !isPlain || !isKnown || limit > 0 {
		return WithMatches(-1, split)(call, args, rows)
	}
	in, offsets, count := args[0].Strings(), make([]int32, rows+1), int32(0)
	parts := table.NewBuilder(text, rows)
	for row := range rows {
		for rest, hasMore := in.At(row), true; hasMore; count++ {
			var part string
			part, rest, hasMore = strings.Cut(rest, separator)
			parts.AppendString(part)
		}
		offsets[row+1] = count
	}
	return table.NewArrays(call.Type, offsets, parts.Finish(), args[0].Valid()), nil
}

func split(found Matches, v []any) (any, error) {
	parts, start, limit := []any{}, 0, int(v[2].(int64))
	for _, match := range found.All {
		isPastLastLetter := v[1] == "" && match[0] == len(found.Text)
		if match[1] > 0 && len(parts)+1 != limit && !isPastLastLetter {
			parts, start = append(parts, found.between(start, match[0])), match[1]
		}
	}
	return append(parts, found.between(start, len(found.Text))), nil
}
