package finding

// The checks, in the order that their findings are listed within a severity.
var (
	onKeys = []func(*exam){
		(*exam).textbookSalt,
		(*exam).notInNull,
		(*exam).casts,
		(*exam).ansiDiffers,
		(*exam).nearMisses,
		(*exam).charPadding,
		(*exam).zoneShiftsDay,
		(*exam).fanOut,
		(*exam).asOf,
		(*exam).udfInCondition,
		(*exam).collatedKey,
		(*exam).undoneOuterJoin,
		(*exam).paddedKey,
		(*exam).skew,
		(*exam).nullKeys,
		(*exam).everyPair,
		(*exam).ignoredHints,
		(*exam).couldBeAnti,
		(*exam).duplicateColumns,
		(*exam).couldBroadcast,
	}
	onPositions = []func(*exam){
		(*exam).unequalLayouts,
		(*exam).unequalCounts,
		(*exam).ties,
		(*exam).unpromisedOrder,
		(*exam).undoneOuterJoin,
		(*exam).duplicateColumns,
		(*exam).ignoredHints,
		(*exam).oneTask,
	}
	// These are for a query that failed while it ran.
	onFailedKeys      = []func(*exam){(*exam).casts, (*exam).fanOut, (*exam).everyPair}
	onFailedPositions = []func(*exam){(*exam).unequalCounts}
)

func (x *exam) checks() []func(*exam) {
	switch {
	case x.IsPositional() && x.Failure != nil:
		return onFailedPositions
	case x.Failure != nil:
		return onFailedKeys
	case x.IsPositional():
		return onPositions
	}
	return onKeys
}
