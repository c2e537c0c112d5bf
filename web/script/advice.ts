/** What to do about a script's error. */
import type { Finding } from "../engine/insights.ts";
import type { ScriptError } from "../engine/scripts.ts";
import type { JobStep } from "../engine/steps.ts";

export type Advice = Pick<Finding, "title" | "message"> & { step?: JobStep };

/** The finding that explains each condition, if a step has it. */
const FINDINGS: Record<string, string> = {
  AMBIGUOUS_REFERENCE: "ambiguous-name",
  CAST_INVALID_INPUT: "cast-fails",
  COLUMN_ALREADY_EXISTS: "duplicate-columns",
  UNRESOLVED_USING_COLUMN_FOR_JOIN: "name-case",
};

const CURES: Record<string, Advice> = {
  AMBIGUOUS_REFERENCE: {
    title: "Say which column you mean",
    message:
      'Join with on="key" to keep one key column. Otherwise take the column from its DataFrame, as in left["key"], or rename it before the join.',
  },
  _LEGACY_ERROR_TEMP_1182: {
    title: "Give each side of a self-join an alias",
    message: 'Write df.alias("a").join(df.alias("b"), col("a.x") == col("b.y")), and use those names from then on.',
  },
  CAST_INVALID_INPUT: {
    title: "Cast the text yourself",
    message: "try_cast gives NULL for a value that does not fit. To compare as text, cast the other side to string.",
  },
  MISSING_ATTRIBUTES: {
    title: "A column of another DataFrame needs a join",
    message:
      "withColumn and select see only their own DataFrame. Join on a key or on a row number first. After a semi or anti join, the right side's columns are gone.",
  },
  UNSUPPORTED_JOIN_TYPE: {
    title: "Spark has no right semi or right anti join",
    message: "For those, swap the two DataFrames and use left_semi or left_anti. No join type has a space in its name.",
  },
  UNRESOLVED_USING_COLUMN_FOR_JOIN: {
    title: "A name in on must be in both DataFrames",
    message: "For keys with different names, join on a condition such as a.id == b.user_id.",
  },
};

/** Prefers a finding, which is measured on the script's own rows and sits on the step at fault. */
export function adviceFor(error: ScriptError, steps: JobStep[]): Advice[] {
  const [condition = ""] = error.condition.split(".");
  const cures = CURES[condition] ? [CURES[condition]] : [];
  const step = stepAtFault(error, steps);
  const finding = step?.findings.find(({ id }) => id === FINDINGS[condition]);
  if (!step || !finding) return cures;
  return [{ ...finding, step }, ...(finding.severity === "error" ? [] : cures)];
}

function stepAtFault({ condition }: ScriptError, steps: JobStep[]): JobStep | undefined {
  const wanted = FINDINGS[condition.split(".")[0] ?? ""];
  const [step, another] = steps.filter(({ findings }) => findings.some(({ id }) => id === wanted));
  // Only an error is tied to the failure. Of several joins with a mere warning, any could be at fault.
  const failing = steps.findLast(({ findings }) =>
    findings.some(({ id, severity }) => id === wanted && severity === "error"),
  );
  return failing ?? (another ? undefined : step);
}
