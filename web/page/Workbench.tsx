// One open game: its rules and their rule on one side, and what can be done with it on the other.

import type { JSX } from "preact";
import { Editor } from "./editor/Editor";
import { lanes } from "./engine/lane";
import { TYPING_MILLISECONDS, useJob, useLatest, valueOf } from "./engine/useJob";
import { Ask } from "./panels/Ask";
import { gameOf, lengthIn, type Game } from "./panels/game";
import { MapPanel } from "./panels/MapPanel";
import { Play } from "./panels/Play";
import { Rule } from "./panels/Rule";
import { Settings } from "./panels/Settings";
import { TakeAway } from "./panels/TakeAway";
import { JobStatus } from "./parts/JobView";
import { Tabs } from "./parts/Tabs";
import type { Change, Workspace } from "./store/workspace";

const TABS = [
  ["map", "Map"],
  ["ask", "Ask"],
  ["play", "Play"],
  ["take", "Take away"],
] as const;

interface Props {
  workspace: Workspace;
  change: Change;
}

export function Workbench({ workspace, change }: Props): JSX.Element {
  const { text, seconds, grundy } = workspace;
  const reading = useJob(
    lanes.reading,
    { kind: "describe", game: { text, settings: [], seconds } },
    TYPING_MILLISECONDS,
  );
  const description = valueOf(reading);
  const game = description && gameOf(workspace, description);
  // The form's fields stay put while the rules are half typed.
  const form = useLatest(description, "");
  const { length, isWrong } = lengthIn(workspace.ruleLength, form);
  const proving = useJob(
    lanes.rule,
    game && !isWrong ? { kind: "prove", game: game.rules, grundy, length } : null,
  );
  const isBroken = reading.state === "failed";

  function panel(tab: Workspace["tab"]): JSX.Element {
    const shown: Game | undefined = tab === workspace.tab ? game : undefined;
    const props = { game: shown, form, workspace, change };
    switch (tab) {
      case "map":
        return <MapPanel {...props} />;
      case "ask":
        return <Ask {...props} />;
      case "play":
        return <Play {...props} />;
      case "take":
        return <TakeAway {...props} proof={valueOf(proving)} />;
    }
  }

  return (
    <div class="workbench">
      <div class="column">
        <section class="card" aria-label="The game">
          <div class="card-head">
            <h2>Rules</h2>
            <input
              type="text"
              class="name"
              aria-label="Name"
              value={workspace.name}
              spellcheck={false}
              onInput={(event) => change({ name: event.currentTarget.value })}
            />
          </div>
          <Editor
            initial={text}
            onChange={(typed) => change({ text: typed })}
            error={isBroken ? reading.failure.spot : null}
          />
          <div class="reading" role="status">
            <JobStatus job={reading} />
          </div>
          <Settings form={form} workspace={workspace} change={change} />
        </section>
        <Rule game={game} grundy={grundy} length={length} proving={proving} isBroken={isBroken} />
      </div>
      <section class="card tools" aria-label="Tools">
        <Tabs
          label="Tools"
          kind="major"
          tabs={TABS}
          chosen={workspace.tab}
          onChoose={(tab) => change({ tab })}
        >
          {(tab) => (
            <>
              {panel(tab)}
              {isBroken && <p class="muted">Answers appear here once the rules can be read.</p>}
            </>
          )}
        </Tabs>
      </section>
    </div>
  );
}
