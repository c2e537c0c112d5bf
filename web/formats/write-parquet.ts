import { parquetMetadata } from "hyparquet";
import { ByteWriter, ParquetWriter, type SchemaElement } from "hyparquet-writer";
import type { Bytes } from "../engine/protocol.ts";
import { type BlockField, decodeBlock, kindOf } from "./block.ts";
import { decimalSize, withNamedFields, withUniqueNames } from "./columns.ts";
import type { Encoder, RowGroupPlace } from "./formats.ts";
import { placeRowGroups } from "./parquet-layout.ts";
import { sparkNotes } from "./parquet-spark-types.ts";

/** Only one group's values exist as JavaScript objects at a time. */
const GROUP_CELLS = 1_000_000;

const LEAVES: Record<string, Partial<SchemaElement>> = {
  void: { type: "BOOLEAN" },
  boolean: { type: "BOOLEAN" },
  tinyint: { type: "INT32", converted_type: "INT_8" },
  smallint: { type: "INT32", converted_type: "INT_16" },
  int: { type: "INT32" },
  bigint: { type: "INT64" },
  float: { type: "FLOAT" },
  double: { type: "DOUBLE" },
  string: { type: "BYTE_ARRAY", converted_type: "UTF8" },
  date: { type: "INT32", converted_type: "DATE" },
  timestamp: { type: "INT64", converted_type: "TIMESTAMP_MICROS" },
  timestamp_ntz: { type: "INT64", logical_type: { type: "TIMESTAMP", isAdjustedToUTC: false, unit: "MICROS" } },
  interval: { type: "INT64" },
  months: { type: "INT32" },
  binary: { type: "BYTE_ARRAY" },
  decimal: { type: "FIXED_LEN_BYTE_ARRAY", type_length: 16, converted_type: "DECIMAL" },
};

function elements(field: BlockField): SchemaElement[] {
  const { name, type, fields = [] } = field;
  const own: SchemaElement = { name, repetition_type: "OPTIONAL" };
  const children = fields.flatMap(elements);
  if (type === "struct") return [{ ...own, num_children: fields.length }, ...children];
  if (type === "array") {
    const list: SchemaElement = { name: "list", repetition_type: "REPEATED", num_children: 1 };
    return [{ ...own, converted_type: "LIST", num_children: 1 }, list, ...children];
  }
  return [{ ...own, ...LEAVES[kindOf(field)], ...(kindOf(field) === "decimal" && decimalSize(field)) }];
}

function write(given: BlockField[], block: Bytes, onProgress?: (done: number) => void): ArrayBuffer {
  const fields = withUniqueNames(given);
  const { rows, columns } = decodeBlock(fields, block);
  const bytes = new ByteWriter();
  const schema = [{ name: "root", num_children: fields.length }, ...fields.flatMap(elements)];
  const writer = new ParquetWriter({ writer: bytes, schema, kvMetadata: sparkNotes(fields) });
  const rowGroupSize = Math.ceil(GROUP_CELLS / fields.length);
  for (let from = 0; from < rows; from += rowGroupSize) {
    const length = Math.min(rowGroupSize, rows - from);
    const columnData = fields.map((field, place) => ({
      name: field.name,
      data: Array.from({ length }, (_, row) => withNamedFields(field, columns[place]?.(from + row) ?? null)),
    }));
    writer.write({ columnData, rowGroupSize });
    onProgress?.(from / rows);
  }
  writer.finish();
  return bytes.getBuffer();
}

export const writeParquet: Encoder = (fields, block) => new Uint8Array(write(fields, block));

/** Only writing the file tells how well its pages compress. */
export function measureParquet(
  fields: BlockField[],
  block: Bytes,
  onProgress: (done: number) => void,
): { bytes: number; rowGroups: RowGroupPlace[] } {
  const file = write(fields, block, onProgress);
  return { bytes: file.byteLength, rowGroups: placeRowGroups(parquetMetadata(file)) };
}
