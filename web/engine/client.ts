/** The API, as requests to a pool. */

import type { Phrase } from "../messages/message.ts";
import type { Wording } from "../messages/wording.ts";
import { aliasFor } from "./aliases.ts";
import type { Estimate } from "./answers.ts";
import type { CallOptions, Engine, LoadOptions, Progress } from "./engine.ts";
import { engineError, wordingErrors } from "./errors.ts";
import type { ExportedFile, LoadedTable, ReadOptions, TableOrigin } from "./files.ts";
import { joinParts } from "./join-parts.ts";
import { loadRequest, type Outcome, type Pool } from "./pool.ts";
import type { Bytes } from "./protocol.ts";
import { newRef } from "./refs.ts";
import type { Scenario } from "./scenario.ts";
import type { Call, Host } from "./script/host.ts";
import { runScript, surveyScript } from "./script/run.ts";

const MAX_FILE_MB = 512;
const MAX_LOG_MB = 16_384;

const areFiles = (data: unknown): data is File[] =>
  Array.isArray(data) && data.length > 0 && data.every((part) => part instanceof File);

function checkData(data: unknown, megabytes = MAX_FILE_MB): Blob | Bytes {
  let file = typeof data === "string" ? new TextEncoder().encode(data) : data;
  if (file instanceof ArrayBuffer) file = new Uint8Array(file);
  if (ArrayBuffer.isView(file)) file = new Uint8Array(file.buffer, file.byteOffset, file.byteLength);
  if (!(file instanceof Blob || file instanceof Uint8Array)) {
    throw engineError("MALFORMED_INPUT", "engine.notData");
  }
  if ((file instanceof Blob ? file.size : file.length) > megabytes * 2 ** 20) {
    throw engineError("LIMIT_EXCEEDED", "engine.fileTooLarge", { megabytes });
  }
  return file as Blob | Bytes;
}

function about(op: string, subject: object, refs: Call["refs"], options: CallOptions = {}): Call {
  const { signal, onProgress, ...rest } = options;
  return { request: { ...rest, ...subject, op }, refs, signal, onProgress };
}

const aboutScenario = (op: string, scenario: Scenario, options?: CallOptions): Call =>
  about(op, { scenario }, [scenario?.left?.ref, scenario?.right?.ref], options);

/** A pool may have several clients. `wording` gives this one's language, which may change. */
export function createClient(pool: Pool, wording: () => Wording): Engine {
  const closing = new AbortController();
  const { aliases } = pool;

  async function send<T>({ onProgress, ...call }: Call): Promise<Outcome<T>> {
    const report = (label: Phrase, done: number): void => onProgress?.({ label: wording().of(label), done });
    const outcome = await pool.call<T>({ ...call, report });
    return outcome.hasMessages ? { ...outcome, answer: wording().within(outcome.answer) } : outcome;
  }

  const answer = async <T>(call: Call): Promise<T> => (await send<T>(call)).answer;
  const query =
    (op: string) =>
    <T>(scenario: Scenario, options?: CallOptions): Promise<T> =>
      answer(aboutScenario(op, scenario, options));

  function named(ref: string, options: ReadOptions): ReadOptions {
    aliases.delete(ref);
    const alias = options.alias ?? aliasFor(options, ref, [...aliases.values()]);
    aliases.set(ref, alias);
    return structuredClone({ ...options, alias });
  }

  async function drop(ref: string): Promise<void> {
    const source = pool.sources.get(ref);
    aliases.delete(ref);
    pool.origins.delete(ref);
    await pool.call({ request: { op: "drop", ref } });
    // Not before, since earlier calls may still need it, and not if the ref was attached anew meanwhile.
    if (pool.sources.get(ref) === source) pool.sources.delete(ref);
  }

  async function load(data: unknown, loadOptions: LoadOptions = {}): Promise<LoadedTable> {
    if (areFiles(data)) {
      const { source, options } = joinParts(data);
      return load(source, { ...options, ...loadOptions });
    }
    const { signal, onProgress, limit, ...options } = loadOptions;
    if (data instanceof File) options.filename ??= data.name;
    if (typeof data === "string") options.encoding = undefined;
    const file = checkData(data);
    const ref = newRef();
    const kept = named(ref, options);
    // Bytes reach the worker far sooner without a Blob, so the one to rebuild from is made while the worker reads.
    let blob = file instanceof Blob ? file : undefined;
    const toBlob = (): Blob => {
      blob ??= new Blob([file]);
      return blob;
    };
    const report = (progress: Progress): void => {
      onProgress?.(progress);
      toBlob();
    };
    try {
      const table = await answer<LoadedTable>({
        request: loadRequest(ref, kept, limit),
        file,
        signal,
        onProgress: report,
      });
      pool.sources.set(ref, { file: toBlob(), options: kept });
      // A file that Spark reads as it is has no use for its stem.
      if (table.file.name === kept.alias?.name) aliases.set(ref, { name: table.file.name });
      return table;
    } catch (error) {
      aliases.delete(ref);
      // A cancelled load may still finish.
      if (signal?.aborted) drop(ref).catch(() => {});
      throw error;
    }
  }

  const cleanedFile: Engine["cleanedFile"] = async (ref, options) =>
    (await send(about("cleanedFile", { ref }, [ref], options))).file ?? new Blob();
  async function describe(ref: string, options?: CallOptions): Promise<TableOrigin> {
    // Asking for no rows reads an attached file, and fails for an unknown ref.
    if (!pool.origins.has(ref)) await send(about("tableRows", { table: { name: "t", ref }, limit: 0 }, [ref], options));
    return wording().within(structuredClone(pool.origins.get(ref) as TableOrigin));
  }

  async function exported(call: Call): Promise<ExportedFile> {
    const { answer, file = new Blob() } = await send<ExportedFile>(call);
    return Object.assign(file, { rowCount: answer.rowCount, guardedCells: answer.guardedCells });
  }

  const scriptHost: Host = {
    answer,
    exportBlock: ({ fields, content }, format, options) =>
      exported(about("exportBlock", { fields, content, format }, [], options)),
    wording,
    locate: pool.assets.scriptFile,
    sources: pool.sources,
    holds: (ref) => pool.holds(ref),
    describe,
    cleanedFile,
    load,
    drop,
    closed: closing.signal,
  };

  const engine: Engine = {
    workers: pool.size,
    load,
    drop,
    attach: (ref, { file, options }) => void pool.sources.set(ref, { file, options: named(ref, options ?? {}) }),
    describe,
    readCells: async (text, options) => answer({ ...about("readCells", {}, [], options), file: checkData(text) }),
    tableRows: (table, options) => answer(about("tableRows", { table }, [table?.ref], options)),
    cleanedFile,
    exportResult: (scenario, options) => exported(aboutScenario("exportResult", scenario, options)),
    run: query("run"),
    resultRows: query("resultRows"),
    findRows: query("findRows"),
    difference: query("difference"),
    whatIf: query("whatIf"),
    estimate: async (scenario, options) => (await query("estimate")<Estimate>(scenario, options)) ?? null,
    clusterFunction: query("clusterFunction"),
    flows: query("flows"),
    compare: query("compare"),
    pairing: query("pairing"),
    diagnose: query("diagnose"),
    suggestKeys: query("suggestKeys"),
    lineage: query("lineage"),
    fates: query("fates"),
    runScript: (code, options) => runScript(scriptHost, code, options),
    surveyScript: (code, options) => surveyScript(scriptHost, code, options),
    async readPlan(input, options) {
      const { source, options: { parts } = {} } = areFiles(input) ? joinParts(input) : { source: input };
      return answer({ ...about("readPlan", { parts }, [], options), file: checkData(source, MAX_LOG_MB) });
    },
    close() {
      closing.abort();
      pool.close();
    },
  };
  return wordingErrors(engine, wording);
}
