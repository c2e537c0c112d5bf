package api

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

var (
	sparkPython = flag.String("spark-python", "", "a Python with PySpark, on which to read generated files")
	sparkFiles  = flag.Int("spark-files", 150, "how many files to read on it")
)

// spellings holds, for each kind of column, cells as they stand in a file.
var spellings = [][]string{
	{"1", "-20", "9007199254740993", `"4"`},
	{"0.5", "1e3", "-.25", "3", "NaN", "Infinity", "-Inf", "-Infinity", "-NaN", "inf"},
	{"99999999999999999999", "1.25"},
	{`"0,5"`, `"1.234,5"`},
	{"true", "FALSE"},
	{"2024-01-31", "1500-2-3"},
	{"31/01/2024", "13/2/1999"},
	{"01.31.2024", "2.13.1999"},
	{
		"2024-01-31 13:45:10", "2024-01-31T01:02:03.123456+02:00", "2024-02-01",
		"2024-01-31 1:02", "2024-01-31T01:02:03Z",
	},
	{"tea", "é ñ", "007", "#1", `back\slash`, `end\`, "5\" nail", "'x'", "NA", " pad", "pad ", " ", "a\x00"},
	{"tea", `""`, `"NULL"`, `"\N"`, `"a,;|b"`, `"say ""hi"""`, `"x\"`, `"\"""`, `" pad "`, `""""`, `"a"b`},
	{"tea", `"say \"hi\""`, `"5\" pipe, steel"`, `"a\\b,c"`, `"end,\\"`, `"\""`, `"\\\""`, `back\slash`, `two\\`, `""`},
	{`"\"a\""`, `"lone\x"`, "\"a\\\"\nb\"", `"\\N"`, `a\"b`, `"\",\""`, `" \" "`, `"a\\\\"`},
	{"1.1", "1.10", "1.200", "12E3", "7"},
	{"tea", "\"two\nlines\"", "\"two\r\nlines\"", "\"a\rb\"", "\"\n\""},
}

var jsonSpellings = [][]string{
	{"1", "-9007199254740993"}, {"0.5", "2", "1e-3"}, {"99999999999999999999", "1.25"}, {"true", "false"},
	{`"2024-01-31"`}, {`"31/1/2024"`}, {`"2024-01-31 01:02:03"`, `"2024-01-31T01:02:03+01:00"`, `"2024-01-31"`},
	{`"a"`, `""`, `"NULL"`, `"\u00e9\n"`, `"12"`}, {`"a"`, "1.50", "[1, 2]"},
}

// randomFile mostly picks the first of each choice, so that most files have one or two oddities.
func randomFile(random *rand.Rand) string {
	pick := func(choices ...string) string {
		if random.IntN(3) > 0 {
			return choices[0]
		}
		return choices[random.IntN(len(choices))]
	}
	isJSON, kinds := random.IntN(5) == 0, spellings
	if isJSON {
		kinds = jsonSpellings
	}
	columns := make([][]string, 1+random.IntN(3))
	for i := range columns {
		columns[i] = kinds[random.IntN(len(kinds))]
	}
	delimiter := pick(",", ";", "\t", "|", ", ", " | ")
	end, null := pick("\n", "\r\n", "\r"), pick("", "NULL", "null", `\N`)
	var lines []string
	for row := range 2 + random.IntN(4) {
		var cells []string
		for i, choices := range columns {
			switch cell, name := choices[random.IntN(len(choices))], fmt.Sprint("c", i); {
			case isJSON:
				cells = append(cells, fmt.Sprintf("%q: %s", name, pick(cell, cell, "null")))
			case row == 0:
				cells = append(cells, pick(name, name, `"`+name+` x"`, cell))
			default:
				cells = append(cells, pick(cell, null, ""))
			}
		}
		if isJSON {
			lines = append(lines, "{"+strings.Join(cells, ", ")+"}")
		} else {
			lines = append(lines, strings.Join(cells, delimiter)+pick("", pick("", end, delimiter, end+delimiter)))
		}
	}
	if isJSON && random.IntN(2) == 0 {
		return pick("", "\ufeff") + "[" + strings.Join(lines, ","+end) + "]"
	}
	return pick("", "", "\ufeff", end) + strings.Join(lines, end) + pick(end, "")
}

func TestSparkReadsFilesAsWeDo(t *testing.T) {
	if *sparkPython == "" {
		t.Skip("needs -spark-python")
	}
	random, pool, folder := rand.New(rand.NewPCG(5, 8)), NewLocal(1), t.TempDir()
	var jobs []map[string]any
	originals := 0
	for len(jobs) < *sparkFiles {
		text := randomFile(random)
		loaded, err := loadText(pool, fmt.Sprint(len(jobs), ".txt"), text)
		if err != nil {
			continue
		}
		content, path := []byte(text), filepath.Join(folder, loaded.File.Name)
		if loaded.File.Cleaned {
			content, err = pool.Call(`{"op": "cleanedFile", "ref": "t"}`, nil, nil)
		} else {
			originals++
		}
		if err != nil || os.WriteFile(path, content, 0o600) != nil {
			t.Fatal("cannot write", path, err)
		}
		var ddl []string
		for _, field := range loaded.Schema {
			ddl = append(ddl, "`"+field.Name+"` "+field.Type)
		}
		jobs = append(jobs, map[string]any{
			"path": path, "file": pool[0].tables["t"].File, "schema": strings.Join(ddl, ", "),
			"text": string(content), "rows": loaded.Rows,
		})
	}
	if originals < len(jobs)/3 {
		t.Errorf("Spark may read only %d of %d files as they are", originals, len(jobs))
	}

	input, _ := json.Marshal(jobs)
	spark := exec.Command(*sparkPython, "testdata/read_files.py")
	spark.Env = append(os.Environ(), "SPARK_LOCAL_IP=127.0.0.1")
	spark.Stdin, spark.Stderr = bytes.NewReader(input), os.Stderr
	output, err := spark.Output()
	var answers [][][]*string
	if err != nil || json.Unmarshal(output, &answers) != nil || len(answers) != len(jobs) {
		t.Fatal(err, string(output))
	}
	for i, job := range jobs {
		got, _ := json.Marshal(answers[i])
		if want, _ := json.Marshal(job["rows"]); !bytes.Equal(got, want) {
			t.Errorf("%q as %s with %+v\nSpark: %s\n ours: %s", job["text"], job["schema"], job["file"], got, want)
		}
	}
}
