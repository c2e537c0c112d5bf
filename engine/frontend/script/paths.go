package script

import (
	"path"
	"slices"
	"strings"

	"joinlab/engine/data/fault"
)

// boundPaths has, for each loaded file that a script has read, the path by which it did.
//
// A browser knows a file only by its name, so sales.csv answers to any path that ends in it. But /2023/sales.csv and
// /2024/sales.csv are two files, and only the first to be read gets it.
type boundPaths map[string]string

func (b boundPaths) bind(written string, names []string) (string, error) {
	wanted := segments(written)
	name, rivals := bestMatch(wanted, names)
	earlier, isBound := b[name]
	const condition = "PATH_NOT_FOUND"
	switch {
	case name == "" && strings.ContainsAny(written, "*?[{"):
		return "", fault.Unsupported("script.patternInPath")
	case name == "":
		return "", fault.New(condition, "script.noSuchFile", "path", written)
	case rivals != nil:
		return "", fault.New(condition, "script.ambiguousPath", "path", written, "first", name, "second", rivals[0])
	case isBound && !slices.Equal(segments(earlier), wanted):
		return "", fault.New(condition, "script.fileTaken", "path", written, "file", name, "earlier", earlier)
	}
	b[name] = written
	return name, nil
}

func segments(written string) []string {
	cleaned := path.Clean(strings.TrimPrefix(strings.ReplaceAll(written, `\`, "/"), "file:"))
	return strings.FieldsFunc(cleaned, func(r rune) bool { return r == '/' })
}

// bestMatch finds the name that shares the longest end with a path, where one of the two ends in the whole other.
// Rivals match as well as it does.
func bestMatch(wanted, names []string) (best string, rivals []string) {
	bestScore := 0
	for _, name := range names {
		own := segments(name)
		shared := min(len(own), len(wanted))
		if shared == 0 || !slices.Equal(own[len(own)-shared:], wanted[len(wanted)-shared:]) {
			continue
		}
		// Of two that share as much, one that the path spells out in full is meant.
		score := 2 * shared
		if shared == len(own) {
			score++
		}
		if score > bestScore {
			best, bestScore, rivals = name, score, nil
		} else if score == bestScore {
			rivals = append(rivals, name)
		}
	}
	return best, rivals
}
