package function

import (
	"joinlab/engine/data/fault"
	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
)

func init() {
	Define("from_utc_timestamp to_utc_timestamp", Definition{
		Traits: strict, Takes: types(timestamp, text), Gives: timestamp,
		Kernel: compiling(zoneNamed, func(call *expr.Expr, zone *table.Zone, v []any) (any, error) {
			if call.Name == "to_utc_timestamp" {
				return zone.Instant(v[0].(int64)), nil
			}
			return zone.Local(v[0].(int64)), nil
		}),
	})
	Define("convert_timezone", Definition{
		Traits: strict, Least: 2, Most: 3, Gives: localTime, Resolve: resolveConvertZone,
		Kernel: compiling(zoneNamed, func(_ *expr.Expr, target *table.Zone, v []any) (any, error) {
			source, err := zoneNamed(v[0].(string))
			return target.Local(source.Instant(v[2].(int64))), err
		}),
	})
	Define("current_timezone", Definition{Resolve: func(call *expr.Expr) (*expr.Expr, error) {
		return currentZone(call), nil
	}})
}

func currentZone(call *expr.Expr) *expr.Expr {
	return Replaceable("current_timezone()", expr.Text(call.Zone.String()))
}

func zoneNamed(name string) (*table.Zone, error) {
	if zone := table.FindZone(name); zone != nil {
		return zone, nil
	}
	failure := fault.New("INVALID_TIMEZONE", "conf.unknownZone", "zone", name)
	failure.Exception = "DateTimeException"
	return nil, failure
}

func resolveConvertZone(call *expr.Expr) (*expr.Expr, error) {
	if len(call.Args) == 2 {
		call.Args = append([]*expr.Expr{currentZone(call)}, call.Args...)
	}
	for place, wanted := range types(text, text, localTime) {
		if err := Expect(call, place, wanted); err != nil {
			return nil, err
		}
	}
	return call, nil
}
