/** The page's third way in. What it holds stays in memory: it is no part of a scenario, and is never stored. */
import { type Signal, signal } from "@preact/signals";
import { isPlanText } from "../engine/plan-inputs.ts";

export class PlanDesk {
  readonly isShown = signal(false);
  /** A new object for each opening, so that the same file is read again. */
  readonly input: Signal<{ source: string | File[] } | undefined> = signal();

  constructor(private readonly onOpen: () => void) {}

  open(source: string | File[]): void {
    this.onOpen();
    this.input.value = { source };
    this.isShown.value = true;
  }

  /** Opens a plan wherever it is pasted, until the returned function is called. */
  takePastes(): () => void {
    const take = (event: ClipboardEvent): void => {
      const text = event.clipboardData?.getData("text") ?? "";
      const target = event.target instanceof Element ? event.target : undefined;
      if (!isPlanText(text) || target?.closest("[data-takes-plans]")) return;
      // Code may quote a plan.
      if (target?.closest(".cm-editor") && !/^\s*(== |[{*(A-Z][^\n]*(#\d|Plan|"Event"|"joinlab"))/.test(text)) return;
      event.preventDefault();
      event.stopPropagation();
      this.open(text);
    };
    addEventListener("paste", take, { capture: true });
    return () => removeEventListener("paste", take, { capture: true });
  }
}
