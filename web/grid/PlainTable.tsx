import type { VNode } from "preact";
import type { Cell } from "../engine/answers.ts";
import { formatKey } from "../ui/format.ts";
import { Scroller } from "../ui/Scroller.tsx";
import { CellText } from "./CellText.tsx";
import { isNumeric } from "./columns.tsx";

interface PlainTableProps {
  label: string;
  schema: { name: string; type?: string }[];
  rows: Cell[][];
  /** Gives each row a box to tick. */
  picking?: { picked: number[]; onChange(picked: number[]): void };
}

/** A few rows to read, such as a sample or a preview. */
export function PlainTable({ label, schema, rows, picking }: PlainTableProps): VNode {
  const alignments = schema.map(({ type = "" }) => (isNumeric(type) ? "numeric" : undefined));
  return (
    <Scroller label={label} class="plain-table">
      <table>
        <thead>
          <tr>
            {" "}
            {picking && <td />}{" "}
            {schema.map(({ name, type }, column) => (
              <th key={column} scope="col" class={alignments[column]}>
                <bdi>{name}</bdi> <span class="column-type">{type}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((cells, row) => (
            <tr key={row}>
              {picking && (
                <td class="pick">
                  <label>
                    <input
                      type="checkbox"
                      aria-label={formatKey(cells)}
                      checked={picking.picked.includes(row)}
                      onChange={({ currentTarget }) =>
                        picking.onChange(
                          currentTarget.checked
                            ? [...picking.picked, row]
                            : picking.picked.filter((other) => other !== row),
                        )
                      }
                    />
                  </label>
                </td>
              )}
              {cells.map((value, column) => (
                <td key={column} class={alignments[column]}>
                  <CellText value={value} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}
