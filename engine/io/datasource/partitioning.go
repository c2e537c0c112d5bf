// Package datasource has Spark's rules for files of any format: where their lines start, and how the folders above
// them become columns.
package datasource

import (
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/message"
	"joinlab/engine/data/table"
)

// defaultPartition is how a folder's name spells NULL.
const defaultPartition = "__HIVE_DEFAULT_PARTITION__"

// Partitioning is what folders such as year=2024 say of the files in them.
type Partitioning struct {
	// Columns has the types that Spark infers.
	Columns table.Schema
	// written has each file's values as its folders spell them.
	written [][]string
}

// Discover finds the partition columns in the paths of a table's files, which must all have the same.
func Discover(paths []string) (*Partitioning, error) {
	p := &Partitioning{}
	var firstKeys []string
	for i, path := range paths {
		keys, values, err := parsePath(path)
		if i == 0 {
			firstKeys = keys
		}
		switch {
		case err != nil:
			return nil, err
		case !slices.EqualFunc(keys, firstKeys, strings.EqualFold):
			return nil, Misfit(paths[0], path, "files.otherPartitionKeys",
				"first", Listed(firstKeys), "second", Listed(keys))
		}
		p.written = append(p.written, values)
	}
	for place, key := range firstKeys {
		t := table.NullType
		for _, values := range p.written {
			t = widerType(t, inferType(values[place]))
		}
		p.Columns = append(p.Columns, table.Field{Name: key, Type: t, Nullable: true})
	}
	return p, nil
}

// Misfit is the error for two files that cannot be parts of one table. The message gives the reason.
func Misfit(first, second, id string, args ...any) error {
	reason := message.New(id, args...)
	return fault.New(fault.MalformedInput, "files.misfit", "first", first, "second", second, "reason", reason)
}

// Listed names the first few of some columns.
func Listed(names []string) message.Message {
	const named = 24
	if len(names) == 0 {
		return message.New("files.noColumns")
	}
	return message.Few(names, named)
}

// HasPlainFolder tells whether a path goes through a folder that is no partition, where Spark may not look.
func HasPlainFolder(path string) bool {
	return slices.ContainsFunc(folders(path), func(folder string) bool { return !strings.Contains(folder, "=") })
}

func folders(path string) []string {
	names := strings.Split(path, "/")
	return names[:len(names)-1]
}

func parsePath(path string) (keys, values []string, _ error) {
	for _, folder := range folders(path) {
		key, value, isPartition := strings.Cut(folder, "=")
		switch key = unescape(key); {
		case !isPartition:
			continue
		case key == "" || value == "":
			return nil, nil, fault.New(fault.MalformedInput, "files.incompleteFolder", "path", path, "folder", folder)
		case slices.ContainsFunc(keys, func(other string) bool { return strings.EqualFold(key, other) }):
			return nil, nil, fault.New(fault.MalformedInput, "files.repeatedKey", "path", path, "key", key)
		}
		keys, values = append(keys, key), append(values, value)
	}
	return keys, values, nil
}

// unescape reads %2F as one character. Unlike in a URL, each escape is a whole character and not a byte of one.
func unescape(name string) string {
	var out strings.Builder
	for i := 0; i < len(name); i++ {
		if name[i] == '%' && i+2 < len(name) {
			if code, err := strconv.ParseUint(name[i+1:i+3], 16, 8); err == nil {
				out.WriteRune(rune(code))
				i += 2
				continue
			}
		}
		out.WriteByte(name[i])
	}
	return out.String()
}

func inferType(written string) table.Type {
	fits := func(t table.Type, text string) bool {
		_, err := table.Parse(t, text)
		return err == nil
	}
	digitsAsZeros := func(r rune) rune {
		if '0' <= r && r <= '9' {
			return '0'
		}
		return r
	}
	const date, timestamp = "0000-00-00", "0000-00-00 00:00:00"
	shape, isBare := strings.Map(digitsAsZeros, unescape(written)), written == table.TrimControls(written)
	// Of the words for special numbers, Java knows only these.
	word := strings.TrimLeft(table.TrimControls(written), "+-")
	isNumber := word == "NaN" || word == "Infinity" || strings.ContainsAny(word, "0123456789")
	switch digits := wholeDigits(written); {
	case written == defaultPartition:
		return table.NullType
	case isBare && fits(table.IntType, written):
		return table.IntType
	case isBare && fits(table.LongType, written):
		return table.LongType
	case digits > 0 && digits <= table.MaxPrecision:
		return table.DecimalType(digits, 0)
	case isNumber && fits(table.DoubleType, written):
		return table.DoubleType
	case shape == date && fits(table.DateType, written):
		return table.DateType
	case (shape == timestamp || shape == timestamp+".0") && fits(table.TimestampType, unescape(written)):
		return table.TimestampType
	}
	return table.StringType
}

// wholeDigits is the precision of a number that is written with no decimal places, such as 1e3. Otherwise it is 0.
func wholeDigits(written string) int {
	mantissa, exponentText, hasExponent := strings.Cut(strings.ToLower(written), "e")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	exponent, err := strconv.ParseInt(exponentText, 10, 16)
	unscaled, isNumber := new(big.Int).SetString(whole+fraction, 10)
	if !isNumber || hasExponent && err != nil || int(exponent) < len(fraction) {
		return 0
	}
	return len(unscaled.Abs(unscaled).String()) + int(exponent) - len(fraction)
}

// widerType holds both types without loss, and is text where no other does.
func widerType(a, b table.Type) table.Type {
	if a.Kind > b.Kind {
		a, b = b, a
	}
	isPair := func(x, y table.Kind) bool { return a.Kind == x && b.Kind == y || a.Kind == y && b.Kind == x }
	digits := func(t table.Type) int {
		return map[table.Kind]int{table.Int: 10, table.Long: 20, table.Decimal: t.Precision}[t.Kind]
	}
	switch {
	case a.Kind == table.Null || a.Equal(b):
		return b
	case isPair(table.Int, table.Long):
		return table.LongType
	case isPair(table.Int, table.Double):
		return table.DoubleType
	case isPair(table.Date, table.Timestamp):
		return table.TimestampType
	case digits(a) > 0 && digits(b) > 0:
		return table.DecimalType(max(digits(a), digits(b)), 0)
	}
	return table.StringType
}

// Attach adds the partition columns, with the types that Columns now has, to rows that follow the order of the parts.
// A column that the files have too keeps its place, and takes the folders' values. It records the values in the file.
func (p *Partitioning) Attach(source *table.Source, sameName func(a, b string) bool) error {
	if p.Columns == nil {
		return nil
	}
	parts := source.File.Parts
	partOfRow := make([]int32, 0, source.Held.Rows)
	for i, part := range parts {
		for range part.Rows {
			partOfRow = append(partOfRow, int32(i))
		}
	}
	for place, field := range p.Columns {
		for i, values := range p.written {
			var value *string
			if values[place] != defaultPartition {
				value = new(unescape(values[place]))
			}
			parts[i].Values = append(parts[i].Values, value)
		}
		values, err := source.File.PartitionValues(place, field)
		if err != nil {
			return err
		}
		source.File.PartitionKeys = append(source.File.PartitionKeys, field.Name)
		at := slices.IndexFunc(source.Schema, func(other table.Field) bool { return sameName(field.Name, other.Name) })
		if at < 0 {
			source.Schema, source.Held = append(source.Schema, field), source.Held.Beside(values.Take(partOfRow))
		} else {
			source.Schema[at], source.Held.Columns[at] = field, values.Take(partOfRow)
		}
	}
	return nil
}

// Folder names the one for a partition value, with a slash after it. An empty text counts as NULL.
func Folder(key string, t table.Type, value any) (text *string, folder string) {
	if value == nil || value == "" {
		return nil, escape(key) + "=" + defaultPartition + "/"
	}
	text = new(table.Format(t, value))
	return text, escape(key) + "=" + escape(*text) + "/"
}

func escape(name string) string {
	var out []byte
	for _, c := range []byte(name) {
		if c < ' ' || strings.IndexByte("\"#%'*/:=?\\\x7f{[]^", c) >= 0 {
			out = fmt.Appendf(out, "%%%02X", c)
		} else {
			out = append(out, c)
		}
	}
	return string(out)
}
