/** The JavaScript API. */
import type {
  AssumedSizes,
  Cell,
  Comparison,
  Difference,
  Estimate,
  Flow,
  FoundRows,
  Lines,
  Place,
  Plan,
  Rows,
  RunResult,
  Window,
} from "./answers.ts";
import type { ExportedFile, ExportOptions, LoadedTable, PasteTarget, ReadOptions, TableOrigin } from "./files.ts";
import type {
  Diagnosis,
  DiagnosisQuery,
  Fate,
  FateQuery,
  KeySuggestion,
  Lineage,
  LineageQuery,
  RowQuery,
} from "./insights.ts";
import type { PlanReading } from "./plans.ts";
import type { Pairing, PairingQuery } from "./positions.ts";
import type { Scenario, Side, TableSpec, Target } from "./scenario.ts";
import type { Needs, ScriptOptions, ScriptResult, SurveyOptions } from "./scripts.ts";

/** What every call rejects with. */
export interface EngineError extends Error {
  /** Spark's own name for it, a Python class name, or one of ours such as `MALFORMED_INPUT`. */
  condition: string;
  place?: Place;
  /** The script, whenever the scenario can be printed. */
  pyspark?: string;
  setupLines?: Lines[];
}

export interface Progress {
  label: string;
  /** From 0 to 1. */
  done: number;
}

export interface CallOptions {
  /** Aborting rejects the call with the condition `CANCELLED`. */
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

export interface LoadOptions extends ReadOptions, CallOptions {
  limit?: number;
}

/** All that a loaded table is rebuilt from. */
export interface TableSource {
  file: Blob;
  options: ReadOptions;
}

export interface Engine {
  readonly workers: number;
  run(scenario: Scenario, options?: { limit?: number } & CallOptions): Promise<RunResult>;
  /** Bytes must stay unchanged until the call settles. Several files, such as Spark's part files, make one table. */
  load(data: string | Uint8Array | ArrayBuffer | Blob | File[], options?: LoadOptions): Promise<LoadedTable>;
  drop(ref: string): Promise<void>;
  /** Makes a ref stand for a source. It is read when a call first needs it. */
  attach(ref: string, source: TableSource): void;
  /** How a loaded or attached table was read, and the file that its PySpark reads. */
  describe(ref: string, options?: CallOptions): Promise<TableOrigin>;
  /** Splits a block from a spreadsheet into cells of text, with no header and no types. */
  readCells(text: string, options?: { target?: PasteTarget } & CallOptions): Promise<Cell[][]>;
  /** The whole result as a file. */
  exportResult(scenario: Scenario, options: ExportOptions & CallOptions): Promise<ExportedFile>;
  /** A loaded table as the file that its PySpark reads, when that is not the original. */
  cleanedFile(ref: string, options?: CallOptions): Promise<Blob>;
  /** Further rows of a result. It runs again only if another scenario ran since. */
  resultRows(scenario: Scenario, options?: Window & CallOptions): Promise<Rows>;
  /** Rows of an input table, before its steps. A generator draws other numbers on each side. */
  tableRows(table: TableSpec, options?: { side?: Side } & Window & CallOptions): Promise<Rows>;
  /** Rows of the result or of a table, searched and sorted. */
  findRows(scenario: Scenario, options?: RowQuery & CallOptions): Promise<FoundRows>;
  /** What the result lacks of a target, and what it has beyond it. */
  difference(scenario: Scenario, options: { target: Target } & CallOptions): Promise<Difference>;
  /** The plan that Spark would pick for tables of the given sizes. Nothing runs. */
  whatIf(scenario: Scenario, options: { sizes: AssumedSizes } & CallOptions): Promise<Plan>;
  /** The tasks at the sizes of `scenario.assume`, and the remedies in order. It is null for a join without keys. */
  estimate(scenario: Scenario, options?: CallOptions): Promise<Estimate | null>;
  /** A PySpark function that diagnoses the scenario's join on a cluster. `readPlan` reads what it prints. */
  clusterFunction(scenario: Scenario, options?: CallOptions): Promise<string>;
  flows(scenario: Scenario, options?: CallOptions): Promise<Flow[]>;
  /** Runs the join plain, broadcast, salted and adaptive. Without `buckets`, it salts with the suggested number. */
  compare(scenario: Scenario, options?: { buckets?: number } & CallOptions): Promise<Comparison>;
  pairing(scenario: Scenario, options?: PairingQuery & CallOptions): Promise<Pairing>;
  diagnose(scenario: Scenario, options?: DiagnosisQuery & CallOptions): Promise<Diagnosis>;
  /** The likeliest keys of the two tables after their steps, the best first. The scenario's own join is ignored. */
  suggestKeys(scenario: Scenario, options?: CallOptions): Promise<KeySuggestion[]>;
  lineage(scenario: Scenario, options?: LineageQuery & CallOptions): Promise<Lineage>;
  fates(scenario: Scenario, options: FateQuery & CallOptions): Promise<Fate[]>;
  /** Runs PySpark in a sandbox, or SQL, afresh each time. It can read the loaded files by name. Failures are returned. */
  runScript(code: string, options?: ScriptOptions): Promise<ScriptResult>;
  /** The tables, parameters and unsupported lines that can be seen in a script. None of it runs. */
  surveyScript(code: string, options?: SurveyOptions): Promise<Needs>;
  /** Diagnoses the text of a plan, or an event log. Several files are one rolling log. */
  readPlan(input: string | Uint8Array | ArrayBuffer | Blob | File[], options?: CallOptions): Promise<PlanReading>;
  /** Ends the workers. */
  close(): void;
}
