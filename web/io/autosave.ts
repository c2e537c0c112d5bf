/** Decides when work is stored, and holds on to what storage does not take. */
import { type Signal, signal } from "@preact/signals";
import { newRef } from "../engine/refs.ts";
import {
  type Draft,
  latestFirst,
  removeWork,
  stateOf,
  storedWorks,
  storeTab,
  storeWork,
  type Tab,
  type Work,
} from "./work-store.ts";

const DELAY_MS = 300;

export class Autosave {
  /** Why some of this tab's work is not saved. */
  readonly failure: Signal<unknown> = signal();
  /** Counts the changes to stored work, by this tab or another. */
  readonly changes = signal(0);
  private shown: Draft;
  /** The last edit of each work that has yet to reach storage. */
  private unsaved: Draft[];
  private timer?: ReturnType<typeof setTimeout>;
  private askedToPersist = false;

  constructor({ shown, unsaved }: Tab) {
    this.shown = shown;
    this.unsaved = unsaved;
    addEventListener("pagehide", () => this.flush());
    document.addEventListener("visibilitychange", () => this.flush());
    addEventListener("storage", () => this.flush());
    this.flush();
  }

  /** A lesson or a link that has not been `edited` is no work yet, and only the tab remembers it. */
  save(draft: Draft, edited: boolean): void {
    const isAnother = draft.work !== this.shown.work;
    this.shown = draft;
    if (edited) {
      draft.work.savedAt = Date.now();
      this.unsaved = [...this.withoutUnsaved(draft.work), draft];
    }
    if (isAnother) this.flush();
    else this.timer ??= setTimeout(() => this.flush(), DELAY_MS);
  }

  flush(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    const { shown } = this;
    // Another tab may have deleted this tab's work, or carried on with it.
    if (shown.work.stamp && this.isSaved(shown.work) && stateOf(shown.work) !== "stored") this.unsaved.push(shown);
    let failure: unknown;
    for (const draft of this.unsaved) {
      try {
        this.store(draft);
      } catch (cause) {
        failure = cause;
      }
    }
    storeTab({ shown, unsaved: this.unsaved });
    this.failure.value = failure;
    this.changes.value++;
  }

  isSaved = ({ id }: Work): boolean => !this.unsaved.some(({ work }) => work.id === id);

  /** All the work that can be opened, the latest first. */
  works(): Draft[] {
    return latestFirst([...this.unsaved, ...storedWorks().filter(({ work }) => this.isSaved(work))]);
  }

  forget(work: Work): void {
    this.unsaved = this.withoutUnsaved(work);
    removeWork(work);
    this.flush();
  }

  private withoutUnsaved({ id }: Work): Draft[] {
    return this.unsaved.filter(({ work }) => work.id !== id);
  }

  private store({ work, scenario }: Draft): void {
    const record = { ...work, id: stateOf(work) === "taken" ? newRef() : work.id, stamp: newRef() };
    storeWork({ work: record, scenario });
    this.unsaved = this.withoutUnsaved(work);
    Object.assign(work, record);
    // Without this, a browser that is short of space may erase the site's data.
    if (!this.askedToPersist) navigator.storage?.persist?.().catch(() => {});
    this.askedToPersist = true;
  }
}
