/** The messages between the page and the sandbox's worker. */
import type { Part } from "../files.ts";
import type { FateQuery } from "../insights.ts";
import type { JoinCopy, ScriptError } from "../scripts.ts";

/** All that the worker runs. It can fetch nothing itself. */
export interface Runtime {
  python: Blob;
  library: Blob;
  pyspark: Blob;
  session: Blob;
  /** Python's memory once it has started, and before any script. */
  snapshot?: Blob;
}

/** What a script can read by one name: a file, or with `parts` a folder. */
export interface ScriptFile {
  file: Blob;
  parts?: Part[];
}

export type Request =
  | { op: "snapshot"; runtime: Runtime }
  | { op: "run"; runtime: Runtime; code: string; files: Map<string, ScriptFile> }
  | { op: "joins"; failed: boolean }
  | { op: "copy"; index: number }
  | { op: "explainJoin" | "lineage" | "fates" | "flows"; args: { index: number } & Partial<FateQuery> };

/** A join's copy whose large tables are yet to be loaded. They are Arrow files, by the tables' names. */
export type SentCopy = JoinCopy & { files: Map<string, Uint8Array> };

export type Ending = Pick<ScriptError, "condition" | "message" | "exception" | "line"> | null;

/** A script can forge these, so the page takes them only as text to show. */
export type Message =
  | { output: string; stream: "stdout" | "stderr" }
  | { answer: unknown }
  | { failure: { condition: string; message: string } };

export const MAX_OUTPUT = 2_000_000;
