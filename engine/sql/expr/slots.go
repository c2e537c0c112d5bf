package expr

// Slots walks the fields in which an operator keeps expressions, so that each operator lists them only once, and
// reading and replacing them both follow from that list.
type Slots struct {
	// withOwn takes in the columns that the operator itself makes.
	withOwn, writes bool
	list            []*Expr
}

// Read lists an operator's expressions, and if asked its own columns too.
func Read(fields func(*Slots), withOwn bool) []*Expr {
	s := Slots{withOwn: withOwn}
	fields(&s)
	return s.list
}

// Write puts expressions into a copy of an operator, in the order that Read gave.
func Write(fields func(*Slots), withOwn bool, list []*Expr) {
	fields(&Slots{withOwn: withOwn, writes: true, list: list})
}

// One is a field with one expression, or nil.
func (s *Slots) One(field **Expr) {
	switch {
	case *field == nil:
	case s.writes:
		*field, s.list = s.list[0], s.list[1:]
	default:
		s.list = append(s.list, *field)
	}
}

// List is a field with several.
func (s *Slots) List(field *[]*Expr) {
	switch count := len(*field); {
	case count == 0:
	case s.writes:
		*field, s.list = s.list[:count:count], s.list[count:]
	default:
		s.list = append(s.list, *field...)
	}
}

// Own is a field with columns that the operator makes, and does not compute from its inputs.
func (s *Slots) Own(field *[]*Expr) {
	if s.withOwn {
		s.List(field)
	}
}

// OneOwn is Own for a field with one.
func (s *Slots) OneOwn(field **Expr) {
	if s.withOwn {
		s.One(field)
	}
}
