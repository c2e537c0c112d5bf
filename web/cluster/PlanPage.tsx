import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { PlanQuery, PlanReading } from "../engine/plans.ts";
import { FileButton } from "../io/FileButton.tsx";
import type { PlanDesk } from "../io/plan-desk.ts";
import { useLab } from "../lab/lab.ts";
import { useQuery } from "../lab/useQuery.ts";
import { Button } from "../ui/Button.tsx";
import { plural } from "../ui/format.ts";
import { Icon } from "../ui/Icon.tsx";
import { Scroller } from "../ui/Scroller.tsx";
import { Empty, ErrorNotice, Working } from "../ui/states.tsx";
import { ReportView } from "../views/result/ReportView.tsx";
import { QueryView } from "./QueryView.tsx";
import { formatDuration, titleOf } from "./summary.ts";

/** Diagnoses what ran elsewhere: a plan's text, an event log, or the report of a cluster function. */
export function PlanPage({ desk }: { desk: PlanDesk }): VNode {
  const input = desk.input.value;
  const reading = useQuery((engine, options) => engine.readPlan(input?.source ?? "", options), [input], {
    paused: !input,
  });
  const close = (): void => {
    desk.input.value = undefined;
  };
  const isDone = input && !reading.stale;
  return (
    <div class="plan-page" hidden={!desk.isShown.value}>
      {isDone && reading.value ? (
        <Reading reading={reading.value} source={input.source} onClose={close} />
      ) : input && !isDone ? (
        <Working label="Reading" progress={reading.progress}>
          <Button look="outline" onClick={close}>
            Cancel
          </Button>
        </Working>
      ) : (
        <Invitation desk={desk}>{isDone && reading.error && <ErrorNotice error={reading.error} />}</Invitation>
      )}
    </div>
  );
}

function Invitation({ desk, children }: { desk: PlanDesk; children: VNode | false | undefined }): VNode {
  const own = useLab().answer.value?.result.explain;
  const source = desk.input.value?.source;
  const [text, setText] = useState(typeof source === "string" ? source.slice(0, 200_000) : "");
  const open = (files: File[]): void => desk.open(files);
  return (
    <section class="card stack plan-invitation" aria-label="Open a plan">
      <h2>Why was that join slow?</h2>
      <p>
        Paste what <code>df.explain()</code> or the Spark UI shows. For skew, spill and sizes, drop the run’s event log
        here: one file or a rolling folder, plain, gzip or zstd.
      </p>
      <div role="alert">{children}</div>
      <textarea
        class="input mono"
        rows={9}
        wrap="off"
        spellcheck={false}
        aria-label="Text of the plan"
        placeholder="== Physical Plan =="
        value={text}
        onInput={(event) => setText(event.currentTarget.value)}
      />
      <div class="finding-foot">
        <Button look="solid" disabled={!text.trim()} onClick={() => desk.open(text)}>
          Read the plan
        </Button>
        <FileButton onPick={open}>Choose a log…</FileButton>
        <FileButton folder onPick={open}>
          Choose a folder…
        </FileButton>
        {own && <Button onClick={() => desk.open(own)}>Try the playground’s plan</Button>}
      </div>
      <small>It is read in this browser, and neither sent nor saved.</small>
    </section>
  );
}

interface ReadingProps {
  reading: PlanReading;
  source: string | File[];
  onClose(): void;
}

function Reading({ reading: { queries, report, version, cutShort }, source, onClose }: ReadingProps): VNode {
  const [chosen, setChosen] = useState(queries.find(({ root }) => root) ?? queries[0]);
  const name =
    typeof source === "string" ? "Pasted text" : source.length > 1 ? plural(source.length, "file") : source[0]?.name;
  return (
    <>
      <div class="plan-source">
        <strong dir="auto">{name}</strong>
        {version && <span class="muted">Spark {version}</span>}
        {cutShort && <span class="badge tone-warning">The log ends before its application</span>}
        <Button look="outline" onClick={onClose}>
          Open another
        </Button>
      </div>
      <div class="plan-panes">
        {report && (
          <div class="card padded-view query-findings">
            <ReportView report={report} />
          </div>
        )}
        {chosen && (queries.length > 1 || chosen.status) && <QueryList {...{ queries, chosen }} onChoose={setChosen} />}
        {chosen && <QueryView key={chosen.id} query={chosen} />}
        {!chosen && !report && <Empty title="This log has no query">Its application ran no SQL or DataFrame.</Empty>}
      </div>
    </>
  );
}

interface QueryListProps {
  queries: PlanQuery[];
  chosen: PlanQuery;
  onChoose(query: PlanQuery): void;
}

const LISTED_AT_ONCE = 100;

function QueryList({ queries, chosen, onChoose }: QueryListProps): VNode {
  const [most, setMost] = useState(Math.max(LISTED_AT_ONCE, queries.indexOf(chosen) + 1));
  return (
    <section class="card query-list" aria-label="Queries">
      <div class="card-head">
        <h2>{chosen.status ? "Queries, the slowest first" : "Plans"}</h2>
      </div>
      <Scroller label="List of queries">
        {queries.slice(0, most).map((query) => {
          const { id, joins, findings, status, milliseconds } = query;
          const facts = [
            status && formatDuration(milliseconds ?? 0),
            plural(joins.length, "join"),
            status === "running" ? "unfinished" : status === "failed" && status,
          ];
          return (
            <button
              key={id}
              type="button"
              class="menu-item"
              aria-pressed={query === chosen}
              onClick={() => onChoose(query)}
            >
              <span>
                <bdi>{titleOf(query)}</bdi>
                <small>{facts.filter(Boolean).join(", ")}</small>
              </span>
              {findings[0]?.severity === "warning" && (
                <span class="tone-warning">
                  <Icon name="warning" />
                  <span class="visually-hidden">has a warning</span>
                </span>
              )}
            </button>
          );
        })}
        {most < queries.length && <Button onClick={() => setMost(most + LISTED_AT_ONCE)}>Show more</Button>}
      </Scroller>
    </section>
  );
}
