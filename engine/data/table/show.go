package table

import (
	"fmt"
	"strings"
	"unicode/utf16"
)

var showEscapes = strings.NewReplacer(
	"\n", `\n`, "\t", `\t`, "\r", `\r`, "\b", `\b`, "\f", `\f`, "\v", `\v`, "\a", `\a`,
)

// Show prints rows as DataFrame.show does. A truncate of 0 keeps cells whole; more says that rows were left out.
func Show(schema Schema, rows Batch, truncate int, more bool) string {
	grid := make([][]string, rows.Rows+1)
	widths := make([]int, len(schema))
	for i, field := range schema {
		grid[0] = append(grid[0], showEscapes.Replace(field.Name))
		for row := range rows.Rows {
			grid[row+1] = append(grid[row+1], ShowCell(field.Type, rows.Columns[i].Value(row), truncate))
		}
		widths[i] = 3
		for _, line := range grid {
			widths[i] = max(widths[i], DisplayWidth(line[i]))
		}
	}
	dashes := make([]string, len(widths))
	for i, width := range widths {
		dashes[i] = strings.Repeat("-", width)
	}
	border := "+" + strings.Join(dashes, "+") + "+\n"

	var out strings.Builder
	out.WriteString(border)
	for row, line := range grid {
		for i, cell := range line {
			padding := strings.Repeat(" ", widths[i]-DisplayWidth(cell))
			if line[i] = cell + padding; truncate > 0 {
				line[i] = padding + cell
			}
		}
		out.WriteString("|" + strings.Join(line, "|") + "|\n")
		if row == 0 {
			out.WriteString(border)
		}
	}
	out.WriteString(border)
	if more {
		out.WriteString("only showing top " + Count(rows.Rows, "row"))
	}
	return out.String()
}

// Count puts a number before a regular noun.
func Count(number int, noun string) string {
	if number == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", number, noun)
}

// ShowCell is one cell of show(), escaped and cut.
func ShowCell(t Type, value any, truncate int) string {
	text := showEscapes.Replace(Display(t, value))
	units := utf16.Encode([]rune(text))
	if truncate <= 0 || len(units) <= truncate {
		return text
	}
	ellipsis := ""
	if truncate >= 4 {
		truncate, ellipsis = truncate-3, "..."
	}
	if last := &units[truncate-1]; *last&0xfc00 == 0xd800 {
		*last = '?'
	}
	return string(utf16.Decode(units[:truncate])) + ellipsis
}

var wideRanges = [][2]rune{
	{0x1100, 0x115f}, {0x2e80, 0xa4cf}, {0xac00, 0xd7a3}, {0xf900, 0xfaff},
	{0xfe10, 0xfe19}, {0xfe30, 0xfe6f}, {0xff00, 0xff60}, {0xffe0, 0xffe6}, {0x10000, 0x10ffff},
}

// DisplayWidth is the columns that show() allows for text.
func DisplayWidth(text string) (width int) {
	for _, r := range text {
		width++
		for _, wide := range wideRanges {
			width += int(Bit(r >= wide[0] && r <= wide[1]))
		}
	}
	return width
}

// Tree is what printSchema prints.
func (s Schema) Tree() string {
	var out strings.Builder
	out.WriteString("root\n")
	s.writeTree(&out, " |", "nullable")
	return out.String()
}

func (s Schema) writeTree(out *strings.Builder, indent, flag string) {
	for _, field := range s {
		name := kinds[field.Type.Kind].tree
		if field.Type.Kind == Decimal || field.Type.IsInterval() || field.Type.Collation != "" {
			name = field.Type.String()
		}
		parts, nestedFlag, remark := field.Type.Fields, "nullable", fmt.Sprintf(" (%s = %t)", flag, field.Nullable)
		switch field.Type.Kind {
		case Map:
			parts, nestedFlag = parts[0].Type.Fields, "valueContainsNull"
		case Array:
			nestedFlag = "containsNull"
		default: // The fields of a struct keep the usual flag.
		}
		if flag == "valueContainsNull" && field.Name == "key" {
			remark = ""
		}
		fmt.Fprintf(out, "%s-- %s: %s%s\n", indent, showEscapes.Replace(field.Name), name, remark)
		parts.writeTree(out, indent+"    |", nestedFlag)
	}
}
