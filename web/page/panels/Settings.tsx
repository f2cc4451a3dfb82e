import type { JSX } from "preact";
import { Choice, NotSmall, TextField } from "../parts/fields";
import { SECONDS, withPair } from "../store/workspace";
import { lengthIn, type PanelProps } from "./game";

const MOST_PARAMETERS_SHOWN = 50;
const QUESTIONS = [
  [false, "Who wins"],
  [true, "Grundy values"],
] as const;

export function Settings({ form, workspace, change }: Omit<PanelProps, "game">): JSX.Element {
  const values = new Map(workspace.settings);
  return (
    <div class="settings row">
      {form?.parameters.slice(0, MOST_PARAMETERS_SHOWN).map(({ name, written }) => (
        <TextField
          key={name}
          label={`Parameter ${name}`}
          value={values.get(name) ?? ""}
          placeholder={written}
          onInput={(value) => change({ settings: withPair(workspace.settings, name, value) })}
        />
      ))}
      <Choice
        label="Find"
        value={workspace.grundy}
        options={QUESTIONS}
        onChange={(grundy) => change({ grundy })}
      />
      {form?.hasLength && (
        <TextField
          label="For length"
          size="short"
          placeholder="any"
          value={workspace.ruleLength}
          onInput={(ruleLength) => change({ ruleLength })}
        />
      )}
      <Choice
        label="Time for each question"
        value={workspace.seconds}
        options={SECONDS.map((seconds) => [seconds, `${seconds} seconds`] as const)}
        onChange={(seconds) => change({ seconds })}
      />
      {lengthIn(workspace.ruleLength, form).isWrong && <NotSmall what="The length" />}
    </div>
  );
}
