/** What leaves the browser in a link, a snippet or a scenario file: what is on screen, and the rest only if asked. */

import { fileNamedIn } from "../engine/aliases.ts";
import type { Scenario, Script, TableSpec } from "../engine/scenario.ts";
import { BLANK, countSteps, fieldsOf, patch, SIDES, unlessEmpty } from "../form/edits.ts";
import { shownScript } from "../lab/lab.ts";
import { formatBytes, plural } from "../ui/format.ts";
import { isWorkbook } from "../worker/decode.ts";
import { isSkipped, locateParts } from "../worker/parts.ts";
import type { LoadedFile } from "./loaded-files.ts";

type FileOf = (ref: string) => (LoadedFile & { hasSheets?: boolean }) | undefined;

/** The file of one of the form's tables, which a script can read too. SQL can also read the table itself. */
export interface FormFile {
  ref?: string;
  table?: TableSpec;
  name: string;
  /** Whether the code has its name. A script may also build a name from parts. */
  isNamed: boolean;
}

export function formFiles(scenario: Scenario, fileOf: FileOf): FormFile[] {
  const { code = "", language, bindings = {} } = scenario.script ?? {};
  const words = new Set([...code.toLowerCase().split(/[^\p{L}\p{N}_]+/u), ...Object.values(bindings)]);
  const isWord = (name = ""): boolean => words.has(name) || (name !== "" && words.has(name.toLowerCase()));
  return SIDES.flatMap((side): FormFile[] => {
    const { steps, hint, orderBy, ...own } = scenario[side];
    const { ref, name } = own;
    const alias = fileOf(ref ?? "")?.options.alias;
    const asTable = language === "sql" ? [{ name, table: own, isNamed: isWord(name) }] : [];
    if (!alias?.stem || asTable[0]?.isNamed) return asTable;
    const isNamed = fileNamedIn(code, alias) !== undefined || isWord(alias.stem) || isWord(alias.name);
    return [{ ref, name: alias.name ?? alias.stem, isNamed }];
  });
}

/** The form without its script, or the script with some of the form's files and nothing else of it. */
export function onScreen(scenario: Scenario, taken: FormFile[]): Scenario {
  const script = shownScript(scenario);
  if (!script) return scenario.script ? patch(scenario, { script: undefined }) : scenario;
  const files = [...taken.flatMap(({ ref, name }) => (ref ? { ref, name } : [])), ...(script.files ?? [])];
  const [left = BLANK.left, right = BLANK.right] = taken.flatMap(({ table }) => table ?? []);
  // A blank table must not hide one of its name.
  const other = right.name === left.name ? BLANK.left : right;
  return { ...BLANK, left, right: other, script: patch(script, { files: unlessEmpty(files) }) };
}

/** A folder may hold more than its table, such as `.env`. */
function withoutSkipped(loaded: LoadedFile): LoadedFile {
  const { file, options } = loaded;
  if (!options.parts) return loaded;
  const kept = locateParts(options.parts).filter((part) => !isSkipped(part));
  const contents = kept.map(({ start, end }) => file.slice(start, end));
  const parts = kept.map(({ path, bytes }) => ({ path, bytes }));
  return { ...loaded, file: new Blob(contents), options: { ...options, parts } };
}

/** A file as it goes out: under the name that the list shows, and under no earlier one. */
export function outgoingFile(loaded: LoadedFile, { script }: Scenario): LoadedFile {
  const { alias, ...options } = loaded.options;
  const filename = script?.files?.find(({ ref }) => ref === loaded.ref)?.name;
  const isRenamed = filename && options.filename && filename !== alias?.name;
  return withoutSkipped(isRenamed ? { ...loaded, options: { ...options, filename } } : loaded);
}

export const hasBlankForm = (scenario: Scenario): boolean =>
  JSON.stringify(patch(scenario, { script: undefined })) === JSON.stringify(BLANK);

/** The refs of the files that are workbooks. */
export async function findWorkbooks(files: LoadedFile[]): Promise<string[]> {
  const found = await Promise.all(files.map(({ file }) => isWorkbook(file).catch(() => false)));
  return files.filter((_, index) => found[index]).map(({ ref }) => ref);
}

function describeFile(ref: string, fileOf: FileOf, name?: string): string {
  const loaded = fileOf(ref);
  if (!loaded) return `${name ?? "its file"}, which is missing and so is left out`;
  const { filename, parts } = loaded.options;
  const size = formatBytes(loaded.file.size);
  if (parts) return `all ${plural(parts.length, "file")} of ${name ?? filename} (${size})`;
  if (!filename) return `all of the pasted text (${size})`;
  return `the whole file ${name ?? filename} (${size})${loaded.hasSheets ? ", with every sheet" : ""}`;
}

function describeTable(table: TableSpec, fileOf: FileOf): string {
  if (table.ref) return describeFile(table.ref, fileOf);
  if (table.generate) return "how it is generated";
  return `${plural(table.rows?.length ?? 0, "row")} of ${plural(fieldsOf(table).length, "column")}`;
}

function describeForm(scenario: Scenario, fileOf: FileOf): string[] {
  const { left, right, salt, conf = {} } = scenario;
  const stepCount = countSteps(scenario);
  const extras = [
    stepCount > 0 && plural(stepCount, "step"),
    salt?.hotKeys && plural(salt.hotKeys.length, "hot key"),
    scenario.assume && "the sizes that are assumed for production",
    ...Object.keys(conf),
  ].filter(Boolean);
  return [
    ...[left, right].map((table) => `The table ${table.name}: ${describeTable(table, fileOf)}`),
    extras.length > 0 ? `The join, with ${extras.join(", ")}` : "The join",
  ];
}

export const describeScript = ({ code }: Script): string => plural(code.trimEnd().split("\n").length, "line");

/** Everything that a scenario carries, one line for each thing. */
export function listContents(scenario: Scenario, fileOf: FileOf): string[] {
  const { script } = scenario;
  return [
    ...(script && hasBlankForm(scenario) ? [] : describeForm(scenario, fileOf)),
    ...(script ? [`The script: ${describeScript(script)}`] : []),
    ...(script?.files ?? []).map(({ ref, name }) => `For the script: ${describeFile(ref, fileOf, name)}`),
    ...(script?.tables ?? []).map((table) => `For the script: ${table.name}, ${describeTable(table, fileOf)}`),
    ...Object.entries(script?.bindings ?? {}).map(([name, sample]) => `That ${sample} stands for ${name}`),
    ...Object.entries(script?.parameters ?? {}).map(([name, value]) => `The parameter ${name}: ${value}`),
  ];
}
