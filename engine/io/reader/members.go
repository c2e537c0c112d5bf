package reader

import "slices"

// member is a value within an object or a list, which has been found but not read.
type member struct {
	// name is empty within a list.
	name string
	at   int
	// opener is the first byte of the value.
	opener byte
}

// from gives a copy of the lexer that reads from another place.
func (l *lexer) from(at int) *lexer { return &lexer{document: l.document, at: at} }

// members lists what is in the brackets that come next, which must be well formed. Any other value has none.
func (l *lexer) members() (found []member) {
	if closerOf(l.peek()) == 0 {
		return nil
	}
	_ = l.each(func() error {
		name, _ := l.key()
		opener := l.peek()
		found = append(found, member{name, l.at, opener})
		_, _, err := l.value(0)
		return err
	})
	return found
}

func (l *lexer) textOf(m member) string {
	text, _, _ := l.from(m.at).value(0)
	return text
}

// textsIn gives the values of a list.
func (l *lexer) textsIn(list member) (texts []string) {
	if list.opener == '[' {
		texts, _ = l.from(list.at).arguments(0, true)
	}
	return texts
}

func memberNamed(members []member, name string) (found member, ok bool) {
	if at := slices.IndexFunc(members, func(m member) bool { return m.name == name }); at >= 0 {
		return members[at], true
	}
	return found, false
}

func namesOf(members []member) []string {
	names := make([]string, len(members))
	for i, m := range members {
		names[i] = m.name
	}
	return names
}

// differsFrom compares the kind of the value with the last one seen, and replaces that. NULL is of every kind.
func (m member) differsFrom(last *byte) bool {
	kind := m.opener
	switch {
	case kind == 'n' || kind == 'N':
		return false
	case kind == '-' || kind-'0' <= 9:
		kind = '0'
	case kind == 'f' || kind == 'F' || kind == 'T':
		kind = 't'
	}
	differs := *last != 0 && *last != kind
	*last = kind
	return differs
}
