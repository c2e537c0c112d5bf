package sparkcsv

import (
	"cmp"
	"maps"
	"strings"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/jackson"
)

// Write gives the file that Spark would. Unlike its reader, its writer trims each value unless it is told not to.
func Write(schema table.Schema, rows table.Batch, given map[string]string) (content []byte, _ error) {
	all := map[string]string{"ignoreleadingwhitespace": "true", "ignoretrailingwhitespace": "true"}
	maps.Copy(all, given)
	quotesAll := strings.EqualFold(all["quoteall"], "true")
	delete(all, "quoteall")
	delete(all, "mode")
	o, err := parseOptions(all)
	switch {
	case err != nil:
		return nil, err
	case o.dateFormat != "" || o.timestampFormat != "" || o.encoding != "utf8" || o.quote == "":
		return nil, fault.Unsupported("csv.writeOption")
	}
	if _, isGiven := given["emptyvalue"]; !isGiven {
		o.emptyValue = `""`
	}
	line := func(cells []string) {
		if text := strings.Join(cells, o.sep); text != "" {
			content = append(append(content, text...), '\n')
		}
	}
	cells := make([]string, len(schema))
	if o.header {
		for i, field := range schema {
			cells[i] = o.spell(field.Name, quotesAll, i)
		}
		line(cells)
	}
	for row := range rows.Rows {
		for i, value := range expr.Map(rows.Columns, func(column *table.Column) any { return column.Value(row) }) {
			if cells[i] = o.nullValue; value != nil {
				cells[i] = o.spell(jackson.Scalar(schema[i].Type.In(o.zone), value), quotesAll, i)
			} else if quotesAll {
				cells[i] = o.quote + o.nullValue + o.quote
			}
		}
		line(cells)
	}
	return content, nil
}

func (o options) spell(text string, quotes bool, place int) string {
	if o.trimLeft {
		text = strings.TrimLeftFunc(text, isBlank)
	}
	if o.trimRight {
		text = strings.TrimRightFunc(text, isBlank)
	}
	looksLikeComment := place == 0 && strings.HasPrefix(text, cmp.Or(o.comment, "#"))
	switch {
	case text == "":
		return o.emptyValue
	case quotes || looksLikeComment || strings.ContainsAny(text, "\r\n"+o.quote) || strings.Contains(text, o.sep):
		return o.quote + strings.NewReplacer(o.quote, o.escape+o.quote, o.escape, o.escape+o.escape).Replace(text) + o.quote
	}
	return text
}
