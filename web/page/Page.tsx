import type { ComponentChildren, VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import type { Scenario } from "../engine/scenario.ts";
import type { PlanDesk } from "../io/plan-desk.ts";
import { type Lab, LabContext, shownScript } from "../lab/lab.ts";
import type { Lesson } from "../lessons/lessons.ts";
import { Playground } from "../shell/Playground.tsx";
import { classes } from "../ui/format.ts";
import { keepFocus } from "../ui/keepFocus.ts";
import { Lazy } from "../ui/Lazy.tsx";
import { Notice } from "../ui/Notice.tsx";
import { Header } from "./Header.tsx";
import { LessonBrief } from "./Lessons.tsx";
import { useLesson } from "./useLesson.ts";
import { useMedia } from "./useMedia.ts";
import { useTheme } from "./useTheme.ts";

interface PageProps {
  lab: Lab;
  plans: PlanDesk;
  /** Buttons for the header. */
  actions?: ComponentChildren;
  /** Messages under the header, and dialogs. */
  children?: ComponentChildren;
}

function isAboutShownWork(lesson: Lesson, scenario: Scenario, plans: PlanDesk): boolean {
  if (plans.isShown.value) return lesson.plan !== undefined && lesson.plan === plans.input.value?.source;
  if (shownScript(scenario)) {
    return Boolean(lesson.scenario.script ?? lesson.script) || scenario.exercise?.kind === "repair";
  }
  const isOnlyAboutScript = lesson.scenario.script && !lesson.scenario.exercise;
  return !(isOnlyAboutScript && scenario.script);
}

/** The playground as a whole page, which unlike an embedded one may use the address and storage. */
export function Page({ lab, plans, actions, children }: PageProps): VNode {
  const [theme, toggleTheme] = useTheme();
  const { lesson, problem, open, close } = useLesson(lab, plans);
  useEffect(() => plans.takePastes(), [plans]);
  // Both stay as they are while the other is shown, so that no log is read twice and no script runs again.
  const showsPlan = plans.isShown.value;
  const hasShownPlan = useRef(false);
  hasShownPlan.current ||= showsPlan;

  const { exercise } = lab.scenario.value;
  // Above the work, a brief would take too much of its height.
  const isAside = useMedia(exercise ? "(width >= 1340px)" : "(width >= 1270px) and (height < 780px)");
  const fits = lesson !== undefined && isAboutShownWork(lesson, lab.scenario.value, plans);
  return (
    <LabContext.Provider value={lab}>
      <div class="joinlab page" data-theme={theme} onClickCapture={keepFocus}>
        <Header
          plans={plans}
          lesson={lesson?.name}
          onExample={(name) => open(name, true)}
          theme={theme}
          onTheme={toggleTheme}
        >
          {actions}
        </Header>
        <main>
          {children}
          {problem && (
            <Notice tone="warning" alert>
              {problem}
            </Notice>
          )}
          <div class={classes("stage", isAside && "aside")}>
            {(fits || !showsPlan) && <LessonBrief lesson={fits ? lesson : undefined} onClose={close} />}
            <div class={classes("work", showsPlan && "showing-plan")}>
              <Playground />
              {hasShownPlan.current && (
                <Lazy part="plans" load={() => import("../cluster/PlanPage.tsx")}>
                  {({ PlanPage }) => <PlanPage desk={plans} />}
                </Lazy>
              )}
            </div>
          </div>
        </main>
      </div>
    </LabContext.Provider>
  );
}
