import type { PlanNode } from "../engine/answers.ts";
import { SIDES } from "../form/edits.ts";

export const matches = ({ name, detail }: PlanNode, search: string): boolean =>
  search !== "" && `${name} ${detail}`.toLowerCase().includes(search.toLowerCase());

export const allNodes = (node: PlanNode): PlanNode[] => [node, ...node.children.flatMap(allNodes)];

/** The operators that a fold stands for are numbered from this one down. */
export const foldedAt = (id: number): number => -1 - id;

/**
 * Leaves the joins, the scans and what `isKept`. Each run of other operators becomes one node.
 * The inputs of the node in focus get the colours of the sides.
 */
export function fold(node: PlanNode, isKept: (node: PlanNode) => boolean, focus?: number): PlanNode {
  const run: PlanNode[] = [];
  let below = node;
  while (below.children.length === 1 && !isKept(below)) {
    run.push(below);
    below = below.children[0] as PlanNode;
  }
  const children = below.children.map((child, index) => ({
    ...fold(child, isKept, focus),
    side: below.id === focus && below.children.length > 1 ? SIDES[index] : undefined,
  }));
  const shown = { ...below, children };
  if (run.length < 2) return run[0] ? { ...run[0], children: [shown] } : shown;
  const names = [...new Set(run.map(({ name }) => name))];
  const rows = run.find((folded) => folded.rows !== undefined)?.rows;
  return { id: foldedAt(node.id), name: `+${run.length}`, detail: names.join(", "), rows, children: [shown] };
}

/** The ids in the run that starts at a node. */
export function runFrom(node: PlanNode | undefined): number[] {
  return node?.children.length === 1 ? [node.id, ...runFrom(node.children[0])] : [];
}
