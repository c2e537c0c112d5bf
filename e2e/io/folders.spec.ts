import { readdirSync, readFileSync, statSync } from "node:fs";
import { join, relative } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "@playwright/test";
import { startEngine, testdata } from "./helpers.ts";

/** What Spark made of each table in testdata/folders. */
const RECORDED = JSON.parse(readFileSync(testdata("folders.json"), "utf8"));
const stored = (name) => readFileSync(testdata(`folders/${name}`));

/** A file's bytes, or a folder's by their paths. */
function contentOf(name) {
  const root = testdata(`folders/${name}`);
  if (statSync(root).isFile()) return stored(name);
  const paths = readdirSync(root, { recursive: true }).map((path) => join(root, path));
  const files = paths.filter((path) => statSync(path).isFile());
  return Object.fromEntries(files.map((path) => [relative(root, path), readFileSync(path)]));
}

function load(page, filename, content = contentOf(filename)) {
  const files = Buffer.isBuffer(content) ? undefined : Object.entries(content);
  const parts = files?.map(([path, bytes]) => ({ path, bytes: bytes.length }));
  const data = files ? Buffer.concat(files.map(([, bytes]) => Buffer.from(bytes))) : content;
  return page.evaluate(
    ([base64, options]) =>
      engine
        .load(
          Uint8Array.from(atob(base64), (c) => c.charCodeAt(0)),
          options,
        )
        .catch(({ condition, message }) => ({ condition, message })),
    [data.toString("base64"), { filename, parts }],
  );
}

/** Gives each row of a table its monotonically_increasing_id, through a join that drops none. */
const placing = (ref, key, { conf, where = "true" }) => ({
  version: 1,
  conf,
  left: {
    name: "t",
    ref,
    steps: [{ where }, { select: [`${key} AS id`, "monotonically_increasing_id() AS place"] }],
  },
  right: { name: "none", schema: "id bigint", rows: [["-1"]] },
  join: { how: "anti", on: ["id"] },
});

async function place(page, table, cut) {
  const scenario = placing(table.ref, table.schema[0].name, cut);
  const { rows, notes } = await page.evaluate((scenario) => engine.run(scenario), scenario);
  const places = rows.sort((a, b) => a[0] - b[0]).map((row) => row[1]);
  return { places: places.join(" "), hasTies: notes.some(({ text }) => text.includes("equally large")) };
}

/** Numbers the partitions as they first appear, which leaves which rows are together, and in what order. */
function inAnyOrder(places) {
  const partitions = places.split(" ").map((id) => BigInt(id) >> 33n);
  return places.split(" ").map((id, row) => `${partitions.indexOf(partitions[row])}:${BigInt(id) % 2n ** 33n}`);
}

test.beforeEach(({ page }) => startEngine(page));

test("files and folders have Spark's rows in Spark's partitions", async ({ page }) => {
  for (const { name, rows, cuts } of RECORDED) {
    const table = await load(page, name);
    expect(table.file, `${name}: ${table.message}`).toEqual({ name, cleaned: false });
    const ours = table.rows.sort((a, b) => a[0] - b[0]).map((row) => row.map((cell) => cell ?? "∅").join("|"));
    expect(ours, name).toEqual(rows);
    for (const cut of cuts) {
      const { places, hasTies } = await place(page, table, cut);
      const form = hasTies ? inAnyOrder : String;
      expect(form(places), `${name}, ${cut.where}, ${Object.values(cut.conf)}`).toEqual(form(cut.places));
    }
  }
});

test("the report counts the files, and names those that were skipped", async ({ page }) => {
  const { reading, schema } = await load(page, "parquet");
  expect(reading.notes).toEqual([
    "read 4 files",
    "skipped _SUCCESS, ._SUCCESS.crc",
    "took year, shop from the names of folders",
  ]);
  expect(schema.map(({ type }) => type)).toEqual(["bigint", "string", "int", "string"]);
});

test("a script reads a folder or a gzip file by its name", async ({ page }) => {
  const readers = { parquet: "parquet('data/parquet/')", packed: "csv('packed', header=True)" };
  for (const [name, reader] of Object.entries({ ...readers, "members.csv.gz": "csv('members.csv.gz', header=True)" })) {
    await load(page, name);
    const { conf, places } = RECORDED.find((table) => table.name === name).cuts[0];
    const code = `
for key, value in ${JSON.stringify(conf)}.items():
    spark.conf.set(key, value)
rows = spark.read.${reader}.selectExpr("int(id)", "monotonically_increasing_id()").collect()
print(*(row[1] for row in sorted(rows)))`;
    const { stdout, stderr, error } = await page.evaluate((code) => engine.runScript(code), code);
    expect({ stdout, stderr, error }).toEqual({ stdout: `${places}\n`, stderr: "" });
  }
});

test("files that do not fit together are named", async ({ page }) => {
  const [numbers, old] = [stored("groups.parquet"), readFileSync(testdata("exact.parquet"))];
  for (const [files, message] of [
    [{ a: numbers, b: "id\n1" }, "a and b do not make one table: the first is Parquet, and the second text."],
    [{ a: numbers, b: old }, "a and b do not make one table: the first has the columns id, ratio, and the second flag"],
    [{ a: numbers, b: numbers.subarray(0, 99) }, "b: The Parquet file cannot be read: its end is missing."],
    [{ _SUCCESS: "" }, "no files but hidden ones"],
  ]) {
    expect((await load(page, "t", files)).message).toContain(message);
  }
  expect((await load(page, "t", { a: "", b: numbers, c: numbers })).rowCount).toBe(400);
});

test("a cleaned Parquet file is planned and cut as the download is", async ({ page }) => {
  const table = await load(page, "split.parquet");
  expect(table.file).toEqual({ name: "split.cleaned.parquet", cleaned: true });
  const cleaned = await page.evaluate(async (ref) => {
    const file = await engine.cleanedFile(ref);
    return { ...(await engine.load(file)), size: file.size };
  }, table.ref);
  const cut = { conf: { "spark.sql.files.maxPartitionBytes": "100" } };
  expect(await place(page, table, cut)).toEqual(await place(page, cleaned, cut));

  const broadcasts = (threshold) =>
    page.evaluate(async (scenario) => JSON.stringify((await engine.run(scenario)).plan).includes("BroadcastExchange"), {
      version: 1,
      conf: { "spark.sql.autoBroadcastJoinThreshold": threshold, "spark.sql.adaptive.enabled": false },
      left: { name: "l", schema: "id bigint", rows: [["1"]] },
      right: { name: "r", ref: table.ref },
      join: { how: "left", on: ["id"] },
    });
  expect([await broadcasts(cleaned.size - 1), await broadcasts(cleaned.size)]).toEqual([false, true]);
});

test("gzip is checked and bounded, and Spark reads it only by its extension", async ({ page }) => {
  const packed = gzipSync("id\n1\n2\n");
  expect((await load(page, "t.csv", packed)).file).toEqual({ name: "t.cleaned.csv", cleaned: true });
  const altered = Buffer.concat([packed, packed]);
  altered[packed.length - 8] ^= 1;
  expect((await load(page, "t.gz", altered)).message).toContain("does not match its checksum");
  expect((await load(page, "t.gz", packed.subarray(0, -9))).condition).toBe("MALFORMED_INPUT");
  const bomb = Buffer.concat(Array(33).fill(gzipSync(Buffer.alloc(16 << 20))));
  expect((await load(page, "t.gz", bomb)).condition).toBe("LIMIT_EXCEEDED");
});

test("a changed byte in a Parquet page fails its checksum", async ({ page }) => {
  const bytes = stored("groups.parquet");
  bytes[100] ^= 1;
  expect((await load(page, "t.parquet", bytes)).message).toBe(
    "The Parquet file cannot be read: a page of the column id does not match its checksum.",
  );
});

test("damage anywhere in a binary file gets a plain cause", async ({ page }) => {
  for (const name of ["exact.parquet", "exact.arrow", "foreign.arrows", "book.xlsx"]) {
    const messages = await page.evaluate(
      async (bytes) => {
        const said = new Set();
        for (let at = 8; at < bytes.length; at += 61) {
          const loading = engine.load(Uint8Array.from(bytes).fill(0x7f, at, at + 4), { limit: 0 });
          await loading.catch(({ condition, message }) => said.add(`${condition}: ${message}`));
        }
        return [...said];
      },
      [...readFileSync(testdata(name))],
    );
    expect(messages.length).toBeGreaterThan(0);
    const plain =
      /^(LIMIT_EXCEEDED|MALFORMED_INPUT: The (\w+ file cannot be read|workbook is damaged): (it|its|the|a|two) )/;
    expect(messages.filter((message) => !plain.test(message))).toEqual([]);
  }
});
