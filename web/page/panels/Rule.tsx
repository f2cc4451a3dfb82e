import type { JSX } from "preact";
import { lanes } from "../engine/lane";
import type { Proof } from "../engine/protocol";
import { useJob, valueOf, type Job } from "../engine/useJob";
import { Badge, BasisLine } from "../parts/Badge";
import { Hints, JobStatus, JobView } from "../parts/JobView";
import type { Game } from "./game";

interface Props {
  game: Game | undefined;
  grundy: boolean;
  length: number | undefined;
  proving: Job<Proof>;
  isBroken: boolean;
}

function extentOf(proof: Proof, length: number | undefined): string {
  const { proved_where: provedWhere, proved_from_length: from } = proof;
  const least = Number(from) > 0 ? ` of length ${from ?? ""} or more` : "";
  const lengths = length === undefined ? least : ` of length ${length}`;
  return `for every position${lengths}${provedWhere ? ` where ${provedWhere}` : ""}`;
}

/** A formula has a basis of its own: an automaton may be proved and its formula only guessed. */
function Finding(props: Pick<Props, "grundy" | "length"> & { proof: Proof }): JSX.Element {
  const { basis, formula, formula_basis: formulaBasis, tested, report, hints } = props.proof;
  const extent = extentOf(props.proof, props.length);
  return (
    <>
      {basis === null && (
        <p class="basis">
          <Badge of="unsettled" /> <span>No rule was found. Small positions can be searched.</span>
        </p>
      )}
      {basis !== null && basis !== formulaBasis && (
        <>
          <p>There is a rule, and answers come from it.</p>
          <BasisLine basis={basis} proved={extent} tested={tested} />
        </>
      )}
      {formula !== null && formulaBasis !== null && (
        <>
          <p>
            {basis === formulaBasis ? "The " : "In short, it seems that the "}
            {props.grundy ? "Grundy value is" : "player to move wins exactly when"}
          </p>
          <pre class={`formula ${formulaBasis}`}>{formula}</pre>
          <BasisLine basis={formulaBasis} proved={extent} tested={tested} />
        </>
      )}
      <details open={formula === null}>
        <summary>What it rests on</summary>
        <pre class="report">{report}</pre>
      </details>
      <Hints hints={hints} />
    </>
  );
}

export function Rule({ game, grundy, length, proving, isBroken }: Props): JSX.Element {
  const isWanted = game && !grundy && valueOf(proving)?.basis;
  const advising = useJob(
    lanes.rule,
    isWanted ? { kind: "advise", game: game.rules, length } : null,
  );
  const advice = valueOf(advising);
  return (
    <section class="card rule" aria-label="The rule">
      <h2>{grundy ? "Grundy values" : "Who wins"}</h2>
      {isBroken && <p class="muted">The rules have an error, so there is nothing to say yet.</p>}
      <JobView job={proving} label="Rule">
        {(proof) => <Finding proof={proof} grundy={grundy} length={length} />}
      </JobView>
      {advice && (
        <div class="advice" role="group" aria-label="How to win">
          <p class="basis">
            <span>To win, make any legal move that meets this</span> <Badge of={advice.basis} />
          </p>
          <pre class={`formula small ${advice.basis}`}>{advice.formula}</pre>
        </div>
      )}
      {advising.state !== "failed" && <JobStatus job={advising} />}
    </section>
  );
}
