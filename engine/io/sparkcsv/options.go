package sparkcsv

import (
	"maps"
	"slices"
	"strings"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
)

// options has Spark's defaults.
type options struct {
	header, inferSchema, multiLine, trimLeft, trimRight bool
	sep, quote, escape, comment, lineSep                string
	nullValue, emptyValue, nanValue, positiveInf        string
	negativeInf, dateFormat, timestampFormat, mode      string
	encoding                                            string
	zone                                                *table.Zone
}

// ZoneOption names the zone of the timestamps that have none in the file.
const ZoneOption = "timezone"

// InZone adds the session's zone to some options, unless they name their own.
func InZone(given map[string]string, zone *table.Zone) map[string]string {
	all := map[string]string{ZoneOption: zone.String()}
	maps.Copy(all, given)
	return all
}

func parseOptions(given map[string]string) (options, error) {
	o := options{
		sep: ",", quote: `"`, escape: `\`,
		nanValue: "NaN", positiveInf: "Inf", negativeInf: "-Inf",
		mode: "permissive", encoding: "utf-8",
	}
	flags := map[string]*bool{
		"header": &o.header, "inferschema": &o.inferSchema, "multiline": &o.multiLine,
		"ignoreleadingwhitespace": &o.trimLeft, "ignoretrailingwhitespace": &o.trimRight,
	}
	texts := map[string]*string{
		"sep": &o.sep, "delimiter": &o.sep, "quote": &o.quote, "escape": &o.escape,
		"comment": &o.comment, "linesep": &o.lineSep,
		"nullvalue": &o.nullValue, "emptyvalue": &o.emptyValue,
		"nanvalue": &o.nanValue, "positiveinf": &o.positiveInf, "negativeinf": &o.negativeInf,
		"dateformat": &o.dateFormat, "timestampformat": &o.timestampFormat,
		"mode": &o.mode, "encoding": &o.encoding, "charset": &o.encoding,
	}
	for name, value := range given {
		switch key := strings.ToLower(name); {
		case flags[key] != nil && (strings.EqualFold(value, "true") || strings.EqualFold(value, "false")):
			*flags[key] = strings.EqualFold(value, "true")
		case key == ZoneOption && table.FindZone(value) != nil:
			o.zone = table.FindZone(value)
		case texts[key] != nil:
			*texts[key] = value
		default:
			return o, fault.Unsupported("csv.option", "name", name, "value", value)
		}
	}
	o.sep, o.mode = strings.ReplaceAll(o.sep, `\t`, "\t"), strings.ToLower(o.mode)
	o.encoding = strings.NewReplacer("-", "", "_", "").Replace(strings.ToLower(o.encoding))
	switch {
	case o.sep == "" || strings.Contains(o.sep, `\`),
		len(o.quote) > 1 || len(o.escape) > 1 || len(o.comment) > 1,
		o.lineSep != "" && o.lineSep != "\n":
		return o, fault.Unsupported("csv.specialCharacter")
	case o.mode != "permissive":
		// Which rows count as malformed depends on the columns that a query reads.
		return o, fault.Unsupported("csv.mode", "mode", strings.ToUpper(o.mode))
	case !slices.Contains([]string{"utf8", "iso88591"}, o.encoding):
		return o, fault.Unsupported("csv.encoding", "encoding", o.encoding)
	}
	return o, nil
}

// decode gives UTF-8, without a byte order mark.
func (o options) decode(content string) string {
	if o.encoding == "utf8" {
		return string([]rune(strings.TrimPrefix(content, "\ufeff")))
	}
	letters := make([]rune, len(content))
	for i := range letters {
		letters[i] = rune(content[i])
	}
	return string(letters)
}
