/** What the page adds to a table's card. */
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Side } from "../engine/scenario.ts";
import { Button } from "../ui/Button.tsx";
import { formatBytes } from "../ui/format.ts";
import { Notice } from "../ui/Notice.tsx";
import { Working } from "../ui/states.tsx";
import { useWords } from "../ui/words.ts";
import { CodeFile, useOrigin } from "./CodeFile.tsx";
import { Offers, reportLine } from "./Report.tsx";
import { useWorkspace } from "./workspace.ts";

export function ImportButton({ side }: { side: Side }): VNode {
  const t = useWords();
  const { importer } = useWorkspace();
  const open = (): void => {
    importer.dialog.value = { side };
  };
  return (
    <Button icon="upload" aria-label={t("import.intoSide", { side })} onClick={open}>
      {t("import.button")}
    </Button>
  );
}

/** Says where a table came from and how it was read. */
export function TableOrigin({ side }: { side: Side }): VNode | null {
  const t = useWords();
  const { lab, importer, files } = useWorkspace();
  const spec = lab.scenario.value[side];
  const { ref, rows } = spec;
  const [dismissed, setDismissed] = useState<unknown>();
  const loading = importer.loading[side].value;
  const origin = importer.originOf(spec);
  const described = useOrigin(ref);

  if (loading) {
    return (
      <div class="table-origin">
        <Working label={t("api.reading")} progress={loading.progress}>
          <Button onClick={loading.cancel}>{t("ui.cancel")}</Button>
        </Working>
      </div>
    );
  }
  if (ref !== undefined && !origin) {
    return <Notice tone="warning">{t("import.notStored")}</Notice>;
  }
  if (!origin || (rows && dismissed === rows)) return null;

  const { source, options, table = described } = origin;
  const stored = files.get(ref);
  const adjust = (): void => {
    importer.dialog.value = { side, input: { source, options } };
  };

  return (
    <div class="table-origin" role="status">
      <p>
        {stored && (
          <>
            {t.rich("import.file", {
              name: <strong dir="auto">{options?.filename ?? t("import.pastedText")}</strong>,
              size: formatBytes(stored.file.size),
            })}{" "}
          </>
        )}
        {table && reportLine(t, table.reading)}
      </p>
      <Button aria-label={t("import.adjustSide", { side })} onClick={adjust}>
        {t("import.adjust")}
      </Button>
      {rows && <Button icon="close" label={t("ui.dismiss")} onClick={() => setDismissed(rows)} />}
      {table && (
        <Offers
          reading={table.reading}
          options={options}
          onChange={(next) => importer.load(side, { source, options: next })}
        />
      )}
      {stored && table && <CodeFile key={ref} tableRef={stored.ref} file={table.file} />}
    </div>
  );
}
