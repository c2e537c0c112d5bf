package function

import (
	"bytes"
	"encoding/binary"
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
	isPlain := isASCII(in)
	for row := range lengths {
		if lengths[row] = in.Offsets[row+1] - in.Offsets[row]; !isPlain {
			lengths[row] = int32(characters(in.At(row)))
		}
	}
	return table.NewColumn(call.Type, lengths, args[0].Valid()), nil
}

// isASCII is true of a column in which each byte is a character.
func isASCII(text table.Strings) bool {
	const highBits = 0x8080808080808080
	rest, seen := text.Bytes[text.Offsets[0]:text.Offsets[len(text.Offsets)-1]], uint64(0)
	for ; len(rest) >= 8; rest = rest[8:] {
		seen |= binary.LittleEndian.Uint64(rest)
	}
	for _, b := range rest {
		seen |= uint64(b)
	}
	return seen&highBits == 0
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
	cut := substring
	if isASCII(in) {
		cut = substringOfBytes
	}
	return buildText(args, func(out []byte, row int) []byte {
		return table.AppendText(out, cut(in.At(row), positions[row], lengths[row]))
	}), nil
}

func substringOfBytes(s string, position, length int64) string {
	size, start := int64(len(s)), max(position-1, 0)
	if position < 0 {
		start = size + position
	}
	from := min(max(start, 0), size)
	return s[from:max(from, min(start+length, size))]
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
	isPlain := isASCII(in) && isASCII(fillers)
	width, _ := call.Args[1].WholeNumber()
	if filler, _ := call.Args[2].Value.(string); isPlain && len(filler) == 1 && width > 0 && width <= widestPlainPadding {
		return table.NewStrings(padBytes(in, width, filler[0], padsLeft), args[0].Valid()), nil
	}
	padded := buildText(args, func(out []byte, row int) []byte {
		s, filler := in.At(row), fillers.At(row)
		missing, each := lengths[row]-int64(len(s)), int64(len(filler))
		if !isPlain {
			missing, each = lengths[row]-characters(s), characters(filler)
		}
		if missing <= 0 || each == 0 || err != nil {
			return table.AppendText(out, head(s, lengths[row]))
		}
		if missing > MaxText/utf8.UTFMax {
			if err = checkSize(missing / each * int64(len(filler))); err != nil {
				return out
			}
		}
		if !padsLeft {
			out, s = table.AppendText(out, s), ""
		}
		for ; missing > 0; missing -= each {
			out = table.AppendText(out, head(filler, missing))
		}
		return table.AppendText(out, s)
	})
	return padded, err
}

// widestPlainPadding keeps a batch of padded strings small.
const widestPlainPadding = 256

// padBytes fills the whole column first, and then writes each string into its place.
func padBytes(in table.Strings, width int, filler byte, padsLeft bool) table.Strings {
	rows := len(in.Offsets) - 1
	out := table.Strings{Offsets: make([]int32, rows+1), Bytes: bytes.Repeat([]byte{filler}, rows*width)}
	for row := range rows {
		s, start := in.At(row), row*width
		if s = s[:min(len(s), width)]; padsLeft {
			start += width - len(s)
		}
		table.AppendText(out.Bytes[:start], s)
		out.Offsets[row+1] = int32((row + 1) * width)
	}
	return out
}
