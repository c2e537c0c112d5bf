import { expect, test } from "@playwright/test";
import { Wording } from "../../web/messages/wording.ts";

const message = ($message, args = {}) => ({ $message, args });

test("a message is worded with the plural, number and list rules of its catalogue", () => {
  const english = new Wording({
    locale: "en",
    patterns: {
      rows: "{rows, plural, one {# row} other {# rows}} of array<int>",
      place: "Line {line}{isLast, select, true {, the last} other {}}: {problem} in {columns}.",
    },
  });
  const columns = ["a", "{b}", "c"];
  expect(english.word(message("rows", { rows: 1 }))).toBe("1 row of array<int>");
  expect(
    english.word(message("place", { line: 2024, isLast: true, problem: message("rows", { rows: 1200 }), columns })),
  ).toBe("Line 2024, the last: 1,200 rows of array<int> in a, {b}, c.");
  expect(english.word(message("and", { items: columns }))).toBe("a, {b}, and c");
  expect(english.word(message("or", { items: [1, 2] }))).toBe("1 or 2");

  const forms = ["zero", "one", "two", "few", "many", "other"];
  const rows = `{rows, plural, ${forms.map((form) => `${form} {${form}}`).join(" ")}}`;
  const arabic = new Wording({ locale: "ar", patterns: { rows } });
  expect([0, 1, 2, 3, 11, 100].map((rows) => arabic.word(message("rows", { rows })))).toEqual(forms);
});
