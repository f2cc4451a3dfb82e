import type { Description, Rules } from "../engine/protocol";
import { smallNumber } from "../parts/fields";
import type { Change, Workspace } from "../store/workspace";

/** Rules that the library has read. */
export interface Game extends Description {
  rules: Rules;
}

export interface PanelProps {
  /** Missing while the panel is hidden or the rules are unread, and then it asks nothing. */
  game: Game | undefined;
  /** The last rules that could be read, which say what fields to offer. */
  form: Description | undefined;
  workspace: Workspace;
  change: Change;
}

/** A setting outlives the edit that removes its parameter, and is then passed over. */
export function gameOf(workspace: Workspace, description: Description): Game {
  const { text, seconds } = workspace;
  const settings = workspace.settings.filter(
    ([name, value]) => value.trim() && description.parameters.some((it) => it.name === name),
  );
  return { ...description, rules: { text, settings, seconds } };
}

/** What a field says of the length of the `p[]` array: nothing, if it is blank or there is none. */
export function lengthIn(
  field: string,
  form: Description | undefined,
): { length: number | undefined; isWrong: boolean } {
  const typed = form?.hasLength ? field.trim() : "";
  const length = smallNumber(typed);
  return { length, isWrong: typed !== "" && length === undefined };
}
