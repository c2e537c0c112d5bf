package main

import (
	"bytes"
	"slices"
)

const headerBytes = 8

// The sections that postlink reads or writes, in the order in which a file has them.
const (
	typeSection     = 1
	importSection   = 2
	functionSection = 3
	exportSection   = 7
	startSection    = 8
	elementSection  = 9
	codeSection     = 10
	dataSection     = 11
)

// A module is a WebAssembly file, taken apart.
type module struct {
	header   []byte
	sections []section
	// imports counts the imported functions, whose numbers come before those of the module's own.
	imports int
	// types and bodies have an entry for each of the module's own functions.
	types  []int
	bodies [][]byte
}

type section struct {
	id      byte
	content []byte
}

func readModule(file []byte) *module {
	m := &module{header: file[:headerBytes]}
	for rest := cursor(file[headerBytes:]); len(rest) > 0; {
		m.sections = append(m.sections, section{rest.take(1)[0], rest.sized()})
	}
	// Go imports nothing but functions.
	m.imports = m.read(importSection).number()
	types, code := m.read(functionSection), m.read(codeSection)
	code.number()
	for range types.number() {
		m.types, m.bodies = append(m.types, types.number()), append(m.bodies, code.sized())
	}
	return m
}

func (m *module) place(id byte) int {
	return slices.IndexFunc(m.sections, func(s section) bool { return s.id == id })
}

func (m *module) read(id byte) *cursor {
	content := cursor(m.sections[m.place(id)].content)
	return &content
}

func (m *module) replace(id byte, content []byte) { m.sections[m.place(id)].content = content }

// addStart adds a function that runs as soon as the memory is laid out.
func (m *module) addStart(body []byte) {
	types := m.read(typeSection)
	count := types.number()
	m.replace(typeSection, slices.Concat(appendNumber(nil, count+1), *types, []byte{functionType, 0, 0}))
	start := section{startSection, appendNumber(nil, m.imports+len(m.bodies))}
	m.sections = slices.Insert(m.sections, m.place(elementSection), start)
	m.types, m.bodies = append(m.types, count), append(m.bodies, body)
}

func (m *module) write() []byte {
	types, code := appendNumber(nil, len(m.types)), appendNumber(nil, len(m.bodies))
	for i, body := range m.bodies {
		types, code = appendNumber(types, m.types[i]), appendSized(code, body)
	}
	m.replace(functionSection, types)
	m.replace(codeSection, code)
	file := bytes.Clone(m.header)
	for _, s := range m.sections {
		file = appendSized(append(file, s.id), s.content)
	}
	return file
}
