/** Tells a plan or an event log from a table, by how it begins. */

/** One character for each byte. */
const CODECS: [start: string, name: string][] = [
  ["\x1f\x8b", "gzip"],
  ["\x28\xb5\x2f\xfd", "zstd"],
  ["LZ4Block", "lz4"],
  ["\x82SNAPPY", "snappy"],
  ["ZV\0", "lzf"],
  ["ZV\x01", "lzf"],
  ["PK\x03\x04", "zip"],
  ["BZh91AY&SY", "bzip2"],
  ["\xfd7zXZ\0", "xz"],
];

const HEAD = 1 << 12;

const headOf = async (file: Blob): Promise<string> =>
  String.fromCharCode(...new Uint8Array(await file.slice(0, HEAD).arrayBuffer()));

export async function codecOf(file: Blob): Promise<string | undefined> {
  const head = await headOf(file);
  return CODECS.find(([start]) => head.startsWith(start))?.[1];
}

const FIRST_EVENT = /^\W*\{\s*"Event"\s*:\s*"(SparkListener|DBCEvent|org\.apache\.spark)/;

/** Holds for any packed file too, since a plan's text is never packed. */
export const mayBeLog = async (file: Blob): Promise<boolean> =>
  FIRST_EVENT.test(await headOf(file)) || (await codecOf(file)) !== undefined;

const BRANCH = /[:+]- [*^!(\d) ]*[A-Z][A-Za-z]{3,}[ (].*(#\d|\(\d+\)\s*$)/gm;

/** Whether text is what `explain()` prints, a cluster function's report, or the start of an event log. */
export function isPlanText(text: string): boolean {
  const head = text.slice(0, 50 * HEAD);
  return (
    FIRST_EVENT.test(head) ||
    /== (Physical|Parsed Logical) Plan ==|\{"joinlab": \d+, "names"/.test(head) ||
    Number(head.match(BRANCH)?.length) > 1
  );
}

/** As Spark, YARN and Databricks name them. */
const LOG_NAME =
  /(^|\/)(eventlog(-\d{4}-|_v2_|$)|(events_\d+_)?((local|app)-\d{13}|application_\d{13}_|spark-[\da-f]{32}))/;

/** Whether files that were meant for a table are a plan or an event log instead. */
export async function holdPlans(files: File[]): Promise<boolean> {
  const [first] = files;
  if (files.some((file) => LOG_NAME.test(file.webkitRelativePath || file.name) && !/\.(csv|parquet)/.test(file.name))) {
    return true;
  }
  if (!first || files.length > 1 || /\.(py|sql|ipynb)$/i.test(first.name)) return false;
  // A file that cannot be read is left to the reader of tables, which says why.
  return isPlanText(await headOf(first).catch(() => ""));
}
