package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	packageFolder = regexp.MustCompile(`node_modules/(@[^/"]+/)?[^/"]+`)
	licenseFile   = regexp.MustCompile(`(?i)^(licen[cs]e|notice)`)
)

// writeLicenses gathers the licences of all that dist/ is built from, since it is passed on without its sources.
// Metafiles are esbuild's lists of the files that went into the bundles.
func writeLicenses(goroot, metafiles string) error {
	list := exec.Command("go", "list", "-deps", "-tags", os.Getenv("WASM_TAGS"),
		"-f", "{{with .Module}}{{.Path}} {{.Dir}}{{end}}", "./wasm/...")
	list.Env, list.Stderr = append(os.Environ(), "GOOS=js", "GOARCH=wasm"), os.Stderr
	modules, err := list.Output()
	if err != nil {
		return err
	}
	folders := map[string]string{"Go": goroot}
	for line := range strings.Lines(string(modules)) {
		name, folder, _ := strings.Cut(strings.TrimSpace(line), " ")
		folders[name] = folder
	}
	for _, folder := range packageFolder.FindAllString(metafiles, -1) {
		folders[strings.TrimPrefix(folder, "node_modules/")] = folder
	}

	var sections []string
	for name, folder := range folders {
		text, err := licenseIn(folder)
		if err != nil {
			return fmt.Errorf("the licence of %s: %w", name, err)
		}
		sections = append(sections, fmt.Sprintf("======== %s ========\n\n%s\n", name, text))
	}
	slices.Sort(sections)
	return os.WriteFile(filepath.Join(outDir, "LICENSES.txt"), []byte(strings.Join(sections, "\n")), 0o644)
}

func licenseIn(folder string) (string, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return "", err
	}
	var texts []string
	for _, entry := range entries {
		if !entry.IsDir() && licenseFile.MatchString(entry.Name()) {
			text, err := os.ReadFile(filepath.Join(folder, entry.Name()))
			if err != nil {
				return "", err
			}
			texts = append(texts, string(text))
		}
	}
	if texts != nil {
		return strings.Join(texts, "\n"), nil
	}
	// Some packages only name their licence, and some systems install Go without its own.
	var manifest struct{ License string }
	text, err := os.ReadFile(filepath.Join(folder, "package.json"))
	if err != nil || json.Unmarshal(text, &manifest) != nil {
		return "See its source for its licence.\n", nil
	}
	return "Its licence is " + manifest.License + ".\n", nil
}
