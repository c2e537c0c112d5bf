package proof

import (
	"joinlab/engine/data/message"
	"joinlab/engine/diagnose/remedy"
)

// Offer is a remedy that a finding proposes, with what its button says.
type Offer struct {
	Label  message.Message
	Remedy remedy.Remedy
	// Fault tells the rows that it may change or remove.
	Fault Fault
	// IsFallback is set if it is of no use once an earlier offer has proved harmless.
	IsFallback bool
}

// Proven is an offer that has been run.
type Proven struct {
	Label  message.Message `json:"label"`
	Effect message.Message `json:"effect,omitzero"`
	Rows   *Effect         `json:"rows,omitempty"`
}

// Choose tries the offers in turn. The best is the first that is harmless, and may be nil. Each of the others says in
// its label how many rows it adds or removes. Try gives false for a remedy that cannot be written or fails.
func Choose[Fix any](offers []Offer, try func(Offer, *Proven) (Fix, Effect, bool)) (best *Fix, others []Fix) {
	for _, offer := range offers {
		if best != nil && offer.IsFallback {
			continue
		}
		proven := &Proven{Label: offer.Label}
		fix, effect, ok := try(offer, proven)
		if proven.Effect, proven.Rows = effect.Text(), &effect; !ok {
			continue
		}
		if best == nil && effect.IsHarmless() {
			best = &fix
			continue
		}
		if change := effect.After - effect.Before; !effect.failed && (change != 0 || !effect.IsHarmless()) {
			proven.Label = message.New("effect.label", "label", offer.Label, "removes", max(0, -change),
				"adds", max(0, change), "changes", max(effect.Lost, effect.False))
		}
		others = append(others, fix)
	}
	return best, others
}
