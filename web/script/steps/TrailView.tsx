import type { VNode } from "preact";
import type { JobStep, StepRows, Trail } from "../../engine/steps.ts";
import { PlainTable } from "../../grid/PlainTable.tsx";
import { classes, plural } from "../../ui/format.ts";
import { Icon, type IconName } from "../../ui/Icon.tsx";
import { Notice } from "../../ui/Notice.tsx";
import { Scroller } from "../../ui/Scroller.tsx";
import { titleOf } from "./wording.ts";

interface TrailViewProps {
  trail: Trail;
  steps: JobStep[];
  lineNow(line: number): number | undefined;
}

/** Where a row comes from, and what each later step makes of it. */
export function TrailView({ trail: { row, sources, later, isCut }, steps, lineNow }: TrailViewProps): VNode {
  function entry(rows: StepRows, icon: IconName, text: string, tone?: string, open = false): VNode | null {
    const step = steps[rows.step];
    if (!step) return null;
    const line = lineNow(step.line);
    return (
      <li key={rows.step} class={classes(tone && `tone-${tone}`)}>
        <Icon name={icon} />
        <div>
          <p>
            <strong>{titleOf(step)}</strong> {line ? <small>line {line}</small> : ""}
          </p>
          {rows.rowCount === 0 ? (
            <p>{text}</p>
          ) : (
            <details open={open}>
              <summary>{text}</summary>
              <PlainTable label={titleOf(step)} schema={rows.schema} rows={rows.rows.map(({ cells }) => cells)} />
              {rows.rowCount > rows.rows.length && <small>The first {rows.rows.length} are shown.</small>}
            </details>
          )}
        </div>
      </li>
    );
  }

  return (
    <Scroller label="The row's way" class="padded-view stack trail">
      {sources.length > 0 && (
        <>
          <h3 class="eyebrow">It comes from</h3>
          <ol>
            {sources.map((rows) =>
              rows.rowCount > 0
                ? entry(rows, "arrowRight", plural(rows.rowCount, "row"), undefined, rows.rowCount <= 3)
                : entry(rows, "close", "no row"),
            )}
          </ol>
        </>
      )}
      <h3 class="eyebrow">{later.length > 0 ? "What becomes of it" : "It is a row of the result"}</h3>
      <ol>
        {sources.length === 0 && entry(row, "arrowRight", `row ${(row.rows[0]?.row ?? 0) + 1}`)}
        {later.map((rows) => {
          const { rowsIn, rowCount, why } = rows;
          if (rowCount === 0) return entry(rows, "close", why ?? "dropped", "error");
          if (rowCount === rowsIn) return entry(rows, "check", why ?? `${plural(rowCount, "row")} kept`, "check");
          const change = `${plural(rowsIn, "row")} → ${plural(rowCount, "row")}`;
          const text = rowsIn === 1 && why ? why : [change, why ?? []].flat().join("; ");
          return entry(rows, rowCount > rowsIn ? "plus" : "arrowRight", text, "warning");
        })}
      </ol>
      {isCut && <Notice tone="info">A step on its way has too many rows to follow it through.</Notice>}
    </Scroller>
  );
}
