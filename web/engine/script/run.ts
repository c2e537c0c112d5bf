/** engine.runScript. Each script gets a sandbox of its own. */
import { fileNamedIn } from "../aliases.ts";
import type { Assets } from "../assets.ts";
import type { Engine, TableSource } from "../engine.ts";
import { cancelled, engineError, fromFailure, toFailure } from "../errors.ts";
import type { LoadedTable } from "../files.ts";
import type { Inspector, JoinCopy, ScriptJoin, ScriptOptions, ScriptResult } from "../scripts.ts";
import { Sandbox } from "./frame.ts";
import { type Ending, MAX_OUTPUT, type ScriptFile, type SentCopy } from "./protocol.ts";
import { prepare } from "./runtime.ts";

/** What a script needs of the engine that runs it. */
export interface Host extends Pick<Engine, "load" | "drop" | "cleanedFile" | "describe"> {
  locate: Assets["scriptFile"];
  sources: Map<string, TableSource>;
  /** Aborts when the engine is closed. */
  closed: AbortSignal;
}

const MAX_CODE = 1_000_000;

/** The loaded files by their own names, and by the names that generated code has for them. */
async function loadedFiles(
  host: Host,
  code: string,
  allowed: ScriptOptions["files"],
): Promise<Map<string, ScriptFile>> {
  const files = new Map<string, ScriptFile>();
  for (const { ref, name } of allowed ?? Array.from(host.sources.keys(), (ref) => ({ ref, name: undefined }))) {
    const source = host.sources.get(ref);
    if (!source) continue;
    const { alias, parts } = source.options;
    const own = name ?? alias?.name;
    const original = { file: source.file, parts };
    if (own) files.set(own, original);
    const named = alias && fileNamedIn(code, alias);
    if (!named || (named === "original" && alias.name)) continue;
    // A file that is no table has no other name.
    const { file } = await host.describe(ref).catch(() => ({ file: undefined }));
    if (file) files.set(file.name, file.cleaned ? { file: await host.cleanedFile(ref) } : original);
  }
  return files;
}

async function inspect(host: Host, sandbox: Sandbox, failed: boolean): Promise<Inspector> {
  const copies = new Map<number, Promise<JoinCopy>>();
  const loads: Promise<LoadedTable>[] = [];

  async function makeCopy(index: number): Promise<JoinCopy> {
    const { files, ...copy } = await sandbox.ask<SentCopy>({ op: "copy", index });
    for (const table of [copy.scenario.left, copy.scenario.right]) {
      const file = files.get(table.name);
      if (!file) continue;
      const loading = host.load(file, { filename: `${table.name}.arrow`, limit: 0 });
      loads.push(loading);
      table.ref = (await loading).ref;
    }
    return copy;
  }

  return {
    joins: await sandbox.ask<ScriptJoin[]>({ op: "joins", failed }),
    explain: ({ index }) => sandbox.ask({ op: "explainJoin", args: { index } }),
    lineage: ({ index }, { only, offset, limit } = {}) =>
      sandbox.ask({ op: "lineage", args: { index, only, offset, limit } }),
    fates: ({ index }, { side, only, offset, limit }) =>
      sandbox.ask({ op: "fates", args: { index, side, only, offset, limit } }),
    flows: ({ index }) => sandbox.ask({ op: "flows", args: { index } }),
    copy({ index }) {
      const copy = copies.get(index) ?? makeCopy(index);
      copies.set(index, copy);
      return copy;
    },
    close() {
      sandbox.close(cancelled());
      // A load that failed, or an engine that is closed, has nothing to drop.
      for (const loading of loads.splice(0)) loading.then(({ ref }) => host.drop(ref)).catch(() => {});
    },
  };
}

function untilAborted<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    if (signal.aborted) reject(cancelled());
    signal.addEventListener("abort", () => reject(cancelled()));
    work.then(resolve, reject);
  });
}

export async function runScript(host: Host, code: string, options: ScriptOptions = {}): Promise<ScriptResult> {
  const signal = AbortSignal.any([host.closed, ...(options.signal ? [options.signal] : [])]);
  const report = (label: string, done: number): unknown => signal.aborted || options.onProgress?.({ label, done });
  const result: ScriptResult = { stdout: "", stderr: "" };
  let sandbox: Sandbox | undefined;

  function print(text: string, stream: "stdout" | "stderr"): void {
    const room = MAX_OUTPUT - result.stdout.length - result.stderr.length;
    result[stream] += text.slice(0, room);
    options.onOutput?.(text.slice(0, room), stream);
    if (text.length <= room) return;
    const limit = MAX_OUTPUT.toLocaleString("en");
    sandbox?.close(engineError("LIMIT_EXCEEDED", `The script was stopped, since it printed over ${limit} characters.`));
  }

  try {
    if (typeof code !== "string") throw engineError("MALFORMED_INPUT", "A script must be text.");
    if (code.length > MAX_CODE) {
      throw engineError("LIMIT_EXCEEDED", `A script may have at most ${MAX_CODE.toLocaleString("en")} characters.`);
    }
    const ready = prepare(host.locate, ({ label, done }) => report(label, done));
    const [{ workerSource, runtime }, files] = await untilAborted(
      Promise.all([ready, loadedFiles(host, code, options.files)]),
      signal,
    );
    report("Running", 1);
    sandbox = new Sandbox(workerSource);
    sandbox.onOutput = print;
    const ending = await untilAborted(sandbox.ask<Ending>({ op: "run", runtime, code, files }), signal);
    if (ending) {
      const { condition, message, exception, line } = ending;
      const details = { exception: String(exception), line: Number(line) || undefined };
      result.error = Object.assign(engineError(String(condition), String(message)), details);
    }
    if (options.inspect) {
      result.inspector = await untilAborted(inspect(host, sandbox, ending !== null), signal);
      host.closed.addEventListener("abort", result.inspector.close);
    }
  } catch (cause) {
    result.error ??= fromFailure(toFailure(cause, "INTERNAL_ERROR"));
  }
  if (!result.inspector) sandbox?.close(cancelled());
  return result;
}
