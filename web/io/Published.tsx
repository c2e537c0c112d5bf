import type { VNode } from "preact";
import { useMemo, useState } from "preact/hooks";
import type { Scenario } from "../engine/scenario.ts";
import { shownScript } from "../lab/lab.ts";
import { useQuery } from "../lab/useQuery.ts";
import { Check } from "../ui/choices.tsx";
import { fileStem } from "./exporting.ts";
import {
  type FormFile,
  findWorkbooks,
  formFiles,
  hasBlankForm,
  listContents,
  onScreen,
  outgoingFile,
} from "./publication.ts";
import { toScenarioFile } from "./scenario-file.ts";
import { useWorkspace } from "./workspace.ts";

interface Published {
  scenario: Scenario;
  file: File;
  /** Lists what goes out, and asks about what is out of sight. */
  contents: VNode;
}

/** The one source of what the Share and Embed dialogs hand out, so that it is always what they list. */
export function usePublished(): Published {
  const { lab, files } = useWorkspace();
  const whole = lab.scenario.value;
  const [withHidden, setWithHidden] = useState(false);
  const [ticked, setTicked] = useState<Record<string, boolean>>({});
  const offered = shownScript(whole) && !withHidden ? formFiles(whole, (ref) => files.get(ref)) : [];
  const isTaken = ({ name, isNamed }: FormFile): boolean => ticked[`file ${name}`] ?? isNamed;
  const { scenario, file, outgoing } = useMemo(() => {
    const scenario = withHidden ? whole : onScreen(whole, offered.filter(isTaken));
    const outgoing = files.of(scenario).map((loaded) => outgoingFile(loaded, scenario));
    return { scenario, outgoing, file: toScenarioFile({ scenario, files: outgoing }, fileStem(scenario)) };
  }, [whole, withHidden, ticked]);
  const workbooks = useQuery(() => findWorkbooks(outgoing), [outgoing]).value;
  const lines = listContents(scenario, (ref) => {
    const loaded = outgoing.find((other) => other.ref === ref);
    return loaded && { ...loaded, hasSheets: workbooks?.includes(ref) };
  });

  const hidden = shownScript(whole)
    ? !hasBlankForm(whole) && "the form’s tables and join"
    : whole.script && "the script";
  const contents = (
    <section class="share published">
      <h3>What goes out</h3>
      <ul aria-label="What goes out">
        {lines.map((line) => (
          <li key={line}>{line}</li>
        ))}
      </ul>
      {offered.map((file) => (
        <Check
          key={file.name}
          checked={isTaken(file)}
          onChange={(on) => setTicked({ ...ticked, [`file ${file.name}`]: on })}
        >
          Include <bdi>{file.name}</bdi> from the form, for the script to read
        </Check>
      ))}
      {hidden && (
        <Check checked={withHidden} onChange={setWithHidden}>
          Also include {hidden}, which you do not see now
        </Check>
      )}
    </section>
  );
  return { scenario, file, contents };
}
