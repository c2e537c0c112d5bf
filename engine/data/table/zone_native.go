//go:build !js

package table

import "time"

// loadRules reads a region from the system's database, or gives nil.
func loadRules(name string) func(instant int64) int64 {
	location, err := time.LoadLocation(name)
	if err != nil || name == "Local" {
		return nil
	}
	return func(instant int64) int64 {
		_, offset := time.Unix(instant, 0).In(location).Zone()
		return int64(offset)
	}
}
