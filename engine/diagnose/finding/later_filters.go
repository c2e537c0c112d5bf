package finding

// AboutFilters lists only the findings that a filter after the join gives rise to.
func AboutFilters(subject Subject) []*Finding {
	x := &exam{Subject: subject}
	x.undoneOuterJoin()
	x.couldBeAnti()
	return x.found
}
