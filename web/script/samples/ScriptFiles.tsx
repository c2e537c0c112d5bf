import type { VNode } from "preact";
import { useContext } from "preact/hooks";
import { fileNamedIn } from "../../engine/aliases.ts";
import type { Script } from "../../engine/scenario.ts";
import { CleanedFile } from "../../io/CodeFile.tsx";
import { pickFiles } from "../../io/FileButton.tsx";
import { WorkspaceContext } from "../../io/workspace.ts";
import { changeScript } from "../../job/job.ts";
import { formSamples, freeName, renamed, type TypedTable } from "../../job/samples.ts";
import { useLab } from "../../lab/lab.ts";
import { Button } from "../../ui/Button.tsx";
import { TextInput } from "../../ui/inputs.tsx";
import { Notice } from "../../ui/Notice.tsx";

/** The samples that the script can read: those of the form, and its own. */
export function ScriptFiles({ script, onEdit }: { script: Script; onEdit(table: TypedTable): void }): VNode {
  const lab = useLab();
  const workspace = useContext(WorkspaceContext);
  const { fileOf } = lab.slots;
  const { files = [], tables = [] } = script;
  const editable = lab.offers("code");
  const scenario = lab.scenario.value;
  const missing = files.filter(({ ref }) => fileOf && !fileOf(ref));
  const readsCleaned = (ref: string): boolean => {
    const alias = fileOf?.(ref)?.options.alias;
    return alias !== undefined && fileNamedIn(script.code, alias) === "cleaned";
  };
  const cleaned = [scenario.left, scenario.right, ...files].map(({ ref = "" }) => ref).filter(readsCleaned);

  function rename(index: number, name: string): string | undefined {
    const { script: now = script } = lab.scenario.peek();
    const from = now.files?.[index]?.name ?? "";
    if (name === "") return "A file needs a name.";
    const without = { ...scenario, script: { ...now, ...renamed(now, from) } };
    if (freeName(without, fileOf, name) !== name) return "Another file has this name.";
    return void changeScript(lab, renamed(now, from, name), { typing: `script.files.${index}` });
  }

  const remove = (name: string): VNode | false =>
    editable && (
      <Button icon="close" label={`Remove ${name}`} onClick={() => changeScript(lab, renamed(script, name))} />
    );

  return (
    <>
      {missing.length > 0 && (
        <Notice tone="warning">
          Not stored in this browser: {missing.map(({ name }) => name).join(", ")}. Add it again.
        </Notice>
      )}
      <div class="table-origin">
        {cleaned.map((ref) => (
          <CleanedFile key={ref} tableRef={ref} />
        ))}
      </div>
      <div class="card-foot script-files">
        {workspace && (
          <Button
            icon="upload"
            title="Samples of the tables that the script reads. They can also be dropped here."
            onClick={() => pickFiles((picked) => void workspace.job.take(picked), { multiple: true })}
          >
            Add a file
          </Button>
        )}
        {formSamples(scenario, fileOf).map((name) => (
          <bdi key={name} class="script-file" title="One of the form's tables">
            {name}
          </bdi>
        ))}
        {files.map(({ ref, name }, index) => (
          <span key={`${index} ${ref}`} class="script-file">
            <TextInput
              class="file-name"
              label={`Name of file ${index + 1}`}
              title="The name or path by which the script reads it, such as 2024/sales.csv"
              dir="auto"
              size={Math.max(4, name.length)}
              readOnly={!editable}
              value={name}
              onChange={(text) => rename(index, text.trim())}
            />
            {remove(name)}
          </span>
        ))}
        {tables.map((table) => (
          <span key={table.name} class="script-file">
            <button
              type="button"
              class="file-name"
              title="Edit its rows"
              disabled={!editable}
              onClick={() => onEdit(table)}
            >
              <bdi>{table.name}</bdi>
            </button>
            {remove(table.name)}
          </span>
        ))}
        <small>Ctrl+Enter runs. Esc, then Tab, leaves the editor.</small>
      </div>
    </>
  );
}
