import type { JSX } from "preact";
import { lanes } from "../engine/lane";
import { TYPING_MILLISECONDS, useJob } from "../engine/useJob";
import { BasisLine } from "../parts/Badge";
import { Choice, filled, NotSmall, TextField } from "../parts/fields";
import { JobView } from "../parts/JobView";
import { lengthIn, type PanelProps } from "./game";

const OUTCOMES = [
  [false, "Lost positions"],
  [true, "Won positions"],
] as const;

export function Counting({ game, form, workspace, change }: PanelProps): JSX.Element {
  const winning = workspace.countWinning;
  const { length, isWrong: isLengthWrong } = lengthIn(workspace.countLength, form);
  const region = { max: filled(workspace.countMax), condition: filled(workspace.countWhere) };
  const sum = filled(workspace.countSum);
  const job = useJob(
    lanes.questions,
    game && !isLengthWrong
      ? { kind: "count", game: game.rules, length, region, winning, sum }
      : null,
    TYPING_MILLISECONDS,
  );

  return (
    <>
      <div class="row">
        <Choice
          label="Count"
          value={winning}
          options={OUTCOMES}
          onChange={(countWinning) => change({ countWinning })}
        />
        <TextField
          label="With numbers up to"
          value={workspace.countMax}
          onInput={(countMax) => change({ countMax })}
        />
        {form?.hasLength && (
          <TextField
            label="Of length"
            size="short"
            value={workspace.countLength}
            onInput={(countLength) => change({ countLength })}
          />
        )}
      </div>
      <TextField
        label="Only those where"
        size="wide"
        placeholder="all of them"
        value={workspace.countWhere}
        onInput={(countWhere) => change({ countWhere })}
      />
      <TextField
        label="And add up"
        size="wide"
        placeholder="nothing"
        value={workspace.countSum}
        onInput={(countSum) => change({ countSum })}
      />
      {isLengthWrong && <NotSmall what="The length" />}
      <JobView job={job} label="Total">
        {(found) => (
          <>
            <p class="verdict">
              {found.count} {winning ? "won" : "lost"}{" "}
              {found.count === "1" ? "position" : "positions"}
              {found.sum !== null && `, with a sum of ${found.sum}`}
            </p>
            <BasisLine basis={found.basis} proved="for these positions" tested={found.tested} />
          </>
        )}
      </JobView>
    </>
  );
}
