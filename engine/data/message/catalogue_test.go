//go:build !js

package message

import (
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"slices"
	"testing"
)

const root = "../../.."

// placeholders gives the sorted placeholders of each entry. It fails if one does not parse.
func placeholders(t *testing.T) (entries map[string][]string) {
	t.Helper()
	// Go caches a test by the files that it reads itself.
	files, _ := os.ReadDir(root + "/web/messages/en")
	for _, file := range files {
		_, _ = os.ReadFile(root + "/web/messages/en/" + file.Name())
	}
	node := exec.Command("node", root+"/scripts/placeholders.mjs")
	node.Stderr = os.Stderr
	text, err := node.Output()
	if err == nil {
		err = json.Unmarshal(text, &entries)
	}
	if err != nil {
		t.Fatal("The catalogue cannot be read: ", err)
	}
	return entries
}

func TestTheCatalogueHasExactlyWhatTheEngineSays(t *testing.T) {
	entries := placeholders(t)
	unused := maps.Clone(entries)
	for _, use := range findUses(t) {
		delete(unused, use.id)
		if want, isKnown := entries[use.id]; !isKnown {
			t.Errorf("%s: %s is not in web/messages/en", use.place, use.id)
		} else if !slices.Equal(use.names, want) {
			t.Errorf("%s: %s is given %v, but its placeholders are %v", use.place, use.id, use.names, want)
		}
	}
	for id := range unused {
		t.Errorf("%s is in web/messages/en, but the engine never says it", id)
	}
}
