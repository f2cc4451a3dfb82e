// A position to point at. Choosing piles or letters narrows the legal moves, down to one.

import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import type { LegalMove, Turn, Variable } from "../engine/protocol";

const MOST_STONES = 24;
const MOST_MOVES_SHOWN = 48;

interface Props {
  turn: Turn;
  play: (typed: string) => void;
}

function touches(move: LegalMove, id: string): boolean {
  return move.touched.some(({ cell }) => cell.join() === id);
}

/** The move that leaves so many on a pile and changes least else, if there is only one. */
function moveLeaving(legal: LegalMove[], id: string, left: number): LegalMove | undefined {
  const leaving = legal.filter(({ touched }) =>
    touched.some(({ cell, becomes }) => cell.join() === id && becomes === String(left)),
  );
  const [first, second] = leaving.sort((a, b) => a.touched.length - b.touched.length);
  return first?.touched.length === second?.touched.length ? undefined : first;
}

interface PileProps extends Props {
  id: string;
  variable: Variable;
  index: number;
  isChosen: boolean;
  choose: () => void;
}

/** The stones are a short cut for the pointer. The keyboard has the pile and the list of moves. */
function Pile({ turn, play, id, variable, index, isChosen, choose }: PileProps): JSX.Element {
  const value = variable.cells[index] ?? "";
  const name = variable.isArray ? `${variable.name}[${index}]` : variable.name;
  const isLive = turn.legal.some((move) => touches(move, id));
  const count = variable.isWord || Number(value) > MOST_STONES ? 0 : Number(value);
  const stones = Array.from({ length: count }, (_, left) => moveLeaving(turn.legal, id, left));
  return (
    <div class={`pile ${variable.isWord ? "letter" : ""} ${isLive ? "live" : ""}`}>
      <div class="stones" aria-hidden="true">
        {stones.map((move) => (
          <span
            class={move ? "stone playable" : "stone"}
            title={move?.typed}
            onClick={() => (move ? play(move.typed) : isLive && choose())}
          />
        ))}
      </div>
      <button
        type="button"
        aria-label={`${name} = ${value}`}
        aria-pressed={isChosen}
        disabled={!isLive}
        onClick={choose}
      >
        <small>{name}</small> <b>{value}</b>
      </button>
    </div>
  );
}

export function Board({ turn, play: playMove }: Props): JSX.Element {
  const [choice, setChoice] = useState({ turn, ids: [] as string[] });
  const chosen = choice.turn === turn ? choice.ids : [];
  const through = (ids: string[]): LegalMove[] =>
    turn.legal.filter((move) => ids.every((id) => touches(move, id)));
  const offered = through(chosen);
  const board = useRef<HTMLDivElement>(null);

  /** The button that was pressed may not outlive the move, and the focus must go somewhere. */
  function play(typed: string): void {
    board.current?.focus({ preventScroll: true });
    playMove(typed);
  }

  function choose(id: string): void {
    if (chosen.includes(id)) return setChoice({ turn, ids: chosen.filter((it) => it !== id) });
    const ids = through([...chosen, id]).length > 0 ? [...chosen, id] : [id];
    const [only, ...others] = through(ids);
    if (only && others.length === 0 && turn.areAllListed) play(only.typed);
    else setChoice({ turn, ids });
  }

  function piles(variable: Variable, part: number, row: number): JSX.Element[] {
    return variable.cells.map((_, index) => {
      const id = [part, row, index].join();
      const props = { turn, play, id, variable, index, isChosen: chosen.includes(id) };
      return <Pile {...props} choose={() => choose(id)} />;
    });
  }

  return (
    <>
      <div
        class="board"
        role="group"
        aria-label={turn.shown || "No parts"}
        tabIndex={-1}
        ref={board}
      >
        {turn.parts?.map((variables, part) => (
          <div class="part">
            {variables.map((variable, row) => (
              <div class="variable">
                {variable.cells.length > 0 ? (
                  piles(variable, part, row)
                ) : (
                  <span class="muted">{variable.name} is empty</span>
                )}
              </div>
            ))}
          </div>
        )) ?? <p class="code">{turn.shown}</p>}
      </div>
      <div class="legal" role="group" aria-label="Legal moves">
        {offered.slice(0, MOST_MOVES_SHOWN).map(({ typed, leaves }) => (
          <button type="button" class="code" title={`leaves ${leaves}`} onClick={() => play(typed)}>
            {typed}
          </button>
        ))}
        {(offered.length > MOST_MOVES_SHOWN || !turn.areAllListed) && (
          <span class="muted">and more: choose a pile, or type one</span>
        )}
      </div>
    </>
  );
}
