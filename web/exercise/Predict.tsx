import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import type { Target } from "../engine/scenario.ts";
import { PlainTable } from "../grid/PlainTable.tsx";
import { type Attempt, useLab } from "../lab/lab.ts";
import { useQuery } from "../lab/useQuery.ts";
import { Button } from "../ui/Button.tsx";
import { NumberInput } from "../ui/inputs.tsx";
import { Notice } from "../ui/Notice.tsx";
import { Working } from "../ui/states.tsx";
import { useWords } from "../ui/words.ts";
import { findCandidates } from "./candidates.ts";
import { SomeRows } from "./SomeRows.tsx";

/** Asks how many rows the form's join gives, or which. The children stand beside its button. */
export function Predict({ ask, children }: { ask: "count" | "rows"; children: ComponentChildren }): VNode {
  const t = useWords();
  const lab = useLab();
  const scenario = lab.scenario.value;
  const { value, stale } = useQuery((engine, call) => findCandidates(engine, scenario, call), [scenario], {
    paused: ask === "count",
  });
  if (ask === "rows" && stale) return <Working label={t("exercise.preparing")} />;
  return ask === "rows" && value ? (
    <PickRows key={JSON.stringify(value)} candidates={value}>
      {children}
    </PickRows>
  ) : (
    <SayCount>{children}</SayCount>
  );
}

function SayCount({ children }: { children: ComponentChildren }): VNode {
  const t = useWords();
  const lab = useLab();
  const [guess, setGuess] = useState<number>();
  const answer = lab.answer.value;
  const rowCount = answer?.scenario === lab.scenario.value ? answer.result.rowCount : undefined;
  function check(event: Event): void {
    event.preventDefault();
    lab.attempt.value = { outcome: guess === rowCount ? "right" : "wrong", guess, rowCount };
  }
  return (
    <form class="exercise-actions" onSubmit={check}>
      <NumberInput
        label={t("exercise.count")}
        placeholder={t("exercise.countHint")}
        least={0}
        value={guess}
        onChange={setGuess}
      />
      <Button type="submit" look="solid" disabled={guess === undefined || rowCount === undefined}>
        {t("exercise.check")}
      </Button>
      {children}
    </form>
  );
}

function PickRows({
  candidates: { columns, rows },
  children,
}: {
  candidates: Target;
  children: ComponentChildren;
}): VNode {
  const t = useWords();
  const lab = useLab();
  const [picked, setPicked] = useState<number[]>([]);
  const [error, setError] = useState<unknown>();
  async function check(): Promise<void> {
    const [scenario, target] = [lab.scenario.peek(), { columns, rows: rows.filter((_, row) => picked.includes(row)) }];
    setError(undefined);
    const guess = await (await lab.engine).difference(scenario, { target });
    // Another exercise may have opened in the meantime.
    if (scenario !== lab.scenario.peek()) return;
    const [wrong, overlooked] = [guess.missing.rowCount, guess.extra.rowCount];
    const rowCount = picked.length - wrong + overlooked;
    lab.attempt.value = { outcome: wrong + overlooked === 0 ? "right" : "wrong", guess, rowCount, columns };
  }
  return (
    <>
      <small>{t("exercise.tick")}</small>
      <PlainTable
        label={t("exercise.candidates")}
        schema={columns.map((name) => ({ name }))}
        rows={rows}
        picking={{ picked, onChange: setPicked }}
      />
      {error !== undefined && <Notice tone="error">{t.of(error)}</Notice>}
      <div class="exercise-actions">
        <Button look="solid" onClick={() => check().catch(setError)}>
          {t("exercise.check")}
        </Button>
        {children}
      </div>
    </>
  );
}

export function PredictionVerdict({
  attempt: { outcome, guess, rowCount = 0, columns = [] },
}: {
  attempt: Attempt;
}): VNode {
  const t = useWords();
  const isRight = outcome === "right";
  return (
    <>
      <Notice tone={isRight ? "check" : "warning"}>
        <strong>{isRight ? t("exercise.right") : t("exercise.wrong")}</strong>{" "}
        {typeof guess === "number" && !isRight && `${t("exercise.youSaid", { guess })} `}
        {t("exercise.gives", { rows: rowCount })}
      </Notice>
      {typeof guess === "object" && (
        <>
          <SomeRows tone="warning" columns={columns} {...guess.extra} title={t("exercise.overlooked")} />
          <SomeRows tone="error" columns={columns} {...guess.missing} title={t("exercise.mistaken")} />
        </>
      )}
    </>
  );
}
