package scenario

import (
	"math"
	"strconv"
	"strings"

	"joinlab/engine/codegen/pyspark"
	"joinlab/engine/data/conf"
	"joinlab/engine/diagnose/graph"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/plan"
)

// ScaledCopy generates a small join with the type, the ratio of sizes and the skew of one that ran elsewhere.
// It is nil if those are not known.
func ScaledCopy(j *graph.Join) *Scenario {
	const largerRows, leastRows, mostRowsOut = 200_000, 10, 2_000_000
	if j.Counts == nil || j.How() == "" || len(j.Keys[plan.Left]) == 0 || j.RowsOut == nil ||
		j.RowsIn[plan.Left] == nil || j.RowsIn[plan.Right] == nil || min(*j.RowsIn[plan.Left], *j.RowsIn[plan.Right]) == 0 {
		return nil
	}
	in, out := [2]float64{float64(*j.RowsIn[plan.Left]), float64(*j.RowsIn[plan.Right])}, float64(*j.RowsOut)
	scale, keys := min(1, largerRows/max(in[0], in[1]), mostRowsOut/max(1, out)), min(in[0], in[1])
	straggler := j.Straggler()
	if straggler != nil {
		keys = in[straggler.Side.Other()]
	} else if out > in[0]+in[1] {
		keys = in[0] * in[1] / out
	}
	s := Scenario{Version: Version, Join: Join{How: new(j.How()), On: []string{"key"}}}
	for _, side := range plan.Sides {
		g := &Generator{Rows: max(leastRows, int(scale*in[side])), Keys: max(1, int(scale*keys))}
		if straggler != nil {
			g.Keys = max(leastRows, g.Keys)
		}
		if straggler != nil && side == straggler.Side {
			g.HotShare = math.Round(100*straggler.Share) / 100
		}
		*s.Table(side) = Table{Name: side.String() + "_side", Generate: g}
		if strings.Contains(j.Strategy, "Broadcast") && j.Build == side.String() {
			s.Table(side).Hint = plan.BroadcastHint
		}
	}
	// Spark would plan so small a join another way.
	return new(s.With(conf.ThresholdKey, "-1").With(conf.AdaptiveKey, "false").With(conf.PartitionsKey, "16"))
}

// SaltCode writes the salted join of two DataFrames called left and right, by the recipe that the form runs.
func SaltCode(salt graph.Salt) string {
	s := Scenario{Join: Join{How: new(salt.Join.How())}, Salt: &Salt{Side: salt.Side.String(), Buckets: salt.Buckets}}
	keys := salt.Join.KeyColumns()
	s.Join.joinOn(keys)
	// The log does not name the hot key. The recipe salts a stand-in, in whose place the code has the commonest key.
	var standIns []*string
	var swaps []string
	for part := range keys[plan.Left] {
		standIns = append(standIns, new(strconv.Itoa(900_000_000+part)))
		swaps = append(swaps, ") == "+*standIns[part], ").eqNullSafe(hot["+strconv.Itoa(part)+"])")
	}
	s.Salt.HotKeys = append(s.Salt.HotKeys, Scalars(standIns))
	for _, side := range plan.Sides {
		columns := expr.Map(keys[side], func(name string) string { return expr.Quote(name) + " bigint" })
		*s.Table(side) = Table{Name: side.String(), Schema: strings.Join(columns, ", ")}
	}
	program, err := Build(s, nil)
	if err == nil {
		_, err = program.Analyzer.Analyze(program.Result)
	}
	if err != nil {
		return ""
	}
	code := strings.NewReplacer(swaps...).Replace(pyspark.Snippet(program.Result, program.Tables[:]))
	if salt.Side == plan.Right && plan.JoinType(salt.Join.Type).IsExistence() {
		return code // It removes duplicates, and needs no key.
	}
	names := expr.Map(keys[salt.Side], func(name string) string { return pyspark.Quote(expr.QuoteIfNeeded(name)) })
	return "hot = " + salt.Side.String() + ".groupBy(" + strings.Join(names, ", ") +
		`).count().orderBy(F.desc("count")).first()` + "\n\n" + code
}
