import type { VNode } from "preact";
import { useContext, useState } from "preact/hooks";
import type { EngineError } from "../engine/engine.ts";
import type { Language, Script } from "../engine/scenario.ts";
import { patch } from "../form/edits.ts";
import { pickFiles } from "../io/FileButton.tsx";
import { WorkspaceContext } from "../io/workspace.ts";
import { changeScript, type Job, leaveScript, withSettings } from "../job/job.ts";
import { bound, type TypedTable, withTyped } from "../job/samples.ts";
import { useLab } from "../lab/lab.ts";
import { asEngineError } from "../lab/runner.ts";
import { Button, CopyButton } from "../ui/Button.tsx";
import { Select } from "../ui/choices.tsx";
import { hasFiles, onFilesDropped } from "../ui/dropped.ts";
import { classes } from "../ui/format.ts";
import { Notice } from "../ui/Notice.tsx";
import { ErrorNotice } from "../ui/states.tsx";
import { useLasting } from "../ui/useLasting.ts";
import { once } from "./clicks.ts";
import { Editor } from "./Editor.tsx";
import type { Count, Mark } from "./marks.ts";
import { GridDialog } from "./samples/GridDialog.tsx";
import { NeedsBar } from "./samples/NeedsBar.tsx";
import { ScriptFiles } from "./samples/ScriptFiles.tsx";

interface ScriptCardProps {
  job: Job;
  script: Script;
  marks: Mark[];
  counts: Count[];
  reveal?: { line: number };
  onCount(line: number): void;
  /** The fix that made the code what it is. */
  fix?: { label: string; undo(): void };
}

/** The editor, between what its script needs and the samples that it has. */
export function ScriptCard({ job, script, fix, ...beside }: ScriptCardProps): VNode {
  const lab = useLab();
  const workspace = useContext(WorkspaceContext);
  const [problem, setProblem] = useState<EngineError>();
  const [typing, setTyping] = useState<{ table: TypedTable; standsFor?: string }>();
  const [isOver, setOver] = useState(false);
  const { language = "python" } = script;
  const editable = lab.offers("code");
  // SQL mostly ends before a button could be pressed.
  const isSlow = useLasting(job.pending.value !== undefined);
  const canStop = job.run.value?.progress !== undefined || isSlow;

  async function takeFormsCode(): Promise<void> {
    const [engine, scenario] = [await lab.engine, lab.scenario.peek()];
    try {
      const code =
        language === "sql"
          ? (await engine.diagnose(scenario)).sql
          : await engine.run(scenario, { limit: 0 }).then(
              ({ pyspark }) => pyspark,
              (reason) => asEngineError(reason).pyspark ?? Promise.reject(reason),
            );
      if (!code) throw Object.assign(new Error("The form’s join has no SQL form."), { condition: "" });
      setProblem(undefined);
      changeScript(lab, { code: language === "sql" ? withSettings(code, scenario) : code });
      job.isOwn.value = true;
    } catch (reason) {
      setProblem(asEngineError(reason));
    }
  }

  function keepTyped(table: TypedTable): void {
    const now = lab.scenario.peek().script ?? script;
    const binding = typing?.standsFor ? bound(now, typing.standsFor, table.name) : {};
    changeScript(lab, { ...withTyped(now, table), ...binding }, { typing: `sample ${table.name}` });
  }

  function onDrop(event: DragEvent): void {
    setOver(false);
    onFilesDropped((files) => void workspace?.job.take(files))(event);
  }

  return (
    <section
      class={classes("card script-card", isOver && "takes-drop")}
      aria-label="Script"
      onDragOver={(event) => setOver(workspace !== undefined && hasFiles(event))}
      onDragLeave={() => setOver(false)}
      onDropCapture={onDrop}
    >
      <div class="card-head">
        {editable ? (
          <>
            <Button icon="arrowLeft" label="Back to the form" onClick={() => leaveScript(lab)} />
            <Select<Language>
              label="Language"
              options={[
                { value: "python", label: "Python" },
                { value: "sql", label: "SQL" },
              ]}
              value={language}
              onChange={(next) => {
                job.close();
                changeScript(lab, { language: next === "sql" ? next : undefined });
              }}
            />
            {workspace && (
              <Button
                title="A .py, .ipynb or .sql file"
                onClick={() => pickFiles((files) => void workspace.job.take(files), { accept: ".py,.ipynb,.sql" })}
              >
                Open…
              </Button>
            )}
            <Button title="Replace the script with the form's code. Undo brings it back." onClick={takeFormsCode}>
              Use the form's code
            </Button>
            <Button
              icon="trash"
              label="Remove the script"
              onClick={() => lab.update(patch(lab.scenario.peek(), { script: undefined }))}
            />
          </>
        ) : (
          <h2>{language === "sql" ? "Spark SQL" : "PySpark"}</h2>
        )}
        <span class="script-actions">
          <CopyButton text={script.code} look="outline" />
          <Button
            look={canStop ? "outline" : "solid"}
            title={canStop ? undefined : "Ctrl+Enter"}
            onClick={once(() => (canStop ? job.stop() : void job.start()))}
          >
            {canStop ? "Stop" : "Run"}
          </Button>
        </span>
      </div>
      {problem && <ErrorNotice error={problem} />}
      <NeedsBar
        script={script}
        needs={job.needs.value}
        onType={(table, standsFor) => setTyping({ table, standsFor })}
      />
      <Editor
        key={editable}
        readOnly={!editable}
        code={script.code}
        language={language}
        onChange={(code, step) => {
          changeScript(lab, { code }, { typing: `script.${step}` });
          job.isOwn.value = true;
        }}
        onRun={() => void job.start()}
        {...beside}
      />
      {fix && (
        <Notice
          tone="check"
          alert
          action={
            <Button look="outline" icon="undo" onClick={once(fix.undo)}>
              Undo the fix
            </Button>
          }
        >
          Applied: {fix.label}
        </Notice>
      )}
      <ScriptFiles script={script} onEdit={(table) => setTyping({ table })} />
      {typing && <GridDialog table={typing.table} onChange={keepTyped} onClose={() => setTyping(undefined)} />}
    </section>
  );
}
