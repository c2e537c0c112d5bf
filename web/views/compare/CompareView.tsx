import type { VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import type { Comparison, Variant } from "../../engine/answers.ts";
import { TableName } from "../../form/TuningControls.tsx";
import { useLab } from "../../lab/lab.ts";
import { useInsight } from "../../lab/useQuery.ts";
import { Bars } from "../../ui/Bars.tsx";
import { Button } from "../../ui/Button.tsx";
import { classes, formatCount, formatKey, formatRatio, formatTime, plural } from "../../ui/format.ts";
import { BucketSlider } from "../../ui/inputs.tsx";
import { Scroller } from "../../ui/Scroller.tsx";
import { Empty, Working } from "../../ui/states.tsx";
import { Pending } from "../Pending.tsx";
import { STRATEGY_NAMES } from "../plan/Reasons.tsx";
import { type Measure, ScoreTable, Verdict } from "./ScoreTable.tsx";

const TITLES: Record<Variant["name"], string> = {
  plain: "Plain",
  broadcast: "Broadcast",
  salted: "Salted",
  adaptive: "Adaptive",
};

/** The same join run plain, broadcast, salted and adaptive. */
export function CompareView(): VNode {
  const lab = useLab();
  const [chosen, setChosen] = useState<number>();
  const [stopped, setStopped] = useState(false);
  const salted = lab.answer.value?.scenario.salt?.buckets;
  const buckets = chosen ?? salted;
  useLayoutEffect(() => setChosen(undefined), [salted]);
  const query = useInsight(
    (engine, scenario, options) => engine.compare(scenario, { ...options, buckets }),
    [buckets],
    { paused: stopped },
  );
  const comparison = query.value;

  if (stopped) {
    return (
      <Empty title="The comparison was cancelled">
        <Button look="outline" onClick={() => setStopped(false)}>
          Compare again
        </Button>
      </Empty>
    );
  }

  return (
    <>
      {comparison && (
        <>
          <div class="toolbar">
            <span class="muted">Salt buckets</span>
            <BucketSlider value={buckets ?? comparison.suggestedBuckets} onChange={setChosen} />
            {(buckets ?? comparison.suggestedBuckets) === comparison.suggestedBuckets ? (
              <small>as suggested</small>
            ) : (
              <Button look="outline" onClick={() => setChosen(comparison.suggestedBuckets)}>
                Suggested: {comparison.suggestedBuckets}
              </Button>
            )}
            <HotKeySummary comparison={comparison} />
          </div>
          <Scroller label="Comparison" class={classes("score-view", query.overdue && "overdue")}>
            <Variants
              variants={comparison.variants}
              current={!query.stale && lab.answer.value?.scenario === lab.scenario.value}
            />
            <ul class="remarks">
              {comparison.variants.map(
                ({ name, remark }) =>
                  remark && (
                    <li key={name}>
                      <strong>{TITLES[name]}.</strong> {remark}
                    </li>
                  ),
              )}
              <li class="muted">
                These runs have automatic broadcasts off, and adaptive execution too but for the last, since Spark would
                otherwise plan the skew of so few rows away. Use leaves your own settings as they are.
              </li>
            </ul>
          </Scroller>
        </>
      )}
      {query.stale && !lab.busy.value ? (
        <div class="veil">
          <Working label="Running the join four ways" progress={query.progress}>
            <Button look="outline" onClick={() => setStopped(true)}>
              Cancel
            </Button>
          </Working>
        </div>
      ) : (
        !comparison && <Pending query={query} label="Running the join four ways" />
      )}
    </>
  );
}

function HotKeySummary({ comparison: { hotKeys, skewedSide } }: { comparison: Comparison }): VNode {
  const [hottest] = hotKeys;
  if (!hottest) return <small class="toolbar-end">No key is hot.</small>;
  return (
    <small class="toolbar-end">
      Key <bdi class="key">{formatKey(hottest.key)}</bdi> has {plural(hottest.rows, "row")} of{" "}
      <TableName side={skewedSide} />
      {hotKeys.length > 1 && `, and ${hotKeys.length - 1} more are hot`}
    </small>
  );
}

/** A variant is a whole scenario, so it can be used only while `current`: an older one would undo the edits since. */
function Variants({ variants, current }: { variants: Variant[]; current: boolean }): VNode {
  const lab = useLab();
  const largest = Math.max(1, ...variants.map(({ largestTask }) => largestTask));
  const figure = (name: string, cost: (variant: Variant) => number, format = formatCount): Measure<Variant> => ({
    name,
    cost,
    show: (variant) => format(cost(variant)),
  });
  const measures: Measure<Variant>[] = [
    {
      name: "Rows in each task",
      // One scale for all the variants, so that their heights compare.
      show: ({ taskRows: values }) => (
        <Bars class="bars sparkline" series={[{ values }]} top={largest} label={plural(values.length, "task")} />
      ),
    },
    figure("Largest task", ({ largestTask }) => largestTask),
    figure("Largest over median", ({ largestOverMedian }) => largestOverMedian, formatRatio),
    figure("Rows shuffled", ({ rowsShuffled }) => rowsShuffled),
    figure("Rows copied", ({ rowsCopied }) => rowsCopied),
    { name: "Time in this browser", show: ({ milliseconds }) => formatTime(milliseconds) },
    {
      name: "Result",
      show: ({ name, sameResult, rowCount }) =>
        name === "plain" ? (
          plural(rowCount, "row")
        ) : (
          <Verdict good={sameResult}>{sameResult ? "Same rows" : `Differs: ${plural(rowCount, "row")}`}</Verdict>
        ),
    },
  ];

  return (
    <ScoreTable
      label="Ways to run the join"
      candidates={variants}
      measures={measures}
      heading={(variant) => (
        <div class="score-head">
          <span>
            {TITLES[variant.name]} <small>{variant.strategy && STRATEGY_NAMES[variant.strategy]}</small>
          </span>
          {!variant.impossible && lab.allows(variant.scenario) && (
            <Button
              look="outline"
              aria-label={`Use the ${variant.name} join`}
              aria-disabled={!current}
              onClick={() => current && lab.update(variant.scenario)}
            >
              Use
            </Button>
          )}
        </div>
      )}
    />
  );
}
