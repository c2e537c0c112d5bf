import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { ReadOptions } from "../engine/files.ts";
import { joinParts } from "../engine/join-parts.ts";
import { holdPlans, isPlanText } from "../engine/plan-inputs.ts";
import { asEngineError } from "../lab/runner.ts";
import { Button } from "../ui/Button.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { onFilesDropped } from "../ui/dropped.ts";
import { classes, formatBytes } from "../ui/format.ts";
import { Notice } from "../ui/Notice.tsx";
import { ErrorNotice, Working } from "../ui/states.tsx";
import { EncodingChoice } from "./EncodingChoice.tsx";
import { FileButton } from "./FileButton.tsx";
import type { Destination, Input } from "./importer.ts";
import { Preview } from "./Preview.tsx";
import { useRead } from "./useRead.ts";
import { useWorkspace } from "./workspace.ts";

/** A text field grows sluggish beyond this, so longer text is treated as a file. */
const MAX_SHOWN_TEXT = 200_000;

const PLACEHOLDER = "Paste cells from a spreadsheet, CSV, show() or psql output, Markdown, JSON, or a Python list";

function shown(input: Input | undefined): Input | undefined {
  const isLong = typeof input?.source === "string" && input.source.length > MAX_SHOWN_TEXT;
  return isLong ? { ...input, source: new Blob([input.source]) } : input;
}

export function ImportDialog({ side, input: first }: { side: Destination; input?: Input }): VNode {
  const { lab, importer, toast, plans } = useWorkspace();
  const [input, setInput] = useState(() => shown(first));
  const { read, error, busy, progress, take } = useRead(side, input);
  const field = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => void queueMicrotask(() => field.current?.focus()), []);
  const { source = "", options = {} } = input ?? {};
  const choose = (source: string): void =>
    isPlanText(source) ? plans.open(source) : setInput(source === "" ? undefined : shown({ source }));
  const chooseFiles = async (files: File[]): Promise<void> =>
    (await holdPlans(files)) ? plans.open(files) : setInput(joinParts(files));
  const change = (options: ReadOptions): void => setInput({ source, options });
  const close = (): void => {
    importer.dialog.value = undefined;
  };

  function apply(): void {
    if (!read) return;
    take();
    close();
    importer.apply(side, read).catch((cause) => {
      toast.value = { tone: "error", text: asEngineError(cause).message };
    });
  }

  function onPaste(event: ClipboardEvent): void {
    const text = event.clipboardData?.getData("text") ?? "";
    const files = text ? [] : [...(event.clipboardData?.files ?? [])];
    if (files.length > 0) void chooseFiles(files);
    else if (text.length > MAX_SHOWN_TEXT) choose(text);
    else return;
    event.preventDefault();
  }

  return (
    <Dialog
      title={typeof side === "string" ? `Import into ${lab.scenario.value[side].name}` : `A sample for ${side.name}`}
      onClose={close}
      actions={
        <>
          <small class="import-promise">Your data stays in this browser.</small>
          <Button onClick={close}>Cancel</Button>
          <Button look="solid" disabled={!read || busy || !!error} onClick={apply}>
            Import
          </Button>
        </>
      }
    >
      <section
        class={`import side-${side === "right" ? side : "left"}`}
        aria-label="What to import"
        onDrop={onFilesDropped(chooseFiles)}
      >
        {typeof source === "string" && (
          <textarea
            ref={field}
            class="input mono"
            rows={input ? 6 : 10}
            wrap="off"
            spellcheck={false}
            aria-label="Text of the table"
            placeholder={PLACEHOLDER}
            value={source}
            onInput={(event) => choose(event.currentTarget.value)}
            onPaste={onPaste}
          />
        )}
        {typeof source === "string" ? (
          <div class="import-source">
            <FileButton onPick={chooseFiles}>Choose a file…</FileButton>
            <FileButton folder onPick={chooseFiles}>
              Choose a folder…
            </FileButton>
            <span class="muted">or drop either here: text, Parquet, Arrow or xlsx</span>
          </div>
        ) : (
          <div class="import-source chosen">
            <span>
              <strong dir="auto">{options.filename ?? "Pasted text"}</strong>{" "}
              <span class="muted">{[formatBytes(source.size), options.encoding].filter(Boolean).join(", ")}</span>
            </span>
            {options.encoding && (
              <Button onClick={() => change({ filename: options.filename, parts: options.parts })}>
                Other encoding
              </Button>
            )}
            <Button onClick={() => choose("")}>Paste instead</Button>
            <FileButton onPick={chooseFiles}>Another file…</FileButton>
          </div>
        )}
        {busy && <Working label="Reading" progress={progress} />}
        {!busy && error?.condition === "UNKNOWN_ENCODING" && typeof source !== "string" ? (
          <>
            <Notice tone="warning" alert>
              {error.message} Choose the line that reads correctly.
            </Notice>
            <EncodingChoice file={source} onChoose={(encoding) => change({ ...options, encoding })} />
          </>
        ) : (
          <>
            {!busy && error && (
              <div role="alert">
                <ErrorNotice error={error} />
              </div>
            )}
            {read && (
              <div class={classes("import", (busy || error) && "outdated")}>
                <Preview table={read.table} options={options} onChange={change} />
              </div>
            )}
          </>
        )}
      </section>
    </Dialog>
  );
}
