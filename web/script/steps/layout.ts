/** Lays a job out from top to bottom, as the history of a repository is. Each branch has a lane. */
import type { JobStep } from "../../engine/steps.ts";

export interface Placed {
  step: JobStep;
  row: number;
  lane: number;
  /** Left first. Those that its subqueries read come last. */
  inputs: Placed[];
}

const inputsOf = ({ inputs, lookups }: JobStep): number[] => [...inputs, ...lookups];

/** Each step comes after its inputs, and a table that is looked up just before the join that needs it. */
function inOrder(steps: JobStep[]): JobStep[] {
  const [seen, ordered] = [new Set<JobStep>(), [] as JobStep[]];
  function visit(step: JobStep | undefined): void {
    if (!step || seen.has(step)) return;
    seen.add(step);
    for (const id of inputsOf(step)) visit(steps[id]);
    ordered.push(step);
  }
  const read = new Set(steps.flatMap(inputsOf));
  for (const step of steps) if (!read.has(step.id)) visit(step);
  return ordered;
}

export function layOut(steps: JobStep[]): Placed[] {
  const ordered = inOrder(steps);
  const lastReader = new Map(ordered.flatMap((step, row) => inputsOf(step).map((id) => [id, row] as const)));
  const placed = new Map<number, Placed>();
  /** The last row that each lane is needed for. */
  const busyUntil: number[] = [];
  for (const [row, step] of ordered.entries()) {
    const inputs = inputsOf(step).flatMap((id) => placed.get(id) ?? []);
    const ending = inputs.filter((input) => lastReader.get(input.step.id) === row).map(({ lane }) => lane);
    const free = [...busyUntil, -1].findIndex((last) => last < row);
    const lane = ending.length > 0 ? Math.min(...ending) : free;
    busyUntil[lane] = lastReader.get(step.id) ?? row;
    placed.set(step.id, { step, row, lane, inputs });
  }
  return [...placed.values()];
}
