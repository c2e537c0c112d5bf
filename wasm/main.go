//go:build js && wasm

// The engine, as the workers of the pool and the worker of a script's sandbox run it.
package main

import (
	"fmt"

	"github.com/hack-pad/safejs"

	"joinlab/engine/api"
)

func main() {
	if host := must(safejs.Global().Get("joinlabScriptHost")); !host.IsUndefined() {
		serveScript(host)
	} else {
		servePool(must(safejs.Global().Get("joinlabHost")))
	}
}

// servePool takes and gives messages of bytes. web/worker/host.ts is the other side.
func servePool(host safejs.Value) {
	// A panic outside a request's own work leaves this worker out of step with its peers.
	defer func() { _, _ = host.Call("crash", fmt.Sprint(recover())) }()

	link := newPortLink(host)
	engine := api.New(link.measureParquet)
	for stopCollector := paceCollector(); ; stopCollector = paceCollector() {
		request := link.await("nextRequest")
		stopCollector()
		reply, attachment := engine.Handle(link, bytesToGo(request[0]), bytesToGo(request[1]))
		must(host.Call("reply", bytesToJS(reply), bytesToJS(attachment)))
	}
}
