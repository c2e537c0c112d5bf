import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { CallOptions, Engine } from "../../engine/engine.ts";
import { useQuery } from "../../lab/useQuery.ts";
import { Button, CopyButton } from "../../ui/Button.tsx";
import { Dialog } from "../../ui/Dialog.tsx";
import { Pending } from "../Pending.tsx";
import { ReportView } from "../result/ReportView.tsx";
import { Code } from "./Code.tsx";

type Ask = (engine: Engine, options: CallOptions) => Promise<string>;

const TITLE = "Run this on your data";

/** Gives a function that diagnoses a join on the reader's cluster, and shows the report that it prints. */
export function ClusterFunction({ ask, compact }: { ask?: Ask; compact?: boolean }): VNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button icon="cluster" label={compact ? TITLE : undefined} disabled={!ask} onClick={() => setOpen(true)}>
        {compact ? undefined : TITLE}
      </Button>
      {isOpen && ask && <FunctionDialog ask={ask} onClose={() => setOpen(false)} />}
    </>
  );
}

function FunctionDialog({ ask, onClose }: { ask: Ask; onClose(): void }): VNode {
  const code = useQuery(ask, []);
  const [pasted, setPasted] = useState("");
  const reading = useQuery((engine, options) => engine.readPlan(pasted, options), [pasted], { paused: !pasted });
  const report = pasted && !reading.stale && reading.value?.report;
  return (
    <Dialog title={TITLE} onClose={onClose} actions={<Button onClick={onClose}>Close</Button>}>
      <div class="stack cluster-function">
        {!report && (
          <>
            <p>
              Define this function on your cluster, and call <code>diagnose_join(left, right)</code> with the two
              DataFrames as they reach the join. It prints one line of counts, and no key unless you pass{" "}
              <code>key_values=True</code>.
            </p>
            {code.value ? (
              <div class="text-block">
                <Code label="The function" code={code.value} language="python" names={["left", "right"]} />
                <CopyButton text={code.value} look="outline" />
              </div>
            ) : (
              <Pending query={code} label="Writing the function" />
            )}
          </>
        )}
        <textarea
          class="input mono"
          rows={2}
          spellcheck={false}
          aria-label="The report"
          placeholder="Paste the line that it prints"
          data-takes-plans
          value={pasted}
          onInput={(event) => setPasted(event.currentTarget.value)}
        />
        {report ? (
          <ReportView report={report} />
        ) : (
          pasted && !reading.stale && <NoReport isDamaged={pasted.includes("joinlab")} cause={reading.error?.message} />
        )}
      </div>
    </Dialog>
  );
}

function NoReport({ isDamaged, cause }: { isDamaged: boolean; cause?: string }): VNode {
  return (
    <p class="tone-error" role="alert">
      {(isDamaged && cause) || 'This is not the function’s report, which starts with {"joinlab".'}
    </p>
  );
}
