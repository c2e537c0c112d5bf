import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { JoinRun, Plan } from "../../engine/answers.ts";
import { useLab } from "../../lab/lab.ts";
import { Choice } from "../../ui/choices.tsx";
import { Scroller } from "../../ui/Scroller.tsx";
import { Pending } from "../Pending.tsx";
import { TextBlock } from "../TextBlock.tsx";
import { countLeaves, findNode, mainChoice, PlanGraph } from "./PlanGraph.tsx";
import { Reasons } from "./Reasons.tsx";
import { Assumptions, useAssumedPlan, WhatIfSwitch } from "./WhatIf.tsx";

type Form = "graph" | "explain" | "analyzed" | "optimized";

const FORMS: { value: Form; label: string; title: string }[] = [
  { value: "graph", label: "Graph", title: "The physical plan, with what was counted on each edge" },
  { value: "explain", label: "explain()", title: "The physical plan, as Spark prints it" },
  { value: "analyzed", label: "Analysed", title: "The analysed logical plan" },
  { value: "optimized", label: "Optimised", title: "The optimised logical plan" },
];

/** With `fixedSizes`, it does not offer to assume others, which only a scenario can. */
export function PlanView({ result, fixedSizes }: { result: JoinRun; fixedSizes?: boolean }): VNode {
  const [form, setForm] = useState<Form>("graph");
  const [final, setFinal] = useState(false);
  const isAssumed = useLab().scenario.value.assume !== undefined && !fixedSizes;
  const assumed = useAssumedPlan(!isAssumed);
  const adaptive = isAssumed ? undefined : result.adaptive;
  const base = isAssumed ? assumed.value : result.plan;
  const plan = base && (final && adaptive ? { ...base, ...adaptive } : base);

  return (
    <>
      <div class="toolbar">
        <Choice label="Show the plan as" options={FORMS} value={form} onChange={setForm} />
        {adaptive && (form === "graph" || form === "explain") && (
          <Choice
            label="Adaptive execution"
            options={[
              { value: false, label: "Initial", title: "The plan that Spark starts with" },
              {
                value: true,
                label: "Final (estimate)",
                title:
                  "What adaptive execution makes of it. Spark decides by compressed bytes, and sometimes by a race",
              },
            ]}
            value={final}
            onChange={setFinal}
          />
        )}
        {!fixedSizes && <WhatIfSwitch />}
      </div>
      {isAssumed && <Assumptions />}
      {!plan ? (
        <Pending query={assumed} label="Planning" />
      ) : form === "graph" ? (
        <GraphAndReasons plan={plan} changes={adaptive?.changes ?? []} />
      ) : (
        <TextBlock label="Plan text" text={plan[form]} />
      )}
    </>
  );
}

function GraphAndReasons({ plan, changes }: { plan: Plan; changes: string[] }): VNode {
  const { litLines } = useLab();
  const [selected, setSelected] = useState<number>();
  const node = findNode(plan.root, selected);
  const choice = plan.choices.find((candidate) => candidate.node === selected) ?? mainChoice(plan);

  // A plan that is too large to see whole opens at its join.
  const graph = useRef<HTMLDivElement>(null);
  const mainJoin = mainChoice(plan)?.node;
  useLayoutEffect(() => {
    const view = graph.current;
    const join = view?.querySelector(`[data-node="${mainJoin}"]`)?.getBoundingClientRect();
    if (!view || !join) return;
    const box = view.getBoundingClientRect();
    view.scrollBy(
      (join.left + join.right - box.left - box.right) / 2,
      Math.max(0, join.bottom + join.height - box.bottom),
    );
  }, [mainJoin]);

  useLayoutEffect(() => {
    litLines.value = node?.lines;
    return () => {
      litLines.value = undefined;
    };
  }, [litLines, node]);

  return (
    <div class="plan">
      <Scroller label="Plan graph" class="plan-graph" elementRef={graph}>
        <ul class="plan-root" style={{ "--leaves": countLeaves(plan.root) }}>
          <PlanGraph
            node={plan.root}
            selected={selected}
            onSelect={({ id }) => setSelected(id === selected ? undefined : id)}
          />
        </ul>
      </Scroller>
      <Scroller label="Why this plan" class="stack plan-side">
        {node && (
          <p class="plan-detail">
            <code>
              <strong>{node.name}</strong> {node.detail}
            </code>
          </p>
        )}
        {plan.choices.length > 1 && (
          <small>This plan has {plan.choices.length} joins. Select one to see its reasons.</small>
        )}
        {choice ? (
          <Reasons choice={choice} changes={changes} />
        ) : (
          <p class="muted">The optimiser has removed the join, so there is no strategy to pick.</p>
        )}
      </Scroller>
    </div>
  );
}
