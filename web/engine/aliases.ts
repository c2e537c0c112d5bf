/** Gives each loaded table a name of its own in the code, however many of their files are called `export.csv`. */
import type { Alias, ReadOptions } from "./files.ts";

/** The extension takes `.gz` along, so that a number before it leaves `.csv.gz` whole. */
const NAME = /^(.+?)((?:\.[^./\\]+)?(?:\.gz)?)$/is;

/** A stem as the engine writes it into a file's name. It mirrors `safeStem` in engine/api. */
const safeStem = (stem: string): string => stem.replace(/[^ -\uffff]|[*?[\]{}\\:/]/g, "-").replace(/^[._-]+/, "");

/** Many file systems ignore case, and a cleaned file's name loses its punctuation. */
const folded = (name = ""): string => safeStem(name.toLowerCase());

function firstFree(stem: string, extension: string, taken: (string | undefined)[]): string {
  const names = new Set(taken.map(folded));
  let name = stem + extension;
  for (let number = 2; names.has(folded(name)); number++) name = `${stem}-${number}${extension}`;
  return name;
}

/** The name itself, or else `export-2.csv`, `export-3.csv` and so on. */
export function freeFileName(name: string, taken: (string | undefined)[]): string {
  const [, stem = name, extension = ""] = NAME.exec(name) ?? [];
  return firstFree(stem, extension, taken);
}

/** Text with no file name is named after its `ref`. */
export function aliasFor({ filename }: ReadOptions, ref: string, others: Partial<Alias>[]): Alias {
  const stem = NAME.exec(filename ?? "")?.[1] ?? `table-${ref.slice(0, 4)}`;
  return {
    ...(filename && {
      name: freeFileName(
        filename,
        others.map(({ name }) => name),
      ),
    }),
    stem: firstFree(
      stem,
      "",
      others.map(({ stem }) => stem),
    ),
  };
}

export const isFree = ({ name, stem }: Alias, others: Partial<Alias>[]): boolean =>
  others.every((other) => folded(other.stem) !== folded(stem) && !(name && folded(other.name) === folded(name)));

/** What stands right before a file's name in code: a quote, a folder, or a field of an f-string. */
const BEFORE_NAME = [...`"'\`/\\}`];

/** Which of a table's files the code names, if any. If it names both, the answer is the cleaned copy. */
export function fileNamedIn(code: string, { name, stem }: Alias): "cleaned" | "original" | undefined {
  const startsName = (text: string): boolean => BEFORE_NAME.some((before) => code.includes(before + text));
  const written = safeStem(stem) || "table";
  if (startsName(`${written}.cleaned.`)) return "cleaned";
  // With no name, a file is called by its stem and an extension, and a folder by its stem alone.
  const originals = name ? [name] : [...`."'`].map((after) => written + after);
  return originals.some(startsName) ? "original" : undefined;
}
