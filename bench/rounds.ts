/** The part of the benchmark that runs in the page. Engines take turns, and each round has new data. */
import type { Engine, Scenario } from "../web/joinlab.ts";
import { arquero, type Contender, duckdb, joinlab, scenarioFor, startJoinlab } from "./contenders.ts";
import { rowChecksum, seeded } from "./data.ts";
import { readLog } from "./event-log.ts";
import { FUNCTION_QUERIES, people } from "./functions.ts";
import { steps } from "./steps.ts";
import { chain, THREE_JOINS, WAREHOUSE_QUERIES, warehouse } from "./warehouse.ts";
import { fileToLoad, overlapping, WORKLOADS, type WorkloadName, wideExports } from "./workloads.ts";

const STARTERS = {
  joinlab: () => joinlab(2),
  "1 worker": () => joinlab(1),
  DuckDB: duckdb,
  Arquero: async () => arquero(),
};

export type EngineName = keyof typeof STARTERS;
/** Milliseconds in each round. */
export type Times = Partial<Record<EngineName, number[]>>;

const started = new Map<EngineName, Contender>();

async function timed<T>(work: () => Promise<T>): Promise<[number, T]> {
  // Lets garbage from the turn before be collected outside this one.
  await new Promise((resolve) => setTimeout(resolve, 200));
  const start = performance.now();
  const result = await work();
  return [performance.now() - start, result];
}

/** A turn gives its time and what all engines must agree on. The first round warms up, and is not counted. */
async function takeTurns(
  names: EngineName[],
  rounds: number,
  prepare: (round: number) => (contender: Contender) => Promise<[number, number] | undefined>,
): Promise<Times> {
  const times: Times = {};
  for (let round = 0; round <= rounds; round++) {
    const turn = prepare(round);
    const checks = new Set<number>();
    const first = round % names.length;
    for (const name of [...names.slice(first), ...names.slice(0, first)]) {
      const contender = started.get(name) ?? (await STARTERS[name]());
      started.set(name, contender);
      const outcome = await turn(contender);
      if (outcome) checks.add(outcome[1]);
      if (outcome && round > 0) times[name] = [...(times[name] ?? []), outcome[0]];
    }
    if (checks.size !== 1) throw new Error(`The engines disagree: ${[...checks].join(", ")}`);
  }
  return times;
}

const joins = (name: WorkloadName, engines: EngineName[], rounds: number): Promise<Times> =>
  takeTurns(engines, rounds, (round) => {
    const [left, right] = WORKLOADS[name].tables(seeded(round));
    return async (contender) => {
      await contender.load("l", left);
      await contender.load("r", right);
      const [time, checksum] = await timed(() => contender.join(WORKLOADS[name]));
      return checksum && [time, await checksum()];
    };
  });

const loads = (engines: EngineName[], rounds: number): Promise<Times> =>
  takeTurns(engines, rounds, (round) => {
    const file = fileToLoad(seeded(round));
    return (contender) => timed(() => contender.load("l", file));
  });

const QUERY_SETS = {
  "three joins": { tables: chain, queries: { "three joins": THREE_JOINS } },
  warehouse: { tables: warehouse, queries: WAREHOUSE_QUERIES },
  functions: { tables: people, queries: FUNCTION_QUERIES },
};

export type QuerySet = keyof typeof QUERY_SETS;

/** Sums of doubles depend on their order, so numbers count to six digits. */
function textChecksum(rows: string[][]): number {
  const cell = (text: string): string => (Number.isNaN(Number(text)) ? text.trim() : Number(text).toPrecision(6));
  return rowChecksum([...rows.map((row) => row.map(cell)).join("\n")]);
}

/** SQL as a script, from its text to its rows. The tables are loaded once, and no engine keeps a query's result. */
async function queries(set: QuerySet, engines: EngineName[], rounds: number): Promise<[string, Times][]> {
  const names = engines.filter((name) => name !== "Arquero");
  const tables = Object.entries(QUERY_SETS[set].tables(seeded(1)));
  await takeTurns(names, 0, () => async (contender) => {
    let rows = 0;
    for (const [name, file] of tables) rows += await contender.load(name, file);
    return [0, rows];
  });
  const times: [string, Times][] = [];
  for (const [name, sql] of Object.entries(QUERY_SETS[set].queries)) {
    const turn = async (contender: Contender): Promise<[number, number]> => {
      const [time, rows] = await timed(async () => contender.query?.(sql));
      if (!rows?.length) throw new Error(`${name} gave no rows.`);
      return [time, textChecksum(rows)];
    };
    times.push([name, await takeTurns(names, rounds, () => turn)]);
  }
  return times;
}

const SMALL_SCRIPT = `
left = spark.createDataFrame([("a", 1), ("b", 2)], "k string, a int")
right = spark.createDataFrame([("b", 3), ("c", 4)], "k string, b int")
left.join(right, "k", "right").show()`;

/** A small Python script, run again after the seconds that it takes to edit one. */
async function secondRun(): Promise<number> {
  const engine = await startJoinlab(2);
  await engine.runScript(SMALL_SCRIPT);
  await new Promise((resolve) => setTimeout(resolve, 5000));
  const [time, { stdout, error }] = await timed(() => engine.runScript(SMALL_SCRIPT));
  engine.close();
  if (!stdout.includes("|  b|   2|  3|")) throw error ?? new Error(`The script printed ${stdout}`);
  return time;
}

let scaled: Engine | undefined;

/** The shuffled hash join at another size, on new workers that stay until the next call, so that they can be weighed. */
async function scale(rows: number, rounds: number): Promise<{ times: number[]; arrowBytes: number }> {
  scaled?.close();
  const engine = await startJoinlab(2);
  scaled = engine;
  const refs = [];
  for (const file of overlapping(seeded(rows), rows)) refs.push((await engine.load(file, { limit: 0 })).ref);
  const scenario = scenarioFor(WORKLOADS["shuffled hash"], refs[0] ?? "", refs[1] ?? "");
  const times = [];
  for (let round = 0; round <= rounds; round++) {
    const [time, { rowCount }] = await timed(() => engine.run(scenario, { limit: 10 }));
    if (rowCount !== rows) throw new Error(`${rowCount} rows came out, not ${rows}`);
    times.push(time);
  }
  // Two bigints, an offset, and "n" before a number below a million.
  return { times: times.slice(1), arrowBytes: 2 * rows * (8 + 8 + 4 + 6.89) };
}

/** Finding the key of two wide tables, and joining them on it. */
async function keySearch(rounds: number): Promise<{ search: number; join: number }[]> {
  const engine = await startJoinlab(2);
  const refs = [];
  for (const file of wideExports(seeded(1))) refs.push((await engine.load(file, { limit: 0 })).ref);
  const join = { how: "left", on: ["ref"], rightOn: ["account"] };
  const scenario = { ...scenarioFor(WORKLOADS["sort-merge"], refs[0] ?? "", refs[1] ?? ""), join };
  const times = [];
  for (let round = 0; round <= rounds; round++) {
    const [search, [best]] = await timed(() => engine.suggestKeys(scenario));
    if (`${best?.left} ${best?.right}` !== "ref account") throw new Error(`The key is not ${best?.left}`);
    times.push({ search, join: (await timed(() => engine.run(scenario, { limit: 10 })))[0] });
  }
  engine.close();
  return times.slice(1);
}

const hundredRows = (edit: number): Scenario => {
  const rows = Array.from({ length: 100 }, (_, row) => [`key ${row + edit}`, row]);
  return {
    version: 1,
    left: { name: "l", schema: "k string, a int", rows },
    right: { name: "r", schema: "k string, b int", rows: rows.slice(10) },
    join: { how: "full", on: ["k"] },
  };
};

/** Runs and diagnoses that many edits of a small scenario, as the page does. */
async function edit(first: number, count: number): Promise<void> {
  if (first === 0) {
    scaled?.close();
    scaled = await startJoinlab(2);
  }
  for (let number = first; number < first + count; number++) {
    await scaled?.run(hundredRows(number));
    await scaled?.diagnose(hundredRows(number));
  }
}

const rounds = { joins, loads, queries, secondRun, scale, keySearch, steps, readLog, edit };

declare global {
  var bench: typeof rounds;
}
globalThis.bench = rounds;
