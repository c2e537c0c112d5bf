import type { VNode } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import type { EngineError } from "../engine/engine.ts";
import type { Inspector, JoinCopy, ScriptJoin } from "../engine/scripts.ts";
import { checkScenario } from "../io/stored-scenario.ts";
import { createLab, LabContext, useLab } from "../lab/lab.ts";
import { asEngineError } from "../lab/runner.ts";
import { Button } from "../ui/Button.tsx";
import { Notice } from "../ui/Notice.tsx";
import { ErrorNotice, Working } from "../ui/states.tsx";
import { Form } from "./Form.tsx";

interface JoinCopyViewProps {
  inspector: Inspector;
  join: ScriptJoin;
  onBack(): void;
}

/** A copy of a script's join, to try changes on in the form. */
export function JoinCopyView({ inspector, join, onBack }: JoinCopyViewProps): VNode {
  const [outcome, setOutcome] = useState<{ copy: JoinCopy } | { error: EngineError }>();
  useEffect(() => {
    inspector
      .copy(join)
      .then((copy) => ({ copy: { ...copy, scenario: checkScenario(copy.scenario, "join") } }))
      .then(setOutcome, (reason) => setOutcome({ error: asEngineError(reason) }));
  }, [inspector, join]);

  const back = (
    <Button look="outline" icon="arrowLeft" onClick={onBack}>
      Back to the script’s join
    </Button>
  );
  if (outcome && "copy" in outcome) return <CopyForm copy={outcome.copy} line={join.line} back={back} />;
  return (
    <div class="script-note">
      {outcome ? (
        <ErrorNotice error={outcome.error} action={back} />
      ) : (
        <Working label="Finding the rows that reach this join" />
      )}
    </div>
  );
}

function CopyForm({ copy, line, back }: { copy: JoinCopy; line: number; back: VNode }): VNode {
  const { engine } = useLab();
  const lab = useMemo(() => createLab(engine, copy.scenario, { fixedCode: true }), [engine, copy]);
  const holder = useRef<HTMLElement>(null);
  useEffect(() => holder.current?.scrollIntoView({ block: "nearest" }), []);
  const reset = lab.scenario.value !== copy.scenario && (
    <Button look="outline" onClick={() => lab.update(copy.scenario, { opens: "the join" })}>
      Undo my changes
    </Button>
  );
  return (
    <section class="script-join" aria-label={`The join on line ${line}`} ref={holder}>
      <div class="script-note">
        <Notice
          tone="info"
          action={
            <>
              {reset}
              {back}
            </>
          }
        >
          This is a copy of the join of line {line} on its own, between the rows that reach it. Its plan leaves out what
          the script does before and after. Changes here do not change the script. {copy.notes.join(" ")}
        </Notice>
      </div>
      <LabContext.Provider value={lab}>
        <Form />
      </LabContext.Provider>
    </section>
  );
}
