package spelling_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"joinlab/engine/data/conf"
	"joinlab/engine/data/table"
	"joinlab/engine/diagnose/spelling"
	"joinlab/engine/sql/analyze"
	"joinlab/engine/sql/expr"
	"joinlab/engine/sql/function"
	"joinlab/engine/sql/parser"
	"joinlab/engine/sql/plan"
)

var pieces = []string{
	"0", "00", "7", "12", ".", ".0", ",", "-", "C-", "c-", "_old", "(x)", "$1", "'", `\`, "A", "b", " ", "  ",
	"\t", "\u00a0",
	"\u200b", "\ufeff", "é", "e\u0301", "É", "ß", "ø", "ﬁ", "Ａ", "٠", "۷", "أ", "ة", "ى", "ـ", "\u064e", "ﻻ", "が", "कि",
	"Σ", "ά", "İ", "ℂ", "й",
}

var affixes = []spelling.Cleaning{
	spelling.Affix(spelling.Prefix, "C-"), spelling.Affix(spelling.Suffix, "_old"),
	spelling.Affix(spelling.Suffix, "(x)"), spelling.Affix(spelling.Prefix, `'\`),
}

func randomKeys(count int) *table.Column {
	random, keys := rand.New(rand.NewPCG(1, 2)), table.NewBuilder(table.StringType, count)
	for range count {
		key := ""
		for range random.IntN(6) {
			key += pieces[random.IntN(len(pieces))]
		}
		keys.Append(key)
	}
	return keys.Finish()
}

func TestGoAndSQLCleanAlike(t *testing.T) {
	keys := randomKeys(3000)
	cleanings := spelling.Cleanings(affixes)
	cleanings[spelling.PlainForms].SQL = spelling.PlainFormsOf(strings.Join(pieces, ""))
	analyzer, batch := analyze.New(conf.Default()), table.Batch{Columns: []*table.Column{keys}, Rows: keys.Len()}
	refs := analyzer.NewColumns(table.Schema{{Name: "k", Type: table.StringType}})
	for _, cleaning := range slices.DeleteFunc(cleanings, func(c spelling.Cleaning) bool { return c.Apply == nil }) {
		sql := cleaning.SQL("k")
		written, err := parser.Expression(sql, "")
		if err != nil {
			t.Fatal(sql, err)
		}
		resolved, err := analyzer.Resolve(written, plan.NewLocalRelation(refs, batch))
		if err != nil {
			t.Fatal(sql, err)
		}
		got, err := function.NewEvaluator(refs, 0).EvalAll([]*expr.Expr{resolved}, batch)
		if err != nil {
			t.Fatal(sql, err)
		}
		changed := 0
		for row := range keys.Len() {
			key := keys.Strings().At(row)
			if inGo, inSQL := cleaning.Apply(key), got.Columns[0].Strings().At(row); inGo != inSQL {
				t.Fatalf("%s makes %q of %q, and Go makes %q", sql, inSQL, key, inGo)
			} else if inGo != key {
				changed++
			}
		}
		if changed == 0 {
			t.Errorf("no key tries %s", sql)
		}
	}
}

func TestFoldingIsAllCleanings(t *testing.T) {
	keys := randomKeys(30_000)
	for _, affixes := range [][]spelling.Cleaning{nil, affixes} {
		folder, cleanings := spelling.NewFolder(affixes), spelling.Cleanings(affixes)
		together := folder.FoldAll(keys, table.Sequence(0, keys.Len())).Strings()
		for row := range keys.Len() {
			key, want := keys.Strings().At(row), keys.Strings().At(row)
			for _, cleaning := range cleanings {
				if cleaning.Apply != nil {
					want = cleaning.Apply(want)
				}
			}
			if cleaned, _ := cleanings.Clean(key, spelling.Every); cleaned != want || string(folder.Fold(key)) != want {
				t.Fatalf("%q is cleaned to %q and folded to %q, not %q", key, cleaned, folder.Fold(key), want)
			} else if together.At(row) != want {
				t.Fatalf("within its column, %q is folded to %q, not %q", key, together.At(row), want)
			}
		}
	}
}

func TestFoldingMakesSpellingsEqual(t *testing.T) {
	folder := spelling.NewFolder(nil)
	seen := map[string]string{}
	for _, spellings := range [][]string{
		{"7", " 007", "7.00", "٠٠٧", "\u200b7\u00a0"}, {"70"}, {"7.5"}, {"São Tomé", "SAO  TOME", "Sa\u0303o Tome\u0301"},
		{"مدرسة أحمد", "مدرسه احمـد"}, {"が"}, {"か"}, {"कि"}, {"क"},
	} {
		for _, key := range spellings {
			folded := string(folder.Fold(key))
			if first, isSeen := seen[folded]; isSeen != (key != spellings[0]) || isSeen && first != spellings[0] {
				t.Errorf("%q folds to %q, as %q does", key, folded, first)
			}
			seen[folded] = spellings[0]
		}
	}
}

func TestPlaceholders(t *testing.T) {
	for want, keys := range map[bool]string{
		true:  "|N/A| n.a. |#N/A|-|--|?|(null)|Unknown|TBD|not set|#DIV/0!|غير معروف",
		false: "0|Nancy|N1|unknown-7|€|😀|B",
	} {
		for key := range strings.SplitSeq(keys, "|") {
			if spelling.IsPlaceholder(key) != want {
				t.Errorf("IsPlaceholder(%q) is not %v", key, want)
			}
		}
	}
}
