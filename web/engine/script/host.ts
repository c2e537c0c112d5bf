/** What a script needs of the engine that runs it. */

import type { Wording } from "../../messages/wording.ts";
import type { Assets } from "../assets.ts";
import type { CallOptions, Engine, TableSource } from "../engine.ts";
import type { ExportedFile, ExportFormat } from "../files.ts";
import type { Call as PoolCall } from "../pool.ts";
import type { ScriptOptions } from "../scripts.ts";

export type Call = Omit<PoolCall, "report"> & CallOptions;

/** Rows as the engine lays them out, in base64. */
export interface Block {
  fields: object[];
  content: string;
}

export interface Host extends Pick<Engine, "load" | "drop" | "cleanedFile" | "describe"> {
  wording(): Wording;
  locate: Assets["scriptFile"];
  sources: Map<string, TableSource>;
  /** Whether the workers have a table at present. They load it again when a call names it. */
  holds(ref: string): boolean;
  answer<T>(call: Call): Promise<T>;
  exportBlock(block: Block, format: ExportFormat, options?: CallOptions): Promise<ExportedFile>;
  /** Aborts when the engine is closed. */
  closed: AbortSignal;
}

interface AllowedFile extends TableSource {
  ref: string;
  /** Absent for text that came with no name. */
  name?: string;
}

export function allowedFiles({ sources }: Host, allowed: ScriptOptions["files"]): AllowedFile[] {
  return (allowed ?? Array.from(sources.keys(), (ref) => ({ ref, name: undefined }))).flatMap(({ ref, name }) => {
    const source = sources.get(ref);
    return source ? { ...source, ref, name: name ?? source.options.alias?.name } : [];
  });
}
