import type { ComponentChildren, VNode } from "preact";
import type { Finding } from "../../engine/insights.ts";
import { PlainTable } from "../../grid/PlainTable.tsx";
import { classes } from "../../ui/format.ts";
import { Notice } from "../../ui/Notice.tsx";

interface FindingNoticeProps {
  finding: Omit<Finding, "fix" | "otherFixes">;
  overdue?: boolean;
  action?: ComponentChildren;
  /** Stands under the message. */
  children?: ComponentChildren;
}

export function FindingNotice({ finding, overdue, action, children }: FindingNoticeProps): VNode {
  const { id, severity, title, message, samples } = finding;
  return (
    <div class={classes("finding", overdue && "overdue")} data-finding={id}>
      <Notice tone={severity} action={action}>
        <span class="visually-hidden">{severity}: </span>
        <strong>{title}</strong>
        <p>{message}</p>
        {children}
        {samples && samples.rows.length > 0 && (
          <details>
            <summary>Sample rows{samples.side && ` of the ${samples.side} table`}</summary>
            <PlainTable label={`Sample rows: ${title}`} schema={samples.schema} rows={samples.rows} />
          </details>
        )}
      </Notice>
    </div>
  );
}
