import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { EngineError } from "../engine/engine.ts";
import type { Script } from "../engine/scenario.ts";
import type { Inspector, ScriptJoin } from "../engine/scripts.ts";
import { patch, unlessEmpty } from "../form/edits.ts";
import { type Lab, useLab } from "../lab/lab.ts";
import { asEngineError } from "../lab/runner.ts";
import { Editor, type Mark } from "../script/Editor.tsx";
import { JoinView } from "../script/JoinView.tsx";
import { OutputCard } from "../script/OutputCard.tsx";
import { ScriptFiles } from "../script/ScriptFiles.tsx";
import { useRun } from "../script/useRun.ts";
import { Button, CopyButton } from "../ui/Button.tsx";
import { Icon } from "../ui/Icon.tsx";
import { ErrorNotice } from "../ui/states.tsx";
import { JoinCopyView } from "./JoinCopyView.tsx";

function changeScript(lab: Lab, changes: Partial<Script>, typing?: string): void {
  const scenario = lab.scenario.peek();
  lab.update({ ...scenario, script: patch(scenario.script ?? { code: "" }, changes) }, { typing });
}

/** The editor, what the script printed, and its joins. */
export function ScriptView({ script }: { script: Script }): VNode {
  const lab = useLab();
  const { run, start, stop } = useRun(lab.engine);
  const [picked, setPicked] = useState<ScriptJoin>();
  const [problem, setProblem] = useState<EngineError>();
  const { error, inspector } = run?.result ?? {};
  const selected = inspector?.joins.find((join) => join === picked);
  const editable = lab.offers("code");

  // The engine may hold more files, such as those of another embed.
  function runNow(): void {
    const { left, right, script } = lab.scenario.peek();
    start(script?.code ?? "", [...[left, right].flatMap(({ ref }) => (ref ? { ref } : [])), ...(script?.files ?? [])]);
  }

  const marks = useMemo((): Mark[] => {
    const ofJoin: Mark[] = selected ? [{ line: selected.line, kind: "join", title: "The selected join" }] : [];
    return error?.line ? [...ofJoin, { line: error.line, kind: "error", title: error.message }] : ofJoin;
  }, [error, selected]);

  async function takeFormsCode(): Promise<void> {
    const { pyspark, failure } = await lab.engine
      .then((engine) => engine.run(lab.scenario.peek(), { limit: 0 }))
      .then(
        (result) => ({ pyspark: result.pyspark, failure: undefined }),
        (reason) => ({ pyspark: asEngineError(reason).pyspark, failure: asEngineError(reason) }),
      );
    setProblem(pyspark ? undefined : failure);
    if (pyspark) changeScript(lab, { code: pyspark });
  }

  return (
    <div class="script-view">
      <div class="playground">
        <div class="script-panes">
          <section class="card script-card" aria-label="Script">
            <div class="card-head">
              {editable ? (
                <>
                  <Button icon="arrowLeft" onClick={() => changeScript(lab, { hidden: true })}>
                    Back to the form
                  </Button>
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
                <h2 class="button">PySpark</h2>
              )}
              <CopyButton text={script.code} look="outline" />
              <Button
                look={run?.progress ? "outline" : "solid"}
                title={run?.progress ? undefined : "Ctrl+Enter"}
                onClick={run?.progress ? stop : runNow}
              >
                {run?.progress ? "Stop" : "Run"}
              </Button>
            </div>
            {problem && <ErrorNotice error={problem} />}
            <Editor
              key={editable}
              readOnly={!editable}
              code={script.code}
              marks={marks}
              onChange={(code, step) => changeScript(lab, { code }, `script.${step}`)}
              onRun={runNow}
            />
            <ScriptFiles
              files={script.files ?? []}
              onChange={(files, typing) => changeScript(lab, { files: unlessEmpty(files) }, typing)}
            />
          </section>
          <OutputCard run={run} outdated={run?.code !== script.code} onRun={runNow} />
          {inspector && inspector.joins.length > 0 && (
            <fieldset class="script-joins" aria-label="Joins">
              <h2>Explain a join</h2>
              {inspector.joins.map((join) => (
                <Button
                  key={join.index}
                  look="outline"
                  aria-pressed={join === selected}
                  onClick={() => setPicked(join === selected ? undefined : join)}
                >
                  {join.failure && <Icon name="error" />}
                  <small>Line {join.line}</small> <bdi class="side-left">{join.left}</bdi> {join.how}{" "}
                  <bdi class="side-right">{join.right}</bdi>
                  {join.failure && <span class="visually-hidden">, failed</span>}
                </Button>
              ))}
            </fieldset>
          )}
        </div>
      </div>
      {inspector && selected && <SelectedJoin key={selected.index} inspector={inspector} join={selected} />}
    </div>
  );
}

function SelectedJoin(props: { inspector: Inspector; join: ScriptJoin }): VNode {
  const [trying, setTrying] = useState(false);
  if (trying) return <JoinCopyView {...props} onBack={() => setTrying(false)} />;
  return <JoinView {...props} onTry={() => setTrying(true)} />;
}
