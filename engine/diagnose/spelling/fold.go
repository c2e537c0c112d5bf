package spelling

import (
	"encoding/binary"
	"slices"
	"strings"
	"unicode/utf8"

	"joinlab/engine/data/table"
)

// Folder applies all the Cleanings at once, most keys in one pass.
type Folder struct {
	cleanings List
	affixes   []Cleaning
	folded    map[rune]string
	buffer    []byte
}

// NewFolder takes the affixes to remove.
func NewFolder(affixes []Cleaning) *Folder {
	return &Folder{cleanings: Cleanings(affixes), affixes: affixes, folded: map[rune]string{}}
}

// Fold gives bytes that hold until the next call.
func (f *Folder) Fold(key string) []byte {
	const first, last = '!', '~'
	if f.affixes == nil && key != "" && (key[0]-first > last-first || key[len(key)-1]-first > last-first) {
		key = strings.TrimFunc(key, func(r rune) bool { return isSpace(r) || invisible.has(r) })
	}
	for at := 0; at < len(key) && f.affixes != nil; at++ {
		if key[at]-first > last-first {
			key, _ = f.cleanings.Clean(key, BeforeAffixes)
			break
		}
	}
	for i := range f.affixes {
		key = f.affixes[i].Apply(key)
	}
	if out, isASCII := f.squeeze(key, 'a'-'A'); isASCII {
		return out
	}
	out, _ := f.squeeze(f.plain(key), 0)
	return out
}

// FoldAll folds some rows of a column. A NULL gives the empty text.
func (f *Folder) FoldAll(column *table.Column, rows []int32) *table.Column {
	texts, valid := column.Strings(), column.Valid()
	all, offsets := table.Strings{Offsets: []int32{0, int32(len(texts.Bytes))}, Bytes: texts.Bytes}.At(0), texts.Offsets
	ends, out := make([]int32, len(rows)+1), make([]byte, 0, 16*len(rows))
	for i, row := range rows {
		key := all[offsets[row]:offsets[row+1]]
		if valid != nil && !valid.Has(int(row)) {
			key = ""
		}
		if len(key) > cap(out)-len(out) {
			out = slices.Grow(out, len(key))
		}
		// Most keys need no more than this one call.
		length, seen := squeezeInto(out[len(out):cap(out)], key, 'a'-'A')
		if f.affixes == nil && seen&hasOthers == 0 && (seen&hasPoint == 0 || key[len(key)-1] > '0') {
			out = out[:len(out)+length]
		} else {
			out = append(out, f.Fold(key)...)
		}
		ends[i+1] = int32(len(out))
	}
	return table.NewStrings(table.Strings{Offsets: ends, Bytes: out}, nil)
}

// Hash is a quick one for what Fold gives.
func Hash(text []byte) uint64 {
	const golden = 0x9e3779b97f4a7c15
	hash := uint64(len(text))
	for ; len(text) >= 8; text = text[8:] {
		hash = (hash ^ binary.LittleEndian.Uint64(text)) * golden
		hash ^= hash >> 32
	}
	for _, c := range text {
		hash = (hash<<8 | hash>>56) ^ uint64(c)
	}
	hash *= golden
	return hash ^ hash>>32
}

// squeeze drops spaces and zeros, and adds to each capital letter.
func (f *Folder) squeeze(key string, toLower byte) (_ []byte, isASCII bool) {
	if len(key) > len("0.") && key[len(key)-1] == '0' {
		key = cutPointZero(key)
	}
	if len(f.buffer) < len(key) {
		f.buffer = make([]byte, 2*len(key))
	}
	end, seen := squeezeInto(f.buffer, key, toLower)
	return f.buffer[:end], seen&hasOthers == 0
}

// What squeezeInto may see in a key: a point, and characters outside ASCII.
const hasPoint, hasOthers = 1, utf8.RuneSelf

// squeezeInto makes no calls, which would slow its loop. It gives the length.
func squeezeInto(out []byte, key string, toLower byte) (end int, seen byte) {
	for at := 0; at < len(key); {
		c := key[at]
		if c-'0' > 9 {
			if at, seen = at+1, seen|c&hasOthers; c-'A' <= 'Z'-'A' {
				c += toLower
			} else if c == '.' {
				seen |= hasPoint
			}
			if c != ' ' && c-'\t' > '\r'-'\t' {
				out[end], end = c, end+1
			}
			continue
		}
		isWhole := at == 0 || key[at-1] != '.' && key[at-1] != ','
		for isWhole && key[at] == '0' && at+1 < len(key) && key[at+1]-'0' <= 9 {
			at++
		}
		for ; at < len(key) && key[at]-'0' <= 9; at, end = at+1, end+1 {
			out[end] = key[at]
		}
	}
	return end, seen
}

// plain applies the cleanings that take one character at a time.
func (f *Folder) plain(key string) string {
	const oddSpaces, lower = 1 << 1, 1 << (PlainForms - 1)
	out := make([]byte, 0, len(key))
	for _, r := range key {
		letters, isKnown := f.folded[r]
		if !isKnown {
			letters, _ = f.cleanings.Clean(string(r), beyondASCII|oddSpaces|lower)
			f.folded[r] = letters
		}
		out = append(out, letters...)
	}
	return string(out)
}
