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
import { useWords } from "../ui/words.ts";
import { CodeExports, ResultExports } from "./ExportMenus.tsx";
import { LazyDialog, loadDialogs } from "./LazyDialog.tsx";
import { RecentMenu } from "./RecentMenu.tsx";
import { ImportButton, TableOrigin } from "./TableSlots.tsx";
import { useWorkspace, type Workspace } from "./workspace.ts";

export const slots: Slots = {
  tableActions: ImportButton,
  tableNotice: TableOrigin,
  resultActions: ResultExports,
  codeActions: CodeExports,
};

const TOAST_MS = 8000;
/** Work must be able to leave the page after the network has gone, so the dialogs do not wait for a click. */
const FETCH_DIALOGS_AFTER_MS = 10_000;

export function WorkspaceActions(): VNode {
  const t = useWords();
  const workspace = useWorkspace();
  const [sharing, setSharing] = useState(false);
  useEffect(() => takeUndoKeys(document.documentElement, workspace.lab, workspace), [workspace]);
  useEffect(() => {
    const timer = setTimeout(() => loadDialogs().catch(() => {}), FETCH_DIALOGS_AFTER_MS);
    return () => clearTimeout(timer);
  }, []);
  const close = (): void => setSharing(false);
  return (
    <>
      {" "}
      <RecentMenu />
      <UndoButtons undo={workspace} />
      <Button icon="link" look="outline" onClick={() => setSharing(true)}>
        {t("io.share")}
      </Button>
      {sharing && (
        <LazyDialog load={loadDialogs} onClose={close}>
          {({ ShareDialog }) => <ShareDialog onClose={close} />}
        </LazyDialog>
      )}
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
  const t = useWords();
  const { importer, refusal } = useWorkspace();
  const dialog = importer.dialog.value;
  const dismiss = (): void => {
    refusal.value = undefined;
  };
  return (
    <>
      {refusal.value && (
        <Notice tone="error" alert action={<Button icon="close" label={t("ui.dismiss")} onClick={dismiss} />}>
          {t("io.refused", { problem: refusal.value })}
        </Notice>
      )}
      <StorageWarning />
      <Toast />
      {dialog && (
        <LazyDialog load={loadDialogs} onClose={importer.closeDialog}>
          {({ ImportDialog }) => <ImportDialog key={dialog} {...dialog} />}
        </LazyDialog>
      )}
    </>
  );
}

function StorageWarning(): VNode | null {
  const t = useWords();
  const { autosave, storageFailure: failure } = useWorkspace();
  if (!failure) return null;
  const isFull = (failure as Error).name === "QuotaExceededError";
  return (
    <Notice tone="warning" alert>
      {t(isFull ? "io.storageFull" : "io.storageBlocked", { isWork: Boolean(autosave.failure.value) })}
    </Notice>
  );
}

function Toast(): VNode {
  const t = useWords();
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
      {!message?.progress && <Button icon="close" label={t("ui.dismiss")} onClick={close} />}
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
