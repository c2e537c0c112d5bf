package exec

// mostDigitBits keeps the places that a pass writes to within the processor's cache.
const mostDigitBits = 11

// byDigits sorts codes that lie within 32 bits above the lowest, by one digit after another from the least significant.
// No branch depends on the codes. On the way, each is one word with its row in the lower half.
//
// It takes two or three passes, each a counting sort. The pass before counts the digit, so that no loop only counts.
func (s *sorter) byDigits(from, to int, low uint64, spread, passes int) {
	rows, codes, words := s.rows[from:to], s.codes[from:to], s.spareCodes[from:to]
	width, base := uint((spread+passes-1)/passes), len(s.counts)
	s.counts = append(s.counts, make([]int32, passes<<width)...)
	places := func(pass int) []int32 { return s.counts[base+pass<<width:][:1<<width] }
	source, target := codes, words
	if passes%2 == 1 {
		source, target = words, codes
	}
	packWithRows(codes, rows, low, source, places(0))
	for pass := range passes - 1 {
		dealByDigit(source, target, startsOf(places(pass)), places(pass+1), 32+uint(pass)*width, width)
		source, target = target, source
	}
	dealApart(words, rows, codes, low, startsOf(places(passes-1)), 32+uint(passes-1)*width)
	s.counts = s.counts[:base]
}

func packWithRows(codes []uint64, rows []int32, low uint64, words []uint64, counts []int32) {
	mask := uint64(len(counts) - 1)
	rows, words = rows[:len(codes)], words[:len(codes)]
	for i, code := range codes {
		words[i] = (code-low)<<32 | uint64(rows[i])
		counts[(code-low)&mask]++
	}
}

// startsOf turns counts into the places at which their buckets start.
func startsOf(counts []int32) []int32 {
	var total int32
	for digit, count := range counts {
		counts[digit], total = total, total+count
	}
	return counts
}

// dealByDigit also counts the next digit.
func dealByDigit(source, target []uint64, places, nextCounts []int32, shift, width uint) {
	mask, nextCounts := uint64(len(places)-1), nextCounts[:len(places)]
	for _, word := range source {
		digits := word >> (shift & 63)
		place := &places[digits&mask]
		target[*place] = word
		*place++
		nextCounts[digits>>(width&63)&mask]++
	}
}

// dealApart deals by the last digit, and parts each word into its row and its code again.
func dealApart(words []uint64, rows []int32, codes []uint64, low uint64, places []int32, shift uint) {
	codes = codes[:len(rows)]
	for _, word := range words {
		place := &places[word>>(shift&63)]
		at := *place
		rows[at], codes[at], *place = int32(word), word>>32+low, at+1
	}
}
