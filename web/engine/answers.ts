/** What a run gives: rows, the plan and the tasks. */
import type { Scenario, Side } from "./scenario.ts";

/** The text of Spark's cast to string, or null. */
export type Cell = string | null;

export interface Field {
  name: string;
  /** As in DDL: `bigint`, `decimal(10,2)`. */
  type: string;
  nullable: boolean;
}

export interface Window {
  offset?: number;
  /** Default 1000. */
  limit?: number;
}

/** How a reader has searched and sorted a grid. */
export interface Arrangement {
  /** `column = value`, or text that any cell may contain. Case is ignored. */
  search?: string;
  /** By the column at that place, as `orderBy` would. Ties keep their order. */
  sort?: { column: number; descending?: boolean };
}

/** A window of `rowCount` rows, each with its number from 0 in the whole table. */
export interface FoundRows {
  schema: Field[];
  rowCount: number;
  rows: { row: number; cells: Cell[] }[];
}

/** How a result differs from a target. Rows are compared once the columns agree, and 100 of each kind are listed. */
export interface Difference {
  missingColumns: string[];
  extraColumns: string[];
  missing: { rowCount: number; rows: Cell[][] };
  extra: { rowCount: number; rows: Cell[][] };
}

export interface Rows {
  schema: Field[];
  rowCount: number;
  rows: Cell[][];
}

/** Where in a scenario a failure lies. */
export interface Place {
  /** A dotted path: `join.condition`, `steps.0`, `left.steps.1`, `right.schema`, `left.rows.2.0`. */
  field: string;
  /** UTF-16 offsets into the field's expression. Equal when no part of it is singled out. */
  start: number;
  end: number;
}

/** First and last line in `pyspark`, counted from 1. */
export type Lines = [number, number];

export interface PlanNode {
  id: number;
  /** The operator: `SortMergeJoin`, `Exchange`, `Scan ExistingRDD`. */
  name: string;
  /** The rest of its line in `explain()`, without expression ids. */
  detail: string;
  /** Set when everything below comes from one table. */
  side?: Side;
  lines?: Lines;
  /** What left the node, counted during the run. Absent in a plan that did not run. */
  rows?: number;
  /** The same rows as Spark sizes them in memory. */
  bytes?: number;
  children: PlanNode[];
}

export type Strategy =
  "BroadcastHashJoin" | "SortMergeJoin" | "ShuffledHashJoin" | "BroadcastNestedLoopJoin" | "CartesianProduct";

/** Why one join of the initial plan runs as it does. */
export interface JoinChoice {
  /** The id of its plan node. */
  node: number;
  strategy: Strategy;
  why: string;
  /** Every other strategy, and why it lost. */
  losers: { strategy: Strategy; why: string }[];
  ignoredHints: string[];
  /** A broadcast that is too large to work, for one. */
  warnings: string[];
}

export interface Plan {
  root: PlanNode;
  /** What `explain()` prints. */
  explain: string;
  /** The analysed and optimised logical plans, as `explain(True)` prints them. */
  analyzed: string;
  optimized: string;
  choices: JoinChoice[];
  /** In a script's plan, the node of the join that is being explained, or -1 if the optimiser removed it. */
  focus?: number;
}

/** What adaptive execution made of the plan. An estimate: Spark decides by compressed bytes and by races. */
export interface AdaptivePlan {
  /** The plan that ran. Its nodes keep the ids of their originals. */
  root: PlanNode;
  explain: string;
  /** One sentence for each switch to broadcast, coalescing and skew split. */
  changes: string[];
}

export interface Task {
  /** The partitions that it read. Several after coalescing. A local read gives those of the shuffle's input. */
  partitions: number[];
  /** Set when it is one piece of a split skewed partition. */
  split?: boolean;
  worker: number;
  /** Rows read from the first and second input of its stage. */
  inputRows: number[];
  outputRows: number;
  /** Milliseconds since the run began. */
  start: number;
  end: number;
}

export interface Stage {
  /** `Scan orders`, `SortMergeJoin`. */
  name: string;
  /** The id of the plan node that it is named after. */
  node: number;
  /** True for the stage that holds the scenario's own join. */
  joins: boolean;
  tasks: Task[];
}

/** Something to know about how the scenario was run, such as why salting was left out. */
export interface Note {
  kind: "salt" | "undetermined" | "version";
  text: string;
  /** The id of a finding that says the same, with figures and a fix. */
  retoldBy?: string;
}

/** How a query ran. */
export type JoinRun = Pick<RunResult, "plan" | "adaptive" | "stages">;

/** A result too large to build: `rowCount` is exact and `rows` holds only the first ones. */
export interface Explosion {
  keys: { key: Cell[]; leftRows: number; rightRows: number }[];
}

export interface RunResult extends Rows {
  explain: string;
  /** For each Exchange from top to bottom, the rows in each partition before coalescing. */
  exchanges: number[][];
  pyspark: string;
  /** The lines of `pyspark` that hold the join. */
  joinLines: Lines;
  /** Those with the imports, the settings and the making of the two tables. */
  setupLines: Lines[];
  /** For each column, the table that it comes from, if just one. */
  origins?: (Side | "" | null)[];
  /** What `show()` and `printSchema()` print. */
  show: string;
  printSchema: string;
  plan: Plan;
  adaptive?: AdaptivePlan;
  stages: Stage[];
  notes: Note[];
  explosion?: Explosion;
  milliseconds: number;
}

/** Production sizes in bytes, for a what-if plan. */
export type AssumedSizes = Partial<Record<Side, number>>;

export interface HotKey {
  key: Cell[];
  rows: number;
}

/** How one table's rows reach the join. */
export interface Flow {
  side: Side;
  move: "shuffle" | "broadcast" | "stay";
  /** The names of the join keys, as the plan prints them. */
  keys: string[];
  /** Rows in each partition before the move, and after it when shuffled. */
  from: number[];
  to: number[];
  /** For each partition of `to`, its most frequent keys. */
  hotKeys: HotKey[][];
  /** The rows themselves, for a table of at most 200. `to` is -1 for a broadcast. */
  rows?: { key: Cell[]; cells: Cell[]; from: number; to: number }[];
}

export interface Variant {
  name: "plain" | "broadcast" | "salted" | "adaptive";
  /** The scenario with this one change, ready to open. */
  scenario: Scenario;
  /** The same under the settings that it ran with, which keep Spark from planning a small table's skew away. */
  demonstration: Scenario;
  /** Set if the join does not allow it. The remark says why. */
  impossible?: boolean;
  strategy: Strategy | "";
  /** Why it does not help or apply here, if so. */
  remark?: string;
  /** Input rows of each task of the join. */
  taskRows: number[];
  largestTask: number;
  largestOverMedian: number;
  rowsShuffled: number;
  rowsCopied: number;
  milliseconds: number;
  rowCount: number;
  /** Whether its rows equal those of the plain run, by an order-free checksum of every cell. */
  sameResult: boolean;
}

export interface Comparison {
  variants: Variant[];
  /** The side with the most frequent key, and its keys that overfill a partition. */
  skewedSide: Side;
  hotKeys: HotKey[];
  suggestedBuckets: number;
}

/** A join at the sizes of `scenario.assume`. All sizes are estimates, in bytes. */
export interface Estimate {
  /** A task's share of an executor's memory for execution. */
  taskMemory: number;
  /** What reaches the join from each table, and the share of its hottest key, or 0. */
  bytes: [left: number, right: number];
  hotShare: [left: number, right: number];
  /** Each table's bytes in each partition of a plain shuffle. */
  partitions: [left: number[], right: number[]];
  /** The best first. Those that cannot apply are left out. */
  ways: Way[];
}

export interface Way {
  name: "plain" | "partitions" | "broadcast" | "salted" | "adaptive";
  /** The table that is broadcast or salted. */
  side?: Side;
  partitions?: number;
  buckets?: number;
  largestTask: number;
  bytesShuffled: number;
  spills: boolean;
}
