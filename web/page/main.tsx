import { render } from "preact";
import { EmbedButton } from "../embed/EmbedButton.tsx";
import { slots, takeStrayFiles, WorkspaceActions, WorkspaceMessages } from "../io/PageSlots.tsx";
import { Workspace, WorkspaceContext } from "../io/workspace.ts";
import { shownScript } from "../lab/lab.ts";
import { VIEWS } from "../lab/parts.ts";
import { openingScenario } from "../lessons/lessons.ts";
import { isBrowserTooOld } from "../ui/browsers.ts";
import { Page } from "./Page.tsx";
import { engine, headStart } from "./start.ts";

async function show(): Promise<void> {
  const linked = new URLSearchParams(location.hash.slice(1));
  const workspace = await Workspace.open(engine, openingScenario, slots);
  workspace.lab.view.value = VIEWS.find((view) => view === linked.get("view")) ?? "result";
  // A lesson replaces the scenario once the page is drawn.
  if (!linked.has("lesson") && !shownScript(workspace.lab.scenario.peek())) workspace.lab.rerun();
  takeStrayFiles(workspace);
  await headStart();
  render(
    <WorkspaceContext.Provider value={workspace}>
      <Page
        lab={workspace.lab}
        plans={workspace.plans}
        actions={
          <>
            <WorkspaceActions />
            <EmbedButton />
          </>
        }
      >
        <WorkspaceMessages />
      </Page>
    </WorkspaceContext.Provider>,
    document.body,
  );
}

// preflight.ts speaks to an older browser.
if (!isBrowserTooOld()) await show();
