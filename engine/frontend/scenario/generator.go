package scenario

import (
	"fmt"
	"math"
	"strconv"

	"joinlab/engine/data/conf"
	"joinlab/engine/data/fault"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/frame"
	"joinlab/engine/sql/parser"
)

// MaxGenerated is the most rows, and the most keys, of a generated table.
const MaxGenerated = 20_000_000

// Generator describes a seeded table of keys and row numbers.
type Generator struct {
	Rows      int      `json:"rows"`
	Keys      int      `json:"keys"`
	HotShare  float64  `json:"hotShare,omitempty"`
	Zipf      float64  `json:"zipf,omitempty"`
	NullShare float64  `json:"nullShare,omitempty"`
	MatchRate *float64 `json:"matchRate,omitempty"`
	Seed      int32    `json:"seed,omitempty"`
}

func (g *Generator) frame(input *frame.Table, settings conf.Settings) (*frame.Frame, error) {
	field := input.Side + ".generate"
	if err := g.check(field); err != nil {
		return nil, err
	}
	if input.Partitions == 0 {
		input.Partitions = settings.Parallelism
	}
	key, err := parser.Expression(g.keySQL(input.Side), field)
	if err != nil {
		return nil, err
	}
	numbers := frame.New(frame.Range{Table: input, Series: frame.Series{End: int64(g.Rows), Step: 1}}).In(field)
	return numbers.Select(key.As("key", 0), expr.Named("id").As(input.Name+"_id", 0)).Keep(input.Name, ""), nil
}

func (g *Generator) check(field string) error {
	isShare := func(share float64) bool { return share >= 0 && share <= 1 }
	switch {
	case g.Rows > MaxGenerated || g.Keys > MaxGenerated:
		return fault.In(fault.New(fault.LimitExceeded, "generator.tooLarge", "limit", MaxGenerated), field)
	case g.Rows < 0 || g.Keys < 1:
		return invalid(field, "generator.tooSmall")
	case !isShare(g.HotShare) || !isShare(g.NullShare) || g.MatchRate != nil && !isShare(*g.MatchRate):
		return invalid(field, "generator.badShare")
	case g.Zipf < 0 || g.Zipf > 10 || g.Zipf > 0 && g.HotShare > 0:
		return invalid(field, "generator.badZipf")
	}
	return nil
}

func double(number float64) string { return strconv.FormatFloat(number, 'g', -1, 64) + "D" }

// keySQL draws each choice from its own generator. Spark adds the partition to a seed, so the seeds lie far apart.
func (g *Generator) keySQL(side string) string {
	seed, unmatched := int64(g.Seed)*100_000, 1
	if side == "right" {
		seed, unmatched = seed+50_000, 2
	}
	draw := func() string {
		seed += 10_000
		return fmt.Sprintf("rand(%d)", seed)
	}
	key, cases := fmt.Sprintf("id %% %d", g.Keys), ""
	switch keys := float64(g.Keys + 1); {
	case g.Zipf == 1:
		key = fmt.Sprintf("floor(power(%d, %s)) - 1", g.Keys+1, draw())
	case g.Zipf > 0:
		// The inverse of a power law's distribution function. Its span is cut short of the end, so no key reaches Keys.
		span := math.Trunc((math.Pow(keys, 1-g.Zipf)-1)*1e9) / 1e9
		key = fmt.Sprintf("floor(power(%s * %s + 1, %s)) - 1", draw(), double(span), double(1/(1-g.Zipf)))
	case g.HotShare > 0 && g.Keys > 1:
		key = fmt.Sprintf("id %% %d + 1", g.Keys-1)
	}
	if g.NullShare > 0 {
		cases += fmt.Sprintf(" WHEN %s < %s THEN NULL", draw(), double(g.NullShare))
	}
	if g.MatchRate != nil && *g.MatchRate < 1 {
		// Negative keys: odd on the left and even on the right, so that they never meet.
		cases += fmt.Sprintf(" WHEN %s >= %s THEN id %% %d * -2 - %d", draw(), double(*g.MatchRate), g.Keys, unmatched)
	}
	if g.HotShare > 0 {
		cases += fmt.Sprintf(" WHEN %s < %s THEN 0", draw(), double(g.HotShare))
	}
	if cases == "" {
		return key
	}
	return "CASE" + cases + " ELSE " + key + " END"
}
