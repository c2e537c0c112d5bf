package script

import (
	"path"
	"slices"
	"strings"
)

// A browser knows a file only by its name. These functions find the loaded files that a path or a table's name could
// stand for. Each gives all that fit equally well, since the playground never guesses between two.

// filesForPath prefers a file of exactly that name, and otherwise ignores extensions and case.
func filesForPath(written string, names []string) []string {
	wanted := segments(written)
	exact := best(names, func(name string) int {
		own := segments(name)
		switch {
		case endsIn(wanted, own):
			// Of two that share as much, one that the path spells out in full is meant.
			return 2*len(own) + 1
		case endsIn(own, wanted):
			return 2 * len(wanted)
		}
		return 0
	})
	if exact != nil {
		return exact
	}
	folder, _ := splitPattern(written)
	wanted = loosely(folder)
	return best(names, func(name string) int { return sharedEnd(wanted, loosely(segments(name))) })
}

// filesForTable takes raw.orders.csv and raw/orders.csv for raw.orders, before orders.csv.
func filesForTable(parts, names []string) []string {
	if written := strings.Join(parts, "."); slices.Contains(names, written) {
		return []string{written}
	}
	dotted := func(parts []string) []string { return strings.Split(strings.ToLower(strings.Join(parts, ".")), ".") }
	return best(names, func(name string) int { return sharedEnd(dotted(parts), dotted(loosely(segments(name)))) })
}

// best lists the names with the highest score above 0.
func best(names []string, score func(name string) int) (found []string) {
	highest := 1
	for _, name := range names {
		if own := score(name); own > highest {
			found, highest = []string{name}, own
		} else if own == highest {
			found = append(found, name)
		}
	}
	return found
}

func endsIn(whole, end []string) bool {
	return len(end) > 0 && len(end) <= len(whole) && slices.Equal(whole[len(whole)-len(end):], end)
}

func sharedEnd(whole, end []string) int {
	if endsIn(whole, end) {
		return len(end)
	}
	return 0
}

func segments(written string) []string {
	written = strings.TrimPrefix(strings.TrimPrefix(strings.ReplaceAll(written, `\`, "/"), "file:"), "dbfs:")
	return strings.FieldsFunc(path.Clean(written), func(r rune) bool { return r == '/' })
}

// splitPattern parts a path from the patterns and key=value folders at its end.
func splitPattern(written string) (folder, within []string) {
	all := segments(written)
	end := len(all)
	for end > 0 && strings.ContainsAny(all[end-1], "*?[{=") {
		end--
	}
	return all[:end], all[end:]
}

// loosely puts a path in lower case, and takes its extension off.
func loosely(parts []string) []string {
	if len(parts) == 0 {
		return nil
	}
	parts = strings.Split(strings.ToLower(strings.Join(parts, "/")), "/")
	parts[len(parts)-1], _ = splitExtension(parts[len(parts)-1])
	return parts
}

// splitExtension passes over a codec on either side of the extension, as in .csv.gz and .snappy.parquet.
func splitExtension(name string) (stem, extension string) {
	withoutCodec := func(name string) string {
		if codec := path.Ext(name); slices.Contains([]string{".gz", ".bz2", ".zst", ".zstd", ".snappy", ".lz4"}, codec) {
			return strings.TrimSuffix(name, codec)
		}
		return name
	}
	name = withoutCodec(name)
	extension = path.Ext(name)
	return withoutCodec(strings.TrimSuffix(name, extension)), strings.ToLower(extension)
}

// matchesGlob is Hadoop's rule for one part of a path, which adds {a,b} to the usual patterns.
func matchesGlob(pattern, name string) bool {
	before, rest, opens := strings.Cut(pattern, "{")
	if choices, after, closes := strings.Cut(rest, "}"); opens && closes {
		// The part before the choice must match first, so that a row of choices is not tried in every combination.
		return slices.ContainsFunc(strings.Split(choices, ","), func(choice string) bool {
			return matchesGlob(before+choice+"*", name) && matchesGlob(before+choice+after, name)
		})
	}
	matches, _ := path.Match(strings.ReplaceAll(pattern, "[!", "[^"), name)
	return matches
}
