// Command postlink makes a Go WebAssembly file faster and smaller, in place.
//
// It turns the jumps within each function into direct branches, packs the program's data, and orders the functions
// so that they compress well.
package main

import (
	"flag"
	"log"
	"os"
)

func main() {
	keepsTraces := flag.Bool("traces", false, "leave the data alone, so that stack traces name their functions")
	flag.Parse()
	log.SetFlags(0)
	if flag.NArg() != 1 {
		log.Fatal("usage: postlink [-traces] FILE.wasm")
	}
	file, err := os.ReadFile(flag.Arg(0))
	if err == nil {
		file, err = rewrite(file, *keepsTraces)
	}
	if err == nil {
		err = os.WriteFile(flag.Arg(0), file, 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func rewrite(file []byte, keepsTraces bool) ([]byte, error) {
	if err := checkGoVersion(file); err != nil {
		return nil, err
	}
	m := readModule(file)
	all := &calls{module: m, isCalled: make([]bool, len(m.bodies)), sigpanic: -1}
	memory := readSegments(*m.read(dataSection))
	if !keepsTraces {
		all.sigpanic = placeOfKind(memory, sigpanicKind)
	}
	isPanic, err := m.findPanics(memory)
	if err != nil {
		return nil, err
	}
	for i, body := range m.bodies {
		f, err := readFunction(body, isPanic)
		if err != nil {
			return nil, err
		}
		if f != nil {
			f.passReturnAddresses(all)
			m.bodies[i] = f.write()
		}
	}
	for i, body := range m.bodies {
		if all.isCalled[i] {
			m.bodies[i] = takingReturnAddress(body)
		}
	}
	if err := m.reorder(orderByLikeness(m.bodies)); err != nil {
		return nil, err
	}
	if !keepsTraces {
		if err := m.packData(); err != nil {
			return nil, err
		}
	}
	return m.write(), nil
}
