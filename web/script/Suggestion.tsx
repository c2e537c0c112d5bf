import type { VNode } from "preact";
import type { ScriptFinding } from "../engine/scripts.ts";
import { CopyButton } from "../ui/Button.tsx";

/** Where a line of code may break, besides its spaces. */
const BEFORE_METHOD = /(?<!\bF)(?=\.\w+\()/;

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
          <code>{code.split(BEFORE_METHOD).flatMap((piece, index) => [index > 0 && <wbr key={index} />, piece])}</code>
          <CopyButton text={code} look="outline" />
        </div>
      )}
    </div>
  );
}
