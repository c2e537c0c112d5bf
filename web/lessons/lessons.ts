import { useEffect, useState } from "preact/hooks";
import type { Scenario } from "../engine/scenario.ts";
import type { Controls, View } from "../lab/lab.ts";
import type { LanguageTag } from "../messages/languages.ts";
import { useWords } from "../ui/words.ts";
import { LESSON_NAMES, type LessonName } from "./course.ts";
import rightJoin from "./right-join.json";

/** Backticks mark code. A lesson has `text` and `try`, and an exercise `question` and `why`. */
interface LessonWords {
  title: string;
  text?: string;
  try?: string;
  question?: string;
  /** Shown once the reader has answered. */
  why?: string;
}

export interface Lesson extends LessonWords {
  /** Its file's name, by which links and embeds find it. */
  name: LessonName;
  /** What to open, if not the result and the join's controls. */
  view?: View;
  controls?: Controls;
  scenario: Scenario;
  /** Python for what the form cannot say. */
  script?: string;
  /** Text for the Plan page, on which the lesson then opens. */
  plan?: string;
}

/** The only one in the first load. */
export const OPENING = { ...rightJoin, name: "right-join" } as Lesson;

type Translation = Record<LessonName, LessonWords>;

const TRANSLATIONS: Record<Exclude<LanguageTag, "en">, () => Promise<{ default: Translation }>> = {
  ar: () => import("./translations/ar.json"),
};

const loaded = new Map<LanguageTag, Lesson[]>();

/** In the order of teaching. A lesson has the same scenario in every language. */
export async function loadLessons(language: LanguageTag): Promise<Lesson[]> {
  const [{ FILES }, translation] = await Promise.all([
    import("./files.ts"),
    language === "en" ? undefined : TRANSLATIONS[language](),
  ]);
  const lessons =
    loaded.get(language) ??
    LESSON_NAMES.map((name) => ({ name, ...FILES[name], ...translation?.default[name] }) as Lesson);
  loaded.set(language, lessons);
  return lessons;
}

export function loadedLesson(name: LessonName | undefined, language: LanguageTag): Lesson | undefined {
  const lessons = loaded.get(language) ?? (language === "en" ? [OPENING] : []);
  return lessons.find((lesson) => lesson.name === name);
}

/** The lesson whose unchanged scenario this is, so that an embed can name it. An embed has no Plan page. */
export const lessonWith = (scenario: Scenario): Lesson | undefined =>
  [OPENING, ...[...loaded.values()].flat()].find((lesson) => lesson.scenario === scenario && !lesson.plan);

/** A lesson that is open stays in English until its translation has come. */
export function useLessonNamed(name: LessonName | undefined): Lesson | undefined {
  const { language } = useWords();
  const [, setLoaded] = useState<Lesson[]>();
  const lesson = loadedLesson(name, language);
  useEffect(() => {
    if (name && !lesson) loadLessons(language).then(setLoaded, () => {});
  }, [name, language]);
  return lesson ?? loadedLesson(name, "en");
}
