package main

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// The functions are called at all depths of a stack that must grow, while another goroutine takes turns with them.
const harness = `package main

import "runtime"

var turns uint32

//go:noinline
func pause(x uint32) uint32 { runtime.Gosched(); return x*3 + turns }

//go:noinline
func deep(depth int, f func(uint32) uint32, seed uint32) uint32 {
	if depth == 0 {
		return f(seed)
	}
	return deep(depth-1, f, seed) + 1
}

func main() {
	go func() {
		for {
			turns++
			runtime.Gosched()
		}
	}()
	for i, f := range functions {
		for seed := range uint32(8) {
			println(i, deep(i*int(seed), f, seed*2654435761))
		}
	}
}
`

// tangle writes a function whose gotos make any graph at all: nested loops, and cycles with several ways in.
func tangle(random *rand.Rand) string {
	blocks := 2 + random.IntN(12)
	actions := []string{
		"x = x*31 + 7", "x ^= x >> 5", "x += cells[x%5]", "x += cells[x%17/4]",
		"for i := range x % 5 { x += i * x }",
		"for i := uint32(0); i < 3; i++ { for k := range i { if x += k; x%7 == 0 { break } } }",
	}
	if random.IntN(2) == 0 {
		actions = append(actions, "x = pause(x)", "for range x % 3 { x = pause(x) }",
			"if x%23 == 0 { panic(x) }", "defer func() { x++ }()")
	}
	var text strings.Builder
	text.WriteString("func(x uint32) (result uint32) {\nfuel, cells := 60, []uint32{1, 2, 3, 4, 5}[:4+x%2]\n_ = cells\n")
	text.WriteString("defer func() { if recover() != nil { x = ^x }; result = x }()\n")
	for b := range blocks {
		fmt.Fprintf(&text, "if x%%97 == %d { goto b%d }\n", b, b*random.IntN(2))
		fmt.Fprintf(&text, "if false { goto b%d }\n", b)
	}
	for b := range blocks {
		fmt.Fprintf(&text, "b%d:\nif fuel--; fuel < 0 { return }\n%s\n", b, actions[random.IntN(len(actions))])
		fmt.Fprintf(&text, "if x = x*1664525 + 1013904223; x>>30 == 0 { goto b%d }\n", random.IntN(blocks))
	}
	return text.String() + "return\n},\n"
}

func output(t *testing.T, command *exec.Cmd) string {
	t.Helper()
	text, err := command.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", command, err, text)
	}
	return string(text)
}

func TestRewrittenProgramDoesTheSame(t *testing.T) {
	const functions = 300
	random, source := rand.New(rand.NewPCG(1, 2)), harness+"var functions = []func(uint32) uint32{\n"
	for range functions {
		source += tangle(random)
	}
	folder := t.TempDir()
	program, file := filepath.Join(folder, "main.go"), filepath.Join(folder, "main.wasm")
	if err := os.WriteFile(program, []byte(source+"}\n"), 0o644); err != nil {
		t.Fatal(err)
	}
	build := exec.Command("go", "build", "-ldflags=-s", "-o", file, program)
	build.Env = append(os.Environ(), "GOOS=js", "GOARCH=wasm")
	output(t, build)
	goRoot := strings.TrimSpace(output(t, exec.Command("go", "env", "GOROOT")))
	loader := filepath.Join(goRoot, "lib", "wasm", "wasm_exec_node.js")
	run := func() string {
		node := exec.Command("node", loader, file)
		node.Env = []string{}
		return output(t, node)
	}
	want := run()

	original, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	rewritten, err := rewrite(original, false)
	if err == nil {
		err = os.WriteFile(file, rewritten, 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
	if got := run(); got != want || strings.Count(got, "\n") != 8*functions {
		t.Errorf("the program printed\n%s\nand now prints\n%s", want, got)
	}
}

// graph makes blocks from the places that each jumps to. The first is an entry.
func graph(jumps ...[]int) []*block {
	blocks := make([]*block, len(jumps))
	for pc := range blocks {
		blocks[pc] = &block{pc: pc, isEntry: pc == 0}
	}
	for pc, targets := range jumps {
		for _, target := range targets {
			blocks[pc].jumpTo(blocks[target])
		}
	}
	return blocks
}

// outline puts loops in brackets, and a star after each entry.
func outline(nodes []node) string {
	var parts []string
	for _, n := range nodes {
		switch {
		case n.loop != nil:
			parts = append(parts, "["+outline(n.loop)+"]")
		case n.head.isEntry:
			parts = append(parts, fmt.Sprint(n.head.pc, "*"))
		default:
			parts = append(parts, fmt.Sprint(n.head.pc))
		}
	}
	return strings.Join(parts, " ")
}

func TestArrange(t *testing.T) {
	paused := graph([]int{1}, []int{4, 2}, []int{2, 3}, []int{1}, nil)
	paused[3].isEntry = true
	for _, c := range []struct {
		name   string
		blocks []*block
		want   string
	}{
		{"a loop with its test at the bottom", graph([]int{2}, []int{2}, []int{1, 3}, nil), "0* [2 1] 3"},
		{"nested loops", graph([]int{1}, []int{4, 2}, []int{2, 3}, []int{1}, nil), "0* [1 [2] 3] 4"},
		{"a call in the outer loop", paused, "0* 1* [2] 3* 4"},
		{"two ways into a cycle", graph([]int{1, 2}, []int{2}, []int{1}), "0* 1* 2"},
		{"dead code", graph([]int{2}, []int{2}, nil), "0* 2"},
	} {
		if got := outline(arrange(setOf(c.blocks), c.blocks[:1])); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestAPanicDoesNotRunOnIntoALoop(t *testing.T) {
	// Block 2 calls a panic, and lies before the rest of the loop. Go would have it go on at 3.
	body := slices.Concat([]byte{1, 1, type32}, readStackPointer,
		[]byte{opBlock, noResult, opLoop, noResult}, bytes.Repeat([]byte{opBlock, noResult}, 5),
		[]byte{opLocalGet, localPC, opBranchTable, 4, 0, 1, 2, 3, 4, opEnd},
		[]byte{opEnd},
		[]byte{opConst32, 0, opIf, noResult, opConst32, 4}, setPC, []byte{opBranch, 4, opEnd, opEnd},
		[]byte{opConst32, 0, opCall, 0}, readStackPointer, []byte{opBranchIf, 3, opEnd},
		[]byte{opEnd},
		[]byte{opConst32, 1}, setPC, []byte{opBranch, 0, opEnd},
	)
	for isPanic, want := range map[bool]string{false: "0* 1* 2 3* 4", true: "0* [1 4] 2"} {
		f, err := readFunction(body, []bool{isPanic})
		if err != nil {
			t.Fatal(err)
		}
		if got := outline(arrange(setOf(f.blocks), f.entries())); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
