package message

// And is worded as "a, b, and c". The platform words it, so it has no entry in the catalogue.
func And[T any](items []T) Message { return list("and", items) }

// Or is worded as "a, b, or c".
func Or[T any](items []T) Message { return list("or", items) }

func list(id string, items any) Message {
	return Message{ID: id, Args: map[string]any{"items": argument(items)}}
}

// Few names some items and counts the rest: "a, b and 7 more". It names a single further item instead of counting it.
func Few(items []string, named int) Message {
	if len(items) <= named+1 {
		return list("commas", items)
	}
	return New("list.andMore", "items", items[:named], "more", len(items)-named)
}

// Sentences puts whole sentences in a row, and skips those that are zero.
func Sentences(sentences ...Message) (all Message) {
	for _, next := range sentences {
		switch {
		case all.IsZero():
			all = next
		case !next.IsZero():
			all = New("list.sentences", "first", all, "next", next)
		}
	}
	return all
}
