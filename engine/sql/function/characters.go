package function

import (
	"strings"
	"unicode/utf8"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
)

// The functions here measure text in characters.

// MaxText is the longest string, in bytes, that padding or repeating may make.
const MaxText = 1 << 20

func length(call *expr.Expr, args []*table.Column, rows int) (*table.Column, error) {
	in, lengths := args[0].Strings(), make([]int32, rows)
	for row := range lengths {
		lengths[row] = int32(characters(in.At(row)))
	}
	return table.NewColumn(call.Type, lengths, args[0].Valid()), nil
}

func characters(s string) (count int64) {
	for i := range len(s) {
		count += int64(table.Bit(utf8.RuneStart(s[i])))
	}
	return count
}

// head is the first characters of a string, or all that it has.
func head(s string, count int64) string {
	if count >= int64(len(s)) {
		return s
	}
	for i := range len(s) {
		if count -= int64(table.Bit(utf8.RuneStart(s[i]))); count < 0 {
			return s[:i]
		}
	}
	return s
}

func substrings(_ *expr.Expr, args []*table.Column, _ int) (*table.Column, error) {
	in, positions, lengths := args[0].Strings(), Int64s(args[1]), Int64s(args[2])
	return buildText(args, func(out []byte, row int) []byte {
		return append(out, substring(in.At(row), positions[row], lengths[row])...)
	}), nil
}

// substring counts from 1, or from the end if the position is negative.
func substring(s string, position, length int64) string {
	start := max(position-1, 0)
	if position < 0 {
		start = characters(s) + position
	}
	return head(s[len(head(s, start)):], length+min(start, 0))
}

func checkSize(bytes int64) error {
	if bytes > MaxText {
		return fault.New(fault.LimitExceeded, "function.textTooLong", "limit", MaxText)
	}
	return nil
}

func repeat(s string, times int64) (string, error) {
	if err := checkSize(times * int64(len(s))); err != nil {
		return "", err
	}
	return strings.Repeat(s, int(max(times, 0))), nil
}

func pad(call *expr.Expr, args []*table.Column, _ int) (_ *table.Column, err error) {
	in, lengths, fillers, padsLeft := args[0].Strings(), Int64s(args[1]), args[2].Strings(), call.Name == "lpad"
	padded := buildText(args, func(out []byte, row int) []byte {
		s, filler := in.At(row), fillers.At(row)
		missing, each := lengths[row]-characters(s), characters(filler)
		if missing <= 0 || each == 0 || err != nil {
			return append(out, head(s, lengths[row])...)
		}
		if err = checkSize(missing / each * int64(len(filler))); err != nil {
			return out
		}
		if !padsLeft {
			out, s = append(out, s...), ""
		}
		for ; missing > each; missing -= each {
			out = append(out, filler...)
		}
		return append(append(out, head(filler, missing)...), s...)
	})
	return padded, err
}
