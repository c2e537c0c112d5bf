/** Compares two versions of a script, line by line. */
import { diff } from "@codemirror/merge";

/** Lines that were replaced, counted from 0. Each end is past the last. */
export interface Hunk {
  fromA: number;
  toA: number;
  fromB: number;
  toB: number;
}

/** Below the surrogates, which the library would keep in pairs. */
const CHARACTERS = 0xd800;

export function changedLines(before: string[], after: string[]): readonly Hunk[] {
  // The library compares characters, so each distinct line becomes one.
  const codes = new Map<string, string>();
  function encode(line: string): string {
    if (!codes.has(line)) codes.set(line, String.fromCharCode(codes.size % CHARACTERS));
    return codes.get(line) as string;
  }
  return diff(before.map(encode).join(""), after.map(encode).join(""), { scanLimit: 2000 });
}

/** The share of the shorter line that both begin or end with. */
function likeness(a: string, b: string): number {
  const shorter = Math.min(a.length, b.length);
  let [start, end] = [0, 0];
  while (start < shorter && a[start] === b[start]) start++;
  while (start + end < shorter && a.at(-1 - end) === b.at(-1 - end)) end++;
  return shorter && (start + end) / shorter;
}

/** The most lines of one change among which an edited line is looked for. */
const MOST_EDITED = 12;

/** Finds where a line, counted from 1, has gone. One that was deleted or rewritten is nowhere. */
export function followLines(before: string, after: string): (line: number) => number | undefined {
  if (before === after) return (line) => line;
  const [old, now] = [before, after].map((code) => code.split("\n").map((line) => line.trim())) as [string[], string[]];
  const hunks = changedLines(old, now);
  return (line) => {
    const hunk = hunks.findLast(({ fromA }) => fromA < line);
    if (!hunk || line > hunk.toA) return line + (hunk ? hunk.toB - hunk.toA : 0);
    const edited = hunk.toB - hunk.fromB > MOST_EDITED ? [] : now.slice(hunk.fromB, hunk.toB);
    const scores = edited.map((text) => likeness(old[line - 1] ?? "", text));
    const best = Math.max(0.5, ...scores);
    const inPlace = line - 1 - hunk.fromA;
    const at = scores[inPlace] === best ? inPlace : scores.indexOf(best);
    return at < 0 ? undefined : hunk.fromB + at + 1;
  };
}
