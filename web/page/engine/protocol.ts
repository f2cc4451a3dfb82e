// What the page asks of the library, and what comes back. `web/src` is the other side.
// The library's own results have the fields of the command line's JSON.
// A number of a game is a string, since JavaScript rounds above 2^53.

export type Basis = "proved" | "searched" | "conjectured";
export type Outcome = "win" | "lose" | "draw";
export type Player = "first" | "second";
export type Language = "cpp" | "python" | "rust";
export type PrintedMoves = "none" | "one" | "all";

export interface Rules {
  /** For a picture's title. */
  name?: string;
  text: string;
  settings: [string, string][];
  seconds: number;
}

export interface Region {
  max?: string;
  condition?: string;
}

/** Lines and columns count code points, from 1. */
export interface Spot {
  line: number;
  column: number;
  length: number;
  cause: string;
}

export interface Failure {
  /** The question is a fair one, and the budget or the methods fell short. */
  isUnsettled: boolean;
  message: string;
  hints: string[];
  spot: Spot | null;
}

export interface Description {
  parameters: { name: string; written: string }[];
  hasLength: boolean;
  words: string[];
  moveForms: string[];
}

export interface Proof {
  basis: Basis | null;
  formula: string | null;
  formula_basis: Basis | null;
  proved_where: string | null;
  proved_from_length: string | null;
  tested: string | null;
  report: string;
  hints: string[];
  certificate: string | null;
}

export interface Row {
  given: string[];
  outcome: Outcome;
  grundy: string | null;
  score?: string;
}

export interface Table {
  rows: Row[];
  basis: Basis | null;
  isCut: boolean;
  failure: Failure | null;
}

export interface Move {
  typed: string;
  leaves: string;
}

export interface Answer {
  outcome: Outcome;
  grundy: string | null;
  score?: string;
  basis: Basis;
  tested?: string;
  proved_where?: string;
  move_count: string | null;
  moves: Move[];
  failure: Failure | null;
}

export interface Check {
  verdict: "proved" | "refuted" | "tested";
  counterexample: string[] | null;
  report: string;
}

export interface Count {
  count: string;
  sum: string | null;
  basis: Basis;
  tested: string | null;
}

export interface Judged {
  output: string;
  basis: Basis | null;
  warnings: string[];
  failure: Failure | null;
}

export interface Program {
  source: string;
  basis: Basis;
  warnings: string[];
}

export interface Variable {
  name: string;
  isArray: boolean;
  isWord: boolean;
  cells: string[];
}

export interface LegalMove extends Move {
  /** A cell is its part, its variable and its index. */
  touched: { cell: [number, number, number]; becomes: string | null }[];
}

export interface Turn {
  played: (Move & { by: Player })[];
  /** Why the move after those was not made. */
  refusal: string | null;
  shown: string;
  /** Null when the position is shown as text. */
  parts: Variable[][] | null;
  /** The first player is the one who began the match. */
  mover: Player;
  outcome: Outcome;
  /** The score so far, and at the end of perfect play. Null in a game without scores. */
  score: string | null;
  finalScore: string | null;
  basis: Basis;
  tested: string | null;
  /** Null when the game is over. */
  best: Move | null;
  bestWins: boolean;
  legal: LegalMove[];
  areAllListed: boolean;
}

/** Each kind of request, with its own fields and its reply. */
interface Kinds {
  describe: [unknown, Description];
  fields: [unknown, string[]];
  prove: [unknown, Proof];
  advise: [unknown, { formula: string; basis: Basis } | null];
  table: [{ region: Region }, Table];
  plot: [{ region: Region }, string];
  solve: [{ position: string; mostMoves: number }, Answer];
  check: [{ claim: string; isMove: boolean; region: Region }, Check];
  count: [{ region: Region; winning: boolean; sum?: string }, Count];
  judge: [{ input: string }, Judged];
  judgeFivePile: [{ input: string }, Judged];
  emit: [{ language: Language; moves: PrintedMoves }, Program];
  example: [unknown, string | null];
  play: [{ start: string; moves: string[]; computer: Player | null }, Turn];
}

export type Kind = keyof Kinds;
export type Request<K extends Kind> = {
  kind: K;
  game: Rules;
  length?: number;
  grundy?: boolean;
} & Kinds[K][0];
export type Value<K extends Kind> = Kinds[K][1];
export type Reply<T> = { value: T } | { failure: Failure };

/** A worker gets the compiled library with each task: a request in JSON, or nothing. */
export interface ToWorker {
  module: WebAssembly.Module;
  task: string;
}

export type FromWorker =
  | { progress: string }
  | { reply: Reply<unknown>; bytes: number }
  /** After this the worker is of no more use. */
  | { crash: Failure };

export function plainFailure(message: string, isUnsettled = false): Failure {
  return { isUnsettled, message, hints: [], spot: null };
}
