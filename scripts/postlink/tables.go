package main

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"
)

// tablesMagic starts the runtime's function tables, and names their layout: that of Go 1.20 and later.
var tablesMagic = []byte{0xf1, 0xff, 0xff, 0xff, 0, 0, 1, 8}

// The places of words in the tables' header.
const (
	functionCountWord = 1
	namesWord         = 4
	pcTablesWord      = 7
	functionsWord     = 8
)

// The list of functions has a number and the offset of a record for each, and then one more number.
const (
	listEntryBytes  = 8
	listOffsetField = 4
)

// The places of fields in a function's record. It ends with the offsets of its pc tables, and then of its other data.
const (
	nameField       = 4
	stackField      = 16
	fileField       = 20
	tableCountField = 28
	kindField       = 40
	dataCountField  = 43
	firstTableField = 44
)

// The pc tables of a function. WebAssembly never interrupts a goroutine, so none needs its unsafe points.
const (
	unsafePointsTable = iota
	stackMapTable
	inliningTable
	liveArgumentsTable
	knownTables
)

// keptData are a function's first data: the pointer maps of arguments and locals, the stack objects, the inlined calls
// and the defers. The rest is for printing traces.
const keptData = 5

var noData = []byte{0xff, 0xff, 0xff, 0xff}

// Every function gets this name. The runtime parses a method's name to panic over a nil receiver, and a name of
// another form would make that a fatal error. Offset 0 means no name.
const (
	sharedName       = "go.(*unknown).unknown"
	sharedNameOffset = 1
)

var errUnknownTables = errors.New("the function tables of this Go version have an unknown layout")

func numberAt(memory []byte, at int) int { return int(binary.LittleEndian.Uint32(memory[at:])) }

func appendField(to []byte, value int) []byte {
	return binary.LittleEndian.AppendUint32(to, uint32(value))
}

// sigpanicKind marks the function that a failed nil check calls.
const sigpanicKind = 20

// placeOfKind finds a function of the runtime among the module's bodies.
func placeOfKind(memory []byte, kind byte) int {
	header := bytes.Index(memory, tablesMagic)
	list := header + wordAt(memory, header, functionsWord)
	for i := range wordAt(memory, header, functionCountWord) {
		if memory[list+numberAt(memory, list+listEntryBytes*i+listOffsetField)+kindField] == kind {
			return i
		}
	}
	panic("the runtime lacks a function that every program has")
}

func wordAt(memory []byte, start, word int) int {
	return int(binary.LittleEndian.Uint64(memory[start+8*word:]))
}

// packFunctionTables writes the tables anew, with what the garbage collector and panics need, but for the numbering.
// Only the text of a stack trace is lost.
func packFunctionTables(memory []byte) (n numbering, _ error) {
	if bytes.Count(memory, tablesMagic) != 1 {
		return n, errUnknownTables
	}
	header := bytes.Index(memory, tablesMagic)
	word := func(i int) int { return wordAt(memory, header, i) }
	n.functions, n.list = word(functionCountWord), header+word(functionsWord)
	n.firstNumber, n.firstRecord = numberAt(memory, n.list), n.list+numberAt(memory, n.list+listOffsetField)
	tables := pcTables{original: memory[header+word(pcTablesWord) : n.list], packed: []byte{0}, offsets: map[string]int{}}

	functionData, err := findFunctionData(memory, header)
	if err != nil {
		return n, err
	}
	var records []byte
	for i := range n.functions {
		entry := memory[n.list+listEntryBytes*i:][:listEntryBytes]
		record := memory[n.list+numberAt(entry, listOffsetField):]
		record = record[:firstTableField+4*(numberAt(record, tableCountField)+int(record[dataCountField]))]
		if number := n.firstNumber + i; numberAt(entry, 0) != number || numberAt(record, 0) != number ||
			numberAt(record, tableCountField) > knownTables {
			return n, errUnknownTables
		}
		blankInlinedCalls(record, tables.original, functionData)
		records = append(records, packRecord(record, &tables)...)
		clear(entry)
		clear(record)
	}
	if len(tables.packed) > len(tables.original) {
		return n, errUnknownTables
	}
	clear(memory[header+word(namesWord) : n.list])
	copy(memory[header+word(namesWord)+sharedNameOffset:], sharedName)
	copy(tables.original, tables.packed)
	copy(memory[n.firstRecord:], records)
	return n, nil
}

// packRecord never makes a record longer.
func packRecord(original []byte, tables *pcTables) []byte {
	record := slices.Clone(original[:firstTableField])
	clear(record[:nameField])
	clear(record[fileField:kindField])
	copy(record[nameField:], appendField(nil, sharedNameOffset))
	copy(record[stackField:], appendField(nil, tables.keep(numberAt(original, stackField))))

	tableCount := numberAt(original, tableCountField)
	for table := range min(tableCount, liveArgumentsTable) {
		offset := 0
		if table != unsafePointsTable {
			offset = tables.keep(numberAt(original, firstTableField+4*table))
		}
		record = appendField(record, offset)
		record[tableCountField]++
	}
	data := original[firstTableField+4*tableCount:]
	for data = data[:min(len(data), 4*keptData)]; bytes.HasSuffix(data, noData); {
		data = data[:len(data)-len(noData)]
	}
	record[dataCountField] = byte(len(data) / 4)
	return append(record, data...)
}

// pcTables gathers the tables that give a value for each pc of a function. Offset 0 means no table.
type pcTables struct {
	original, packed []byte
	offsets          map[string]int
}

// keep gives a table's new offset. A table is pairs of a change in value and a count of pcs, up to a change of 0,
// which only the first pair may have. The last count becomes the most there can be, so that functions of different
// lengths share a table.
func (t *pcTables) keep(offset int) int {
	if offset == 0 {
		return 0
	}
	var table []byte
	for rest := cursor(t.original[offset:]); table == nil || rest[0] != 0; {
		change, pcs := rest.number(), rest.number()
		if rest[0] == 0 {
			pcs = pcMask
		}
		table = appendNumber(appendNumber(table, change), pcs)
	}
	if t.offsets[string(table)] == 0 {
		t.offsets[string(table)] = len(t.packed)
		t.packed = append(append(t.packed, table...), 0)
	}
	return t.offsets[string(table)]
}
