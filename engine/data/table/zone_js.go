package table

import (
	"strings"
	"syscall/js"
)

// farthestDate is the end of JavaScript's calendar, in seconds.
const farthestDate = 8_640_000_000_000

// loadRules asks the browser's own database, which costs no download. It gives nil for an unknown region.
func loadRules(name string) (rules func(instant int64) int64) {
	// Intl throws on a name that it lacks.
	defer func() { _ = recover() }()
	options := map[string]any{"timeZone": name, "timeZoneName": "longOffset"}
	format := js.Global().Get("Intl").Get("DateTimeFormat").New("en", options)
	// Unlike Java, it ignores case.
	if known := format.Call("resolvedOptions").Get("timeZone").String(); known != name && strings.EqualFold(known, name) {
		return nil
	}
	return func(instant int64) int64 {
		text := format.Call("format", 1000*float64(max(-farthestDate, min(instant, farthestDate)))).String()
		return fixedZone(text[strings.LastIndex(text, "GMT"):]).fixed
	}
}
