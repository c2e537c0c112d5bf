import { expect, test } from "@playwright/test";
import { applySuggestion } from "../../web/script/edits.ts";
import { followLines } from "../../web/script/lines.ts";

/** Each step is a line, an op and any detail. The suggestion is for the first, unless another is picked. */
function edited(code, listed, suggestion, { picked = 0, isSql = false } = {}) {
  const steps = listed.map(([line, op, detail]) => ({ line, op, detail }));
  return applySuggestion(code, isSql, steps, steps[picked], suggestion).code;
}

test("a suggestion replaces just its own call, or nothing", () => {
  const chain = 'x = (a  # first\n  .join(b,\n    "k").join(f(c), "j")\n  .where("w > 0")\n  .limit(1))';
  const steps = [
    [2, "join"],
    [3, "join"],
    [4, "filter"],
  ];
  expect(edited(chain, steps, { code: 'a.join(b.distinct(), on="k")' })).toBe(
    'x = (a  # first\n  .join(b.distinct(), on="k").join(f(c), "j")\n  .where("w > 0")\n  .limit(1))',
  );
  const filterFirst = { code: '.join((…).where("$& > 0"), on="j")', removesLine: 4, imports: ["import F"] };
  expect(edited(chain, steps, filterFirst, { picked: 1 })).toBe(
    'import F\nx = (a  # first\n  .join(b,\n    "k").join(f(c).where("$& > 0"), on="j")\n  .limit(1))',
  );
  expect(edited(chain, steps, { code: 'F.broadcast(…).join(b, on="k")' })).toBeUndefined();

  const branch = 'import F\nx = a.join(b, "k")\nif late:\n    x = x.filter(p)\n';
  const both = [
    [2, "join"],
    [4, "filter"],
  ];
  expect(edited(branch, both, { code: "a.hint(h).join(b)", removesLine: 4, imports: ["import F"] })).toBe(
    "import F\nx = a.hint(h).join(b)\nif late:\n    x = x\n",
  );
  expect(edited(branch, [both[0], both[0]], { code: "a.join(b.distinct())" })).toBeUndefined();
});

test("a suggestion in SQL replaces the ON clause, unless it would break a string of Python", () => {
  const sql = "select 'a.k = b.k' from a\njoin b\n  on a.k = b.k -- keys\nwhere b.w > 0\norder by 1";
  const steps = [
    [2, "join", "a.k = b.k"],
    [4, "filter", "b.w > 0"],
  ];
  expect(edited(sql, steps, { code: "ON a.k = b.k AND b.w > 0", removesLine: 4 }, { isSql: true })).toBe(
    "select 'a.k = b.k' from a\njoin b\n  ON a.k = b.k AND b.w > 0 -- keys\norder by 1",
  );
  const python = "spark.sql('select * from a join b on a.k = b.k')";
  expect(edited(python, [[1, "join", "a.k = b.k"]], { code: "ON trim(a.k) = b.k" })).toContain("ON trim(a.k) = b.k')");
  expect(edited(python, [[1, "join", "a.k = b.k"]], { code: "ON btrim(a.k, 'x') = b.k" })).toBeUndefined();
});

test("lines are followed through insertions, edits and deletions", () => {
  const before = "df = read()\ndf = df.join(a)\ndf = df.join(b)\ndf.show()";
  const after = "df = read()\ndf = df.join(new)\n\ndf = df.join(a)\ndf = df.join(b, 'k')\nprint(1)";
  expect([1, 2, 3, 4].map(followLines(before, after))).toEqual([1, 4, 5, undefined]);
});
