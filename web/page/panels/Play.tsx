import type { JSX } from "preact";
import { lanes } from "../engine/lane";
import { useJob, valueOf } from "../engine/useJob";
import { Choice, filled, TextField } from "../parts/fields";
import { JobStatus } from "../parts/JobView";
import type { PanelProps } from "./game";
import { Match } from "./Match";

const OPPONENTS = [
  ["second", "You move first"],
  ["first", "The computer moves first"],
  ["none", "You play both sides"],
] as const;

export function Play({ game, workspace, change }: PanelProps): JSX.Element {
  const { opponent } = workspace;
  const typed = filled(workspace.start);
  const example = useJob(
    lanes.questions,
    game && !typed ? { kind: "example", game: game.rules } : null,
  );
  const start = typed ?? valueOf(example) ?? undefined;
  return (
    <>
      <div class="row">
        <TextField
          label="Start from"
          size="wide"
          value={workspace.start}
          placeholder={valueOf(example) ?? ""}
          onInput={(text) => change({ start: text })}
        />
        <Choice
          label="Players"
          value={opponent}
          options={OPPONENTS}
          onChange={(chosen) => change({ opponent: chosen })}
        />
      </div>
      <JobStatus job={example} />
      {valueOf(example) === null && <p class="muted">Type a position to start from.</p>}
      <Match game={game} start={start} computer={opponent === "none" ? null : opponent} />
    </>
  );
}
