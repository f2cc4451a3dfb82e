import type { JSX } from "preact";
import { lanes } from "../engine/lane";
import type { Proof } from "../engine/protocol";
import { useJob } from "../engine/useJob";
import { Badge } from "../parts/Badge";
import { CopyButton } from "../parts/CopyButton";
import { download, downloadPng, imageUrl } from "../parts/download";
import { Choice } from "../parts/fields";
import { JobView, Warnings } from "../parts/JobView";
import type { PanelProps } from "./game";
import { useView } from "./view";

const LANGUAGES = [
  ["cpp", "C++17"],
  ["python", "Python 3"],
  ["rust", "Rust"],
] as const;
const EXTENSIONS = { cpp: "cpp", python: "py", rust: "rs" };
const PRINTED = [
  ["none", "Only the answer"],
  ["one", "A winning move too"],
  ["all", "Every winning move too"],
] as const;

function ProgramView({ game, workspace, change }: PanelProps): JSX.Element {
  const { name, grundy, language, printedMoves: moves } = workspace;
  const job = useJob(
    lanes.questions,
    game ? { kind: "emit", game: game.rules, grundy, language, moves } : null,
  );
  return (
    <>
      <div class="row">
        <Choice
          label="Program in"
          value={language}
          options={LANGUAGES}
          onChange={(chosen) => change({ language: chosen })}
        />
        <Choice
          label="That prints"
          value={moves}
          options={PRINTED}
          onChange={(printedMoves) => change({ printedMoves })}
        />
      </div>
      <JobView job={job} label="Program" isQuiet>
        {({ source, basis, warnings }) => (
          <>
            <Warnings warnings={warnings} />
            <pre class="listing" tabIndex={0}>
              {source}
            </pre>
            <p class="row">
              <Badge of={basis} />
              <button
                type="button"
                onClick={() => download(`${name}.${EXTENSIONS[language]}`, source)}
              >
                Download program
              </button>
              <CopyButton text={source} label="Copy program" />
            </p>
          </>
        )}
      </JobView>
    </>
  );
}

function PictureView({ game, workspace }: PanelProps): JSX.Element {
  const { name, grundy } = workspace;
  const { view } = useView(game, workspace);
  const region = view?.axes.length ? view.region : undefined;
  const job = useJob(
    lanes.picture,
    game && region
      ? { kind: "plot", game: { ...game.rules, name }, grundy, length: view?.length, region }
      : null,
  );
  return (
    <JobView job={job} label="Picture" isQuiet>
      {(svg) => (
        <div class="file">
          <img src={imageUrl(svg)} alt="The positions that the map shows" />
          <p class="row">
            <button type="button" onClick={() => downloadPng(`${name}.png`, svg)}>
              Download PNG
            </button>
            <button type="button" onClick={() => download(`${name}.svg`, svg)}>
              Download SVG
            </button>
          </p>
        </div>
      )}
    </JobView>
  );
}

export function TakeAway(props: PanelProps & { proof: Proof | undefined }): JSX.Element {
  const { name, text } = props.workspace;
  const certificate = props.proof?.certificate;
  return (
    <>
      <ProgramView {...props} />
      <div class="chosen">
        <h3>Files</h3>
        <div class="file">
          <p class="muted">
            The rules as they are written
            {props.game?.rules.settings.length ? ", without the parameters that you have set" : ""}.
          </p>
          <button type="button" onClick={() => download(`${name}.game`, text)}>
            Download rules
          </button>
        </div>
        <div class="file">
          <p class="muted">
            The certificate of a proved rule, which <code>nimwit verify</code> checks.
          </p>
          <button
            type="button"
            disabled={!certificate}
            onClick={() => certificate && download(`${name}.json`, certificate)}
          >
            Download certificate
          </button>
        </div>
        <PictureView {...props} />
      </div>
    </>
  );
}
