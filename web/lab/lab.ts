/** The state of one playground. Nothing here is global, so a page can hold many. */
import { batch, computed, type ReadonlySignal, type Signal, signal } from "@preact/signals";
import { type ComponentType, createContext } from "preact";
import { useContext } from "preact/hooks";
import type { Cell, Difference, Lines } from "../engine/answers.ts";
import type { Engine, TableSource } from "../engine/engine.ts";
import type { PasteTarget } from "../engine/files.ts";
import type { LedgerKind } from "../engine/insights.ts";
import type { Exercise, Scenario, Script, Side } from "../engine/scenario.ts";
import type { Cursor, TableId } from "../grid/cursor.ts";
import type { Words } from "../ui/words.ts";
import type { Layout } from "./layout.ts";
import { ALL_PARTS, type Control, canReach, type Pane, type Parts, type VIEWS } from "./parts.ts";
import { createRunner, type Runner } from "./runner.ts";

/** What kind of change an update is, for those who keep a history. */
export interface Edit {
  /** Names the field being typed in. A run of edits with the same name is one step to undo. */
  typing?: string;
  /** Set when a whole other scenario replaces the work, such as a lesson. It is that scenario's title. */
  opens?: string;
}

/** What the host adds to the playground. Slot components can call `useLab()`. */
export interface Slots {
  /** In a table's header. */
  tableActions?: ComponentType<{ side: Side }>;
  /** In the result's toolbar. */
  resultActions?: ComponentType;
  /** In the code's header. */
  codeActions?: ComponentType;
  /** Under a table's header, for what was skipped or guessed on reading it. */
  tableNotice?: ComponentType<{ side: Side }>;
  /** Replaces a table with dropped files. */
  dropFiles?: (side: Side, files: File[]) => void;
  /** Takes a block that may be a whole table. It was pasted into the first cell or, as row -1, into a column's name. */
  pasteTable?: (side: Side, text: string, at: Cursor) => void;
  /** Finds the file behind a ref. */
  fileOf?: (ref: string) => TableSource | undefined;
  /** Leaves out "Edit this code". */
  fixedCode?: boolean;
  /** Reads a pasted block as bare cells, with no header. */
  readCells?: (text: string, target: PasteTarget) => Promise<Cell[][]>;
}

/** A figure of the ledger, or the rows of a table that have no partner for one reason. */
export type Selection = LedgerKind | { side: Side; cause: string };

export type View = (typeof VIEWS)[number];
export type Controls = "join" | "steps" | "tuning" | "settings";

/** The rows that belong with the one under the pointer or the keyboard's focus, which lies in `origin`. */
export interface Trace extends Record<TableId, number[]> {
  origin: TableId;
}

/** How an exercise has ended: by the reader's answer, by their asking for it, or because they are its author. */
export interface Attempt {
  outcome: "right" | "wrong" | "shown" | "authored";
  /** Of a prediction: the rows that the join gave, and the reader's count or how their rows differ. */
  rowCount?: number;
  guess?: number | Difference;
  columns?: string[];
}

export interface Lab extends Runner {
  readonly engine: Promise<Engine>;
  /** For code outside components. The engine words its answers in the same language, so a change asks it again. */
  readonly words: ReadonlySignal<Words>;
  readonly slots: Slots;
  readonly scenario: ReadonlySignal<Scenario>;
  /** The one way to change the scenario. Scenarios are never changed in place. */
  update(scenario: Scenario, edit?: Edit): void;
  /** Calls the listener after each update, until the returned function is called. */
  onUpdate(listener: (scenario: Scenario, edit: Edit) => void): () => void;

  /** An embed may leave some out. */
  readonly parts: Signal<Parts>;
  shows(pane: Pane): boolean;
  offers(control: Control): boolean;
  /** Whether a shortcut to this scenario changes only what the reader may. */
  allows(scenario: Scenario): boolean;

  readonly attempt: Signal<Attempt | undefined>;
  /** What an open exercise hides: the reasons (counts, fates, ledger and findings), or the result as well. */
  readonly concealed: ReadonlySignal<"result" | "reasons" | undefined>;

  readonly layout: Signal<Layout>;
  readonly view: Signal<View>;
  readonly controls: Signal<Controls>;
  /** What filters the rows. */
  readonly only: Signal<Selection | undefined>;
  readonly trace: Signal<Trace | undefined>;
  /** The code of the selected plan node. */
  readonly litLines: Signal<Lines | undefined>;
  /** What `useKept` holds, until another scenario opens. */
  readonly kept: Map<string, Signal<unknown>>;
}

export function createLab(engine: Promise<Engine>, words: Lab["words"], initial: Scenario, slots: Slots = {}): Lab {
  const scenario = signal(initial);
  const listeners = new Set<(scenario: Scenario, edit: Edit) => void>();
  const only = signal<Selection | undefined>();
  const parts = signal(ALL_PARTS);
  const kept = new Map<string, Signal<unknown>>();
  const attempt = signal<Attempt | undefined>();
  const concealed = computed(() => {
    const exercise = attempt.value ? undefined : exerciseOf(scenario.value);
    return exercise && (exercise.kind === "predict" ? "result" : "reasons");
  });
  // A prediction is about the join as it stands, and a repair is no repair if the tables change.
  const allowed = computed((): Parts => {
    const isFree = (control: Control): boolean =>
      !concealed.value || (concealed.value === "reasons" && control !== "tables");
    return { ...parts.value, controls: parts.value.controls.filter(isFree) };
  });
  return {
    ...createRunner(engine, words, scenario),
    engine,
    words,
    slots,
    scenario,
    update(next, edit = {}) {
      if (edit.opens || next.join !== scenario.peek().join) only.value = undefined;
      batch(() => {
        if (edit.opens) {
          kept.clear();
          attempt.value = undefined;
        }
        scenario.value = next;
      });
      for (const listener of listeners) listener(next, edit);
    },
    onUpdate(listener) {
      listeners.add(listener);
      return () => listeners.delete(listener);
    },
    parts,
    shows: (pane) => parts.value.panes.includes(pane),
    offers: (control) => allowed.value.controls.includes(control),
    allows: (next) => canReach(allowed.value, scenario.value, next),
    attempt,
    concealed,
    layout: signal({}),
    view: signal<View>("result"),
    controls: signal<Controls>("join"),
    only,
    trace: signal(),
    litLines: signal(),
    kept,
  };
}

export const LabContext = createContext<Lab | undefined>(undefined);

export function useLab(): Lab {
  const lab = useContext(LabContext);
  if (!lab) throw new Error("This component must be rendered inside a LabContext.");
  return lab;
}

/** State that is not part of the scenario, but must outlast its component, as a half-typed step outlasts its tab. */
export const useKept = <T>(name: string, first: T): Signal<T> => keptIn(useLab(), name, first);

export function keptIn<T>({ kept }: Lab, name: string, first: T): Signal<T> {
  if (!kept.has(name)) kept.set(name, signal(first));
  return kept.get(name) as Signal<T>;
}

/** The script that stands in place of the form, if any. */
export const shownScript = ({ script }: Scenario): Script | undefined => (script?.hidden ? undefined : script);

/** Whether the reader can open a panel of controls. */
export const hasPanel = (lab: Lab, panel: Controls): boolean =>
  lab.shows("join") && lab.offers(panel === "join" ? "match" : panel);

/** A prediction is about the form, so there is none while a script is shown. */
export const exerciseOf = (scenario: Scenario): Exercise | undefined =>
  scenario.exercise?.kind === "predict" && shownScript(scenario) ? undefined : scenario.exercise;
