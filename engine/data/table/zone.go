package table

import (
	"cmp"
	"slices"
	"sort"
	"strings"
	"sync"
)

// Zone is a time zone. A nil one is UTC.
type Zone struct {
	name string
	// fixed is the seconds east of UTC, unless there are rules.
	fixed int64
	// rules give them for an instant in seconds. They are slow in a browser, so spans keeps their answers.
	rules func(instant int64) int64
	spans map[int64]span
}

// A span is a time so short that the offset changes at most once in it.
type span struct{ before, after, change int64 }

const (
	spanSeconds = 4 * SecondsPerDay
	mostSpans   = 1 << 17
)

// UTC is the zone of a session that names none.
var UTC = &Zone{name: "UTC"}

var (
	zonesLock sync.Mutex
	regions   = map[string]*Zone{}
)

// shortIDs has Java's old abbreviations, each before what it stands for.
var shortIDs = strings.Fields(`ACT Australia/Darwin AET Australia/Sydney AGT America/Argentina/Buenos_Aires
	ART Africa/Cairo AST America/Anchorage BET America/Sao_Paulo BST Asia/Dhaka CAT Africa/Harare CNT America/St_Johns
	CST America/Chicago CTT Asia/Shanghai EAT Africa/Addis_Ababa ECT Europe/Paris IET America/Indiana/Indianapolis
	IST Asia/Kolkata JST Asia/Tokyo MIT Pacific/Apia NET Asia/Yerevan NST Pacific/Auckland PLT Asia/Karachi
	PNT America/Phoenix PRT America/Puerto_Rico PST America/Los_Angeles SST Pacific/Guadalcanal VST Asia/Ho_Chi_Minh
	EST -05:00 MST -07:00 HST -10:00`)

// FindZone takes what Java's ZoneId does: a region, an offset or an old abbreviation. It gives nil for anything else.
func FindZone(name string) *Zone {
	meant := name
	if at := slices.Index(shortIDs, name); at >= 0 && at%2 == 0 {
		meant = shortIDs[at+1]
	}
	if zone := fixedZone(meant); zone != nil || meant == "" || meant[0] < 'A' || meant[0] > 'Z' {
		return zone
	}
	zonesLock.Lock()
	defer zonesLock.Unlock()
	if regions[name] == nil {
		if rules := loadRules(meant); rules != nil {
			regions[strings.Clone(name)] = &Zone{name: strings.Clone(name), rules: rules, spans: map[int64]span{}}
		}
	}
	return regions[name]
}

// fixedZone reads an offset such as +05:30 or GMT-8.
func fixedZone(name string) *Zone {
	if name == "UTC" {
		return UTC
	}
	offset := name
	for _, prefix := range []string{"Etc/UTC", "UTC", "GMT", "UT"} {
		if rest, found := strings.CutPrefix(name, prefix); found {
			offset = rest
			break
		}
	}
	if name == "Z" || name != "" && offset == "" {
		return &Zone{name: name}
	}
	negative, digits := cutSign(offset)
	parts := strings.Split(digits, ":")
	if len(parts) == 1 && (len(digits) == 4 || len(digits) == 6) {
		parts = []string{digits[:2], digits[2:4], (digits + "00")[4:6]}
	}
	seconds := 0
	for i, part := range parts {
		number, rest, ok := cutNumber(part, 1, 2)
		if !ok || rest != "" || i > 2 || number > 59 {
			return nil
		}
		seconds += number * [...]int{3600, 60, 1}[i]
	}
	if digits == offset || seconds > 18*3600 {
		return nil
	}
	if negative {
		seconds = -seconds
	}
	return &Zone{name: name, fixed: int64(seconds)}
}

// String is the name as it was given.
func (z *Zone) String() string { return cmp.Or(z, UTC).name }

// IsUTC tells whether the zone's clocks always show UTC.
func (z *Zone) IsUTC() bool { return z == nil || z.rules == nil && z.fixed == 0 }

// offset is how far the clocks are ahead of UTC at an instant, both in microseconds.
func (z *Zone) offset(instant int64) int64 {
	if z == nil {
		return 0
	} else if z.rules == nil {
		return z.fixed * MicrosPerSecond
	}
	second := FloorDiv(instant, MicrosPerSecond)
	start := FloorDiv(second, spanSeconds) * spanSeconds
	zonesLock.Lock()
	s, isKnown := z.spans[start]
	if !isKnown {
		if s = z.survey(start); len(z.spans) >= mostSpans {
			clear(z.spans)
		}
		z.spans[start] = s
	}
	zonesLock.Unlock()
	if second < s.change {
		return s.before * MicrosPerSecond
	}
	return s.after * MicrosPerSecond
}

func (z *Zone) survey(start int64) span {
	s := span{before: z.rules(start), after: z.rules(start + spanSeconds)}
	if s.before != s.after {
		s.change = start + int64(sort.Search(spanSeconds, func(i int) bool { return z.rules(start+int64(i)) != s.before }))
	}
	return s
}

// Local is what the zone's clocks show at an instant.
func (z *Zone) Local(instant int64) int64 {
	if z == nil {
		return instant
	}
	return instant + z.offset(instant)
}

// Instant is when the clocks show a time. As in Java, a time that they show twice means the first, and one that they
// skip is read by the offset before the change.
func (z *Zone) Instant(local int64) int64 {
	if z == nil || z.rules == nil {
		return local - z.offset(local)
	}
	before, after := z.offset(local-MicrosPerDay), z.offset(local+MicrosPerDay)
	if before != after && z.offset(local-before) != before && z.offset(local-after) == after {
		return local - after
	}
	return local - before
}

// Moved sets the clock of an instant to another time, and keeps its offset where that time has two.
func (z *Zone) Moved(instant, local int64) int64 {
	if offset := z.offset(instant); z.offset(local-offset) == offset {
		return local - offset
	}
	return z.Instant(local)
}

func isZoned(t Type) bool { return t.Kind == Timestamp }

// HoldsInstants tells whether a zone matters to the text of the type's values.
func (t Type) HoldsInstants() bool { return t.Holds(isZoned) }

// In has the type's timestamps read and shown in a zone.
func (t Type) In(zone *Zone) Type {
	if zone.IsUTC() {
		zone = nil
	}
	if t.Kind == Timestamp {
		t.Zone = zone
	} else if t.HoldsInstants() {
		t.Fields = t.Fields.In(zone)
	}
	return t
}

// In is Type.In for each column.
func (s Schema) In(zone *Zone) Schema {
	s = slices.Clone(s)
	for i := range s {
		s[i].Type = s[i].Type.In(zone)
	}
	return s
}

// ShownAs gives a column the zones of an equal type.
func (c *Column) ShownAs(t Type) *Column {
	if c.Type.Zone == t.Zone && !t.IsNested() || !t.HoldsInstants() {
		return c
	}
	shown := c.Relabel(t, c.Valid())
	shown.children = slices.Clone(c.children)
	for i, child := range c.children {
		shown.children[i] = child.ShownAs(t.Fields[i].Type)
	}
	return shown
}

// In has the rows' timestamps shown in a zone.
func (b Batch) In(zone *Zone) Batch {
	return b.mapColumns(b.Rows, func(c *Column) *Column { return c.ShownAs(c.Type.In(zone)) })
}
