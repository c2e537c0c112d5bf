import type { ComponentChildren, VNode } from "preact";
import { type Lab, LabContext, shownScript } from "../lab/lab.ts";
import { Playground } from "../shell/Playground.tsx";
import { WaysIn } from "../shell/WaysIn.tsx";
import { Button } from "../ui/Button.tsx";
import { keepFocus } from "../ui/keepFocus.ts";
import { Logo } from "../ui/Logo.tsx";
import { Notice } from "../ui/Notice.tsx";
import { LessonBar, LessonMenu } from "./Lessons.tsx";
import { useLesson } from "./useLesson.ts";
import { useTheme } from "./useTheme.ts";

interface PageProps {
  lab: Lab;
  /** Buttons for the header. */
  actions?: ComponentChildren;
  /** Messages under the header, and dialogs. */
  children?: ComponentChildren;
}

/** The playground as a whole page, which unlike an embedded one may use the address and storage. */
export function Page({ lab, actions, children }: PageProps): VNode {
  const [theme, toggleTheme] = useTheme();
  const { lesson, unknown, close } = useLesson(lab);
  return (
    <LabContext.Provider value={lab}>
      <div class="joinlab page" data-theme={theme} onClickCapture={keepFocus}>
        <header>
          <h1>
            <Logo />
            joinlab
          </h1>
          <WaysIn />
          <p class="tagline">
            {shownScript(lab.scenario.value)
              ? "Run a job as it is, and see where its rows go."
              : "A PySpark join playground. Type in either table, and the rest follows."}{" "}
            Your data stays in this browser.
          </p>
          <LessonMenu current={lesson} />
          <div class="header-actions">{actions}</div>
          <Button
            icon={theme === "dark" ? "sun" : "moon"}
            label={`Switch to the ${theme === "dark" ? "light" : "dark"} theme`}
            onClick={toggleTheme}
          />
        </header>
        <main>
          {children}
          {unknown && (
            <Notice tone="warning" alert>
              There is no lesson named “{unknown}”. The Lessons menu lists them all.
            </Notice>
          )}
          {lesson && !shownScript(lab.scenario.value) && <LessonBar lesson={lesson} onClose={close} />}
          <Playground />
        </main>
      </div>
    </LabContext.Provider>
  );
}
