import * as arrow from "@uwdata/flechette";
import { type BlockField, decodeBlock, kindOf } from "./block.ts";
import { decimalSize, withNamedFields, withUniqueNames } from "./columns.ts";
import type { Encoder } from "./formats.ts";

const LEAVES: Record<string, () => arrow.DataType> = {
  ...{ void: arrow.bool, boolean: arrow.bool, string: arrow.utf8, float: arrow.float32, double: arrow.float64 },
  ...{ tinyint: arrow.int8, smallint: arrow.int16, int: arrow.int32, bigint: arrow.int64 },
  date: arrow.dateDay,
  timestamp: () => arrow.timestamp(arrow.TimeUnit.MICROSECOND, "UTC"),
  timestamp_ntz: () => arrow.timestamp(arrow.TimeUnit.MICROSECOND),
  interval: () => arrow.duration(arrow.TimeUnit.MICROSECOND),
  months: () => arrow.interval(arrow.IntervalUnit.YEAR_MONTH),
  binary: arrow.binary,
};

/** The library builds dates and timestamps from milliseconds in a double, so they are built as their integers. */
const STORED = {
  ...LEAVES,
  date: arrow.int32,
  timestamp: arrow.int64,
  timestamp_ntz: arrow.int64,
  months: arrow.int32,
};

function arrowField(field: BlockField, leaves: typeof LEAVES): arrow.Field {
  const children = field.fields?.map((child) => arrowField(child, leaves)) ?? [];
  const { precision, scale } = decimalSize(field);
  const nested = field.type === "array" ? arrow.list(children[0] as arrow.Field) : arrow.struct(children);
  const type = field.fields ? nested : (leaves[kindOf(field)]?.() ?? arrow.decimal128(precision, scale));
  return arrow.field(field.name, type);
}

export const writeArrow: Encoder = (given, block) => {
  const fields = withUniqueNames(given);
  const { rows, columns } = decodeBlock(fields, block);
  const built = fields.map((field, place) =>
    arrow.columnFromValues(
      (append) => {
        for (let row = 0; row < rows; row++) append(withNamedFields(field, columns[place]?.(row) ?? null));
      },
      arrowField(field, STORED).type,
      { maxBatchRows: 65_536 },
    ),
  );
  const schema = { version: arrow.Version.V5, fields: fields.map((field) => arrowField(field, LEAVES)) };
  return arrow.tableToIPC(new arrow.Table(schema, built), { format: "file" }) as Uint8Array;
};
