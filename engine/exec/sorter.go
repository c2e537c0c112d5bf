package exec

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"sort"

	"joinlab/engine/data/table"
	"joinlab/engine/sql/expr"
)

// A sorter is a stable radix sort from the most significant end. It turns eight bytes of one key
// into a code that orders as they do, sorts by the codes, and goes on within each run of equal ones.
// Codes that lie close together are sorted from the other end, by byDigits.
type sorter struct {
	keys  []*table.Column
	order []*expr.Expr
	// Each call works on one range of these, and uses the same range of the spares.
	rows, spareRows   []int32
	codes, spareCodes []uint64
	// wanted is how many rows must end in their places.
	wanted int
	// counts is a stack of bucket counters.
	counts []int32
}

// SortedRows lists rows in order of their keys. Any key that is not an Order ascends, with NULLs first.
func SortedRows(keys table.Batch, order []*expr.Expr) []int32 {
	return firstRows(keys, order, keys.Rows)
}

// firstRows is the start of SortedRows.
func firstRows(keys table.Batch, order []*expr.Expr, count int) []int32 {
	s := newSorter(keys.Columns, order, table.Sequence(0, keys.Rows))
	s.wanted = min(count, keys.Rows)
	return s.all()
}

// wholeCodes has the code of each sorted row, if that is all of its key. Otherwise it is nil.
func (s *sorter) wholeCodes() []uint64 {
	storage := s.keys[0].Type.Storage()
	if len(s.keys) > 1 || len(s.rows) < 2 || s.keys[0].Valid() != nil || storage > table.Float64s {
		return nil
	}
	return s.codes
}

func (s *sorter) all() []int32 {
	s.byKey(0, len(s.rows), 0)
	return s.rows[:s.wanted]
}

// ascending is the order of one key.
var ascending = []*expr.Expr{{}}

// newSorter sorts any parts of a list of rows in place.
func newSorter(keys []*table.Column, order []*expr.Expr, rows []int32) *sorter {
	return new(sorter).reset(keys, order, rows)
}

// reset keeps the buffers of the last sort, which are still in the processor's cache.
func (s *sorter) reset(keys []*table.Column, order []*expr.Expr, rows []int32) *sorter {
	s.keys, s.order, s.rows, s.wanted = table.CollatedAll(keys), order, rows, len(rows)
	s.spareRows = sized(s.spareRows, len(rows))
	s.codes, s.spareCodes = sized(s.codes, len(rows)), sized(s.spareCodes, len(rows))
	return s
}

func (s *sorter) byKey(from, to, k int) {
	if to-from < 2 || from >= s.wanted || k == len(s.keys) {
		return
	}
	if valid := s.keys[k].Valid(); valid != nil {
		nullsLast := s.order[k].NullsLast
		middle := s.moveAhead(from, to, func(row int32) bool { return valid.Has(int(row)) == nullsLast })
		if nullsLast {
			s.byKey(middle, to, k+1)
			to = middle
		} else {
			s.byKey(from, middle, k+1)
			from = middle
		}
	}
	s.byWord(from, to, k, 0)
}

// moveAhead is a stable partition. It gives the place of the first row that fails the test.
func (s *sorter) moveAhead(from, to int, test func(row int32) bool) int {
	behind := s.spareRows[from:from]
	for _, row := range s.rows[from:to] {
		if test(row) {
			s.rows[from] = row
			from++
		} else {
			behind = append(behind, row)
		}
	}
	copy(s.rows[from:to], behind)
	return from
}

// byWord sorts rows that agree on all earlier words of a key.
func (s *sorter) byWord(from, to, k, word int) {
	rows, codes, key := s.rows[from:to], s.codes[from:to], s.keys[k]
	const deepestWord = 8
	if key.Type.IsNested() || word > deepestWord {
		slices.SortStableFunc(rows, orderComparer(s.keys[k:], s.keys[k:], s.order[k:]))
		return
	}
	hasMore := encode(key, word, rows, codes)
	if s.order[k].Descending {
		for i := range codes {
			codes[i] = ^codes[i]
		}
	}
	s.byCode(from, to)
	for start := from; start < min(to, s.wanted) && (hasMore || k+1 < len(s.keys)); {
		end := start + 1
		for end < to && s.codes[end] == s.codes[start] {
			end++
		}
		if hasMore && end-start > 1 {
			s.byWord(start, end, k, word+1)
		} else {
			s.byKey(start, end, k+1)
		}
		start = end
	}
}

const signBit = 1 << 63

// encode writes the code of one word of each row's key, and tells whether some key has further words.
func encode(key *table.Column, word int, rows []int32, codes []uint64) (hasMore bool) {
	switch key.Type.Storage() {
	case table.Int8s:
		encodeIntegers(table.Values[int8](key), rows, codes)
	case table.Int32s:
		encodeIntegers(table.Values[int32](key), rows, codes)
	case table.Int64s:
		encodeIntegers(table.Values[int64](key), rows, codes)
	case table.Float64s:
		values := table.Values[float64](key)
		for i, row := range rows {
			code := math.Float64bits(table.Normalize(values[row]))
			codes[i] = code ^ (uint64(int64(code)>>63) | signBit)
		}
	case table.Int128s:
		values := table.Values[table.Int128](key)
		for i, row := range rows {
			codes[i] = [2]uint64{uint64(values[row].HighBits()) ^ signBit, values[row].LowBits()}[word]
		}
		return word == 0
	default:
		return encodeTexts(key.Strings(), word, rows, codes)
	}
	return false
}

func encodeIntegers[T int8 | int32 | int64](values []T, rows []int32, codes []uint64) {
	from, to := table.Reinterpret[[4]int32](rows), table.Reinterpret[[4]uint64](codes)
	for i := range to[:len(from)] {
		r, c := &from[i], &to[i]
		c[0], c[1] = uint64(values[r[0]])^signBit, uint64(values[r[1]])^signBit
		c[2], c[3] = uint64(values[r[2]])^signBit, uint64(values[r[3]])^signBit
	}
	for i := 4 * len(from); i < len(rows); i++ {
		codes[i] = uint64(values[rows[i]]) ^ signBit
	}
}

// encodeTexts takes seven bytes a word. The eighth says how many of them the text has, or that it has more.
func encodeTexts(text table.Strings, word int, rows []int32, codes []uint64) (hasMore bool) {
	for i, row := range rows {
		end := int(text.Offsets[row+1])
		start := min(int(text.Offsets[row])+7*word, end)
		length := min(end-start, 8)
		var code uint64
		if start+8 <= cap(text.Bytes) {
			code = bits.ReverseBytes64(binary.LittleEndian.Uint64(text.Bytes[start : start+8]))
		} else {
			var padded [8]byte
			copy(padded[:], text.Bytes[start:end])
			code = binary.BigEndian.Uint64(padded[:])
		}
		codes[i] = code&^(math.MaxUint64>>(8*min(length, 7))) | uint64(length)
		hasMore = hasMore || length == 8
	}
	return hasMore
}

// fewRows are sorted by insertion. See the sort-merge benchmark.
const fewRows = 24

// byCode deals rows into about as many buckets as there are rows, spread over the range of their codes.
func (s *sorter) byCode(from, to int) {
	rows, codes := s.rows[from:to], s.codes[from:to]
	if len(rows) <= fewRows {
		insertionSort(rows, codes)
		return
	}
	inOrder := 1
	for inOrder < len(codes) && codes[inOrder-1] <= codes[inOrder] {
		inOrder++
	}
	if inOrder == len(codes) {
		return
	}
	low, high := codes[0], codes[inOrder-1]
	for _, code := range codes[inOrder:] {
		low, high = min(low, code), max(high, code)
	}
	const mostBits, cachedBits = 14, 10
	width, spread := bits.Len(uint(len(rows))), bits.Len64(high-low)
	if digit := min(width-1, mostDigitBits); to <= s.wanted && spread > digit && spread <= min(3*digit, 32) {
		s.byDigits(from, to, low, spread, (spread+digit-1)/digit)
		return
	}
	if width > mostBits+1 {
		// Many rows are first dealt into parts that stay in cache.
		width -= cachedBits
	}
	shift := uint(max(0, spread-min(width, mostBits))) & 63
	base, buckets := len(s.counts), int((high-low)>>shift)+1
	s.counts = append(s.counts, make([]int32, buckets)...)
	ends := s.counts[base:]
	spareRows, spareCodes := s.spareRows[from:to], s.spareCodes[from:to]
	copy(spareRows, rows)
	copy(spareCodes, codes)
	for _, code := range codes {
		ends[(code-low)>>shift]++
	}
	var total, largest int32
	for b, count := range ends {
		ends[b], total, largest = total, total+count, max(largest, count)
	}
	for i, code := range spareCodes {
		end := &ends[(code-low)>>shift]
		rows[*end], codes[*end] = spareRows[i], code
		*end++
	}
	if from+len(rows) > s.wanted {
		buckets = 1 + sort.Search(buckets, func(b int) bool { return from+int(ends[b]) >= s.wanted })
	}
	sorted := ends[buckets-1]
	if shift == 0 {
		// Each bucket holds one code.
		largest, sorted = 0, 0
	}
	for b, start := 0, 0; b < buckets && largest > fewRows; b++ {
		if end := int(ends[b]); end-start > fewRows {
			s.byCode(from+start, from+end)
			// What that has left in no order is wanted by no one.
			if from+end > s.wanted {
				sorted = int32(start)
			}
		}
		start = int(ends[b])
	}
	s.counts = s.counts[:base]
	// Every row is now within a few places of its own.
	insertionSort(rows[:sorted], codes[:sorted])
}

func insertionSort(rows []int32, codes []uint64) {
	rows = rows[:len(codes)]
	for i := 1; i < len(codes); i++ {
		code := codes[i]
		if codes[i-1] <= code {
			continue
		}
		row, at := rows[i], i
		for ; at > 0 && codes[at-1] > code; at-- {
			rows[at], codes[at] = rows[at-1], codes[at-1]
		}
		rows[at], codes[at] = row, code
	}
}
