// A game in progress: against the computer, or with both sides in view.

import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { lanes } from "../engine/lane";
import type { Player, Turn } from "../engine/protocol";
import { useJob, useLatest, valueOf } from "../engine/useJob";
import { Badge } from "../parts/Badge";
import { TextField } from "../parts/fields";
import { JobStatus } from "../parts/JobView";
import { Board } from "./Board";
import type { Game } from "./game";

interface Props {
  game: Game | undefined;
  start: string | undefined;
  computer: Player | null;
  /** Shows who wins at each step, and offers the best move as the next. */
  isStepping?: boolean;
}

function nameOf(player: Player, computer: Player | null): string {
  if (computer === null) return `The ${player} player`;
  return player === computer ? "The computer" : "You";
}

function statusOf(
  { mover, best, outcome, score, finalScore }: Turn,
  computer: Player | null,
): string {
  const name = nameOf(mover, computer);
  if (best) {
    const soFar = score === null ? "" : ` The score so far is ${score}.`;
    return (name === "You" ? "Your move." : `${name} is to move.`) + soFar;
  }
  const over = `The game is over${finalScore === null ? "" : `, with a score of ${finalScore}`}.`;
  if (outcome === "draw") return `${over} It is a draw.`;
  const other = mover === "first" ? "second" : "first";
  const winner = outcome === "win" ? name : nameOf(other, computer);
  return `${over} ${winner} ${winner === "You" ? "win" : "wins"}.`;
}

function Hint({ turn }: { turn: Turn }): JSX.Element {
  const { outcome, finalScore, best, bestWins, basis } = turn;
  const move = <code>{best?.typed}</code>;
  return (
    <p class="basis">
      <Badge of={basis} />
      {finalScore !== null ? (
        <span>
          {move} is best, for a final score of {finalScore}.
        </span>
      ) : outcome === "draw" ? (
        <span>{move} draws, and no move wins.</span>
      ) : outcome === "lose" ? (
        <span>Every move loses. {move} leaves the most to play.</span>
      ) : bestWins ? (
        <span>{move} wins.</span>
      ) : (
        <span>Some move wins, but it was not found in the time allowed.</span>
      )}
    </p>
  );
}

function MoveForm(props: { forms: string[]; play: (typed: string) => void }): JSX.Element {
  const [typed, setTyped] = useState("");
  function onSubmit(event: Event): void {
    event.preventDefault();
    if (typed.trim()) props.play(typed);
  }
  return (
    <form class="row" onSubmit={onSubmit}>
      <TextField
        label="Or type a move"
        size="wide"
        value={typed}
        placeholder={props.forms.slice(0, 4).join("  ·  ")}
        onInput={setTyped}
      />
      <button type="submit">Play it</button>
    </form>
  );
}

export function Match({ game, start, computer, isStepping }: Props): JSX.Element {
  const scope = JSON.stringify([game?.rules, start, computer]);
  const [line, setLine] = useState({ scope, moves: [] as string[] });
  const moves = line.scope === scope ? line.moves : [];
  const job = useJob(
    lanes.questions,
    game && start !== undefined ? { kind: "play", game: game.rules, start, moves, computer } : null,
  );
  // The board stays while the computer thinks.
  const turn = useLatest(valueOf(job), scope);
  const [hinted, setHinted] = useState<Turn>();
  if (!game || !turn) return <JobStatus job={job} />;

  const played = turn.played.map(({ typed }) => typed);
  const goTo = (next: string[]): void => setLine({ scope, moves: next });
  const play = (typed: string): void => goTo([...played, typed]);
  const lastOwn = turn.played.findLastIndex(({ by }) => by !== computer);

  return (
    <div class="match" role="group" aria-label="Match" data-state={job.state}>
      <div aria-live="polite">
        <p class="verdict">{statusOf(turn, computer)}</p>
        {turn.tested && (
          <p class="basis">
            <Badge of="conjectured" /> <span>The strategy is a guess: its rule {turn.tested}.</span>
          </p>
        )}
        {turn.best && (isStepping || hinted === turn) && <Hint turn={turn} />}
        {turn.refusal && <p class="failure error">That move is illegal: {turn.refusal}</p>}
      </div>
      <Board turn={turn} play={play} />
      {turn.best && <MoveForm forms={game.moveForms} play={play} />}
      <p class="row">
        <button
          type="button"
          class="primary"
          aria-disabled={!turn.best}
          onClick={() => turn.best && (isStepping ? play(turn.best.typed) : setHinted(turn))}
        >
          {isStepping ? "Next move" : "Hint"}
        </button>
        <button
          type="button"
          aria-disabled={lastOwn < 0}
          onClick={() => goTo(played.slice(0, Math.max(lastOwn, 0)))}
        >
          Undo
        </button>
        <button type="button" aria-disabled={lastOwn < 0} onClick={() => goTo([])}>
          Start again
        </button>
      </p>
      <JobStatus job={job} />
      <div role="log" aria-label="Moves so far">
        <ol class="history">
          {turn.played.map(({ typed, leaves, by }) => (
            <li>
              {nameOf(by, computer)}: <code>{typed}</code>{" "}
              <span class="muted">leaves {leaves}</span>
            </li>
          ))}
        </ol>
      </div>
    </div>
  );
}
