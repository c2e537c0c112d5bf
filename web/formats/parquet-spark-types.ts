/** Parquet has no intervals or collations. Spark keeps its own schema in the footer to tell them from numbers and text. */
import type { FileMetaData, KeyValue } from "hyparquet";
import type { BlockField } from "./block.ts";

const KEY = "org.apache.spark.sql.parquet.row.metadata";

type SparkType =
  string | { fields?: SparkField[]; elementType?: SparkType; keyType?: SparkType; valueType?: SparkType };

interface SparkField {
  name: string;
  type: SparkType;
  nullable?: boolean;
  /** The collations within the field, by paths such as `tags.element`. */
  metadata?: { __COLLATIONS?: Collations };
}

type Collations = Record<string, string>;

function retypeMember(field: BlockField, members: SparkField[] = []): BlockField {
  const own = members.find(({ name }) => name === field.name);
  return own ? retype(field, own.type, own.name, own.metadata?.__COLLATIONS ?? {}) : field;
}

/** Takes Spark's type only where it is stored as the field is. */
function retype(field: BlockField, type: SparkType | undefined, path: string, collations: Collations): BlockField {
  if (typeof type !== "object") {
    const collation = Object.hasOwn(collations, path) && collations[path]?.replace(/^\w+\./, "");
    if (collation && field.type === "string") return { ...field, type: `string collate ${collation}` };
    const stored = /^interval (year|month)/.test(type ?? "") ? "int" : "bigint";
    return type?.startsWith("interval ") && field.type === stored ? { ...field, type } : field;
  }
  const within = (child: BlockField): BlockField => {
    if (field.type === "struct") return retypeMember(child, type.fields);
    if (field.inFile !== "map") return retype(child, type.elementType, `${path}.element`, collations);
    const parts = ["key", "value"] as const;
    const fields = parts.map((part, i) =>
      retype(child.fields?.[i] as BlockField, type[`${part}Type`], `${path}.${part}`, collations),
    );
    return { ...child, fields };
  };
  return { ...field, fields: field.fields?.map(within) };
}

/** Gives a column the type that Spark noted for it. Like Spark, it passes over a note that it cannot read. */
export function sparkTypesOf({ key_value_metadata: notes }: FileMetaData): (field: BlockField) => BlockField {
  try {
    const { fields } = JSON.parse(notes?.find(({ key }) => key === KEY)?.value ?? "{}");
    return (field) => retypeMember(field, fields);
  } catch {
    return (field) => field;
  }
}

const JSON_NAMES: Record<string, string> = {
  tinyint: "byte",
  smallint: "short",
  int: "integer",
  bigint: "long",
  void: "boolean",
};

function describeMember(field: BlockField): SparkField {
  const collations: Collations = {};
  function describe({ type, fields = [] }: BlockField, path: string): SparkType {
    if (type === "struct") return { type, fields: fields.map(describeMember) } as SparkType;
    if (fields[0])
      return { type, elementType: describe(fields[0], `${path}.element`), containsNull: true } as SparkType;
    const [, collation] = type.split(" collate ");
    if (!collation) return JSON_NAMES[type] ?? type;
    collations[path] = `${collation.startsWith("UTF8") ? "spark" : "icu"}.${collation}`;
    return "string";
  }
  const type = describe(field, field.name);
  const metadata = Object.keys(collations).length > 0 ? { __COLLATIONS: collations } : {};
  return { name: field.name, type, nullable: true, metadata };
}

const holdsNote = ({ type, fields = [] }: BlockField): boolean => type.includes(" ") || fields.some(holdsNote);

/** The footer's entries, which only a table with an interval or a collation needs. */
export function sparkNotes(fields: BlockField[]): KeyValue[] | undefined {
  if (!fields.some(holdsNote)) return undefined;
  return [{ key: KEY, value: JSON.stringify({ type: "struct", fields: fields.map(describeMember) }) }];
}
