package function

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf8"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
)

func init() {
	Define("format_number", Definition{
		Traits: partial, Least: 2, Most: 2, Gives: text, Resolve: resolveFormatNumber, Kernel: RowByRow(formatNumber),
	})
	Define("format_string printf", Definition{
		Traits: expr.Traits{Nullable: func(call *expr.Expr) bool { return call.Args[0].Nullable() }},
		Least:  1, Most: Variadic, Gives: text,
		Resolve: func(call *expr.Expr) (*expr.Expr, error) { return call, Expect(call, 0, text) },
		Kernel:  RowByRow(formatString),
	})
}

func resolveFormatNumber(call *expr.Expr) (*expr.Expr, error) {
	if !call.Args[0].Type.IsNumeric() || !call.Args[1].Type.IsIntegral() {
		return nil, fault.Unsupported("function.formatNumberArguments")
	}
	return call, nil
}

// formatNumber rounds the exact value half to even, as Java's DecimalFormat does.
func formatNumber(call *expr.Expr, v []any) (any, error) {
	digits := int(v[1].(int64))
	number, isFloating := v[0].(float64)
	switch {
	case digits < 0:
		return nil, nil
	case isFloating && (math.IsNaN(number) || math.Abs(number) >= 1e15 || digits > 8):
		return nil, fault.Unsupported("function.formatNumberDigits",
			"number", fmt.Sprint(number), "digits", fmt.Sprint(digits))
	case isFloating:
		return grouped(strconv.FormatFloat(number, 'f', digits, 64)), nil
	}
	return grouped(toScale(table.Format(call.Args[0].Type, v[0]), digits, "bround")), nil
}

// toScale writes a decimal number with that many digits after the point, rounded by the named function.
func toScale(number string, digits int, rounding string) string {
	unscaled, scale, _ := table.SplitDecimal(number)
	if scale > digits {
		unscaled = RoundDecimal(unscaled, scale-digits, rounding)
	} else {
		unscaled.Mul(unscaled, table.Pow10(digits-scale))
	}
	sign := number[:len(number)-len(strings.TrimPrefix(number, "-"))]
	magnitude := fmt.Sprintf("%0*d", digits+1, unscaled.Abs(unscaled))
	return strings.TrimSuffix(sign+magnitude[:len(magnitude)-digits]+"."+magnitude[len(magnitude)-digits:], ".")
}

func grouped(number string) string {
	end, _, _ := strings.Cut(number, ".")
	for at := len(end) - 3; at > 0 && number[at-1] != '-'; at -= 3 {
		number = number[:at] + "," + number[at:]
	}
	return number
}

// formatString knows %s, %d and %f, with a width, a precision, and the flags for left, zeros and commas.
func formatString(call *expr.Expr, v []any) (any, error) {
	rest, isPresent := v[0].(string)
	if !isPresent {
		return nil, nil
	}
	var out strings.Builder
	for next := 1; ; {
		literal, after, found := strings.Cut(rest, "%")
		if out.WriteString(literal); !found {
			return out.String(), nil
		}
		verb := strings.TrimLeft(after, "-,.0123456789")
		switch {
		case strings.HasPrefix(after, "%"):
			out.WriteByte('%')
		case verb == "" || next >= len(v):
			return nil, fault.Unsupported("function.formatArguments", "format", v[0])
		default:
			field, ok := formatField(after[:len(after)-len(verb)], verb[0], call.Args[next].Type, v[next])
			if next++; !ok {
				return nil, fault.Unsupported("function.formatArguments", "format", v[0])
			}
			out.WriteString(field)
		}
		rest = verb[1:]
	}
}

func formatField(options string, verb byte, t table.Type, value any) (field string, ok bool) {
	sizes := strings.TrimLeft(options, "-,0")
	flags := options[:len(options)-len(sizes)]
	widthText, precisionText, hasPrecision := strings.Cut(sizes, ".")
	width, _ := strconv.Atoi(widthText)
	precision, _ := strconv.Atoi(precisionText)
	number, _ := value.(float64)
	switch field = table.Format(t, value); {
	case max(width, precision) > MaxText:
		return "", false
	case !hasPrecision &&
		(value == nil || verb == 's' && t.Kind <= table.String && strings.Trim(flags, "-") == ""):
		flags = strings.Trim(flags, ",0")
	case verb == 'd' && t.IsIntegral() && !hasPrecision:
	case verb == 'f' && t.IsFloating() && value != nil && number-number == 0:
		field = toScale(table.Format(double, number), map[bool]int{true: precision, false: 6}[hasPrecision], "round")
	default:
		return "", false
	}
	if strings.Contains(flags, ",") {
		field = grouped(field)
	}
	missing := max(0, width-utf8.RuneCountInString(field))
	switch unsigned := strings.TrimPrefix(field, "-"); {
	case strings.Contains(flags, "-"):
		return field + strings.Repeat(" ", missing), true
	case strings.Contains(flags, "0"):
		return field[:len(field)-len(unsigned)] + strings.Repeat("0", missing) + unsigned, true
	}
	return strings.Repeat(" ", missing) + field, true
}
