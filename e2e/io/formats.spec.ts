import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { startEngine, testdata } from "./helpers.ts";

const EXACT = {
  schema:
    "flag boolean, tiny tinyint, whole int, id bigint, unsigned decimal(20,0), single float, ratio double, " +
    "price decimal(5,2), huge decimal(38,10), word string, day date, at timestamp_ntz, tags array<string>, " +
    "point struct<x:bigint,on:array<date>>",
  rows: [
    "true|-128|-2147483648|9223372036854775807|18446744073709551615|0.1|0.1|-12.50|9999999999999999999999999999.9999999999|é😀|1900-01-01|2024-02-29 01:02:03.456789|[a, null]|{1, [2024-01-02]}",
    Array(14).fill("∅").join("|"),
    "false|127|7|-9007199254740993|0|Infinity|NaN|0.01|-1.0000000000||9999-12-31|1969-12-31 23:59:59.000001|[]|{null, null}",
  ],
};

test.beforeEach(async ({ page }) => {
  await startEngine(page);
  await page.evaluate(() => {
    globalThis.read = (data, options) =>
      engine.load(data, options).then(
        ({ ref, schema, rows, reading, file }) => ({
          ref,
          file,
          schema: schema.map(({ name, type }) => `${name} ${type}`).join(", "),
          rows: rows.map((row) => row.map((cell) => cell ?? "∅").join("|")),
          notes: reading.notes.join("; "),
        }),
        ({ condition, message }) => ({ condition, message }),
      );
  });
});

const readBytes = (page, bytes, options) =>
  page.evaluate(([bytes, options]) => read(Uint8Array.from(bytes), options), [[...bytes], options]);
const readFile = (page, filename, options) =>
  readBytes(page, readFileSync(testdata(filename)), { filename, ...options });

test("Parquet and Arrow keep every value exact", async ({ page }) => {
  expect(await readFile(page, "exact.parquet")).toMatchObject({
    ...EXACT,
    file: { name: "exact.parquet", cleaned: false },
  });
  const arrow = await readFile(page, "exact.arrow");
  expect(arrow).toMatchObject({ ...EXACT, file: { name: "exact.cleaned.parquet", cleaned: true } });
  expect(await page.evaluate(async (ref) => read(await engine.cleanedFile(ref)), arrow.ref)).toMatchObject(EXACT);
});

test("types that the engine lacks are converted and reported", async ({ page }) => {
  for (const name of ["foreign.parquet", "foreign.arrows"]) {
    expect(await readFile(page, name)).toMatchObject({
      schema:
        "nanos timestamp_ntz, clock string, bytes string, map array<struct<key:string,value:bigint>>, wide string",
      rows: ["1970-01-01 00:00:01|01:02:30.5|00ff|[{k, 1}]|-0.50"],
      notes: expect.stringContaining("timestamps cut to microseconds in nanos"),
      file: { cleaned: true },
    });
  }
});

test("Spark's own types survive loading and export, and a script sees them as Spark does", async ({ page }) => {
  const types = {
    schema:
      "n timestamp_ntz, i interval day to hour, y interval month, c string collate UTF8_LCASE, " +
      "a array<string collate UTF8_LCASE>, b string, m array<struct<key:string,value:string>>",
    rows: ["2024-03-31 02:30:00|INTERVAL '1 02' DAY TO HOUR|INTERVAL '14' MONTH|Oak|[Elm]|00ff|[{k, 01}]"],
  };
  const loaded = await readFile(page, "types.parquet");
  expect(loaded).toMatchObject(types);
  const right = { name: "r", schema: "c string collate utf8_lcase", rows: [["OAK"]] };
  const scenario = { version: 1, left: { name: "l", ref: loaded.ref }, right, join: { how: "left_semi", on: ["c"] } };
  const exported = (format) =>
    page.evaluate(
      async ([scenario, format]) => read(await engine.exportResult(scenario, { format })),
      [{ ...scenario, steps: [{ select: ["n", "i", "y", "c", "a", "unhex(b) AS b", "m"] }] }, format],
    );
  expect(await exported("parquet")).toMatchObject(types);
  expect((await exported("arrow")).rows[0]).toMatch(/^2024-03-31 02:30:00\|93600000000\|14\|Oak\|\[Elm]\|00ff/);

  await readFile(page, "nulls.parquet");
  const code = [
    'spark.conf.set("spark.sql.session.timeZone", "Europe/Berlin")',
    'both = spark.read.parquet("types.parquet").crossJoin(spark.read.parquet("nulls.parquet"))',
    'print(both.select("b", "m", "nothing").dtypes)',
    `print(*both.selectExpr("b", "m['k']", "c = 'OAK'", "string(timestamp(n))").first())`,
  ].join("\n");
  expect((await page.evaluate((code) => engine.runScript(code), code)).stdout).toBe(
    "[('b', 'binary'), ('m', 'map<string,binary>'), ('nothing', 'int')]\nb'\\x00\\xff' b'\\x01' True 2024-03-31 03:30:00\n",
  );
});

test("a typed column can be read as another type", async ({ page }) => {
  expect(await readFile(page, "exact.parquet", { types: { id: "string" } })).toMatchObject({
    schema: EXACT.schema.replace("id bigint", "id string"),
    rows: EXACT.rows,
    file: { cleaned: true },
  });
});

test("a workbook gives its table, and other sheets on request", async ({ page }) => {
  expect(await readFile(page, "book.xlsx")).toMatchObject({
    schema: "code string, sold bigint, rate double, day date, at timestamp, paid boolean, note string",
    rows: [
      '007|123456789012345|0.1|2024-01-31|2024-01-31 13:45:10|true| a,"b"',
      "12|∅|3.0|2024-02-01|2024-02-01 00:00:00|false|∅",
    ],
    notes: expect.stringMatching(/Sales by code.*only the sheet "Sales".*error cells/),
  });
  expect(await readFile(page, "book.xlsx", { sheet: "About" })).toMatchObject({ schema: "Made for a test string" });
});

test("exports in Parquet and Arrow read back as the result", async ({ page }) => {
  const { ref } = await readFile(page, "exact.parquet");
  const right = { name: "r", schema: "id bigint", rows: [["1"]] };
  const scenario = { version: 1, left: { name: "l", ref }, right, join: { how: "cross" } };
  for (const format of ["parquet", "arrow"]) {
    const back = await page.evaluate(
      async ([s, format]) => read(await engine.exportResult(s, { format })),
      [scenario, format],
    );
    expect(back.schema).toBe(`${EXACT.schema}, id_2 bigint`);
    expect(back.rows.sort()).toEqual(EXACT.rows.map((row) => `${row}|1`).sort());
    const none = { ...scenario, steps: [{ where: "tiny = 5" }] };
    expect(
      await page.evaluate(async ([s, format]) => read(await engine.exportResult(s, { format })), [none, format]),
    ).toMatchObject({
      schema: back.schema,
      rows: [],
    });
  }
});

test("encodings are named by a mark or by the caller, and never guessed", async ({ page }) => {
  const latin = Buffer.from("city\nGenève", "latin1");
  expect(await readBytes(page, latin)).toMatchObject({ condition: "UNKNOWN_ENCODING" });
  expect(await readBytes(page, latin, { encoding: "klingon" })).toMatchObject({ condition: "UNKNOWN_ENCODING" });
  const geneva = { rows: ["Genève"], file: { cleaned: true } };
  expect(await readBytes(page, latin, { encoding: "windows-1252" })).toMatchObject(geneva);
  const wide = Buffer.from("\ufeffcity\nGenève", "utf16le").swap16();
  expect(await readBytes(page, wide, { encoding: "windows-1252" })).toMatchObject(geneva);
});

test("files that are cut short, of another kind or too large are refused by name", async ({ page }) => {
  for (const name of ["exact.parquet", "exact.arrow", "book.xlsx"]) {
    const half = readFileSync(testdata(name)).subarray(0, 3000);
    expect(await readBytes(page, half), name).toMatchObject({ condition: "MALFORMED_INPUT" });
  }
  expect((await readBytes(page, [0x1f, 0x8b, 8, 0])).message).toContain("gzip");
  const huge = await page.evaluate(() => read(new Blob(Array(513).fill(new Blob([new Uint8Array(1 << 20)])))));
  expect(huge).toEqual({ condition: "LIMIT_EXCEEDED", message: "The file is larger than the limit of 512 MB." });
  const rows = await page.evaluate(async () => (await read("a\n1")).rows);
  expect(rows).toEqual(["1"]);
});

test("the format libraries load on first use", async ({ page, context }) => {
  const fetched = [];
  context.on("request", (request) => fetched.push(request.url()));
  await page.evaluate(() => read("a\n1"));
  expect(fetched).toEqual([]);
  await readFile(page, "book.xlsx");
  expect(fetched).toEqual([expect.stringMatching(/\/formats\.js$/)]);
});
