/** Partitions and Compare at the assumed sizes. */
import type { ComponentChildren, VNode } from "preact";
import type { Estimate, Way } from "../../engine/answers.ts";
import { SIDES } from "../../form/edits.ts";
import { TableName } from "../../form/TuningControls.tsx";
import { useLab } from "../../lab/lab.ts";
import { useInsight } from "../../lab/useQuery.ts";
import { Bars } from "../../ui/Bars.tsx";
import { classes, formatBytes, formatCount, plural } from "../../ui/format.ts";
import { Notice } from "../../ui/Notice.tsx";
import { Scroller } from "../../ui/Scroller.tsx";
import { Empty } from "../../ui/states.tsx";
import { ClusterFunction } from "../code/ClusterFunction.tsx";
import { Pending } from "../Pending.tsx";
import { mainChoice } from "../plan/PlanGraph.tsx";
import { Assumptions, useAssumedPlan, WhatIfSwitch } from "../plan/WhatIf.tsx";
import { ScoreTable, Verdict } from "./ScoreTable.tsx";

const TITLES: Record<Way["name"], string> = {
  plain: "Plain shuffle",
  partitions: "More partitions",
  broadcast: "Broadcast",
  salted: "Salted",
  adaptive: "Adaptive",
};

export function Estimates({ view }: { view: "partitions" | "compare" }): VNode {
  const query = useInsight((engine, scenario, options) => engine.estimate(scenario, options));
  const [estimate, scenario] = [query.value, useLab().scenario.value];
  return (
    <>
      <div class="toolbar">
        <span class="muted">Estimates from the sample.</span>
        <ClusterFunction ask={(engine, call) => engine.clusterFunction(scenario, call)} />
        <WhatIfSwitch />
      </div>
      <Assumptions cluster />
      {estimate === undefined ? (
        <Pending query={query} label="Estimating" />
      ) : estimate === null ? (
        <Empty title="No estimate">This join has no key, so its tasks do not depend on how keys fall.</Empty>
      ) : (
        <Scroller
          label="Estimates"
          class={classes(view === "compare" ? "score-view" : "padded-view stack", query.overdue && "overdue")}
        >
          {view === "compare" ? <Ways estimate={estimate} /> : <Shuffle estimate={estimate} />}
          <ul class="remarks muted">
            <li>
              A task has about {formatBytes(estimate.taskMemory)} of memory. Sizes are taken as those in memory, which
              is often several times that of Parquet files. The sample’s hot keys keep their shares, and all others
              spread evenly.
            </li>
          </ul>
        </Scroller>
      )}
    </>
  );
}

function Shuffle({ estimate: { partitions, ways, hotShare } }: { estimate: Estimate }): VNode {
  const plain = ways.find(({ name }) => name === "plain") as Way;
  const [best = plain] = ways;
  const plan = useAssumedPlan(false).value;
  const hot = hotShare[1] > hotShare[0] ? 1 : 0;
  return (
    <figure class="stack">
      <figcaption class="chart-head">
        <h3>Estimated bytes in each partition of a shuffle</h3>
        <span class="legend">
          {SIDES.map((side) => (
            <span key={side} class={`side-${side}`}>
              <TableName side={side} />
            </span>
          ))}
        </span>
      </figcaption>
      <Bars
        label={`${plural(partitions[0].length, "partition")}. The largest has about ${formatBytes(plain.largestTask)}.`}
        series={partitions.map((values, side) => ({ values, class: `side-${SIDES[side]}` }))}
      />
      <Notice tone={plain.spills ? "warning" : "check"}>
        <strong>
          The largest task would read about {formatBytes(plain.largestTask)}, and{" "}
          {plain.spills ? "spill to disk" : "fit in memory"}.
        </strong>{" "}
        {hotShare[hot] > 0 && (
          <>
            One key has {Math.round(100 * hotShare[hot])}% of <TableName side={hot ? "right" : "left"} />.{" "}
          </>
        )}
        {plan && mainChoice(plan)?.strategy === "BroadcastHashJoin"
          ? "At these sizes Spark would broadcast, and so spare this shuffle."
          : best !== plain && `Compare ranks the remedies, and its first is “${TITLES[best.name]}”.`}
      </Notice>
    </figure>
  );
}

function toDo({ name, side = "left", partitions = 0, buckets }: Way): ComponentChildren {
  const setting = `${formatCount(partitions)} shuffle partitions`;
  if (name === "plain" || name === "partitions") return setting;
  if (name === "adaptive") return `Adaptive execution, with ${setting}`;
  const table = <TableName side={side} />;
  if (name === "broadcast") return <>A broadcast hint on {table}</>;
  return (
    <>
      The hot keys of {table} in {buckets} buckets, with {setting}
    </>
  );
}

function Ways({ estimate: { ways } }: { estimate: Estimate }): VNode {
  const bytes = (amount: number): string => (amount > 0 ? `about ${formatBytes(amount)}` : "none");
  return (
    <ScoreTable
      label="Estimated ways to run the join, the best first"
      candidates={ways}
      heading={(way) => `${ways.indexOf(way) + 1}. ${TITLES[way.name]}`}
      measures={[
        { name: "It takes", show: toDo, prose: true },
        { name: "Largest task", show: (way) => bytes(way.largestTask), cost: (way) => way.largestTask },
        { name: "Spill", show: ({ spills }) => <Verdict good={!spills}>{spills ? "Likely" : "Unlikely"}</Verdict> },
        { name: "Shuffled", show: (way) => bytes(way.bytesShuffled), cost: (way) => way.bytesShuffled },
      ]}
    />
  );
}
