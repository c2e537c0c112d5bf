import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { PlanFinding, PlanJoin, PlanQuery } from "../engine/plans.ts";
import { useLab } from "../lab/lab.ts";
import { Bars } from "../ui/Bars.tsx";
import { Button, CopyButton } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { classes, formatCount, plural } from "../ui/format.ts";
import { Notice } from "../ui/Notice.tsx";
import { Scroller } from "../ui/Scroller.tsx";
import { Empty } from "../ui/states.tsx";
import { Code } from "../views/code/Code.tsx";
import { FindingNotice } from "../views/result/FindingNotice.tsx";
import { TextBlock } from "../views/TextBlock.tsx";
import { FoldedGraph } from "./FoldedGraph.tsx";
import { figuresOf, formatDuration, summaryOf, titleOf } from "./summary.ts";

/** One query's findings and joins, beside its plan. */
export function QueryView({ query }: { query: PlanQuery }): VNode {
  const { root, joins, findings } = query;
  const [selected, setSelected] = useState((findings[0] ?? joins.at(-1))?.node ?? 0);
  const [isSharing, setSharing] = useState(false);
  if (!root) {
    return (
      <section class="card query-findings" aria-label="Query">
        <Empty title="This query has no join">Only queries with a join are diagnosed.</Empty>
      </section>
    );
  }
  return (
    <>
      <section class="card query-findings" aria-label="Query">
        <div class="card-head">
          <h2 title={titleOf(query)}>
            <bdi>{titleOf(query)}</bdi>
          </h2>
          <Button look="outline" onClick={() => setSharing(true)}>
            Summary
          </Button>
        </div>
        <Scroller label="Findings and joins" class="padded-view stack">
          {findings.map((finding, index) => (
            <QueryFinding key={index} finding={finding} onShow={() => setSelected(finding.node)} />
          ))}
          {findings.length === 0 && (
            <Notice tone="check">
              {query.status
                ? "This run shows nothing wrong."
                : "This text shows nothing wrong. Only an event log can show skew or spill."}
            </Notice>
          )}
          <h3>
            {joins.length > 1 ? `${joins.length} joins, each after those that feed it` : plural(joins.length, "join")}
          </h3>
          {joins.map((join) => (
            <JoinCard
              key={join.node}
              join={join}
              isSelected={join.node === selected}
              onShow={() => setSelected(join.node)}
            />
          ))}
        </Scroller>
      </section>
      <FoldedGraph
        root={root}
        marked={[...joins, ...findings].map(({ node }) => node)}
        selected={selected}
        onSelect={setSelected}
      />
      {isSharing && (
        <Dialog title="Summary" onClose={() => setSharing(false)}>
          <div class="stack plan-summary">
            <p>Copy takes this text and nothing else. It has the names and the conditions of your joins.</p>
            <TextBlock label="Summary" text={summaryOf(query)} />
          </div>
        </Dialog>
      )}
    </>
  );
}

function QueryFinding({ finding, onShow }: { finding: PlanFinding; onShow(): void }): VNode {
  const { code, milliseconds } = finding;
  return (
    <FindingNotice finding={finding}>
      <p class="finding-foot">
        {milliseconds !== undefined && <span class="badge">Cost up to {formatDuration(milliseconds)}</span>}
        <Button look="outline" onClick={onShow}>
          Show in the plan
        </Button>
      </p>
      {code && (
        <details open={finding.severity === "warning"}>
          <summary>What to change</summary>
          <div class="text-block">
            <Code label={`Code for: ${finding.title}`} code={code} language="python" names={["left", "right"]} />
            <CopyButton text={code} look="outline" />
          </div>
        </details>
      )}
    </FindingNotice>
  );
}

function JoinCard({ join, isSelected, onShow }: { join: PlanJoin; isSelected: boolean; onShow(): void }): VNode {
  const lab = useLab();
  const { strategy, type, words, tasks, copy } = join;
  const longest = tasks?.milliseconds.reduce((a, b) => Math.max(a, b), 0) ?? 0;
  const rows =
    tasks?.rowsIn[0].reduce((most, left, task) => Math.max(most, left + (tasks.rowsIn[1][task] ?? 0)), 0) ?? 0;
  function tryCopy(): void {
    if (!copy) return;
    lab.update(copy, { opens: "a copy of a join from a log" });
    lab.view.value = "compare";
  }
  return (
    <article class={classes("stack plan-join", isSelected && "selected")} aria-label={strategy}>
      <div class="finding-foot">
        <Button aria-pressed={isSelected} title="Show it in the plan" onClick={onShow}>
          <strong>{strategy}</strong> {type}
        </Button>
        {copy && (
          <Button
            look="outline"
            title="Opens a small generated join with the same type, size ratio and skew"
            onClick={tryCopy}
          >
            Try it in the playground
          </Button>
        )}
      </div>
      <p>{words}</p>
      <dl>
        {figuresOf(join).map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      {tasks && tasks.milliseconds.length > 1 && (
        <div class="join-tasks">
          <figure>
            <Bars
              label={`Time of each task. The longest took ${formatDuration(longest)}.`}
              series={[{ values: tasks.milliseconds }]}
            />
            <figcaption>Time of each task, up to {formatDuration(longest)}</figcaption>
          </figure>
          {rows > 0 && (
            <figure>
              <Bars
                label={`Rows read by each task. The most is ${formatCount(rows)}.`}
                series={tasks.rowsIn.map((values, side) => ({ values, class: side ? "side-right" : "side-left" }))}
              />
              <figcaption>Rows read by each task, up to {formatCount(rows)}</figcaption>
            </figure>
          )}
        </div>
      )}
    </article>
  );
}
