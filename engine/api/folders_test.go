package api

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"joinlab/engine/data/fault"
	"joinlab/engine/io/datasource"
	"joinlab/engine/sql/expr"
)

// loadFolder takes paths and contents in turn.
func loadFolder(pool Local, options object, files ...string) (answer loadAnswer, err error) {
	var payload []byte
	var parts []datasource.Stored
	for file := range slices.Chunk(files, 2) {
		size := len(file[1])
		parts = append(parts, datasource.Stored{Path: file[0], Bytes: int64(size), Offset: len(payload), Length: size})
		payload = append(payload, file[1]...)
	}
	request := object{"op": "load", "ref": "t", "filename": "sales", "decoded": object{"parts": parts}}
	request["alias"] = object{"stem": "sales"}
	for name, value := range options {
		request[name] = value
	}
	_, err = pool.Call(request, payload, &answer)
	return answer, err
}

func describeLoad(answer loadAnswer, err error) string {
	if err != nil {
		return fault.From(err).Text.String()
	}
	var columns []string
	for _, field := range answer.Schema {
		columns = append(columns, field.Name+" "+field.Type)
	}
	rows := expr.Map(answer.Rows, func(row []*string) string {
		return strings.Join(expr.Map(row, func(cell *string) string {
			if cell == nil {
				return "∅"
			}
			return *cell
		}), "|")
	})
	return fmt.Sprintf("%s (%s): %s", answer.File.Name, strings.Join(columns, ", "), strings.Join(rows, " "))
}

func TestSeveralFilesMakeOneTable(t *testing.T) {
	misfit := func(reason string) string { return "files.misfit(first=a, reason=" + reason + ", second=b)" }
	for _, c := range []struct {
		options object
		files   []string
		want    string
	}{
		{nil, []string{"a", "k,v\n1,2", "b", "", "c", "k,v\n", "d", "\ufeff\"k\",v\r\n2,0.5\r\n"},
			"sales (k bigint, v double): 1|2.0 2|0.5"},
		{nil, []string{"a", "1,x,y\n2,x,y\n", "b", "3,,\n"},
			"sales (_c0 bigint, _c1 string, _c2 string): 1|x|y 2|x|y 3|∅|∅"},
		{nil, []string{"part-0", "a,b\nc,d\n", "part-1", "e,f\n"}, "sales (_c0 string, _c1 string): a|b c|d e|f"},
		{nil, []string{"part-0", "a,b\nc,d\n", "part-1", "a,b\ne,f\n"}, "sales (a string, b string): c|d e|f"},
		{nil, []string{"y=1/a", "k,v\n1,\"a\nb\"\n", "y=2/a", "k,v\n2,c\n3,d"},
			"sales (k bigint, v string, y int): 1|a\nb|1 2|c|2 3|d|2"},
		{nil, []string{"y=1/a", "k,v\n,\n1,2\n", "y=2/a", "k,v\n3,4"},
			"sales.cleaned.csv (k bigint, v bigint, y int): 1|2|1 3|4|2"},
		{nil, []string{"y=1/a", `{"k": 1}`, "y=2/a", `{"k": 2, "v": "x"}`},
			"sales (k bigint, v string, y int): 1|∅|1 2|x|2"},
		{nil, []string{"y=1/a", `[{"k": 1}, {"k": 2}]`, "y=2/a", "[]", "y=3/a", `[{"k": 0.5}]`},
			"sales (k double, y int): 1.0|1 2.0|1 0.5|3"},
		{object{"types": object{"y": "string"}}, []string{"y=007/a", "k\n1"}, "sales (k bigint, y string): 1|007"},
		{nil, []string{"k=5/a", "k,v\n1,2"}, "sales.cleaned.csv (k int, v bigint): 5|2"},
		{nil, []string{"x/a", "k\n1", "y/a", "k\n2"}, "sales.cleaned.csv (k bigint): 1 2"},
		{object{"header": false}, []string{"a", "a,b\n", "b", "c,d\n"}, "sales (_c0 string, _c1 string): a|b c|d"},

		{nil, []string{"a", "k,v\n1,2", "b", "v,k\n1,2"},
			misfit("load.otherColumns(first=commas(items=[k v]), isHeaderGuessed=true, second=commas(items=[v k]))")},
		{nil, []string{"a", "1,2\n3,4", "b", "5\n"}, misfit("load.otherWidth(first=2, second=1)")},
		{nil, []string{"a", "1,2\n3,4", "b", "k,v\n5,6"}, misfit("load.onlySecondHasHeader")},
		{nil, []string{"a", "k\n1", "b", `{"k": 1}`}, misfit("load.otherFormat(first=CSV, second=JSON Lines)")},
		{nil, []string{"a", "k,v\n1,2", "b", "k,v\n1,\"2"},
			"load.inFile(path=b, problem=reader.atLine(line=2, problem=reader.openQuote))"},
		{nil, []string{"x=1/a", "k\n1", "y=1/b", "k\n1"},
			"files.misfit(first=x=1/a, " +
				"reason=files.otherPartitionKeys(first=commas(items=[x]), second=commas(items=[y])), second=y=1/b)"},
	} {
		got := describeLoad(loadFolder(NewLocal(2), c.options, c.files...))
		if got != c.want {
			t.Errorf("%q\n got %s\nwant %s", c.files, got, c.want)
		}
	}
}

func TestTheGuessedHeaderOfALonePartFileIsReported(t *testing.T) {
	for name, want := range map[string]bool{"part-0": true, "export": false} {
		answer, err := loadFolder(NewLocal(1), nil, name, "a,Rome\nb,Oslo\n")
		if got := strings.Contains(fmt.Sprint(answer.Reading), "load.headerInPartFile"); err != nil || got != want {
			t.Errorf("%s: %+v, %v", name, answer.Reading, err)
		}
	}
}

func TestACleanedFileIsCutAsItsDownloadIs(t *testing.T) {
	// Every other row is short, which a sample of the rows would miss.
	var text strings.Builder
	text.WriteString("n;word\n")
	for row := range 40_000 {
		fmt.Fprintf(&text, "%d,5;x%s\n", row, strings.Repeat("y", row%2*30))
	}
	pool := NewLocal(2)
	loaded, err := loadText(pool, "t.csv", text.String())
	if err != nil || !loaded.File.Cleaned {
		t.Fatal(loaded.File, err)
	}
	planned := pool[1].tables["t"].File.Parts[0]
	download, _ := pool.Call(`{"op": "cleanedFile", "ref": "t"}`, nil, nil)
	if lines := datasource.AppendLineStarts(nil, download)[1:]; planned.Bytes != int64(len(download)) ||
		!slices.Equal(planned.LineStarts, lines) {
		t.Errorf("planned as %d bytes and %d lines, but it has %d and %d",
			planned.Bytes, len(planned.LineStarts), len(download), len(lines))
	}
}

func TestTheReadersLineStartsAreThoseOfASearch(t *testing.T) {
	for _, lineEnd := range []string{"\n", "\r\n"} {
		for _, irregular := range []string{"", lineEnd, "7" + lineEnd} {
			rows := strings.Repeat("1,a"+lineEnd+`22,"b,b"`+lineEnd, 10_000)
			text := "n,word" + lineEnd + rows + irregular + rows
			pool := NewLocal(1)
			if loaded, err := loadText(pool, "t.csv", text); err != nil || loaded.File.Cleaned {
				t.Fatal(loaded.File, err)
			}
			got := pool[0].tables["t"].File.Parts[0].LineStarts
			want := datasource.AppendLineStarts(nil, []byte(text))[1:]
			if !slices.Equal(got, want) {
				t.Errorf("with %q and %q, the %d offsets are not the %d of a search",
					lineEnd, irregular, len(got), len(want))
			}
		}
	}
}
