package reader

import (
	"strings"

	"joinlab/engine/data/message"
	"joinlab/engine/data/table"
)

// dateConverter reads dates and timestamps. It keeps them as written until every row has had its say on the order.
type dateConverter struct {
	wanted  table.Kind
	chosen  bool
	orders  uint8
	written []calendarDate
	// clocks is nil until some date has a time.
	clocks []int64
	// separator is the one that all share, or 0.
	separator                             byte
	started, shortYear, differs, oddClock bool
}

func newDateConverter(order string, wanted table.Type) *dateConverter {
	t := &dateConverter{wanted: wanted.Kind, orders: anyOrder, chosen: order != ""}
	if t.chosen {
		for i := range dateOrders {
			if dateOrders[i].name != order {
				t.orders &^= 1 << i
			}
		}
	}
	return t
}

func (t *dateConverter) add(text string, cells []cell) int {
	written, clocks := extend(&t.written, len(cells)), []int64(nil)
	if t.clocks != nil {
		clocks = extend(&t.clocks, len(cells))
	}
	// Once the column is known to be of that form, most of its dates need no closer look.
	isISO := t.orders == yearFirst && t.separator == '-'
	if isISO && isoDates(text, cells, written) {
		return -1
	}
	for i, c := range cells {
		if c.missing() {
			continue
		}
		value, clock := c.raw(text), ""
		if written[i].numbers[0] > 0 &&
			(len(value) == 10 || len(value) >= 19 && value[13] == ':' && (value[10] == ' ' || value[10] == 'T')) {
			clock = value[10:]
		} else if date, ok := splitDate(value); ok && t.narrow(&date) {
			written[i], clock = date.calendarDate, date.clock
		} else {
			return i
		}
		if clock == "" {
			continue
		}
		if clocks == nil {
			t.clocks = make([]int64, len(t.written), cap(t.written))
			clocks = t.clocks[len(t.written)-len(cells):]
		}
		micros, usual, ok := parseClock(clock)
		if clocks[i], t.oddClock = micros, t.oddClock || !usual; !ok {
			return i
		}
	}
	return -1
}

// narrow rules out the orders in which a date does not exist.
func (t *dateConverter) narrow(date *writtenDate) bool {
	t.orders &= date.orders
	for i := range dateOrders {
		if t.orders&(1<<i) != 0 && !dateOrders[i].admits(&date.calendarDate) {
			t.orders &^= 1 << i
		}
	}
	if !t.started {
		t.started, t.separator = true, date.separator
	} else if t.separator != date.separator {
		t.separator = 0
	}
	t.shortYear, t.differs = t.shortYear || date.shortYear, t.differs || date.numbers[0] != date.numbers[1]
	return t.orders != 0
}

func (t *dateConverter) reserve(factor float64) {
	t.written, t.clocks = grown(t.written, factor), grown(t.clocks, factor)
}

func (t *dateConverter) finish(c *column) *table.Column {
	var possible []*dateOrder
	for i := range dateOrders {
		if t.orders&(1<<i) != 0 {
			possible = append(possible, &dateOrders[i])
		}
	}
	if len(possible) == 0 || !t.chosen && (t.shortYear || len(possible) > 1 && t.differs) {
		for _, order := range possible {
			c.dateOrders = append(c.dateOrders, order.name)
		}
		return nil
	}
	order := possible[0]
	days := order.days(t.written)
	isISO := order.name == "ymd" && t.separator == '-' && !t.shortYear && !t.oddClock || !t.started
	if !isISO {
		c.guess = message.New("reader.guess.dates", "order", order.name)
	}
	if t.wanted == table.Date || t.clocks == nil && t.wanted != table.Timestamp {
		if c.unusual = !isISO && (t.separator == 0 || t.shortYear) || t.clocks != nil; !isISO {
			var pattern [3]string
			pattern[order.year], pattern[order.month], pattern[order.day] = "yyyy", "M", "d"
			c.datePattern = strings.Join(pattern[:], string(t.separator))
		}
		return table.NewColumn(table.DateType, days, c.filled)
	}
	if c.unusual = !isISO; t.clocks == nil {
		t.clocks = make([]int64, len(days))
	}
	for i, day := range days {
		t.clocks[i] += int64(day) * table.MicrosPerDay
	}
	return table.NewColumn(table.TimestampType, t.clocks, c.filled)
}
