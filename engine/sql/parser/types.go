package parser

import (
	"slices"
	"strconv"
	"strings"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/message"
	"joinlab/engine/data/table"
)

// Schema parses DDL such as "id bigint not null, name string".
func Schema(source, field string) (table.Schema, error) {
	return parse(source, field, func(p *parser) table.Schema {
		if p.sees("struct", "<") {
			return p.dataType().Fields
		}
		return list(p, (*parser).column)
	})
}

// Type parses one type.
func Type(source string) (table.Type, error) { return parse(source, "", (*parser).dataType) }

// column takes a name in any script, since generated code puts it in backquotes.
func (p *parser) column() table.Field {
	if !p.seesName() {
		p.expected(message.New("parser.wanted.columnName"))
	}
	name := p.next().text
	p.accept(":")
	return table.Field{Name: name, Type: p.dataType(), Nullable: !p.accept("not", "null")}
}

var (
	typeSynonyms = map[string]string{"real": "float", "dec": "decimal", "numeric": "decimal", "timestamp_ltz": "timestamp"}
	missingTypes = []string{"binary", "interval", "timestamp_ntz", "time", "variant", "char", "character", "varchar"}
)

func (p *parser) dataType() table.Type {
	defer p.restore(p.depth)
	p.deepen()
	if p.peek().kind != word {
		p.expected(message.New("parser.wanted.type"))
	}
	name := strings.ToLower(p.next().text)
	if synonym, ok := typeSynonyms[name]; ok {
		name = synonym
	}
	kind, known := table.KindNamed(name)
	switch {
	case slices.Contains(missingTypes, name):
		p.fail(fault.Unsupported("parser.type", "type", name))
	case !known:
		p.fail(fault.New("UNSUPPORTED_DATATYPE", "parser.unknownType", "type", name))
	case kind == table.Decimal:
		return p.decimalType()
	case kind == table.Array:
		p.expect("<")
		defer p.expect(">")
		return table.ArrayType(p.dataType(), true)
	case kind == table.Map:
		p.expect("<")
		defer p.expect(">")
		key := p.dataType()
		p.expect(",")
		return table.MapType(key, table.Field{Type: p.dataType(), Nullable: true})
	case kind == table.Struct:
		p.expect("<")
		defer p.expect(">")
		return table.Type{Kind: table.Struct, Fields: list(p, (*parser).column)}
	}
	return table.Type{Kind: kind}
}

func (p *parser) decimalType() table.Type {
	precision, scale := 10, 0
	if p.accept("(") {
		if precision = p.wholeNumber(); p.accept(",") {
			scale = p.wholeNumber()
		}
		p.expect(")")
	}
	return p.checkedDecimal(precision, scale)
}

func (p *parser) checkedDecimal(precision, scale int) table.Type {
	switch {
	case precision > table.MaxPrecision:
		p.fail(fault.New("DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION", "parser.precisionTooLarge",
			"limit", table.MaxPrecision, "precision", precision))
	case scale > precision:
		p.fail(fault.New("_LEGACY_ERROR_TEMP_1228", "parser.scaleAbovePrecision",
			"scale", scale, "precision", precision))
	case precision == 0:
		p.fail(fault.Unsupported("parser.decimalWithoutDigits"))
	default:
		return table.DecimalType(precision, scale)
	}
	return table.DecimalType(1, 0)
}

func (p *parser) wholeNumber() int {
	value, err := strconv.Atoi(p.peek().text)
	if p.peek().kind != number || err != nil {
		p.expected(message.New("parser.wanted.wholeNumber"))
	}
	p.next()
	return value
}
