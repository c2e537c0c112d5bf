import type { ComponentChildren, VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { PlanDesk } from "../io/plan-desk.ts";
import { type Lab, LabContext, shownScript } from "../lab/lab.ts";
import { Playground } from "../shell/Playground.tsx";
import { WaysIn } from "../shell/WaysIn.tsx";
import { Button } from "../ui/Button.tsx";
import { keepFocus } from "../ui/keepFocus.ts";
import { Lazy } from "../ui/Lazy.tsx";
import { Logo } from "../ui/Logo.tsx";
import { Notice } from "../ui/Notice.tsx";
import { LessonBar, LessonMenu } from "./Lessons.tsx";
import { useLesson } from "./useLesson.ts";
import { useTheme } from "./useTheme.ts";

interface PageProps {
  lab: Lab;
  plans: PlanDesk;
  /** Buttons for the header. */
  actions?: ComponentChildren;
  /** Messages under the header, and dialogs. */
  children?: ComponentChildren;
}

/** The playground as a whole page, which unlike an embedded one may use the address and storage. */
export function Page({ lab, plans, actions, children }: PageProps): VNode {
  const [theme, toggleTheme] = useTheme();
  const { lesson, unknown, close } = useLesson(lab);
  useEffect(() => plans.takePastes(), [plans]);
  // Both stay as they are while the other is shown, so that no log is read twice and no script runs again.
  const showsPlan = plans.isShown.value;
  const hasShownPlan = useRef(false);
  hasShownPlan.current ||= showsPlan;
  return (
    <LabContext.Provider value={lab}>
      <div class="joinlab page" data-theme={theme} onClickCapture={keepFocus}>
        <header>
          <h1>
            <Logo />
            joinlab
          </h1>
          <WaysIn showsPlan={plans.isShown} />
          <p class="tagline">
            {showsPlan
              ? "Find out why a join was slow."
              : shownScript(lab.scenario.value)
                ? "Run a job as it is, and see where its rows go."
                : "A PySpark join playground. Type in either table, and the rest follows."}{" "}
            Your data stays in this browser.
          </p>
          <LessonMenu current={lesson} />
          <div class="header-actions">{!showsPlan && actions}</div>
          <Button
            icon={theme === "dark" ? "sun" : "moon"}
            label={`Switch to the ${theme === "dark" ? "light" : "dark"} theme`}
            onClick={toggleTheme}
          />
        </header>
        <main class={showsPlan ? "showing-plan" : undefined}>
          {children}
          {unknown && (
            <Notice tone="warning" alert>
              There is no lesson named “{unknown}”. The Lessons menu lists them all.
            </Notice>
          )}
          {lesson && !shownScript(lab.scenario.value) && <LessonBar lesson={lesson} onClose={close} />}
          <Playground />
          {hasShownPlan.current && (
            <Lazy name="plan reader" load={() => import("../cluster/PlanPage.tsx")}>
              {({ PlanPage }) => <PlanPage desk={plans} />}
            </Lazy>
          )}
        </main>
      </div>
    </LabContext.Provider>
  );
}
