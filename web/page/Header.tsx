import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { manualLink } from "../engine/locate.ts";
import type { PlanDesk } from "../io/plan-desk.ts";
import { canRun } from "../job/job.ts";
import { type Lab, useLab } from "../lab/lab.ts";
import type { LessonName } from "../lessons/course.ts";
import { LANGUAGE_TAGS, LANGUAGES, type LanguageTag } from "../messages/languages.ts";
import { useWay, type Way, WaysIn } from "../shell/WaysIn.tsx";
import { Button } from "../ui/Button.tsx";
import { Icon } from "../ui/Icon.tsx";
import { Logo } from "../ui/Logo.tsx";
import { Notice } from "../ui/Notice.tsx";
import { useWords } from "../ui/words.ts";
import { LessonMenu } from "./Lessons.tsx";
import { chooseLanguage } from "./language.ts";
import type { Theme } from "./useTheme.ts";

/** The lesson that shows the point of each way in. */
const EXAMPLES: Record<Way, LessonName> = {
  tables: "spaces-and-case",
  code: canRun({}) ? "job-total" : "job-sql",
  plan: "slow-plan",
};

/** The place in the manual that is about what the page shows. */
function helpOn(lab: Lab, way: Way): string {
  if (way === "plan") return "plans";
  if (lab.scenario.value.exercise) return "teaching";
  if (way === "code") return "jobs";
  return lab.view.value === "result" ? "page" : "page--the-answer";
}

interface HeaderProps {
  plans: PlanDesk;
  lesson: LessonName | undefined;
  onExample(lesson: LessonName): void;
  theme: Theme;
  onTheme(): void;
  /** Buttons for the work on Tables and Code. */
  children: ComponentChildren;
}

export function Header({ plans, lesson, onExample, theme, onTheme, children }: HeaderProps): VNode {
  const t = useWords();
  const lab = useLab();
  const way = useWay(plans.isShown);
  return (
    <header>
      <h1>
        <Logo />
        <span lang="en">joinlab</span>
      </h1>
      <WaysIn showsPlan={plans.isShown} />
      <Button icon="play" class="example" title={t(`page.example.${way}`)} onClick={() => onExample(EXAMPLES[way])}>
        {t("page.anExample")}
      </Button>
      <p class="tagline">{t("page.private")}</p>
      <div class="header-actions">
        <LessonMenu current={lesson} />
        <a class="button quiet" href={manualLink(helpOn(lab, way))} target="_blank" rel="noreferrer" hrefLang="en">
          <Icon name="help" />
          {t("page.help")}
        </a>
        {way !== "plan" && children}
      </div>
      <LanguageMenu />
      <Button
        icon={theme === "dark" ? "sun" : "moon"}
        label={theme === "dark" ? t("page.toLight") : t("page.toDark")}
        onClick={onTheme}
      />
    </header>
  );
}

/** Each language stands under its own name, for a reader who cannot read the present one. */
function LanguageMenu(): VNode {
  const t = useWords();
  const [failure, setFailure] = useState<unknown>();
  const others = LANGUAGE_TAGS.filter((tag) => tag !== t.language);
  const choose = (tag: LanguageTag): Promise<void> => chooseLanguage(tag).then(() => setFailure(undefined), setFailure);
  return (
    <div class="languages">
      {others.map((tag, place) => (
        <Button key={place} lang={tag} onClick={() => choose(tag)}>
          {LANGUAGES[tag].name}
        </Button>
      ))}
      {failure !== undefined && (
        <Notice
          tone="error"
          alert
          action={<Button icon="close" label={t("ui.dismiss")} onClick={() => setFailure(undefined)} />}
        >
          {t.of(failure)}
        </Notice>
      )}
    </div>
  );
}
