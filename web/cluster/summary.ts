/** A query in words. The screen and the text to share are both made of these. */
import type { PlanJoin, PlanQuery } from "../engine/plans.ts";
import { formatBytes, formatCount, formatTime, plural } from "../ui/format.ts";

export function formatDuration(milliseconds: number): string {
  const minutes = Math.round(milliseconds / 60_000);
  if (minutes < 2) return formatTime(milliseconds);
  return minutes < 120 ? `${minutes} min` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export const titleOf = ({ id, description }: PlanQuery): string => description || `Plan ${id + 1}`;

/** Leaves out what the input does not give. */
export function figuresOf(join: PlanJoin): [name: string, value: string][] {
  const { rowsIn, rowsOut, shuffleBytes, spillBytes, milliseconds, tasks } = join;
  if (tasks?.milliseconds.length === 0)
    return [["Tasks", "None ran in this query. Its rows may have come from a cache."]];
  const both = (pair: PlanJoin["rowsIn"], format: (figure: number) => string, missing: string): string | undefined =>
    pair?.some((figure) => figure !== null)
      ? pair.map((figure) => (figure === null ? missing : format(figure))).join(" and ")
      : undefined;
  const figures = {
    "Rows in": both(rowsIn, formatCount, "unknown"),
    "Rows out": rowsOut === undefined ? undefined : formatCount(rowsOut),
    Shuffled: both(shuffleBytes, formatBytes, "none"),
    Spilled: tasks && (spillBytes ? formatBytes(spillBytes) : "nothing"),
    "Its stage": tasks && `${formatDuration(milliseconds ?? 0)} in ${plural(tasks.milliseconds.length, "task")}`,
  };
  return Object.entries(figures).flatMap(([name, value]) => (value ? [[name, value]] : []));
}

export function summaryOf(query: PlanQuery): string {
  const time = query.milliseconds === undefined ? "" : ` (${formatDuration(query.milliseconds)})`;
  const findings = query.findings.map(({ severity, title, message }) => `${severity}: ${title}\n${message}`);
  const joins = query.joins.map((join) =>
    [join.strategy, join.words, ...figuresOf(join).map((figure) => figure.join(": "))].join("\n"),
  );
  return [titleOf(query) + time, ...findings, ...joins].join("\n\n");
}
