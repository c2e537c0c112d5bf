/** Runs the benchmark and prints its figures. Name parts to run only those: scripts/bench.sh broadcast load */
import { cpus } from "node:os";
import { parseArgs } from "node:util";
import { chromium, type Page } from "@playwright/test";
import { launchOptions } from "../e2e/browsers.mjs";
import { duckDbStart, firstResults, firstTable, keystrokes, longTasks } from "./interaction.ts";
import type { EngineName, QuerySet, Times } from "./rounds.ts";
import { serve, slowLink } from "./server.ts";
import { WORKLOADS, type WorkloadName } from "./workloads.ts";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    rounds: { type: "string", default: "7" },
    engines: { type: "string", default: "joinlab,1 worker,DuckDB,Arquero" },
    // Optimises all WebAssembly at its first call, so that no compiler works in the background of later rounds.
    optimised: { type: "boolean" },
  },
});
const rounds = Number(values.rounds);
const engines = values.engines.split(",") as EngineName[];

const quantile = (list: number[], share: number): number =>
  list.toSorted((a, b) => a - b)[Math.round(share * (list.length - 1))] ?? Number.NaN;
const median = (list: number[]): number => quantile(list, 0.5);
const spread = (list: number[], digits = 0): string =>
  `${median(list).toFixed(digits)} (${Math.min(...list).toFixed(digits)} to ${Math.max(...list).toFixed(digits)})`;
const megabytes = (bytes: number): string => `${(bytes / 1e6).toFixed(0)} MB`;

const ratiosOver = (times: Times, other: number[]): number[] =>
  other.map((time, round) => (times.joinlab?.[round] ?? Number.NaN) / time);

/** Each engine's milliseconds, and joinlab's time over it within each round. */
function compared(times: Times): string {
  const lines = Object.entries(times).map(([name, own]) => {
    const ratios = ratiosOver(times, own);
    return `${name.padEnd(9)} ${`${spread(own)} ms`.padEnd(26)} ${name === "joinlab" ? "" : `ratio ${spread(ratios, 2)}`}`;
  });
  return lines.sort().reverse().join("\n  ");
}

/** WebAssembly's memory never shrinks, so its size is also its peak. */
async function engineMemory(page: Page): Promise<number> {
  const workers = page.workers().filter((worker) => worker.url().endsWith("/worker.js"));
  const sizes = workers.map((worker) => worker.evaluate<number>("instance.exports.mem.buffer.byteLength"));
  return (await Promise.all(sizes)).reduce((sum, size) => sum + size, 0);
}

async function scale(page: Page): Promise<string> {
  const small = await page.evaluate((rounds) => bench.scale(1e6, rounds), rounds);
  const large = await page.evaluate((rounds) => bench.scale(1e7, rounds), Math.min(rounds, 3));
  const memory = await engineMemory(page);
  const slowdown = (median(large.times) / median(small.times)).toFixed(1);
  return `1M: ${spread(small.times)} ms. 10M: ${spread(large.times)} ms, ${slowdown} times as long, in ${megabytes(memory)}, ${(memory / large.arrowBytes).toFixed(1)} times the inputs`;
}

async function steps(page: Page): Promise<string> {
  const lines = [];
  for (const name of ["Python, sums", "Python, count", "SQL, sums"] as const) {
    const times = await page.evaluate((work) => bench.steps(...work), [name, rounds] as const);
    const ratios = times.steps.map((time, round) => time / (times.run[round] ?? Number.NaN));
    lines.push(
      `${name.padEnd(14)} run ${spread(times.run)} ms, steps ${spread(times.steps)} ms, ratio ${spread(ratios, 2)}`,
    );
  }
  return lines.join("\n  ");
}

/** Each query on a line of its own, and the geometric mean of their median ratios. */
async function queries(page: Page, set: QuerySet): Promise<string> {
  const all = await page.evaluate((work) => bench.queries(...work), [set, engines, rounds] as const);
  const lines = all.map(([name, times]) => `${name.padEnd(22)} ${compared(times).replace(/\s+/g, " ")}`);
  const logs = all.map(([, times]) => Math.log(median(ratiosOver(times, times.DuckDB ?? []))));
  const mean = Math.exp(logs.reduce((sum, log) => sum + log) / logs.length);
  return [...lines, `geometric mean over DuckDB ${mean.toFixed(2)}`].join("\n  ");
}

async function secondRuns(page: Page): Promise<string> {
  const times = { joinlab: [] as number[], DuckDB: [] as number[] };
  for (let round = 0; round < rounds; round++) {
    times.joinlab.push(await page.evaluate(() => bench.secondRun()));
    times.DuckDB.push(await duckDbStart(browser, origin));
  }
  return compared(times);
}

async function slowStart(): Promise<string> {
  const slow = await serve(slowLink(10, 20));
  // The first round has the server compress the files.
  await firstResults(browser, slow.origin, 1);
  const times = await firstResults(browser, slow.origin, Math.min(rounds, 3));
  const table = await firstTable(browser, slow.origin);
  slow.server.close();
  return `${compared(times)}\n  the first input table after ${table.toFixed(0)} ms`;
}

async function edits(page: Page): Promise<string> {
  const sizes = [];
  for (let first = 0; first < 1000; first += 200) {
    await page.evaluate((first) => bench.edit(first, 200), first);
    sizes.push(megabytes(await engineMemory(page)));
  }
  return `memory after each 200 edits: ${sizes.join(", ")}`;
}

const { server, origin } = await serve();
const args = [...launchOptions.args, ...(values.optimised ? ["--js-flags=--no-liftoff"] : [])];
const browser = await chromium.launch({ ...launchOptions, args });

const inPage = (measure: (page: Page) => Promise<string>) => async (): Promise<string> => {
  const page = await browser.newPage();
  await page.goto(`${origin}/rounds.html`);
  return measure(page).finally(() => page.close());
};

const parts: Record<string, () => Promise<string>> = {};
for (const name of Object.keys(WORKLOADS) as WorkloadName[]) {
  const work = [name, engines, rounds] as const;
  parts[name] = inPage((page) => page.evaluate((work) => bench.joins(...work), work).then(compared));
}
Object.assign(parts, {
  load: inPage((page) => page.evaluate((work) => bench.loads(...work), [engines, rounds] as const).then(compared)),
  "three joins": inPage((page) => queries(page, "three joins")),
  warehouse: inPage((page) => queries(page, "warehouse")),
  functions: inPage((page) => queries(page, "functions")),
  "second run": inPage(secondRuns),
  "slow start": slowStart,
  start: () => firstResults(browser, origin, rounds).then(compared),
  keystroke: async () => {
    const times = await keystrokes(browser, origin, 100);
    return `${spread(times)} ms, 95th percentile ${quantile(times, 0.95).toFixed(0)} ms`;
  },
  "long tasks": async () => `tasks of 50 ms or more: ${(await longTasks(browser, origin)).join(", ") || "none"}`,
  keys: inPage(async (page) => {
    const times = await page.evaluate((rounds) => bench.keySearch(rounds), rounds);
    const ratios = times.map(({ search, join }) => search / join);
    return `suggestKeys ${spread(times.map(({ search }) => search))} ms, over the join's time ${spread(ratios, 2)}`;
  }),
  "event log": inPage(async (page) => {
    const { size, times } = await page.evaluate((rounds) => bench.readLog(rounds), rounds);
    const speeds = times.map((time) => size / 1000 / time);
    return `${megabytes(size)} at ${spread(speeds)} MB/s, engine memory ${megabytes(await engineMemory(page))}`;
  }),
  steps: inPage(steps),
  scale: inPage(scale),
  edits: inPage(edits),
});

/** The parts that have a target against DuckDB-WASM. */
const TARGETS = [
  ...["shuffled hash", "sort-merge", "broadcast", "anti on strings", "hot key, salted", "position", "long IN"],
  ...["computed keys", "diagnose", "three joins", "warehouse", "load", "second run", "start", "slow start"],
];
const named = positionals.flatMap((name) => (name === "targets" ? TARGETS : name));

try {
  console.log(
    `${cpus().length} × ${cpus()[0]?.model}, Chromium ${browser.version()}, ${rounds} rounds: median (range)`,
  );
  for (const name of named.length > 0 ? named : Object.keys(parts)) {
    const measure = parts[name];
    if (!measure) throw new Error(`The parts are: targets; ${Object.keys(parts).join("; ")}`);
    console.log(`${name}\n  ${await measure()}`);
  }
} finally {
  await browser.close();
  server.close();
}
