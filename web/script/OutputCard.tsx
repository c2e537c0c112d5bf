import type { ComponentChildren, VNode } from "preact";
import type { ScriptError, ScriptResult } from "../engine/scripts.ts";
import type { JobStep } from "../engine/steps.ts";
import { areSame, inputsOf, type Job, openCode, type Run } from "../job/job.ts";
import { useKept, useLab } from "../lab/lab.ts";
import { useQuery } from "../lab/useQuery.ts";
import { Button, CopyButton } from "../ui/Button.tsx";
import { Tabs } from "../ui/choices.tsx";
import { classes } from "../ui/format.ts";
import { Notice } from "../ui/Notice.tsx";
import { Scroller } from "../ui/Scroller.tsx";
import { Empty, ErrorNotice, Working } from "../ui/states.tsx";
import { useLasting } from "../ui/useLasting.ts";
import { adviceFor } from "./advice.ts";
import { EXAMPLE } from "./example.ts";
import { Printout } from "./Printout.tsx";
import { Written } from "./Written.tsx";

type Tab = "steps" | "output";

interface OutputCardProps {
  job: Job;
  steps: JobStep[];
  onSelect(step: JobStep): void;
  /** The panel of the steps. */
  children: ComponentChildren;
}

const endingOf = ({ error }: ScriptResult): string =>
  !error ? "Finished" : error.condition === "CANCELLED" ? "Stopped" : "Failed";

/** What a run gave. It opens on the steps of a job that has a join, and on the output of any other script. */
export function OutputCard({ job, steps, onSelect, children }: OutputCardProps): VNode {
  const scenario = useLab().scenario.value;
  const run = job.run.value;
  const chosen = useKept<Tab | undefined>("output tab", undefined);
  const isSql = scenario.script?.language === "sql";
  const tab = chosen.value ?? (!isSql && steps.some(({ op }) => op === "join") ? "steps" : "output");
  const isSlow = useLasting(job.pending.value !== undefined);
  const progress = run?.progress ?? (isSlow ? job.pending.value : undefined);
  const error = (job.typo.value?.result ?? run?.result)?.error;

  function status({ code, inputs, result }: Run): string | undefined {
    const isLive = isSql && job.isOwn.value && !job.typo.value;
    if (!isLive && code !== scenario.script?.code) return "From before your last edit";
    if (!isLive && !areSame(inputs, inputsOf(scenario))) return "From before its tables or parameters changed";
    return result && endingOf(result);
  }

  return (
    <section class="card script-output" aria-label="Output">
      <div class="card-head">
        <Tabs<Tab>
          label="What the run gave"
          options={[
            { value: "steps", label: "Steps" },
            { value: "output", label: "Output" },
          ]}
          value={tab}
          onChange={(next) => {
            chosen.value = next;
          }}
        />
        <span class="muted" role="status">
          {progress ? `${progress.label}…` : run && status(run)}
        </span>
        {tab === "output" && <CopyButton text={run?.result?.stdout ?? ""} look="outline" />}
      </div>
      {!run && (progress ? <Working label={progress.label} progress={progress} /> : <NotRun job={job} />)}
      {run && (
        <>
          {tab === "steps" && (
            <div class={classes("answer", (isSlow || job.typo.value) && "dimmed")} role="tabpanel" aria-label="Steps">
              {children}
            </div>
          )}
          <div
            class={classes("answer", (isSlow || job.typo.value) && "dimmed")}
            role="tabpanel"
            aria-label="Output"
            hidden={tab !== "output"}
          >
            <Output run={run} />
          </div>
        </>
      )}
      {error && error.condition !== "CANCELLED" && <Failure error={error} steps={steps} onSelect={onSelect} />}
    </section>
  );
}

function NotRun({ job }: { job: Job }): VNode {
  const lab = useLab();
  const { code = "", language } = lab.scenario.value.script ?? {};
  function tryExample(): void {
    openCode(lab, { code: EXAMPLE }, "the example job");
    void job.start();
  }
  if (!code.trim() && lab.offers("code")) {
    return (
      <Empty title="See where a job’s rows go">
        Bring PySpark, a notebook or SQL as it is, with a sample of each table. Every step is counted, and every join
        checked. Nothing leaves this browser.
        <br />
        <Button look="outline" onClick={tryExample}>
          Run an example
        </Button>
      </Empty>
    );
  }
  return (
    <Empty title="This script has not run">
      {language === "sql"
        ? "It runs when you ask or edit it, and from then on as you type."
        : "It runs only when you ask, in a sandbox with no network."}
      <br />
      <Button look="outline" onClick={() => void job.start()}>
        Run the script
      </Button>
    </Empty>
  );
}

function Output({ run: { printed, progress, result, steps, inputs } }: { run: Run }): VNode | null {
  const { inspector, displays = [] } = result ?? {};
  // The steps are asked for first.
  const { value, stale } = useQuery(async () => inspector?.written(), [inspector], { paused: !steps });
  const written = (!stale && value) || [];
  if (printed.length + displays.length + written.length > 0) {
    return (
      <Scroller label="What the script printed" class="printout">
        <Printout printed={printed} displays={displays} />
        {inspector && written.map((table) => <Written key={table.index} inspector={inspector} table={table} />)}
      </Scroller>
    );
  }
  if (progress && progress.done < 1) return <Working label={progress.label} progress={progress} />;
  if (!result || result.error) return null;
  return (
    <Empty title="The script printed nothing">
      {inputs.language === "sql" ? "A query shows its result here." : "Call show() or display() to see a result here."}
    </Empty>
  );
}

function Failure({
  error,
  steps,
  onSelect,
}: Pick<OutputCardProps, "steps" | "onSelect"> & { error: ScriptError }): VNode {
  return (
    <Scroller label="Error" class="stack findings">
      <div role="alert">
        <ErrorNotice error={error} action={error.line && <strong class="error-place">Line {error.line}</strong>} />
      </div>
      {adviceFor(error, steps).map(({ title, message, step }) => (
        <Notice
          key={title}
          tone="tip"
          action={
            step && (
              <Button look="outline" onClick={() => onSelect(step)}>
                The join of line {step.line}
              </Button>
            )
          }
        >
          <strong>{title}</strong>
          <p>{message}</p>
        </Notice>
      ))}
    </Scroller>
  );
}
