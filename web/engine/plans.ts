/** What `readPlan` answers. docs/plans.md describes it. */
import type { PlanNode } from "./answers.ts";
import type { Finding, Ledger, UnmatchedGroup } from "./insights.ts";
import type { Scenario, Side } from "./scenario.ts";

type Pair<T> = [left: T, right: T];

export interface PlanReading {
  source: "text" | "log" | "report";
  /** Spark's, from a log. */
  version?: string;
  /** Set if the log ends before its application does. */
  cutShort?: boolean;
  /** Those of a log come the slowest first. */
  queries: PlanQuery[];
  report?: ClusterReport;
}

export interface PlanQuery {
  id: number;
  /** A log's query has none unless it has a join. */
  root?: PlanNode;
  /** In the order that they run. */
  joins: PlanJoin[];
  /** Warnings first, and within those the costliest. */
  findings: PlanFinding[];
  description?: string;
  milliseconds?: number;
  status?: "finished" | "failed" | "running";
}

/** The figures are from a log, and null where it lacks them. */
export interface PlanJoin {
  /** Its id in `root`. */
  node: number;
  strategy: string;
  type?: string;
  build?: Side;
  keys: Pair<string[]>;
  condition?: string;
  tables: Pair<string>;
  /** What it does, in plain words. */
  words: string;
  rowsIn?: Pair<number | null>;
  rowsOut?: number;
  shuffleBytes?: Pair<number | null>;
  /** This and `milliseconds` are those of its whole stage. */
  spillBytes?: number;
  milliseconds?: number;
  /** Each list has a figure for every task that succeeded. */
  tasks?: { milliseconds: number[]; rowsIn: Pair<number[]>; rowsOut: number[] };
  /** A small generated join with the same type, ratio of sizes and skew. */
  copy?: Scenario;
}

export interface PlanFinding extends Pick<Finding, "id" | "severity" | "title" | "message"> {
  node: number;
  /** The most time that it can have cost. */
  milliseconds?: number;
  /** The setting or the PySpark to change. It calls the sides of a join `left` and `right`. */
  code?: string;
}

/** What the function of `clusterFunction` counted. */
export interface ClusterReport {
  names: Pair<string>;
  sides: Pair<{
    rows: number;
    /** The rows with a NULL key that matches nothing. */
    nulls: number;
    /** The five commonest that repeat. They have a `key` only if the function was asked for it. */
    hotKeys: { rows: number; isNull: boolean; key?: string }[];
  }>;
  ledger: Ledger;
  unmatched: Record<Side, UnmatchedGroup[]>;
  findings: Pick<Finding, "id" | "severity" | "title" | "message">[];
}
