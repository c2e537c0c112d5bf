package main

import (
	"archive/zip"
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

// scriptDir holds what only scripts need.
// It is fetched when the first one runs, and a site without scripts may delete it.
func scriptDir() string { return "script/" + build }

// sandboxBundle is one classic script with Pyodide's loader in it, since the sandbox can fetch nothing.
func sandboxBundle(goroot string) api.BuildOptions {
	options := workerBundle(goroot)
	options.EntryPointsAdvanced = []api.EntryPoint{
		{InputPath: "web/sandbox/worker.ts", OutputPath: scriptDir() + "/sandbox"},
	}
	// It is fetched as text, and a development server would rewrite a script.
	options.OutExtension = map[string]string{".js": ".txt"}
	// Pyodide imports these only under Node.
	options.External = []string{"node:*", "ws"}
	options.Define = map[string]string{"import.meta.url": `"file:///"`}
	options.LogOverride = map[string]api.LogLevel{"direct-eval": api.LogLevelSilent}
	return options
}

// writePython copies CPython and its library from Pyodide, and packs our own package.
func writePython() error {
	packed, err := pack(os.DirFS("python"))
	if err != nil {
		return err
	}
	const pyodide = "node_modules/pyodide"
	return errors.Join(
		copyInto(scriptDir(), pyodide+"/pyodide.asm.wasm", pyodide+"/python_stdlib.zip"),
		os.WriteFile(filepath.Join(outDir, scriptDir(), "pyspark.zip"), packed, 0o644),
	)
}

func pack(folder fs.FS) ([]byte, error) {
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	err := fs.WalkDir(folder, ".", func(path string, _ fs.DirEntry, err error) error {
		isSource := strings.HasSuffix(path, ".py") || strings.HasSuffix(path, ".json")
		if err != nil || strings.HasPrefix(path, "tests/") || !isSource {
			return err
		}
		content, err := fs.ReadFile(folder, path)
		if err != nil {
			return err
		}
		entry, err := archive.Create(path)
		if err == nil {
			_, err = entry.Write(content)
		}
		return err
	})
	if err == nil {
		err = archive.Close()
	}
	return packed.Bytes(), err
}
