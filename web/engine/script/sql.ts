/** SQL runs in the pool. It is no program, so it needs no sandbox. engine/api/sql.go is the other side. */

import { message, sentences } from "../../messages/message.ts";
import type { Wording } from "../../messages/wording.ts";
import { errorOf, type Failure, fromFailure } from "../errors.ts";
import type { Needs, ScriptJoin, ScriptOptions, ScriptResult } from "../scripts.ts";
import { allowedFiles, type Host } from "./host.ts";
import { type Ask, inspect } from "./inspector.ts";

interface Ending {
  stdout: string;
  error?: Failure;
  line?: number;
  needs: Needs;
  joins: ScriptJoin[];
}

/** In the source of a SQL notebook, these comments part its cells, and mark those in other languages. */
const CELL_START = /^-- COMMAND -+[ \t\r]*$/gm;
const OTHER_CODE = /^-- MAGIC +(%(?:python|scala|r|run))\b/;

function otherCells(wording: Wording, code: string): Needs["unsupported"] {
  return code.split("\n").flatMap((text, index) => {
    const [, magic] = OTHER_CODE.exec(text) ?? [];
    if (!magic) return [];
    const what = wording.word(message("run.otherCell", { magic }));
    return { line: index + 1, what, instead: wording.word(message("run.rewriteCell")) };
  });
}

function toJob(host: Host, code: string, { files, tables, views = [], parameters, bindings }: ScriptOptions) {
  const named = allowedFiles(host, files).flatMap(({ name, ref }) => (name ? [[name, ref] as const] : []));
  // A view is made before any statement runs, so one that is not named is left out.
  const used = views.filter(({ name }) => code.toLowerCase().includes(name.toLowerCase()));
  const ofViews = used.flatMap(({ name, ref }) => (ref ? [[name, ref] as const] : []));
  return {
    ...{ code: code.replace(CELL_START, ";"), files: Object.fromEntries([...named, ...ofViews]), views: used },
    ...{ tables, parameters, bindings, now: Date.now(), seed: Math.floor(Math.random() * 2 ** 32) },
  };
}

export async function surveySql(host: Host, code: string, options: ScriptOptions): Promise<Needs> {
  const job = toJob(host, code, options);
  const call = { request: { op: "surveySql", job }, refs: job.views.map(({ ref }) => ref), signal: options.signal };
  return { ...(await host.answer<Needs>(call)), unsupported: otherCells(host.wording(), code) };
}

export async function runSql(host: Host, code: string, options: ScriptOptions, result: ScriptResult): Promise<void> {
  const { signal, onProgress } = options;
  const job = structuredClone(toJob(host, code, options));
  const [other] = otherCells(host.wording(), code);
  let read: (string | undefined)[] = Object.values(job.files);
  if (other || !Object.values(job.files).every(host.holds)) {
    // Only the files that it reads are worth loading.
    result.needs = await surveySql(host, code, options);
    read = result.needs.tables.map(({ file = "" }) => job.files[file]);
  }
  if (other) {
    const said = host.wording().word(sentences(message("fault.unsupported", { feature: other.what }), other.instead));
    result.error = Object.assign(errorOf("NOT_SUPPORTED_IN_PLAYGROUND", said), { line: other.line });
    return;
  }
  const refs = [...read, ...job.views.map(({ ref }) => ref)];
  const ending = await host.answer<Ending>({ request: { op: "runSql", job }, refs, signal, onProgress });
  Object.assign(result, { stdout: ending.stdout, needs: ending.needs, displays: [] });
  if (ending.stdout) options.onOutput?.(ending.stdout, "stdout");
  if (ending.error) result.error = Object.assign(fromFailure(ending.error), { line: ending.line });
  if (!options.inspect) return;

  const closing = new AbortController();
  const ask: Ask = (op, args = {}, call = {}) => {
    const signal = AbortSignal.any([closing.signal, ...(call.signal ? [call.signal] : [])]);
    return host.answer({ request: { op: "inspectSql", job, question: { op, args } }, refs, signal });
  };
  result.inspector = inspect(host, ask, ending.joins, () => closing.abort());
}
