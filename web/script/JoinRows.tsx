import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Field } from "../engine/answers.ts";
import type { LedgerKind } from "../engine/insights.ts";
import type { Side } from "../engine/scenario.ts";
import type { Explanation, Inspector, ScriptJoin } from "../engine/scripts.ts";
import { gridColumns } from "../grid/columns.tsx";
import { Grid } from "../grid/Grid.tsx";
import type { GridRow } from "../grid/Row.tsx";
import { PAGE_LIMIT } from "../grid/useRowWindow.ts";
import { useQuery } from "../lab/useQuery.ts";
import { Empty, ErrorNotice, Working } from "../ui/states.tsx";
import { LedgerSum } from "../views/result/Ledger.tsx";
import { origin } from "../views/result/ResultGrid.tsx";

interface JoinRowsProps {
  inspector: Inspector;
  join: ScriptJoin;
  explanation: Explanation;
}

/** The ledger over the join's rows or, for rows that have no partner or that it drops, the input rows with their fates. */
export function JoinRows({ inspector, join, explanation }: JoinRowsProps): VNode {
  const [only, setOnly] = useState<LedgerKind>();
  const { ledger, schema = [], inputs = [], lastLine, unchecked } = explanation;
  if (!ledger) return <Empty title="These rows cannot be followed">{unchecked}</Empty>;
  const isAlone = only === "leftOnly" || only === "rightOnly";
  const ofInput = ledger.entries.find(({ kind, kept }) => kind === only && (isAlone || !kept));
  const side: Side = only === "rightOnly" ? "right" : "left";

  async function keptRows(offset: number): Promise<Page> {
    const { rowCount, rows } = await inspector.lineage(join, { only, offset, limit: PAGE_LIMIT });
    return { rowCount, rows: rows.map((traced) => ({ ...traced, id: traced.row, remark: origin(traced) })) };
  }

  async function inputRows(offset: number): Promise<Page> {
    const fates = await inspector.fates(join, { side, only, offset, limit: PAGE_LIMIT });
    return {
      rowCount: ofInput?.rows ?? 0,
      rows: fates.map(({ row, cells = [], text, kept }) => ({
        id: row,
        cells,
        remark: { text, tone: kept ? "kept" : "dropped" },
      })),
    };
  }

  return (
    <div class="result">
      <LedgerSum ledger={ledger} only={only} onOnly={setOnly} after={`after line ${lastLine}`} />
      {ofInput ? (
        <PagedRows
          key={only}
          label={`Rows of the ${side} table`}
          remarks={`What became of this ${side} row`}
          schema={inputs[side === "left" ? 0 : 1] ?? []}
          fetch={inputRows}
        />
      ) : (
        <PagedRows key={only} label="Result" remarks="Comes from" schema={schema} fetch={keptRows} />
      )}
    </div>
  );
}

interface Page {
  rowCount: number;
  rows: GridRow[];
}

interface PagedRowsProps {
  label: string;
  remarks: string;
  schema: Field[];
  fetch(offset: number): Promise<Page>;
}

function PagedRows({ label, remarks, schema, fetch }: PagedRowsProps): VNode {
  const [offset, setOffset] = useState(0);
  const { value, error } = useQuery(async () => ({ ...(await fetch(offset)), offset }), [offset]);
  if (error) return <ErrorNotice error={error} />;
  if (!value) return <Working label="Following the rows" />;
  const cells = value.rows.map((row) => row.cells);
  return (
    <>
      <Grid
        label={label}
        columns={gridColumns(schema, cells)}
        rowCount={value.rowCount}
        rowAt={(position) => value.rows[position - value.offset]}
        remarks={remarks}
        onPage={setOffset}
      />
      {value.rowCount === 0 && <Empty title="No rows">None of these rows is left in the result.</Empty>}
    </>
  );
}
