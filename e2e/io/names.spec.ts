/** Every loaded table has a name of its own in the code. */
import { expect, test } from "@playwright/test";
import { aliasFor, fileNamedIn, freeFileName } from "../../web/engine/aliases.ts";
import {
  button,
  card,
  csvFile,
  downloaded,
  dropFile,
  editor,
  expectOutput,
  expectRows,
  LARGE_CSV,
  startEngine,
  storedFiles,
  writeScript,
} from "./helpers.ts";

test("a number goes before the extension, and ignores case", () => {
  expect(freeFileName("a.csv.gz", ["A.CSV.GZ", "a-2.csv.gz"])).toBe("a-3.csv.gz");
  expect(freeFileName("parts", ["parts"])).toBe("parts-2");
  expect(aliasFor({ filename: "a.xlsx" }, "ref", [{ name: "a.csv", stem: "a" }])).toEqual({
    name: "a.xlsx",
    stem: "a-2",
  });
});

test("code names a file by its whole name, or by that of its cleaned copy", () => {
  const sales = { name: "sales.csv", stem: "sales" };
  const pasted = { stem: "table-1a2b" };
  for (const [code, alias, named] of [
    ['read.csv("sales.csv")', sales, "original"],
    ["read.csv('s3://bucket/sales.csv')", sales, "original"],
    ['read.csv(f"{folder}sales.cleaned.csv")', sales, "cleaned"],
    ['read.csv(["sales.csv", "sales.cleaned.csv"])', sales, "cleaned"],
    ['read.csv("old_sales.csv")', sales, undefined],
    ['read.csv("old_sales.cleaned.csv")', sales, undefined],
    ['read.csv("a-1-.cleaned.csv")', { name: "_a[1].csv", stem: "_a[1]" }, "cleaned"],
    ['read.json("table-1a2b.json")', pasted, "original"],
    ['read.csv("table-1a2b")', pasted, "original"],
    ['read.csv("table-1a2b-2.csv")', pasted, undefined],
  ]) {
    expect(fileNamedIn(code, alias), code).toBe(named);
  }
});

test("two files of one name are two tables, in the code and in a script", async ({ page }) => {
  test.slow();
  await page.goto("./");
  const other = LARGE_CSV.replace("team,n", "team,m").replace("Heat,2999", "Heat,-1");
  await dropFile(card(page, "Left table"), "export.csv", LARGE_CSV);
  await dropFile(card(page, "Right table"), "export.csv", other);
  await expect(card(page, "Code")).toContainText(/"export.csv".*"export-2.csv"/s);
  expect(String((await downloaded(page, button(page, "export-2.csv"))).bytes)).toBe(other);

  // A table that takes the place of another may have its name, and the names outlast a reload.
  await dropFile(card(page, "Left table"), "export.csv", LARGE_CSV.replace("t0,0", "t0,7"));
  await expectRows(page, "Left table").toContain("t0|7");
  await expect.poll(() => storedFiles(page)).toBe(3);
  await page.reload();
  await expect(card(page, "Code")).toContainText(/"export.csv".*"export-2.csv"/s);
  await button(page, "Edit this code").click();
  await editor(page).press("ControlOrMeta+End");
  await page.keyboard.insertText("\nresult.where(\"team = 'Heat'\").show()");
  await expectOutput(page, "|Heat|2999| -1|");
});

test("a second file of a name is added beside the first, and can be named by its path", async ({ page }) => {
  test.slow();
  await page.goto("./");
  const code = "for year in 2023, 2024:\n    print(year, spark.read.csv(f's3://shop/{year}/sales.csv').first()[0])";
  await writeScript(page, code, csvFile("sales.csv", "old"), csvFile("sales.csv", "new"));
  await expect(page.locator(".toast")).toContainText("the new file is called sales-2.csv");
  await expectOutput(page, /2023 old.*PATH_NOT_FOUND/s);
  await page.getByLabel("Name of file 2").fill("2024/sales.csv");
  await expectOutput(page, /2023 old\s+2024 new/);
});

test("the API gives each table a name, and its code reads each", async ({ page }) => {
  test.slow();
  await startEngine(page);
  const printed = await page.evaluate(async () => {
    const printed = [];
    for (const [left, right, title] of [
      ["a.csv", "a.csv", ""],
      ["b.csv", "b.txt", "Export\n\n"],
      ["/2023/c.csv", "/2024/c.csv", ""],
    ]) {
      const tables = await Promise.all([
        engine.load(`${title}k,v\n1,left\n2,x`, { filename: left }),
        engine.load(`${title}k,w\n1,right\n3,y`, { filename: right }),
      ]);
      const [l, r] = tables.map(({ ref }, side) => ({ name: "lr"[side], ref }));
      const { pyspark } = await engine.run({ version: 1, left: l, right: r, join: { how: "inner", on: ["k"] } });
      const { stdout, error } = await engine.runScript(`${pyspark}\nprint(*result.first())`);
      printed.push([...tables.map(({ file }) => file.name), error?.message ?? stdout.trim().split("\n").at(-1)]);
    }
    return printed;
  });
  expect(printed).toEqual([
    ["a.csv", "a-2.csv", "1 left right"],
    ["b.cleaned.csv", "b-2.cleaned.csv", "1 left right"],
    ["/2023/c.csv", "/2024/c.csv", "1 left right"],
  ]);
});
