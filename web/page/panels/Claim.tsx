import type { JSX } from "preact";
import { lanes } from "../engine/lane";
import { TYPING_MILLISECONDS, useJob, valueOf } from "../engine/useJob";
import { Badge } from "../parts/Badge";
import { Choice, filled, NotSmall, TextField } from "../parts/fields";
import { JobView } from "../parts/JobView";
import { lengthIn, type PanelProps } from "./game";
import { Match } from "./Match";

export function Claim({ game, form, workspace, change }: PanelProps): JSX.Element {
  const isMove = workspace.claimIsMove;
  const grundy = workspace.grundy && !isMove;
  const claim = filled(workspace.claim);
  const { length, isWrong: isLengthWrong } = lengthIn(workspace.claimLength, form);
  const region = { condition: filled(workspace.claimWhere) };
  const job = useJob(
    lanes.questions,
    game && claim && !isLengthWrong
      ? { kind: "check", game: game.rules, grundy, length, claim, isMove, region }
      : null,
    TYPING_MILLISECONDS,
  );
  const counterexample = valueOf(job)?.counterexample?.join(" ") ?? null;
  const aboutPositions = workspace.grundy ? "The Grundy value is" : "The player to move wins when";

  return (
    <>
      <div class="row">
        <Choice
          label="Claim that"
          value={isMove}
          options={[
            [false, aboutPositions],
            [true, "A legal move wins if"],
          ]}
          onChange={(claimIsMove) => change({ claimIsMove })}
        />
        {form?.hasLength && (
          <TextField
            label="At length"
            size="short"
            placeholder="any"
            value={workspace.claimLength}
            onInput={(claimLength) => change({ claimLength })}
          />
        )}
      </div>
      <TextField
        label="Formula"
        size="wide"
        placeholder={isMove ? "take: x == n % 4" : grundy ? "n % 4" : "n % 4 != 0"}
        value={workspace.claim}
        onInput={(typed) => change({ claim: typed })}
      />
      <TextField
        label="Only where"
        size="wide"
        placeholder="everywhere"
        value={workspace.claimWhere}
        onInput={(claimWhere) => change({ claimWhere })}
      />
      {isLengthWrong && <NotSmall what="The length" />}
      <JobView job={job} label="Verdict">
        {({ verdict, report }) => (
          <>
            <p>
              <Badge of={verdict} />
            </p>
            <pre class="report">{report}</pre>
          </>
        )}
      </JobView>
      {counterexample !== null && (
        <div class="chosen">
          <h3>Step through the counterexample</h3>
          <Match game={game} start={counterexample} computer={null} isStepping />
        </div>
      )}
    </>
  );
}
