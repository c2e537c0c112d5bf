import type { VNode } from "preact";
import type { ScriptFinding } from "../engine/scripts.ts";
import { CopyButton } from "../ui/Button.tsx";

interface SuggestionProps {
  suggestion: NonNullable<ScriptFinding["suggestion"]>;
  /** That of the join. */
  line: number;
}

/** What to change in the script, with the code for it where one line can say it. */
export function Suggestion({ suggestion: { label, code, removesLine }, line }: SuggestionProps): VNode {
  return (
    <div class="suggestion">
      <p>
        <strong>{label}.</strong>{" "}
        {code &&
          `Change the join of line ${line}${removesLine ? `, and remove the filter of line ${removesLine}` : ""}:`}
      </p>
      {code && (
        <div class="suggested-code">
          <code>{code}</code>
          <CopyButton text={code} look="outline" />
        </div>
      )}
    </div>
  );
}
