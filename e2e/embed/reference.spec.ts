/** Holds the references to what the engine does. */
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import Ajv from "ajv/dist/2020.js";
import { LESSONS, readLesson } from "../page/playground.ts";
import { DIST, expect, html, ROOT, SALES, test } from "./hosts.ts";

const doc = (name: string) => readFileSync(join(ROOT, "docs", name), "utf8");
const example = (name: string) => /```\w+\n(.*?)```/s.exec(doc(name))[1];
const schema = JSON.parse(doc("scenario.schema.json"));
const isValid = new Ajv({ strictTypes: false }).compile(schema);

const steps = [...doc("scenario.md").matchAll(/\| `(\{ ".*?\})`/g)].map(([, step]) => JSON.parse(step));
const documented = [JSON.parse(example("scenario.md")), ...steps.map((step) => ({ ...SALES, steps: [step] }))];
const wrong = [
  { ...SALES, version: 2 },
  { ...SALES, step: [] },
  { ...SALES, join: { how: "left", on: ["item"], condition: "true" } },
  { ...SALES, left: { ...SALES.left, generate: { rows: 1, keys: 1 } } },
  { ...SALES, left: { ...SALES.left, hint: "fast" } },
  { ...SALES, steps: [{ where: "true", distinct: true }] },
  { ...SALES, salt: { side: "left", buckets: 0 } },
];

test("the JSON Schema takes every lesson, and names every field that the engine reads", () => {
  for (const file of readdirSync(LESSONS).filter((name) => name.endsWith(".json"))) {
    expect(isValid(readLesson(file.replace(".json", "")).scenario), file).toBe(true);
  }
  const source = ["scenario", "steps", "generator"].map((name) =>
    readFileSync(join(ROOT, `engine/frontend/scenario/${name}.go`)),
  );
  const fields = [...source.join().matchAll(/json:"(\w+)/g)].map(([, name]) => name);
  expect(fields).toContain("hotShare");
  expect(fields.filter((name) => !JSON.stringify(schema).includes(`"${name}":`))).toEqual([]);
});

test("the engine agrees with the schema, and has the listed functions and settings", async ({ site, page }) => {
  const [, expressions, settings] = doc("scenario.md").split(/^## (?:Expressions|Settings)$/m);
  const functions = expressions.slice(expressions.indexOf("| Family")).match(/(?<=`)\w+(?=`)/g);
  const defaults = [...settings.matchAll(/^\| `([\w.]+)` +\| `?([\d.]+m?|true|false|UTC)/gm)].map(([, name, value]) => [
    name.startsWith("spark.") ? name : `spark.sql.adaptive.${name}`,
    value,
  ]);
  await page.goto((await site({ pages: { "/index.html": html("") } })).url);
  const conditions = (scenarios) =>
    page.evaluate(async (scenarios) => {
      window.engine ??= await (await import("/joinlab/joinlab.js")).createEngine({ workers: 1 });
      return Promise.all(
        scenarios.map((scenario) =>
          engine.run(scenario).then(
            () => "",
            (error) => error.condition,
          ),
        ),
      );
    }, scenarios);

  const right = [...documented, { ...SALES, conf: Object.fromEntries(defaults) }];
  expect(right.filter((scenario) => !isValid(scenario))).toEqual([]);
  expect(await conditions(right)).toEqual(right.map(() => ""));
  expect(wrong.filter((scenario) => isValid(scenario))).toEqual([]);
  expect(await conditions(wrong)).toEqual(wrong.map(() => "INVALID_SCENARIO"));
  const call = (name) => (name === "unbase64" ? "unbase64(base64(item))" : `${name}(sold)`);
  const calls = await conditions(functions.map((name) => ({ ...SALES, steps: [{ select: [call(name)] }] })));
  expect(functions.filter((_, at) => /UNRESOLVED_ROUTINE|NOT_SUPPORTED|INTERNAL/.test(calls[at]))).toEqual([]);
});

test("the API's example gives what it says", async ({ site, page }) => {
  const script = example("api.md").replace("console.log(rows)", "document.title = JSON.stringify(rows)");
  const pages = { "/index.html": html(`<script type="module">${script}</script>`) };
  await page.goto((await site({ pages, folders: { "/": DIST } })).url);
  await expect(page).toHaveTitle('[["jam","3"]]');
});
