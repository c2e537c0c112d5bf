package exec

import (
	"slices"

	"joinlab/engine/sql/physical"
)

// twin is a finished exchange, kept for any other that would move the same rows.
type twin struct {
	exchange physical.Exchange
	shuffle  *store
}

func (r *run) twinOf(exchange physical.Exchange) twin {
	if written := r.shuffles[exchange.ID()]; written != nil {
		return twin{exchange, written.forAnotherReader()}
	}
	return twin{exchange: exchange}
}

// forAnotherReader shares a store's rows. Each reader lets go of its own blocks once it has them.
func (s *store) forAnotherReader() *store {
	shared := *s
	shared.maps = slices.Clone(s.maps)
	return &shared
}

func (r *run) reuse(exchange physical.Exchange, first twin) {
	if first.shuffle == nil {
		rows := r.broadcasts[first.exchange.ID()]
		r.broadcasts[exchange.ID()], r.result.edges[exchange.ID()] = rows, &Edge{rows.Rows, rowBytes(rows)}
		return
	}
	r.keepShuffle(exchange, first.shuffle.forAnotherReader())
	r.result.Exchanges[exchange.ID()] = first.shuffle.partitionRows()
	r.result.edges[exchange.ID()] = &Edge{r.adapter.Shuffles[exchange.ID()].Rows, first.shuffle.bytes}
}
