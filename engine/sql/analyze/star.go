package analyze

import (
	"slices"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
)

var errStrayStar = fault.New("INVALID_USAGE_OF_STAR_OR_REGEX", "analyze.misplacedStar")

func isStar(e *expr.Expr) bool { return e.Kind == expr.Star }

// hasStar overlooks count(*), whose star stands for no columns.
func hasStar(e *expr.Expr) bool {
	return isStar(e) || !e.Is("count") && slices.ContainsFunc(e.Args, hasStar)
}

// expandStar lists the columns that a star stands for, less those of * EXCEPT (a, b).
func (a *Analyzer) expandStar(star *expr.Expr, s scope) ([]*expr.Expr, error) {
	columns, err := a.starColumns(star, s)
	if hasCondition(err, "CANNOT_RESOLVE_STAR_EXPAND") && a.enclosing(s) != nil {
		if outer, problem := a.starColumns(star, a.enclosing(s).scope); problem == nil {
			columns, err = expr.Map(outer, func(e *expr.Expr) *expr.Expr { return e.Recast(expr.Column, expr.Outer) }), nil
		}
	}
	if err != nil || star.Args == nil {
		return columns, fault.At(err, star.Place)
	}
	unwanted, err := a.bindAll(star.Args, scope{layers: []layer{{columns: columns}, {}}, isClosed: true})
	return expr.Keep(columns, func(column *expr.Expr) bool {
		return !slices.ContainsFunc(unwanted, func(other *expr.Expr) bool { return other.Key() == column.Key() })
	}), err
}

// starColumns lists a table's columns, with its hidden keys first, or a struct's fields.
func (a *Analyzer) starColumns(star *expr.Expr, s scope) ([]*expr.Expr, error) {
	if star.Path == nil {
		return s.own(), nil
	}
	if columns := a.qualifiedBy(slices.Concat(s.hidden(), s.own()), star.Path); len(columns) > 0 {
		return columns, nil
	}
	switch holder, err := a.lookUp(star, s.layers[0]); {
	case err != nil:
		return nil, err
	case holder == nil:
		return nil, fault.New("CANNOT_RESOLVE_STAR_EXPAND", "analyze.noTableForStar", "table", expr.QuotePath(star.Path))
	case holder.Type.Kind != table.Struct:
		return nil, fault.New("_LEGACY_ERROR_TEMP_1050", "analyze.starOfColumn", "column", expr.QuotePath(star.Path))
	default:
		return expr.TryMap(holder.Type.Fields, func(field table.Field) (*expr.Expr, error) {
			value, err := a.fieldsOf(holder, []string{field.Name})
			if err != nil {
				return nil, err
			}
			return value.As(field.Name, a.NewID()), nil
		})
	}
}
