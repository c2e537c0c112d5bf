package regex

import (
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"joinlab/engine/data/fault"
)

func marked(pattern, text string) string {
	compiled, err := Compile(pattern)
	var matches []Match
	if err == nil {
		matches, err = compiled.FindAll([]rune(text), -1)
	}
	if err != nil {
		return fault.From(err).Condition
	}
	runes := []rune(text)
	for _, match := range slices.Backward(matches) {
		runes = slices.Concat(runes[:match[0]], []rune("<"+string(runes[match[0]:match[1]])+">"), runes[match[1]:])
	}
	return string(runes)
}

func TestJavasOwnWays(t *testing.T) {
	for _, c := range [][3]string{
		{`a*`, "baa", "<>b<aa><>"}, {`\d$`, "1 2\n", "1 <2>\n"}, {`.+`, "a\rb", "<a>\r<b>"}, {`^0+(?!$)`, "000", "<00>0"},
		{`(?<=a)b`, "bab", "ba<b>"}, {`(\w)\1`, "abba", "a<bb>a"}, {`a++a`, "aaa", "aaa"}, {`(?i)[a-c]É`, "BÉbé", "<BÉ>bé"},
		{`[\u00A0\h]`, "a\u00a0b", "a<\u00a0>b"}, {`\P{L}{2,3}?`, "é123", "é<12>3"},
		{`^a|b`, "aab", "<a>a<b>"}, {`(^a)`, "aa", "<a>a"}, {`^?a`, "aa", "<a><a>"}, {`(?<=^a)a`, "aaa", "a<a>a"},
		{`(`, "", "INVALID_PARAMETER_VALUE.PATTERN"}, {`*`, "", "INVALID_PARAMETER_VALUE.PATTERN"},
		{`[a&&b]`, "", fault.NotSupported},
		{`(a+)+b`, strings.Repeat("a", 40), fault.LimitExceeded},
	} {
		if got := marked(c[0], c[1]); got != c[2] {
			t.Errorf("%s on %q: got %q, want %q", c[0], c[1], got, c[2])
		}
	}
}

func TestFirstMatchAgreesWithGoWhereTheSyntaxDoes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	pick := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	var write func(depth int) string
	write = func(depth int) string {
		atom := pick("a", "b", ".", "[ab]", "[^a]", `\d`)
		if depth > 0 && random.IntN(2) == 0 {
			atom = "(" + write(depth-1) + atom + pick("", "|b", "|1a") + ")"
		}
		return atom + pick("", "", "*", "+", "?", "*?", "{2}", "{1,2}")
	}
	for range 2000 {
		pattern, text := pick("", "^")+write(2)+write(1)+pick("", "$"), ""
		for range random.IntN(7) {
			text += pick("a", "b", "1")
		}
		compiled, err := Compile(pattern)
		if err != nil {
			t.Fatal(err)
		}
		matches, _ := compiled.FindAll([]rune(text), 1)
		if want := regexp.MustCompile(pattern).FindStringSubmatchIndex(text); !slices.Equal(slices.Concat(matches...), want) {
			t.Fatalf("%s on %q: got %v, want %v", pattern, text, matches, want)
		}
	}
}
