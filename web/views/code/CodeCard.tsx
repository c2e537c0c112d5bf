import type { ComponentType, VNode } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";
import { patch } from "../../form/edits.ts";
import { useDiagnosis } from "../../lab/diagnosis.tsx";
import { useLab } from "../../lab/lab.ts";
import { CopyButton } from "../../ui/Button.tsx";
import { Check, Tabs } from "../../ui/choices.tsx";
import { classes } from "../../ui/format.ts";
import { Icon } from "../../ui/Icon.tsx";
import { Empty, Working } from "../../ui/states.tsx";
import { useLasting } from "../../ui/useLasting.ts";
import { useWords } from "../../ui/words.ts";
import { ClusterFunction } from "./ClusterFunction.tsx";
import { Code, hasLine } from "./Code.tsx";
import type { Language } from "./highlight.ts";

const TITLES: Record<Language, string> = { python: "PySpark", sql: "Spark SQL" };

/** The code that gives the same answer on a real cluster. */
export function CodeCard({ EditCode }: { EditCode: ComponentType<{ language: Language; code?: string }> }): VNode {
  const t = useWords();
  const lab = useLab();
  const scenario = lab.scenario.value;
  const [result, error, lit] = [lab.answer.value?.result, lab.failure.value?.error, lab.litLines.value];
  const diagnosis = useDiagnosis();
  const [language, setLanguage] = useState<Language>("python");
  const Actions = lab.slots.codeActions;
  const python = language === "python";
  const code = python ? (error?.pyspark ?? result?.pyspark) : diagnosis.value?.sql;

  const waiting = useLasting(lab.busy.value);
  const outdated = python ? waiting || (error !== undefined && !error.pyspark) : diagnosis.overdue;

  const [wantsSetup, setWantsSetup] = useState(false);
  const setup = python ? (error?.setupLines ?? result?.setupLines) : undefined;
  const showsSetup = wantsSetup || (lit !== undefined && setup?.some((lines) => hasLine(lines, lit[0])));

  useLayoutEffect(() => {
    if (lit) setLanguage("python");
  }, [lit]);

  return (
    <section class="card code-card" aria-label={t("view.code.label")}>
      <div class="card-head">
        <Tabs<Language>
          label={t("view.code.language")}
          options={[
            { value: "python", label: TITLES.python },
            { value: "sql", label: TITLES.sql },
          ]}
          value={language}
          onChange={setLanguage}
        />
        <CopyButton text={outdated ? "" : (code ?? "")} look="outline" />
      </div>

      <div class="answer" role="tabpanel" aria-label={TITLES[language]}>
        {code ? (
          <Code
            key={`${language} ${lab.answer.value?.scenario.audit}`}
            label={t("view.code.in", { language: TITLES[language] })}
            code={code}
            language={language}
            names={[scenario.left.name, scenario.right.name]}
            marked={python && !error?.pyspark ? (lit ?? result?.joinLines) : undefined}
            dimmed={outdated}
            folded={showsSetup ? undefined : setup}
          >
            {setup && (
              <button
                type="button"
                class="setup-toggle"
                dir={t.direction}
                aria-expanded={showsSetup}
                onClick={() => setWantsSetup(!showsSetup)}
              >
                <Icon name={showsSetup ? "chevronDown" : "chevronRight"} />
                {t("view.code.setup")}
              </button>
            )}
          </Code>
        ) : (error ?? (python ? undefined : diagnosis.error)) ? (
          <Empty title={t("view.code.none")}>{t("view.appearsSoon")}</Empty>
        ) : python ? null : diagnosis.stale ? (
          <Working label={t("view.code.writing")} />
        ) : (
          <Empty title={t("view.code.noSql")}>{t("view.code.noSqlWhy")}</Empty>
        )}
      </div>
      {scenario.audit && (
        <ul class={classes("audit", diagnosis.overdue && "overdue")} aria-label={t("view.code.audit")}>
          {diagnosis.value?.audit.map(({ name, passed, detail }) => (
            <li key={name} class={passed ? "tone-check" : "tone-error"}>
              <Icon name={passed ? "check" : "error"} />
              <span>
                <strong>{passed ? t("view.code.passes") : t("view.code.fails")}:</strong> {name}
              </span>{" "}
              <small>{detail}</small>
            </li>
          ))}
        </ul>
      )}
      <div class="card-foot">
        {lab.offers("code") && (
          <Check
            title={t("view.code.auditAbout")}
            checked={scenario.audit}
            onChange={(on) => lab.update(patch(scenario, { audit: on || undefined }))}
          >
            {t("view.code.audit")}
          </Check>
        )}
        {!lab.slots.fixedCode && lab.offers("code") && (
          <EditCode language={language} code={outdated || (!python && diagnosis.stale) ? undefined : code} />
        )}
        {!scenario.join.position && !lab.concealed.value && (
          <ClusterFunction
            compact
            ask={result && !error ? (engine, call) => engine.clusterFunction(scenario, call) : undefined}
          />
        )}
        {Actions && <Actions />}
      </div>
    </section>
  );
}
