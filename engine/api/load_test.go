package api

import (
	"encoding/json"
	"fmt"
	"path"
	"reflect"
	"slices"
	"strings"
	"testing"

	"joinlab/engine/data/fault"
	"joinlab/engine/data/message"
)

type loadAnswer struct {
	Schema   []struct{ Name, Type string }
	RowCount int
	Rows     [][]*string
	File     sparkFile
	Reading  struct{ Notes []message.Message }
}

func loadText(pool Local, filename, text string) (answer loadAnswer, err error) {
	request := map[string]any{"op": "load", "ref": "t", "filename": filename}
	request["alias"] = map[string]any{"stem": strings.TrimSuffix(filename, path.Ext(filename))}
	_, err = pool.Call(request, []byte(text), &answer)
	return answer, err
}

func TestRowsAreDealtEvenlyAndReadBackInOrder(t *testing.T) {
	text := "n,word\n"
	for row := range 21 {
		text += fmt.Sprintf("%d,%s\n", row, strings.Repeat("x", row%3))
	}
	for _, workers := range []int{1, 2, 4, 30} {
		pool := NewLocal(workers)
		loaded, err := loadText(pool, "t.csv", text)
		if err != nil || loaded.RowCount != 21 {
			t.Fatal(loaded, err)
		}
		for rank, worker := range pool {
			if held := worker.tables["t"].Held.Rows; held != 21/workers && held != 21/workers+1 {
				t.Errorf("worker %d of %d holds %d rows", rank, workers, held)
			}
		}
		for window, want := range map[string][][]*string{
			`"offset": 3, "limit": 11`: loaded.Rows[3:14], `"offset": 19`: loaded.Rows[19:],
			`"offset": 50`: {}, `"limit": 0`: {},
		} {
			var got loadAnswer
			_, err := pool.Call(`{"op": "tableRows", "table": {"name": "t", "ref": "t"}, `+window+`}`, nil, &got)
			if err != nil || got.RowCount != 21 || !reflect.DeepEqual(got.Rows, want) {
				t.Errorf("%d workers, %s: got %v, %v", workers, window, got, err)
			}
		}
	}
}

func TestALargeFileIsDealtAtSparksSplits(t *testing.T) {
	// Spark splits these 10 MB at each 4 MiB, and a split takes the row that starts at its end.
	const rows, rowBytes, splitRows = 10_000, 1024, 4096
	var text strings.Builder
	text.WriteString("n," + strings.Repeat("w", rowBytes-3) + "\n")
	for row := range rows {
		fmt.Fprintf(&text, "%d,%s\n", rows+row, strings.Repeat("x", rowBytes-7))
	}
	for workers, want := range map[int][]int{
		2: {0, splitRows, rows},
		3: {0, splitRows, 2 * splitRows, rows},
		5: {0, 2000, splitRows, 6000, 2 * splitRows, rows},
	} {
		pool := NewLocal(workers)
		if _, err := loadText(pool, "t.csv", text.String()); err != nil {
			t.Fatal(err)
		}
		for _, worker := range pool {
			if got := worker.tables["t"].Starts; !slices.Equal(got, want) {
				t.Errorf("%d workers: got %v, want %v", workers, got, want)
			}
		}
		for _, splitBytes := range []string{"128m", "3m"} {
			var answer loadAnswer
			_, err := pool.Call(object{"op": "run", "limit": 0, "scenario": object{
				"version": 1, "left": object{"name": "l", "ref": "t"}, "right": object{"name": "r", "ref": "t"},
				"join": object{"how": "left_semi", "on": []string{"n"}},
				"conf": object{"spark.sql.files.maxPartitionBytes": splitBytes},
			}}, nil, &answer)
			if err != nil || answer.RowCount != rows {
				t.Errorf("%d workers, splits of %s: got %d rows, %v", workers, splitBytes, answer.RowCount, err)
			}
		}
	}
}

func TestOnlyDropRemovesATable(t *testing.T) {
	pool := NewLocal(2)
	if _, err := loadText(pool, "", "a\n1"); err != nil {
		t.Fatal(err)
	}
	if _, err := loadText(pool, "", "a,b\n1,\"2"); err == nil || fault.From(err).Condition != fault.MalformedInput {
		t.Errorf("got %v", err)
	}
	const read = `{"op": "tableRows", "table": {"name": "t", "ref": "t"}}`
	if _, err := pool.Call(read, nil, nil); err != nil {
		t.Error(err)
	}
	if _, err := pool.Call(`{"op": "drop", "ref": "t"}`, nil, nil); err != nil {
		t.Error(err)
	}
	if _, err := pool.Call(read, nil, nil); err == nil {
		t.Error("a dropped table can still be read")
	}
}

func TestSparkReadsTheOriginalOrACleanedFile(t *testing.T) {
	for _, c := range []struct{ filename, text, name, options, cleaned string }{
		{"a.csv", "k;d\nNULL;31.1.2024", "a.csv",
			`header=true sep=";" escape="\"" nullValue="NULL" dateFormat="d.M.yyyy"`, ""},
		{"a.json", `[{"k": 1}]`, "a.json", "multiLine=true", ""},
		{"", "k\n1", "table.csv", `header=true escape="\""`, ""},
		{"a.txt", "k;n\n\"NULL\";0,5\n=1;", "a.cleaned.csv",
			`header=true escape="\"" nullValue="NULL_"`, "k,n\n\"NULL\",0.5\n=1,NULL_\n"},
		{"_a[1].csv", "k\n1", "a-1-.cleaned.csv", `header=true escape="\"" nullValue="NULL"`, "k\n1\n"},
	} {
		pool := NewLocal(2)
		loaded, err := loadText(pool, c.filename, c.text)
		if err != nil {
			t.Fatal(err)
		}
		file := pool[1].tables["t"].File
		var options []string
		for _, option := range file.Options {
			value, _ := json.Marshal(option.Value)
			options = append(options, option.Name+"="+string(value))
		}
		if loaded.File != (sparkFile{c.name, c.cleaned != ""}) || strings.Join(options, " ") != c.options {
			t.Errorf("%q: got %v with %v", c.text, loaded.File, options)
		}
		cleaned, _ := pool.Call(`{"op": "cleanedFile", "ref": "t"}`, nil, nil)
		if string(cleaned) != c.cleaned || c.cleaned != "" && file.Bytes() != int64(len(cleaned)) {
			t.Errorf("%q: the cleaned file is %q, and planned as %d bytes", c.text, cleaned, file.Bytes())
		}
	}
}
