import type { VNode } from "preact";
import type { Explosion, RunResult } from "../../engine/answers.ts";
import type { Finding } from "../../engine/insights.ts";
import { useDiagnosis } from "../../lab/diagnosis.tsx";
import { useLab } from "../../lab/lab.ts";
import { Button } from "../../ui/Button.tsx";
import { formatCount, formatKey, plural } from "../../ui/format.ts";
import { Notice } from "../../ui/Notice.tsx";
import { Scroller } from "../../ui/Scroller.tsx";
import { errorText } from "../../ui/states.tsx";
import { FindingNotice } from "./FindingNotice.tsx";

/** What there is to know about this run: an explosion, the engine's notes, and findings with their fixes. */
export function Findings({ result }: { result: RunResult | undefined }): VNode | null {
  const { value, error, stale } = useDiagnosis();
  const findings = value?.findings ?? [];
  const notes = result?.notes.filter(({ retoldBy }) => !findings.some(({ id }) => id === retoldBy)) ?? [];
  const unchecked = result && !stale && (error ? errorText(error) : value?.unchecked);
  if (findings.length + notes.length === 0 && !result?.explosion && !unchecked) return null;
  return (
    <Scroller label="Findings" class="stack findings">
      {result?.explosion && <ExplosionNotice result={result} explosion={result.explosion} />}
      {findings.map((finding, index) => (
        <FixableFinding key={`${finding.id} ${index}`} finding={finding} />
      ))}
      {notes.map(({ kind, text }) => (
        <Notice key={text} tone={kind === "undetermined" ? "warning" : "info"}>
          {text}
        </Notice>
      ))}
      {unchecked && <Notice tone="info">This join could not be checked for findings. {unchecked}</Notice>}
    </Scroller>
  );
}

function FixableFinding({ finding }: { finding: Finding }): VNode {
  const { stale, overdue } = useDiagnosis();
  const lab = useLab();
  const { fix } = finding;
  // A fix is a whole scenario. One that was made for an earlier scenario would undo the edits since.
  const action = fix && lab.allows(fix.scenario) && (
    <Button look="outline" aria-disabled={stale} onClick={() => stale || lab.update(fix.scenario)}>
      {fix.label}
    </Button>
  );
  return <FindingNotice finding={finding} overdue={overdue} action={action} />;
}

function ExplosionNotice({ result, explosion }: { result: RunResult; explosion: Explosion }): VNode {
  return (
    <Notice tone="warning">
      <strong>This join explodes to {plural(result.rowCount, "row")}</strong>
      <p>That count is exact, but only the first {plural(result.rows.length, "row")} were built.</p>
      <ul>
        {explosion.keys.map(({ key, leftRows, rightRows }, index) => (
          <li key={index}>
            Key <bdi class="key">{formatKey(key)}</bdi>: {formatCount(leftRows)} left × {formatCount(rightRows)} right ={" "}
            {plural(leftRows * rightRows, "row")}
          </li>
        ))}
      </ul>
    </Notice>
  );
}
