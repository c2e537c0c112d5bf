/** Finds out what files hold, and makes one payload of them. The engine's worker and a script's both use it. */

import { engineError, toFailure } from "../engine/errors.ts";
import type { Bytes } from "../engine/protocol.ts";
import { plainCause } from "../formats/damage.ts";
import type { BinaryFormat, Decoded, DecodeOptions, Decoder } from "../formats/formats.ts";
import type { StoredFile } from "./parts.ts";

/** One file within a payload. engine/io/datasource/stored.go is the other side. */
export interface Stored extends Pick<Decoded, "fields" | "rowGroups"> {
  path: string;
  bytes: number;
  gzip: boolean;
  offset: number;
  length: number;
}

export type Payload = Omit<Decoded, "fields" | "rowGroups"> & { parts: Stored[] };

export type Gunzip = (file: Bytes, room: number) => Bytes;

/** A file's content, after any unpacking. */
export interface Unpacked extends StoredFile {
  gzip: boolean;
  content: Bytes;
}

const MAX_GUNZIPPED_BYTES = 512 * 2 ** 20;

/** How files begin, one character for each byte. */
const BINARY: [start: string, format: BinaryFormat][] = [
  ["PAR1\x15", "Parquet"],
  ["ARROW1\0", "Arrow"],
  ["\xff\xff\xff\xff", "Arrow"],
  ["PK\x03\x04", "xlsx"],
];
const BYTE_ORDER_MARKS: [start: string, encoding: string][] = [
  ["\xef\xbb\xbf", "utf-8"],
  ["\xff\xfe", "utf-16le"],
  ["\xfe\xff", "utf-16be"],
];
const UNREADABLE: [start: string, advice: string][] = [
  ["\x28\xb5\x2f\xfd", "is compressed with zstd. Unpack it first"],
  ["BZh91AY&SY", "is compressed with bzip2. Unpack it first"],
  ["\xfd7zXZ\0", "is compressed with xz. Unpack it first"],
  ["\xd0\xcf\x11\xe0", "is an old or encrypted Office document. Save it as xlsx or CSV"],
  ["%PDF-", "is a PDF document, not a table"],
  ["\x89PNG", "is an image, not a table"],
  ["\xff\xd8\xff", "is an image, not a table"],
];

const startsWith = (bytes: Bytes, start: string): boolean =>
  String.fromCharCode(...bytes.subarray(0, start.length)) === start;

const lookUp = <T>(bytes: Bytes, table: [string, T][]): T | undefined =>
  table.find(([start]) => startsWith(bytes, start))?.[1];

export const isGzip = ({ bytes }: StoredFile): boolean => startsWith(bytes, "\x1f\x8b");

export const binaryFormat = ({ content }: Pick<Unpacked, "content">): BinaryFormat | undefined =>
  lookUp(content, BINARY);

/** Goes by the file's first bytes, as reading does, since its name may have any extension or none. */
export const isWorkbook = async (file: Blob): Promise<boolean> =>
  lookUp(new Uint8Array(await file.slice(0, 8).arrayBuffer()), BINARY) === "xlsx";

/** Gives whatever a reader threw a plain cause, and names the file if it is one of several. */
function unreadable({ path }: StoredFile, format: string, thrown: unknown): Error {
  const { condition, message } = toFailure(thrown, "");
  const said = condition ? message : `The ${format} file cannot be read: ${plainCause(thrown)}.`;
  return engineError(condition || "MALFORMED_INPUT", path ? `${path}: ${said}` : said);
}

/** `gunzip` is needed only if some file `isGzip`. */
export function unpack(files: StoredFile[], gunzip?: Gunzip): Unpacked[] {
  let room = MAX_GUNZIPPED_BYTES;
  return files.map((file) => {
    try {
      const content = gunzip && isGzip(file) ? gunzip(file.bytes, room) : file.bytes;
      room -= content.length;
      return { ...file, gzip: isGzip(file), content };
    } catch (cause) {
      throw unreadable(file, "gzip", cause);
    }
  });
}

function decodeText(bytes: Bytes, encoding = "utf-8"): Decoded {
  try {
    const decoder = new TextDecoder(encoding, { fatal: true });
    // The engine checks UTF-8 itself, which spares two copies.
    if (decoder.encoding === "utf-8") return { payload: bytes };
    return { payload: new TextEncoder().encode(decoder.decode(bytes)), obstacle: `text in ${decoder.encoding}` };
  } catch {
    throw engineError("UNKNOWN_ENCODING", `The file cannot be read as ${encoding}.`);
  }
}

export function decodeAsText(file: Unpacked, options: Pick<DecodeOptions, "encoding">): Decoded {
  try {
    const advice = lookUp(file.content, UNREADABLE);
    if (advice) throw engineError("MALFORMED_INPUT", `The file ${advice}.`);
    return decodeText(file.content, lookUp(file.content, BYTE_ORDER_MARKS) ?? options.encoding);
  } catch (cause) {
    throw unreadable(file, "text", cause);
  }
}

export async function decode(
  file: Unpacked,
  options: DecodeOptions,
  decoderOf: (format: BinaryFormat) => Promise<Decoder>,
): Promise<Decoded> {
  const { content } = file;
  const format = binaryFormat(file);
  if (!format) return decodeAsText(file, options);
  const decoder = await decoderOf(format);
  try {
    const buffer = content.length === content.buffer.byteLength ? content.buffer : content.slice().buffer;
    return { format, ...(await decoder(buffer, options)) };
  } catch (cause) {
    throw unreadable(file, format, cause);
  }
}

/** Refuses files of several formats. An empty file has none. */
export function checkFormats(files: Unpacked[]): void {
  const [first, ...others] = files.filter(({ content }) => content.length > 0);
  const formatOf = (file: Unpacked): string => binaryFormat(file) ?? "text";
  const other = first && others.find((file) => formatOf(file) !== formatOf(first) || formatOf(file) === "xlsx");
  if (!first || !other) return;
  const why =
    formatOf(first) === formatOf(other)
      ? "workbooks can only be read one at a time"
      : `the first is ${formatOf(first)}, and the second ${formatOf(other)}`;
  throw engineError("MALFORMED_INPUT", `${first.path} and ${other.path} do not make one table: ${why}.`);
}

/** Puts the files end to end, each at a multiple of 8 so that a block's values stay aligned. */
export function joinPayloads(files: Unpacked[], decoded: Decoded[]): Payload {
  let size = 0;
  const parts = files.map(({ path, bytes, gzip }, i) => {
    const { payload, fields, rowGroups } = decoded[i] as Decoded;
    const offset = size;
    size += 8 * Math.ceil(payload.length / 8);
    return { path, bytes: bytes.length, gzip, offset, length: payload.length, fields, rowGroups };
  });
  const { fields, rowGroups, ...first } = decoded.find(({ format }) => format) ?? (decoded[0] as Decoded);
  if (decoded.length === 1) return { ...first, parts };
  const payload = new Uint8Array(size);
  for (const [i, { offset }] of parts.entries()) payload.set((decoded[i] as Decoded).payload, offset);
  const notes = [...new Set(decoded.flatMap((file) => file.notes ?? []))];
  return { ...first, payload, parts, notes, obstacle: decoded.find(({ obstacle }) => obstacle)?.obstacle };
}
