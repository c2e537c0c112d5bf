package session_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"hash/crc32"
	"os"
	"slices"
	"strings"
	"testing"

	"joinlab/engine/data/fault"
	"joinlab/engine/session"
)

var recording = flag.String("coercion", "testdata/spark_coercion.jsonl", "a recording by scripts/spark/coercion.py")

type operand struct {
	Type   string
	Values []string
}

func values(rows []string, name string) string {
	return "VALUES (" + strings.Join(rows, "), (") + ") AS " + name
}

func (o operand) table(name string) string {
	var rows []string
	for n, value := range o.Values {
		rows = append(rows, fmt.Sprint(n, ", ", value))
	}
	return values(rows, name+"(n, k)")
}

func queryOf(form string, left, right operand) string {
	var pairs []string
	for _, l := range left.Values {
		for _, r := range right.Values {
			pairs = append(pairs, l+", "+r)
		}
	}
	return strings.NewReplacer("{pairs}", values(pairs, "t(l, r)"), "{left}", left.table("a"),
		"{right}", right.table("b"), "{type}", right.Type, "{literal}", right.Values[0]).Replace(form)
}

// column gives the type of a query's one column v, with a question mark if it is nullable, and its rows as text.
func column(s *session.Session, query string) (kind string, rows []string, _ error) {
	result, err := s.SQL(query, nil, 0)
	if err != nil {
		return "", nil, err
	}
	v := s.Analyzed(result).Output()[0]
	if kind = v.Type.String(); v.Nullable() {
		kind += "?"
	}
	if result, err = s.SQL("SELECT nvl(CAST(v AS string), 'NULL') FROM ("+query+")", nil, 0); err != nil {
		return "", nil, err
	}
	ran, err := s.Execute(s.Analyzed(result), s.Settings, session.MaxCollected)
	if err != nil {
		return "", nil, err
	}
	for _, row := range ran.Rows.Cells() {
		rows = append(rows, string([]rune(*row[0]))) // Python gets U+FFFD for each byte that is no text.
	}
	return kind, rows, nil
}

func TestTypesMeetAsOnSpark(t *testing.T) {
	file, err := os.Open(*recording)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	lines := json.NewDecoder(file)
	var matrix struct {
		Operands map[string]operand
		Forms    map[string]string
	}
	if err := lines.Decode(&matrix); err != nil || !lines.More() {
		t.Fatal("the recording has no answers: ", err)
	}
	for lines.More() {
		var pair struct {
			ANSI        bool
			Left, Right string
			Spark       map[string]string
		}
		if err := lines.Decode(&pair); err != nil {
			t.Fatal(err)
		}
		s := session.New()
		s.Settings.ANSI = pair.ANSI
		for name, want := range pair.Spark {
			if want == "INTERNAL_ERROR" {
				continue // Spark has a bug of its own here, and no answer.
			}
			form := matrix.Forms[name]
			query := queryOf(form, matrix.Operands[pair.Left], matrix.Operands[pair.Right])
			kind, rows, err := column(s, query)
			if strings.Contains(form, "{right}") {
				slices.Sort(rows)
			}
			got := fmt.Sprintf("%s %x", kind, crc32.ChecksumIEEE([]byte(strings.Join(rows, "\n"))))
			if err != nil {
				got = fault.From(err).Condition
			} else if strings.Contains(kind, "collate null") {
				got = "CANNOT_PARSE_DATATYPE" // PySpark cannot read such a schema.
			}
			if got != want {
				t.Errorf("ANSI %t, %q of %s and %s: got %s, want %s\n%s\n%q",
					pair.ANSI, name, pair.Left, pair.Right, got, want, query, rows)
			}
		}
	}
}
