package expr

import (
	"fmt"
	"slices"
	"strings"
)

// Fresh numbers a name if it is taken, whatever the case.
func Fresh(name string, taken []string) string {
	candidate := name
	for n := 2; slices.ContainsFunc(taken, func(other string) bool { return strings.EqualFold(other, candidate) }); n++ {
		candidate = fmt.Sprint(name, "_", n)
	}
	return candidate
}
