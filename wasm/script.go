//go:build js && wasm

package main

import (
	"encoding/json"

	"github.com/hack-pad/safejs"

	"joinlab/engine/api"
	"joinlab/engine/data/table"
	"joinlab/engine/frontend/script"
)

// serveScript is the session behind a script, as the sandbox's worker runs it. Python calls it and waits,
// so it answers within the call. web/sandbox/session.ts is the other side.
func serveScript(host safejs.Value) {
	files := script.Files{
		Read: func(name string) *script.File {
			file, _ := readFile(host, name, false)
			return file
		},
		Table: func(name string) (*table.Source, error) {
			file, about := readFile(host, name, true)
			if file.Failure != nil {
				return nil, file.Failure
			}
			return api.ReadSample(name, about, file.Payload)
		},
	}
	if err := json.Unmarshal([]byte(must(must(host.Get("fileNames")).String())), &files.Names); err != nil {
		panic(err)
	}
	session := script.New(files)
	// web/sandbox/python.ts sets this function.
	session.Python = func(request []byte) []byte {
		return []byte(must(must(safejs.Global().Call("joinlabCallPython", string(request))).String()))
	}
	serve := must(safejs.FuncOf(func(_ safejs.Value, args []safejs.Value) any {
		return string(session.Serve([]byte(must(args[0].String()))))
	}))
	must(host.Call("ready", serve.Value()))
	select {}
}

func readFile(host safejs.Value, name string, asLoaded bool) (_ *script.File, about []byte) {
	found := must(host.Call("readFile", name, asLoaded))
	file, about := &script.File{}, []byte(must(must(found.Get("about")).String()))
	if err := json.Unmarshal(about, file); err != nil {
		panic(err)
	}
	file.Payload = bytesToGo(must(found.Get("content")))
	return file, about
}
