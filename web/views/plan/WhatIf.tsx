import type { VNode } from "preact";
import type { Plan } from "../../engine/answers.ts";
import type { Assume } from "../../engine/scenario.ts";
import { patch, SIDES } from "../../form/edits.ts";
import { TableName } from "../../form/TuningControls.tsx";
import { useKept, useLab } from "../../lab/lab.ts";
import { type Query, useInsight } from "../../lab/useQuery.ts";
import { parseBytes, parseCount } from "../../ui/amounts.ts";
import { Check } from "../../ui/choices.tsx";
import { formatBytes, formatCount } from "../../ui/format.ts";
import { TextInput } from "../../ui/inputs.tsx";

const FIRST: Assume = { left: 40 * 2 ** 30, right: 8 * 2 ** 20 };

export function useAssumedPlan(paused: boolean): Query<Plan> {
  return useInsight(
    (engine, scenario, options) =>
      engine.whatIf(scenario, { ...options, sizes: { left: scenario.assume?.left, right: scenario.assume?.right } }),
    [],
    { paused },
  );
}

export function WhatIfSwitch(): VNode {
  const lab = useLab();
  const scenario = lab.scenario.value;
  const last = useKept("assumed", FIRST);
  function turn(on: boolean): void {
    last.value = scenario.assume ?? last.value;
    lab.update(patch(scenario, { assume: on ? last.value : undefined }));
  }
  return (
    <span class="toolbar-end">
      <Check title="See what Spark would do at your production sizes" checked={!!scenario.assume} onChange={turn}>
        What if the tables were larger?
      </Check>
    </span>
  );
}

interface AmountProps {
  field: keyof Assume;
  label: string;
  placeholder: string;
}

/** A blank leaves the default. */
function Amount({ field, label, placeholder }: AmountProps): VNode {
  const lab = useLab();
  const scenario = lab.scenario.value;
  const typed = useKept(`assumed ${field}`, "");
  const isCount = field === "executorCores" || field === "partitions";
  const [parse, format] = isCount ? [parseCount, formatCount] : [parseBytes, formatBytes];
  const amount = scenario.assume?.[field];
  function change(text: string): string | undefined {
    const next = parse(text);
    if (text.trim() !== "" && !next) return isCount ? "Type a whole number." : "Type a size, such as 8 MB or 40 GB.";
    typed.value = text;
    lab.update({ ...scenario, assume: patch(scenario.assume ?? {}, { [field]: next }) }, { typing: `assume ${field}` });
    return undefined;
  }
  const value = amount === undefined ? "" : parse(typed.value) === amount ? typed.value : format(amount);
  return <TextInput label={label} placeholder={placeholder} value={value} onChange={change} />;
}

/** With `cluster`, it also asks what the estimates need. */
export function Assumptions({ cluster }: { cluster?: boolean }): VNode {
  return (
    <div class="toolbar what-if">
      <span class="badge tone-tip">Assumed</span>
      {SIDES.map((side) => (
        <span key={side} class="pair">
          <TableName side={side} /> is
          <Amount field={side} label={`Production size of the ${side} table`} placeholder="as it is" />
        </span>
      ))}
      {cluster ? (
        <>
          <span class="pair">
            Executors of
            <Amount field="executorMemory" label="Memory of an executor" placeholder="16 GB" />
            and
            <Amount field="executorCores" label="Cores of an executor" placeholder="4" />
            cores
          </span>
          <span class="pair">
            <Amount field="partitions" label="Shuffle partitions in production" placeholder="200" />
            partitions
          </span>
        </>
      ) : (
        <small>Spark would start with this plan. Partitions and Compare estimate its tasks.</small>
      )}
    </div>
  );
}
