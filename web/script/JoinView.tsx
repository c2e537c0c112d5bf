import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import type { JoinRun } from "../engine/answers.ts";
import type { Explanation, Inspector, ScriptJoin } from "../engine/scripts.ts";
import { TableNames } from "../form/TuningControls.tsx";
import { type Query, useQuery } from "../lab/useQuery.ts";
import { Button } from "../ui/Button.tsx";
import { Tabs } from "../ui/choices.tsx";
import { Notice } from "../ui/Notice.tsx";
import { Scroller } from "../ui/Scroller.tsx";
import { Empty, ErrorNotice, Working } from "../ui/states.tsx";
import { Partitions } from "../views/partitions/PartitionsView.tsx";
import { PlanView } from "../views/plan/PlanView.tsx";
import { FindingNotice } from "../views/result/FindingNotice.tsx";
import { JoinRows } from "./JoinRows.tsx";
import { Suggestion } from "./Suggestion.tsx";

export interface JoinProps {
  inspector: Inspector;
  join: ScriptJoin;
}

type View = "rows" | "plan" | "partitions";

const VIEWS: { value: View; label: string }[] = [
  { value: "rows", label: "Rows" },
  { value: "plan", label: "Plan" },
  { value: "partitions", label: "Partitions" },
];

/** One join of a script, explained in the script's own session. */
export function JoinView({ inspector, join, onTry }: JoinProps & { onTry(): void }): VNode {
  const query = useQuery(() => inspector.explain(join), [inspector, join]);
  const [view, setView] = useState<View>("rows");
  const holder = useRef<HTMLElement>(null);
  useEffect(() => holder.current?.scrollIntoView({ block: "nearest" }), []);
  const explanation = query.value;
  const { run, failure } = explanation ?? {};

  return (
    <TableNames.Provider value={join}>
      <section class="playground" aria-label={`The join on line ${join.line}`} ref={holder}>
        <div class="join-panes">
          <section class="card answer-card" aria-label="Answer">
            <div class="card-head">
              <Tabs label="Views" options={VIEWS} value={view} onChange={setView} />
              <Button look="outline" onClick={onTry}>
                Try this join in the form
              </Button>
            </div>
            {failure && <ErrorNotice error={Object.assign(new Error(), failure)} />}
            <div class="answer" role="tabpanel" aria-label={VIEWS.find(({ value }) => value === view)?.label}>
              {!explanation && <Waiting query={query} label="Running the join again" />}
              {failure && <Empty title="No rows">They appear here once the join can run.</Empty>}
              {run && view === "rows" && explanation && (
                <JoinRows inspector={inspector} join={join} explanation={explanation} />
              )}
              {run && view === "plan" && <PlanView result={run} fixedSizes />}
              {run && view === "partitions" && <JoinPartitions inspector={inspector} join={join} run={run} />}
            </div>
          </section>
          <section class="card" aria-label="Findings of the join">
            <div class="card-head">
              <h2>Findings</h2>
            </div>
            {explanation && <JoinFindings explanation={explanation} join={join} />}
          </section>
        </div>
      </section>
    </TableNames.Provider>
  );
}

function Waiting({ query, label }: { query: Query<unknown>; label: string }): VNode {
  return query.error ? (
    <div class="padded-view">
      <ErrorNotice error={query.error} />
    </div>
  ) : (
    <Working label={label} />
  );
}

function JoinPartitions({ inspector, join, run }: JoinProps & { run: JoinRun }): VNode {
  const query = useQuery(() => inspector.flows(join), [inspector, join]);
  if (!query.value) return <Waiting query={query} label="Following the rows" />;
  return <Partitions result={run} flows={query.value} />;
}

function JoinFindings({ explanation, join }: { explanation: Explanation; join: ScriptJoin }): VNode {
  const { findings, unchecked, failure } = explanation;
  if (findings.length === 0 && !unchecked) {
    return (
      <Empty title="No findings">
        {failure ? "The error is all that is known." : "No check found anything wrong with this join, on these rows."}
      </Empty>
    );
  }
  return (
    <Scroller label="Findings" class="stack findings">
      {findings.map((finding, index) => (
        <FindingNotice key={index} finding={finding}>
          {finding.suggestion && <Suggestion suggestion={finding.suggestion} line={join.line} />}
        </FindingNotice>
      ))}
      {unchecked && <Notice tone="info">This join could not be checked for findings. {unchecked}</Notice>}
    </Scroller>
  );
}
