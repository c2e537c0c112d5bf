package exec

// mostDigitBits keeps the places that a pass writes to within the processor's cache.
const mostDigitBits = 11

// byDigits sorts codes that lie within 32 bits above the lowest, by one digit after another from the least significant.
// No branch depends on the codes. On the way, each is one word with its row in the lower half.
func (s *sorter) byDigits(from, to int, low uint64, spread, passes int) {
	rows, codes, words := s.rows[from:to], s.codes[from:to], s.spareCodes[from:to]
	for i, code := range codes[:len(rows)] {
		codes[i] = (code-low)<<32 | uint64(rows[i])
	}
	source, target, width := codes, words, (spread+passes-1)/passes
	base := len(s.counts)
	s.counts = append(s.counts, make([]int32, 1<<width)...)
	for pass := range passes {
		dealByDigit(source, target, s.counts[base:], uint(32+pass*width))
		source, target = target, source
	}
	s.counts = s.counts[:base]
	for i, word := range source[:len(rows)] {
		rows[i], codes[i] = int32(word), word>>32+low
	}
}

// dealByDigit is a counting sort. Places has an entry for each value of the digit.
func dealByDigit(source, target []uint64, places []int32, shift uint) {
	clear(places)
	mask := uint64(len(places) - 1)
	shift &= 63
	for _, word := range source {
		places[word>>shift&mask]++
	}
	var total int32
	for digit, count := range places {
		places[digit], total = total, total+count
	}
	for _, word := range source {
		place := &places[word>>shift&mask]
		target[*place] = word
		*place++
	}
}
