// The games that come with the site: the repository's own files, read when it is built.

import fivePileRules from "../../../examples/five-pile.game?raw";
import fivePileInput from "../../../examples/input/five-pile.txt?raw";
import sandInput from "../../../examples/input/sand.txt?raw";
import sandRules from "../../../examples/sand.game?raw";
import { newWorkspace, type Workspace } from "./workspace";

export interface Shelf {
  title: string;
  games: Workspace[];
}

export const fivePile = newWorkspace({
  name: "five-pile",
  text: fivePileRules,
  position: "47 42 0 42 47",
  input: fivePileInput,
});

/** What a first visit shows. Its claim is the published editorial's. */
export const opening = newWorkspace({
  name: "sand",
  text: sandRules,
  position: "1e18 262144",
  claim: "n <= k or n % 2 == 1 or k >= 2",
  claimWhere: "n >= 1 and k >= 1",
  input: sandInput,
});

export const blank = newWorkspace({
  text: "# Take one, three or four stones.\nstate n\nmove take(x in {1, 3, 4}) { n -= x }\n",
});

function shelf(title: string, files: Record<string, string>): Shelf {
  const games = Object.entries(files).map(([path, text]) =>
    newWorkspace({ name: path.replace(/^.*\/|\.game$/g, ""), text }),
  );
  return {
    title,
    games: games.filter(({ name }) => ![fivePile.name, opening.name].includes(name)),
  };
}

export const shelves: Shelf[] = [
  { title: "The two original problems", games: [fivePile, opening] },
  shelf(
    "Contest problems",
    import.meta.glob("../../../tests/problems/*.game", {
      query: "?raw",
      import: "default",
      eager: true,
    }),
  ),
  shelf(
    "Built-in games",
    import.meta.glob("../../../games/*.game", { query: "?raw", import: "default", eager: true }),
  ),
  shelf(
    "From the manual",
    import.meta.glob("../../../examples/*.game", { query: "?raw", import: "default", eager: true }),
  ),
];

/** The first comment of some rules. */
export function summaryOf(text: string): string {
  return /#(.{0,200})/.exec(text)?.[1]?.trim() ?? "";
}
