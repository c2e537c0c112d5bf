//go:build !js

package message

import (
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// use is a call that makes a message.
type use struct {
	place token.Position
	id    string
	// names are sorted.
	names []string
}

// findUses lists the calls of every function or method whose parameters end in (id string, args ...any).
func findUses(t *testing.T) (uses []use) {
	t.Helper()
	positions := token.NewFileSet()
	files := parseEngine(t, positions)
	idPlaces := findMakers(files)
	for _, file := range files {
		for node := range ast.Preorder(file) {
			call, isCall := node.(*ast.CallExpr)
			if !isCall {
				continue
			}
			at, makesMessage := idPlaces.of(file.Name.Name, call)
			if !makesMessage || passesOn(call, at) {
				continue
			}
			found, isLiteral := readUse(call.Args[at:])
			if found.place = positions.Position(call.Pos()); isLiteral {
				uses = append(uses, found)
			} else {
				t.Errorf("%s: a message takes a literal id, then a literal name before each value", found.place)
			}
		}
	}
	return uses
}

func parseEngine(t *testing.T, positions *token.FileSet) (files []*ast.File) {
	t.Helper()
	for _, folder := range []string{"engine", "wasm"} {
		err := filepath.WalkDir(filepath.Join(root, folder), func(path string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") {
				return err
			}
			file, err := parser.ParseFile(positions, path, nil, parser.SkipObjectResolution)
			files = append(files, file)
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	return files
}

// makers has the place of the id among the parameters, by "package.function" or by methodKey.
type makers map[string]int

func methodKey(pkg, name string) string {
	if token.IsExported(name) {
		return "method " + name
	}
	return "method " + pkg + "." + name
}

func findMakers(files []*ast.File) makers {
	found := makers{}
	for _, file := range files {
		for _, declaration := range file.Decls {
			function, isFunction := declaration.(*ast.FuncDecl)
			if !isFunction {
				continue
			}
			var parameters []string
			for _, field := range function.Type.Params.List {
				for _, name := range field.Names {
					parameters = append(parameters, name.Name+" "+types.ExprString(field.Type))
				}
			}
			switch at := len(parameters) - 2; {
			case at < 0 || !slices.Equal(parameters[at:], []string{"id string", "args ...any"}):
			case function.Recv != nil:
				found[methodKey(file.Name.Name, function.Name.Name)] = at
			default:
				found[file.Name.Name+"."+function.Name.Name] = at
			}
		}
	}
	return found
}

// of gives the place of the id among the arguments of a call in a package.
func (m makers) of(pkg string, call *ast.CallExpr) (at int, makesMessage bool) {
	switch callee := call.Fun.(type) {
	case *ast.Ident:
		at, makesMessage = m[pkg+"."+callee.Name]
	case *ast.SelectorExpr:
		if at, makesMessage = m[types.ExprString(callee)]; !makesMessage {
			at, makesMessage = m[methodKey(pkg, callee.Sel.Name)]
		}
	}
	return at, makesMessage && at < len(call.Args)
}

// passesOn tells whether a call only hands on its own function's id and args.
func passesOn(call *ast.CallExpr, at int) bool {
	return call.Ellipsis.IsValid() && types.ExprString(call.Args[at]) == "id"
}

func readUse(args []ast.Expr) (found use, isLiteral bool) {
	found.id, isLiteral = literal(args[0])
	for pair := range slices.Chunk(args[1:], 2) {
		name, isName := literal(pair[0])
		found.names, isLiteral = append(found.names, name), isLiteral && isName && len(pair) == 2
	}
	slices.Sort(found.names)
	return found, isLiteral
}

func literal(e ast.Expr) (text string, isLiteral bool) {
	written, isLiteral := e.(*ast.BasicLit)
	if !isLiteral {
		return "", false
	}
	text, err := strconv.Unquote(written.Value)
	return text, err == nil
}
