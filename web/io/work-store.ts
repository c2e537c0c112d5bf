/**
 * Work in storage. Each piece of work has its own key in localStorage, so opening another never touches it.
 * A tab also keeps what it shows in sessionStorage, so a reload brings back that tab's work and not the latest.
 */
import { newRef } from "../engine/refs.ts";
import type { Scenario } from "../engine/scenario.ts";
import { checkScenario } from "./stored-scenario.ts";

const WORK_PREFIX = "joinlab.work.";
const TAB_KEY = "joinlab.tab";

/** One line of edits. */
export interface Work {
  id: string;
  /** What it began as, such as a lesson's title. */
  origin?: string;
  /** Its record as this tab last read or wrote it. Absent until it has been stored. */
  stamp?: string;
  /** The time of its last edit. Storing it again for another reason does not make it newer. */
  savedAt?: number;
}

export interface Draft {
  work: Work;
  scenario: Scenario;
}

/** What a tab keeps for its own reload. */
export interface Tab {
  shown: Draft;
  /** Edits that localStorage did not take. They may include `shown`. */
  unsaved: Draft[];
}

type WorkRecord = Work & { scenario: unknown };

export const newWork = (origin?: string): Work => ({ id: newRef(), origin });

const toRecord = ({ work, scenario }: Draft): WorkRecord => ({ ...work, scenario });

const fromRecord = ({ id, origin, stamp, savedAt, scenario }: WorkRecord): Draft => ({
  work: { id, origin, stamp, savedAt: Number(savedAt) || undefined },
  scenario: checkScenario(scenario, "autosave"),
});

/** Storage may be blocked. A record that is damaged or from a newer version is passed over, and left as it is. */
function attempt<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

const workKeys = (): string[] =>
  attempt(() => Object.keys(localStorage).filter((key) => key.startsWith(WORK_PREFIX))) ?? [];

const readWork = (key: string): Draft | undefined =>
  attempt(() => fromRecord(JSON.parse(localStorage.getItem(key) ?? "")));

export const storedWorks = (): Draft[] => workKeys().flatMap((key) => readWork(key) ?? []);

export const latestFirst = (drafts: Draft[]): Draft[] =>
  drafts.toSorted((a, b) => (b.work.savedAt ?? 0) - (a.work.savedAt ?? 0));

/** The refs that any record mentions, even one that this version cannot read. */
export const storedRefs = (): string[] =>
  workKeys().flatMap((key) =>
    Array.from(localStorage.getItem(key)?.matchAll(/"ref":"(\w+)"/g) ?? [], ([, ref]) => ref ?? ""),
  );

/** `taken` means that another tab has carried on with it. */
export function stateOf({ id, stamp }: Work): "stored" | "absent" | "taken" {
  const key = WORK_PREFIX + id;
  if (!workKeys().includes(key)) return "absent";
  return stamp && readWork(key)?.work.stamp === stamp ? "stored" : "taken";
}

/** Throws if storage is full or blocked. */
export const storeWork = (draft: Draft): void =>
  localStorage.setItem(WORK_PREFIX + draft.work.id, JSON.stringify(toRecord(draft)));

export const removeWork = ({ id }: Work): void => attempt(() => localStorage.removeItem(WORK_PREFIX + id));

export function readTab(): Tab | undefined {
  return attempt(() => {
    const { isUnsaved, earlier = [], ...record } = JSON.parse(sessionStorage.getItem(TAB_KEY) ?? "");
    const shown = fromRecord(record);
    // Version 1 gave a time even to a lesson that was only looked at.
    if (!shown.work.stamp && !isUnsaved) shown.work.savedAt = undefined;
    return { shown, unsaved: [...earlier.map(fromRecord), ...(isUnsaved ? [shown] : [])] };
  });
}

export function storeTab({ shown, unsaved }: Tab): void {
  const earlier = unsaved.filter(({ work }) => work.id !== shown.work.id).map(toRecord);
  const record = { ...toRecord(shown), isUnsaved: earlier.length < unsaved.length, earlier };
  attempt(() => sessionStorage.setItem(TAB_KEY, JSON.stringify(record)));
}
