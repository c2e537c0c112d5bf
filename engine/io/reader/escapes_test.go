package reader

import (
	"strings"
	"testing"
)

func TestQuotesAreEscapedAsTheFileShows(t *testing.T) {
	cell := func(written, value, note string) example {
		return example{name: written, text: "k,n\n" + written + ",1\n\"x,y\",2", note: note,
			want: "k string, n bigint / " + value + "¦1 / x,y¦2"}
	}
	const bySpark = "backslashEscapes"
	check(t, []example{
		cell(`"He said \"hi\""`, `He said "hi"`, bySpark),
		cell(`"5\" pipe, steel"`, `5" pipe, steel`, bySpark),
		cell(`"{\"a\":1,\"b\":\"x\"}"`, `{"a":1,"b":"x"}`, bySpark),
		cell(`"\""`, `"`, bySpark),
		cell(`"C:\\a, b\\"`, `C:\a, b\`, bySpark),
		cell(`"C:\dir\"`, `C:\dir\`, ""),
		cell(`"C:\a, b\"`, `C:\a, b\`, ""),
		cell(`"\\server\a, b"`, `\\server\a, b`, ""),
		cell(`"\\server"`, `\\server`, ""),
		cell(`"{""a"": ""\""b\""""}"`, `{"a": "\"b\""}`, ""),
		cell(`a\\b`, `a\\b`, ""),
		{name: "path at the end", text: "n,k\n1,\"D:\\\"", want: `n bigint, k string / 1¦D:\`},
		{name: "by option", text: `k` + "\n" + `"a\\b"`, options: Options{BackslashEscapes: new(true)},
			want: `k string / a\b`},
	})
}

func TestOneLateEscapeDecides(t *testing.T) {
	plain := strings.Repeat("1,\"a,b\"\n", 20_000)
	for written, want := range map[string]string{`"say \"a,b\""`: `say "a,b"`, `"a,\\b"`: `a,\b`} {
		read, err := Read("n,k\n"+plain+"2,"+written+"\n"+plain, Options{})
		if err != nil {
			t.Fatal(err)
		}
		got := read.Rows.Columns[1].Value(20_000)
		if got != want || read.Obstacle != "" || read.Spark.Options[1].Value != `\` {
			t.Errorf("%s: got %v, with %+v %s", written, got, read.Spark, read.Obstacle)
		}
	}
}
