import type { ComponentChildren, VNode } from "preact";
import type { Ledger as LedgerData, LedgerKind } from "../../engine/insights.ts";
import { useDiagnosis } from "../../lab/diagnosis.tsx";
import { useLab } from "../../lab/lab.ts";
import { classes, formatCount, plural } from "../../ui/format.ts";
import { Unmatched } from "./Unmatched.tsx";

export const LEDGER_WORDS: Record<LedgerKind, string> = {
  matched: "matched",
  leftOnly: "left only",
  rightOnly: "right only",
  extra: "extra from duplicates",
  unknown: "undecided by a NULL",
};

const CARDINALITIES: Record<LedgerData["cardinality"], string> = {
  "1:1": "One to one: no row has more than one match",
  "1:n": "One to many: a left row can match several right rows",
  "n:1": "Many to one: several left rows can match one right row",
  "n:m": "Many to many: rows on both sides have several matches",
};

/** That of the form's result. Until it is known, the row count stands alone. */
export function Ledger({ rowCount }: { rowCount: number }): VNode {
  const { only, answer } = useLab();
  const { value, overdue } = useDiagnosis();
  const ledger = value?.ledger;
  if (!ledger) {
    return (
      <div class="ledger">
        <strong class="ledger-total">{plural(rowCount, "row")}</strong>
      </div>
    );
  }

  return (
    <LedgerSum
      ledger={ledger}
      overdue={overdue}
      only={typeof only.value === "string" ? only.value : undefined}
      onOnly={(kind) => {
        only.value = kind;
      }}
      after={answer.value?.scenario.salt?.textbook ? "with the textbook salt" : "after the steps"}
    >
      {value.unmatched && (
        <Unmatched
          groups={value.unmatched}
          ledger={ledger}
          selected={typeof only.value === "object" ? only.value : undefined}
          onSelect={(selection) => {
            only.value = selection;
          }}
        />
      )}
    </LedgerSum>
  );
}

interface LedgerSumProps {
  ledger: LedgerData;
  overdue?: boolean;
  only?: LedgerKind;
  /** Absent if the rows are not at hand. */
  onOnly?(kind: LedgerKind | undefined): void;
  /** Follows the total, if that differs from the join's rows. */
  after?: string;
  children?: ComponentChildren;
}

/** The sum that gives the result's row count. Selecting a figure shows the rows behind it. */
export function LedgerSum({ ledger, overdue, only, onOnly, after, children }: LedgerSumProps): VNode {
  const figure = ({ kind, rows }: LedgerData["entries"][number]): VNode => (
    <button
      key={kind}
      type="button"
      class={classes("figure", kind === "leftOnly" && "side-left", kind === "rightOnly" && "side-right")}
      disabled={!onOnly}
      aria-pressed={only === kind}
      title={onOnly && (only === kind ? "Show all rows" : "Show only these rows")}
      onClick={() => onOnly?.(only === kind ? undefined : kind)}
    >
      <strong>{formatCount(rows)}</strong> {LEDGER_WORDS[kind]}
    </button>
  );
  const entries = ledger.entries.filter(({ rows }) => rows > 0);
  const kept = entries.filter((entry) => entry.kept);
  const dropped = entries.filter((entry) => !entry.kept);

  return (
    <div class={classes("ledger", overdue && "overdue")}>
      <fieldset aria-label="Ledger">
        {kept.flatMap((entry, index) => [
          figure(entry),
          <span key={index} class="muted">
            {index < kept.length - 1 ? " + " : " = "}
          </span>,
        ])}
        <strong class="ledger-total">{plural(ledger.joined, "row")}</strong>
        {ledger.total !== ledger.joined && (
          <span>
            <span class="muted"> → </span>
            <strong class="ledger-total">{formatCount(ledger.total)}</strong> <span class="muted">{after}</span>
          </span>
        )}{" "}
        <span class="badge" title={CARDINALITIES[ledger.cardinality]}>
          {ledger.cardinality}
        </span>{" "}
        {dropped.length > 0 && (
          <span class="ledger-dropped">
            <span class="muted">Dropped: </span>
            {dropped.map(figure)}
          </span>
        )}
      </fieldset>
      {children}
    </div>
  );
}
