/** What the workspace adds to the page: buttons for its header, and its messages and dialogs. */
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Slots } from "../lab/lab.ts";
import { UndoButtons } from "../lab/UndoButtons.tsx";
import { takeUndoKeys } from "../lab/undo-keys.ts";
import { Button } from "../ui/Button.tsx";
import { hasFiles, onFilesDropped } from "../ui/dropped.ts";
import { Notice } from "../ui/Notice.tsx";
import { Working } from "../ui/states.tsx";
import { CodeExports, ResultExports } from "./ExportMenus.tsx";
import { ImportDialog } from "./ImportDialog.tsx";
import { RecentMenu } from "./RecentMenu.tsx";
import { ShareDialog } from "./ShareDialog.tsx";
import { ImportButton, TableOrigin } from "./TableSlots.tsx";
import { useWorkspace, type Workspace } from "./workspace.ts";

export const slots: Slots = {
  tableActions: ImportButton,
  tableNotice: TableOrigin,
  resultActions: ResultExports,
  codeActions: CodeExports,
};

const TOAST_MS = 8000;

export function WorkspaceActions(): VNode {
  const workspace = useWorkspace();
  const [sharing, setSharing] = useState(false);
  useEffect(() => takeUndoKeys(document.documentElement, workspace.lab, workspace), [workspace]);
  return (
    <>
      <RecentMenu />
      <UndoButtons undo={workspace} />
      <Button icon="link" look="outline" onClick={() => setSharing(true)}>
        Share
      </Button>
      {sharing && <ShareDialog onClose={() => setSharing(false)} />}
    </>
  );
}

/** Takes files dropped beside the tables, which the browser would leave the page for. */
export function takeStrayFiles(workspace: Workspace): void {
  addEventListener("dragover", (event) => hasFiles(event) && event.preventDefault());
  addEventListener(
    "drop",
    onFilesDropped((files) => void workspace.drop(undefined, files)),
  );
}

export function WorkspaceMessages(): VNode {
  const { importer, refusal } = useWorkspace();
  const dialog = importer.dialog.value;
  const dismiss = (): void => {
    refusal.value = undefined;
  };
  return (
    <>
      {refusal.value && (
        <Notice tone="error" alert action={<Button icon="close" label="Dismiss" onClick={dismiss} />}>
          {refusal.value} Your work is unchanged.
        </Notice>
      )}
      <StorageWarning />
      <Toast />
      {dialog && <ImportDialog key={dialog} {...dialog} />}
    </>
  );
}

function StorageWarning(): VNode | null {
  const { autosave, storageFailure: failure } = useWorkspace();
  if (!failure) return null;
  const isFull = (failure as Error).name === "QuotaExceededError";
  return (
    <Notice tone="warning" alert>
      This browser’s storage is {isFull ? "full" : "blocked"}, so{" "}
      {autosave.failure.value ? "your work" : "a loaded file"} is not being saved. Everything else works. To keep it,
      download a scenario file under Share
      {isFull ? ", or delete older work under Recent." : "."}
    </Notice>
  );
}

function Toast(): VNode {
  const { toast } = useWorkspace();
  const message = toast.value;
  const close = (): void => {
    toast.value = undefined;
  };
  useEffect(() => {
    if (!message || message.progress || message.tone === "error" || message.tone === "warning") return;
    const timer = setTimeout(close, TOAST_MS);
    return () => clearTimeout(timer);
  }, [message]);

  function act(): void {
    close();
    message?.action?.act();
  }

  const button = (
    <>
      {message?.action && (
        <Button look="outline" onClick={act}>
          {message.action.label}
        </Button>
      )}
      {!message?.progress && <Button icon="close" label="Dismiss" onClick={close} />}
    </>
  );
  return (
    <div class="toast" aria-live="polite">
      {message && (
        <Notice tone={message.tone} action={button}>
          {message.progress ? <Working label={message.text} progress={message.progress} /> : message.text}
        </Notice>
      )}
    </div>
  );
}
