/** What a Python script gives. */
import type { Field, Flow, JoinRun } from "./answers.ts";
import type { CallOptions, EngineError } from "./engine.ts";
import type { Fate, FateQuery, Finding, Ledger, Lineage, LineageQuery } from "./insights.ts";
import type { Scenario } from "./scenario.ts";

export interface ScriptOptions extends CallOptions {
  /** Called as the script prints. */
  onOutput?: (text: string, stream: "stdout" | "stderr") => void;
  /** The only loaded files that it may read, each under `name` or else its own. Default: all. */
  files?: { ref: string; name?: string }[];
  /** Keeps the script's tables, so that its joins can be explained. The caller must close the `inspector`. */
  inspect?: boolean;
}

export interface ScriptError extends EngineError {
  /** The Python class, such as `AnalysisException`. */
  exception?: string;
  /** From 1. */
  line?: number;
}

export interface ScriptResult {
  stdout: string;
  stderr: string;
  /** Absent when the script ends well. */
  error?: ScriptError;
  inspector?: Inspector;
}

export interface ScriptJoin {
  index: number;
  line: number;
  left: string;
  right: string;
  how: string;
  /** The condition with which the join, or an action on it, failed. */
  failure?: string;
}

export interface ScriptFinding extends Omit<Finding, "fix"> {
  suggestion?: {
    label: string;
    /** Takes the place of the call of `join`, or in SQL of its `ON` clause. Absent if no one line can say it. */
    code?: string;
    /** The line of a filter that `code` makes needless. */
    removesLine?: number;
  };
}

/** A join as it runs within its script. One that fails has only `failure`, and the findings that say why. */
export interface Explanation {
  failure?: { condition: string; message: string };
  findings: ScriptFinding[];
  /** Its `total` is the rows after `lastLine`, the last line that they can be followed through. */
  ledger?: Ledger;
  lastLine?: number;
  /** Why a join that ran has no ledger and no findings. */
  unchecked?: string;
  /** Of the rows after `lastLine`, and of the left and the right input. */
  schema?: Field[];
  inputs?: Field[][];
  /** The whole query of the DataFrame that the join first ran in. */
  run?: JoinRun;
}

/** One join on its own. Its tables are the rows that reached it. */
export interface JoinCopy {
  scenario: Scenario;
  /** Where the copy differs from the script. */
  notes: string[];
  /** The physical plan of the DataFrame that the join first ran in. */
  plan?: string;
}

export interface Inspector {
  joins: ScriptJoin[];
  explain(join: ScriptJoin): Promise<Explanation>;
  /** Row numbers count from 0 in the join's two inputs. */
  lineage(join: ScriptJoin, query?: LineageQuery): Promise<Lineage>;
  fates(join: ScriptJoin, query: FateQuery): Promise<Fate[]>;
  flows(join: ScriptJoin): Promise<Flow[]>;
  /** Gives the join as a scenario, to try in the form. */
  copy(join: ScriptJoin): Promise<JoinCopy>;
  close(): void;
}
