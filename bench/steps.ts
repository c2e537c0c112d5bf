/** Counting the steps of a job with 10 joins on a million rows, against running that job. */
import { startJoinlab } from "./contenders.ts";
import { below, csv, seeded } from "./data.ts";

const ROWS = 1_000_000;
/** Every third join is an inner one. */
const LOOKUPS = Array.from({ length: 10 }, (_, i) => ({ i, keys: 1000 * (i + 1), how: i % 3 ? "left" : "inner" }));
const SUMS = LOOKUPS.map(({ i }) => `sum(v${i})`).join(", ");

const inPython = (action: string): string =>
  [
    'sales = spark.table("facts")',
    ...LOOKUPS.map(({ i, how }) => `sales = sales.join(spark.table("lookup${i}"), "k${i}", "${how}")`),
    `sales.where("amount > 100").${action}`,
  ].join("\n");

/** A count lets the run drop every column but the keys, so that is the hardest to keep up with. */
const JOBS = {
  "Python, sums": inPython(`selectExpr(*"${SUMS}, sum(amount)".split(",")).show()`),
  "Python, count": inPython("count()"),
  "SQL, sums": [
    `SELECT ${SUMS}, sum(amount) FROM facts`,
    ...LOOKUPS.map(({ i, how }) => `${how} JOIN lookup${i} USING (k${i})`),
    "WHERE amount > 100",
  ].join("\n"),
};

type JobName = keyof typeof JOBS;

/** Each lookup lacks one key in a hundred, and has as many twice. So no join leaves the rows as they were. */
function tables(round: number): [name: string, file: Blob][] {
  const random = seeded(round);
  const header = `${LOOKUPS.map(({ i }) => `k${i}`)},amount`;
  const facts = csv(header, ROWS, () => `${LOOKUPS.map(({ keys }) => below(random, keys))},${below(random, 1000)}`);
  const lookup = ({ i, keys }: (typeof LOOKUPS)[number]): Blob =>
    csv(`k${i},v${i}`, keys, (row) => `${row % 100 === 1 ? row - 1 : row},${below(random, 1000)}`);
  return [["facts", facts], ...LOOKUPS.map((one): [string, Blob] => [`lookup${one.i}`, lookup(one)])];
}

/** Python's own clock times its last line, so that neither its start nor its reading of the files counts as the run. */
const timingLastLine = (code: string): string =>
  code.replace(/.*$/, "import time; began = time.time(); $&; print(1000 * (time.time() - began))");

export async function steps(name: JobName, rounds: number): Promise<{ run: number[]; steps: number[] }> {
  const engine = await startJoinlab(2);
  const times = { run: [] as number[], steps: [] as number[] };
  for (const [table, file] of tables(rounds)) await engine.load(file, { filename: `${table}.csv`, limit: 0 });
  const language = name.startsWith("SQL") ? "sql" : "python";
  const code = language === "sql" ? JOBS[name] : timingLastLine(JOBS[name]);
  for (let round = 0; round <= rounds; round++) {
    const began = performance.now();
    const { stdout, error, inspector } = await engine.runScript(code, { language, inspect: true });
    const ran = performance.now();
    const joins = (await inspector?.steps())?.filter(({ op, rowsOut }) => op === "join" && rowsOut);
    const counted = performance.now();
    inspector?.close();
    if (joins?.length !== LOOKUPS.length) throw error ?? new Error("Some joins were not counted.");
    if (round === 0) continue;
    times.run.push(language === "sql" ? ran - began : Number(stdout.trim().split(/\s/).at(-1)));
    times.steps.push(counted - ran);
  }
  engine.close();
  return times;
}
