/** Changes to a script's samples. Each gives the fields of the script that change. */
import { freeFileName } from "../engine/aliases.ts";
import type { Scenario, Script } from "../engine/scenario.ts";
import { SIDES, unlessEmpty } from "../form/edits.ts";
import type { Slots } from "../lab/lab.ts";

export type TypedTable = NonNullable<Script["tables"]>[number];

export const unlessNone = (entries: [string, string][]): Record<string, string> | undefined =>
  entries.length > 0 ? Object.fromEntries(entries) : undefined;

/** The files of the form's tables and, for SQL, those tables themselves. */
export function formSamples(scenario: Scenario, fileOf: Slots["fileOf"]): string[] {
  const tables = SIDES.map((side) => scenario[side]);
  const files = tables.flatMap(({ ref = "" }) => fileOf?.(ref)?.options.alias?.name ?? []);
  return scenario.script?.language === "sql" ? [...tables.map(({ name }) => name), ...files] : files;
}

export const ownSamples = ({ files = [], tables = [] }: Script): string[] =>
  [...files, ...tables].map(({ name }) => name);

export const freeName = (scenario: Scenario, fileOf: Slots["fileOf"], name: string): string =>
  freeFileName(name, [...formSamples(scenario, fileOf), ...ownSamples(scenario.script ?? { code: "" })]);

/** With no sample, the name goes back to the one that matches it. */
export function bound({ bindings = {} }: Script, name: string, sample?: string): Partial<Script> {
  const others = Object.entries(bindings).filter(([other]) => other !== name);
  return { bindings: unlessNone(sample ? [...others, [name, sample]] : others) };
}

/** Renames a sample or, with no new name, removes it. Its bindings follow. */
export function renamed(
  { files = [], tables = [], bindings = {} }: Script,
  from: string,
  to?: string,
): Partial<Script> {
  const follow = <T extends { name: string }>(samples: T[]): T[] | undefined =>
    unlessEmpty(samples.flatMap((sample) => (sample.name !== from ? [sample] : to ? [{ ...sample, name: to }] : [])));
  const entries = Object.entries(bindings).flatMap(([name, sample]): [string, string][] =>
    sample !== from ? [[name, sample]] : to ? [[name, to]] : [],
  );
  return { files: follow(files), tables: follow(tables), bindings: unlessNone(entries) };
}

/** Adds a table, or replaces the one of its name. */
export function withTyped({ tables = [] }: Script, table: TypedTable): Partial<Script> {
  const at = tables.findIndex(({ name }) => name === table.name);
  return { tables: at < 0 ? [...tables, table] : tables.with(at, table) };
}
