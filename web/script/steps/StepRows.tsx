import type { Ref, VNode } from "preact";
import { useState } from "preact/hooks";
import type { Inspector } from "../../engine/scripts.ts";
import type { JobStep, StepRowQuery } from "../../engine/steps.ts";
import { gridColumns } from "../../grid/columns.tsx";
import { Grid } from "../../grid/Grid.tsx";
import { PAGE_LIMIT } from "../../grid/useRowWindow.ts";
import { TYPING_PAUSE, useQuery } from "../../lab/useQuery.ts";
import { formatCount, plural } from "../../ui/format.ts";
import { Notice } from "../../ui/Notice.tsx";
import { Empty, errorText, Working } from "../../ui/states.tsx";
import { LedgerSum } from "../../views/result/Ledger.tsx";
import { type Cause, Unmatched } from "../../views/result/Unmatched.tsx";
import type { Steps } from "./useSteps.ts";
import { growthOf } from "./wording.ts";

type Only = StepRowQuery["only"] | Cause;

interface StepRowsProps {
  inspector: Inspector;
  step: JobStep;
  steps: Steps;
  searchField: Ref<HTMLInputElement>;
}

/** The rows that leave a step, or those behind one of its figures. Choosing one follows it. */
export function StepRows({ inspector, step, steps, searchField }: StepRowsProps): VNode {
  const [only, setOnly] = useState<Only>();
  const [search, setSearch] = useState("");
  const [offset, setOffset] = useState(0);
  const { value, error, stale } = useQuery(
    async (_, { signal }) => ({
      ...(await inspector.rows(step, {
        ...(typeof only === "object" ? only : { only }),
        search,
        offset,
        limit: PAGE_LIMIT,
        signal,
      })),
      offset,
      /** Other rows start at the top. */
      key: JSON.stringify([only, search]),
    }),
    [inspector, step, only, search, offset],
    { delay: search && offset === 0 ? TYPING_PAUSE : 0 },
  );
  const hasUnmatched = step.ledger?.entries.some(({ kind, rows }) => kind.endsWith("Only") && rows > 0);
  const causes = useQuery((_, call) => inspector.unmatched(step, call), [inspector, step], {
    paused: !hasUnmatched || !value,
  });
  const choose = (kind: Only): void => {
    setOnly(kind);
    setOffset(0);
  };

  function follow({ target }: Event): void {
    const position = (target as Element).closest("tr")?.dataset.position;
    const row = value?.rows[Number(position) - value.offset];
    if (value && row) steps.followRow({ step: value.step, row: row.row });
  }

  return (
    <div class="result step-rows">
      {step.ledger ? (
        <LedgerSum
          ledger={step.ledger}
          only={typeof only === "object" || only === "dropped" ? undefined : only}
          onOnly={choose}
        >
          {causes.value && !causes.stale && (
            <Unmatched
              groups={causes.value}
              ledger={step.ledger}
              selected={typeof only === "object" ? only : undefined}
              onSelect={choose}
            />
          )}
        </LedgerSum>
      ) : (
        <Balance step={step} showsDropped={only === "dropped"} onChange={(on) => choose(on ? "dropped" : undefined)} />
      )}
      {(value?.note ?? step.note) && <Notice tone="info">{step.note ?? value?.note}</Notice>}
      {error && !stale && !step.note && <Empty title="These rows cannot be shown">{errorText(error)}</Empty>}
      {!value && !error && <Working label="Finding the rows" />}
      {value && (
        // biome-ignore lint/a11y/noStaticElementInteractions: the events are those of the grid's own cells.
        <div class="followable" onClick={follow} onKeyDown={(event) => event.key === "Enter" && follow(event)}>
          <Grid
            key={value.key}
            label="Rows of the step"
            columns={gridColumns(
              value.schema,
              value.rows.map(({ cells }) => cells),
            )}
            rowCount={value.rowCount}
            rowAt={(position) => {
              const row = value.rows[position - value.offset];
              return row && { id: row.row, cells: row.cells };
            }}
            lit={steps.followed?.step === value.step ? [steps.followed.row] : undefined}
            onPage={setOffset}
          />
          {value.rowCount === 0 && <Empty title={search ? "No row has this value" : "No rows"} />}
        </div>
      )}
      <div class="card-foot step-search">
        <input
          ref={searchField}
          type="search"
          class="input"
          aria-label="Search the rows"
          placeholder={`Search: any text, or ${step.schema[0]?.name ?? "id"} = …`}
          spellcheck={false}
          value={search}
          onInput={({ currentTarget }) => {
            setSearch(currentTarget.value);
            setOffset(0);
          }}
          onKeyDown={({ key }) => {
            const [first] = value?.rows ?? [];
            if (key === "Enter" && value && first && !stale) steps.followRow({ step: value.step, row: first.row });
          }}
        />
        <small role="status">
          {search && value && !stale ? `${plural(value.rowCount, "row")} found. ` : ""}Choose a row to follow it.
        </small>
      </div>
    </div>
  );
}

const DROPPING = ["filter", "distinct", "limit", "intersect", "except", "other"];

/** The ledger of a step that is no join. */
function Balance(props: { step: JobStep; showsDropped: boolean; onChange(showsDropped: boolean): void }): VNode {
  const { step, showsDropped, onChange } = props;
  const rowsIn = step.rowsIn.map((rows) => (rows === null ? "?" : formatCount(rows)));
  return (
    <fieldset class="ledger" aria-label="Ledger">
      {rowsIn.length > 0 && step.op !== "result" && (
        <span class="muted">{rowsIn.join(step.op === "union" ? " + " : " and ")} in → </span>
      )}
      <strong class="ledger-total">{step.rowsOut === null ? "Not counted" : plural(step.rowsOut, "row")}</strong>{" "}
      {DROPPING.includes(step.op) && growthOf(step) < 0 && (
        <span class="ledger-dropped">
          <button
            type="button"
            class="figure"
            aria-pressed={showsDropped}
            title={showsDropped ? "Show the rows that are kept" : "Show only these rows"}
            onClick={() => onChange(!showsDropped)}
          >
            <strong>{formatCount(-growthOf(step))}</strong> dropped
          </button>
        </span>
      )}
    </fieldset>
  );
}
