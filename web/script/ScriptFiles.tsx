import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { fileNamedIn, freeFileName } from "../engine/aliases.ts";
import type { Script } from "../engine/scenario.ts";
import { SIDES } from "../form/edits.ts";
import { CleanedFile } from "../io/CodeFile.tsx";
import { pickFiles } from "../io/FileButton.tsx";
import { useLab } from "../lab/lab.ts";
import { Button } from "../ui/Button.tsx";
import { TextInput } from "../ui/inputs.tsx";
import { Notice } from "../ui/Notice.tsx";

type Files = NonNullable<Script["files"]>;

/** The files that the script can read: those of the form's tables, and its own, whose names can be changed. */
export function ScriptFiles({
  files,
  onChange,
}: {
  files: Files;
  onChange(files: Files, typing?: string): void;
}): VNode {
  const lab = useLab();
  const { keepFile, fileOf } = lab.slots;
  const editable = lab.offers("code");
  const [news, setNews] = useState<string>();
  const ofTables = SIDES.flatMap((side) => fileOf?.(lab.scenario.value[side].ref ?? "")?.options.alias?.name ?? []);
  const freeAmong = (others: Files, name: string): string =>
    freeFileName(name, [...ofTables, ...others.map(({ name }) => name)]);
  const missing = files.filter(({ ref }) => fileOf && !fileOf(ref));
  const { left, right, script } = lab.scenario.value;
  const readsCleaned = (ref: string): boolean => {
    const alias = fileOf?.(ref)?.options.alias;
    return alias !== undefined && fileNamedIn(script?.code ?? "", alias) === "cleaned";
  };
  const cleaned = [left, right, ...files].map(({ ref = "" }) => ref).filter(readsCleaned);

  function add(picked: File[]): void {
    // A file takes the place of a missing one of its name, and of no other.
    const next = files.filter((file) => !missing.includes(file) || picked.every(({ name }) => name !== file.name));
    const renamed: string[] = [];
    for (const file of picked) {
      const name = freeAmong(next, file.name);
      if (name !== file.name) renamed.push(`The name ${file.name} is taken, so the new file is called ${name}.`);
      next.push({ ref: keepFile?.(file) ?? "", name });
    }
    setNews(renamed.join(" "));
    onChange(next);
  }

  function rename(index: number, ref: string, name: string): string | undefined {
    if (name === "") return "A file needs a name.";
    if (freeAmong(files.toSpliced(index, 1), name) !== name) return "Another file has this name.";
    return void onChange(files.with(index, { ref, name }), `script.files.${index}`);
  }

  return (
    <>
      {missing.length > 0 && (
        <Notice tone="warning">
          Not stored in this browser: {missing.map(({ name }) => name).join(", ")}. Add it again.
        </Notice>
      )}
      {news && (
        <Notice tone="info" alert action={<Button icon="close" label="Dismiss" onClick={() => setNews(undefined)} />}>
          {news} Click a name to change it, for example to <code>2024/sales.csv</code>.
        </Notice>
      )}
      <div class="table-origin">
        {cleaned.map((ref) => (
          <CleanedFile key={ref} tableRef={ref} />
        ))}
      </div>
      <div class="card-foot script-files">
        {keepFile && (
          <Button
            icon="upload"
            title="A CSV or Parquet file for spark.read"
            onClick={() => pickFiles(add, { multiple: true })}
          >
            Add a file
          </Button>
        )}
        {ofTables.map((name) => (
          <bdi key={name} class="script-file" title="The file of one of the form's tables">
            {name}
          </bdi>
        ))}
        {files.map(({ ref, name }, index) => (
          <span key={ref} class="script-file">
            <TextInput
              class="file-name"
              label={`Name of file ${index + 1}`}
              title="The name or path by which the script reads it"
              dir="auto"
              size={Math.max(4, name.length)}
              readOnly={!editable}
              value={name}
              onChange={(text) => rename(index, ref, text.trim())}
            />
            {editable && (
              <Button icon="close" label={`Remove ${name}`} onClick={() => onChange(files.toSpliced(index, 1))} />
            )}
          </span>
        ))}
        <small>Ctrl+Enter runs. Esc, then Tab, leaves the editor.</small>
      </div>
    </>
  );
}
