import type { VNode } from "preact";
import type { MethodScore } from "../../engine/positions.ts";
import { withJoin } from "../../form/edits.ts";
import { useLab } from "../../lab/lab.ts";
import { useInsight } from "../../lab/useQuery.ts";
import { Button } from "../../ui/Button.tsx";
import { classes, formatCount } from "../../ui/format.ts";
import { Scroller } from "../../ui/Scroller.tsx";
import { Pending } from "../Pending.tsx";
import { type Measure, ScoreTable, Verdict } from "./ScoreTable.tsx";

const MEASURES: Measure<MethodScore>[] = [
  {
    name: "Rows paired rightly",
    show: ({ pairedRightly, mispaired, pairable }) => (
      <Verdict good={pairedRightly === pairable && mispaired === 0}>
        {formatCount(pairedRightly)} of {formatCount(pairable)}
        {mispaired > 0 && `, and ${formatCount(mispaired)} wrongly`}
      </Verdict>
    ),
  },
  {
    name: "Rows shuffled",
    show: ({ rowsShuffled }) => formatCount(rowsShuffled),
    cost: ({ rowsShuffled }) => rowsShuffled,
  },
  { name: "Largest task", show: ({ largestTask }) => formatCount(largestTask), cost: ({ largestTask }) => largestTask },
  { name: "Passes over the data", show: ({ passes }) => passes, cost: ({ passes }) => passes },
  { name: "On Spark Connect", show: ({ needsRdd }) => (needsRdd ? "No: needs the RDD API" : "Yes") },
  { name: "Verdict", prose: true, show: ({ verdict }) => verdict },
];

/** The three ways to join by position, and a join on a real key, on the user's data. */
export function MethodsView(): VNode {
  const lab = useLab();
  const query = useInsight((engine, scenario, options) => engine.pairing(scenario, { ...options, limit: 1 }));
  if (!query.value) return <Pending query={query} label="Trying each method" />;
  const scenario = lab.scenario.value;

  const heading = ({ method, recommended }: MethodScore): VNode => (
    <div class="method-head">
      <span>
        {method === "key" ? "A real key" : method.split(/(?<=_)/).flatMap((part) => [part, <wbr key={part} />])}
      </span>
      <span class="line-controls">
        {method !== "key" && lab.offers("match") && (
          <Button
            look="outline"
            aria-label={`${method === scenario.join.position ? "In use:" : "Use"} ${method}`}
            aria-disabled={method === scenario.join.position}
            onClick={() => lab.update(withJoin(scenario, { position: method }))}
          >
            {method === scenario.join.position ? "In use" : "Use"}
          </Button>
        )}
        {recommended && <span class="badge tone-check">Best here</span>}
      </span>
    </div>
  );

  return (
    <Scroller label="Comparison" class={classes("score-view", query.overdue && "overdue")}>
      <ScoreTable
        label="Ways to join by position"
        candidates={query.value.methods}
        heading={heading}
        measures={MEASURES}
      />
    </Scroller>
  );
}
