package expr

import "joinlab/engine/data/fault"

// The limits of one expression, once every operand that it uses twice is written out twice.
const (
	// MaxParts counts operators and columns. Long lists of literals are common and cheap, so ten count as one.
	MaxParts = 20_000
	// MaxHeight keeps a walk of the tree within the stack of a browser's worker.
	MaxHeight = 1_000
)

const literalsPerPart = 10

// CheckSize refuses an expression that is past a limit. Its own work is within them too.
func (e *Expr) CheckSize() error {
	room := MaxParts * literalsPerPart
	switch height, _ := e.measure(&room, 1); {
	case room < 0:
		return fault.New(fault.LimitExceeded, "expr.tooManyParts", "limit", MaxParts)
	case height > MaxHeight:
		return fault.New(fault.LimitExceeded, "expr.tooLongChain", "limit", MaxHeight)
	}
	return nil
}

// Height is the longest path to a leaf. ANDs and ORs count as one chain, which the optimiser may make of them.
func (e *Expr) Height() int {
	room := MaxParts * literalsPerPart
	height, _ := e.measure(&room, 1)
	return height
}

// measure gives the height, of which links are ANDs and ORs at the top. It stops where it is past a limit.
func (e *Expr) measure(room *int, depth int) (height, links int) {
	if *room--; e.Kind != Literal {
		*room -= literalsPerPart - 1
	}
	below := 0
	for i := 0; i < len(e.Args) && *room >= 0 && depth <= MaxHeight; i++ {
		argHeight, argLinks := e.Args[i].measure(room, depth+1)
		if !e.Is("and", "or") {
			argLinks = 0
		}
		below, links = max(below, argHeight-argLinks), links+argLinks
	}
	if e.Filter != nil {
		filterHeight, _ := e.Filter.measure(room, depth+1)
		below = max(below, filterHeight)
	}
	if !e.Is("and", "or") {
		return below + 1, 0
	}
	return below + links + 1, links + 1
}
