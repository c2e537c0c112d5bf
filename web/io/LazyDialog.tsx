import type { VNode } from "preact";
import { Button } from "../ui/Button.tsx";
import { Lazy } from "../ui/Lazy.tsx";
import { useWords } from "../ui/words.ts";

export const loadDialogs = () => import("./dialogs.ts");

interface LazyDialogProps<T> {
  load(): Promise<T>;
  onClose(): void;
  children(loaded: T): VNode;
}

/** While it is on its way, or if it fails to come, that is said where toasts are. */
export function LazyDialog<T extends object>({ load, onClose, children }: LazyDialogProps<T>): VNode {
  const t = useWords();
  const dismiss = <Button icon="close" label={t("ui.dismiss")} onClick={onClose} />;
  return (
    <div class="lazy-dialog">
      <Lazy part="dialog" load={load} action={dismiss}>
        {children}
      </Lazy>
    </div>
  );
}
