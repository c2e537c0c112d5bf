import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { IndexedRow, IndexedTable, Pairing } from "../../engine/positions.ts";
import type { Side } from "../../engine/scenario.ts";
import { TableName } from "../../form/TuningControls.tsx";
import { CellText } from "../../grid/CellText.tsx";
import { useInsight } from "../../lab/useQuery.ts";
import { Button } from "../../ui/Button.tsx";
import { classes, formatCount, plural } from "../../ui/format.ts";
import { Icon } from "../../ui/Icon.tsx";
import { NumberInput } from "../../ui/inputs.tsx";
import { Notice } from "../../ui/Notice.tsx";
import { Scroller } from "../../ui/Scroller.tsx";
import { Pending } from "../Pending.tsx";

const PAGE_ROWS = 50;
/** These match pairing.css. */
const ROW_HEIGHT = 28;
const LINES_WIDTH = 100;

const FATE_WORDS: Record<IndexedRow["fate"], string> = {
  paired: "",
  mispaired: "mispaired",
  padded: "no partner",
  lost: "lost",
};

/** Both tables in partition order, with each row's index and a line to the row that it is paired with. */
export function PairingView(): VNode {
  const [wanted, setWanted] = useState(0);
  const query = useInsight(
    async (engine, scenario, options) => ({
      ...(await engine.pairing(scenario, { ...options, offset: wanted, limit: PAGE_ROWS, rowsOnly: true })),
      offset: wanted,
      monotonic: scenario.join.position === "monotonically_increasing_id",
    }),
    [wanted],
  );
  if (!query.value) return <Pending query={query} label="Numbering the rows" />;
  const { left, right, determined, offset, monotonic } = query.value;
  const rowCount = Math.max(left.rowCount, right.rowCount);

  return (
    <>
      {(rowCount > PAGE_ROWS || wanted > 0) && (
        <div class="toolbar pager">
          <span class="muted">From row</span>
          <NumberInput
            label="First row shown"
            most={rowCount}
            value={wanted + 1}
            onChange={(row = 1) => setWanted(row - 1)}
          />
          <span class="muted">of {formatCount(rowCount)}</span>
          <Button
            icon="chevronLeft"
            label="Earlier rows"
            disabled={wanted === 0}
            onClick={() => setWanted(Math.max(0, Math.min(wanted, rowCount) - PAGE_ROWS))}
          />
          <Button
            icon="chevronRight"
            label="Later rows"
            disabled={wanted + PAGE_ROWS >= rowCount}
            onClick={() => setWanted(wanted + PAGE_ROWS)}
          />
        </div>
      )}
      <Scroller label="Pairing" class={classes("padded-view stack", query.overdue && "overdue")}>
        {!determined && (
          <Notice tone="warning">
            Spark does not promise this pairing. It is one of several that a real run could give.
          </Notice>
        )}
        <div class="pairing">
          <IndexedRows side="left" table={left} monotonic={monotonic} />
          <PairLines pairing={query.value} offset={offset} />
          <IndexedRows side="right" table={right} monotonic={monotonic} />
        </div>
        <Causes pairing={query.value} offset={offset} />
      </Scroller>
    </>
  );
}

function IndexedRows({ side, table, monotonic }: { side: Side; table: IndexedTable; monotonic: boolean }): VNode {
  const { partitions, rows } = table;
  const sizes = `${partitions.slice(0, 8).map(formatCount).join(" + ")}${partitions.length > 8 ? " + …" : ""}`;
  // The right table is mirrored, so that both have their index beside the lines.
  const ordered = (...cells: VNode[]): VNode[] => (side === "left" ? cells : cells.reverse());
  return (
    <table class={`indexed side-${side}`} aria-label={`Indexed rows of the ${side} table`}>
      <caption>
        <TableName side={side} />{" "}
        <span class="muted">
          <span class="partition-count">{plural(partitions.length, "partition")}: </span>
          {sizes} rows
        </span>
      </caption>
      <thead>
        <tr>
          {ordered(
            <th scope="col" class="indexed-partition">
              Partition
            </th>,
            <th scope="col">{table.schema.map(({ name }) => name).join(", ")}</th>,
            <th scope="col" class={classes("indexed-index", monotonic && "wide")}>
              {monotonic ? "id" : "index"}
            </th>,
          )}
        </tr>
      </thead>
      <tbody>
        {rows.map((row, position) => (
          <tr
            key={position}
            class={classes(row.fate, rows[position - 1]?.partition !== row.partition && "first")}
            title={row.cause}
          >
            {ordered(
              <td class="indexed-partition">
                <span>{row.partition}</span>
              </td>,
              <td>
                <div class="indexed-cells">
                  <span>
                    {row.cells.flatMap((value, column) => [
                      column > 0 && ", ",
                      <CellText key={column} value={value} />,
                    ])}
                  </span>
                  {row.fate !== "paired" && (
                    <span class={classes("badge", row.fate !== "padded" && "tone-error")}>{FATE_WORDS[row.fate]}</span>
                  )}
                </div>
              </td>,
              <td
                class="indexed-index"
                title={monotonic ? `${row.index}: partition ${row.partition}, offset ${row.offset}` : undefined}
              >
                {monotonic ? `${row.partition} × 2³³ + ${row.offset}` : row.index}
              </td>,
            )}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

function PairLines({ pairing: { left, right }, offset }: { pairing: Pairing; offset: number }): VNode {
  const rows = Math.max(left.rows.length, right.rows.length);
  const outside = (row: number): boolean => row < offset || row >= offset + rows;
  // A line to a row on another page runs off the edge.
  const y = (row: number): number => (Math.max(-2, Math.min(row - offset, rows + 1)) + 0.5) * ROW_HEIGHT;
  const pairs = [
    ...left.rows.flatMap(({ partner, fate }, index) =>
      partner === null ? [] : [{ from: offset + index, to: partner, fate }],
    ),
    ...right.rows.flatMap(({ partner, fate }, index) =>
      partner !== null && outside(partner) ? [{ from: partner, to: offset + index, fate }] : [],
    ),
  ];
  const half = LINES_WIDTH / 2;
  return (
    <svg
      class="pair-lines"
      viewBox={`0 0 ${LINES_WIDTH} ${rows * ROW_HEIGHT}`}
      height={rows * ROW_HEIGHT}
      preserveAspectRatio="none"
      aria-hidden="true"
    >
      {pairs.map(({ from, to, fate }) => (
        <path
          key={`${from} ${to}`}
          class={fate}
          d={`M0 ${y(from)}C${half} ${y(from)} ${half} ${y(to)} ${LINES_WIDTH} ${y(to)}`}
        />
      ))}
    </svg>
  );
}

const MOST_CAUSES = 6;

function Causes({ pairing, offset }: { pairing: Pairing; offset: number }): VNode | null {
  const end = offset + pairing.left.rows.length;
  const causes = (["left", "right"] as const).flatMap((side) =>
    pairing[side].rows.flatMap(({ cause, fate, partner }, index) => {
      // A wrong pair is told once, from its left row.
      const told = side === "right" && partner !== null && partner >= offset && partner < end;
      return cause && !told ? [{ side, cause, fate, row: offset + index + 1 }] : [];
    }),
  );
  if (causes.length === 0) return null;
  const item = ({ side, cause, fate, row }: (typeof causes)[number]): VNode => (
    <li key={`${side} ${row}`} class={fate === "padded" ? "tone-info" : "tone-error"}>
      <Icon name={fate === "padded" ? "info" : "warning"} />
      <span>
        <TableName side={side} /> row {formatCount(row)}, {FATE_WORDS[fate]}. <span class="muted">{cause}</span>
      </span>
    </li>
  );
  return (
    <div>
      <ul class="causes" aria-label="Causes">
        {causes.slice(0, MOST_CAUSES).map(item)}
      </ul>
      {causes.length > MOST_CAUSES && (
        <details>
          <summary>{causes.length - MOST_CAUSES} more</summary>
          <ul class="causes">{causes.slice(MOST_CAUSES).map(item)}</ul>
        </details>
      )}
    </div>
  );
}
