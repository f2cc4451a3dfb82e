import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { lanes } from "../engine/lane";
import { useJob, useLatest } from "../engine/useJob";
import { BasisLine } from "../parts/Badge";
import { Choice, NotSmall, TextField } from "../parts/fields";
import { FailureView, JobStatus, JobView } from "../parts/JobView";
import { withPair } from "../store/workspace";
import type { PanelProps } from "./game";
import { Grid } from "./Grid";
import { gridOf, nameOf } from "./layout";
import { Solution } from "./Solution";
import { HELD_AT, MOST_FIELDS, useView, usualLength, type View } from "./view";

const SIZES = [
  [16, "Small"],
  [32, "Medium"],
  [64, "Large"],
] as const;

function Controls(props: PanelProps & { view: View | undefined }): JSX.Element {
  const { form, view, workspace, change } = props;
  const fields = view?.fields ?? [];
  const [across, down] = (view?.axes ?? []).map((index) => fields[index] ?? "");
  const options = fields.map((name) => [name, name] as const);
  const held = new Map(workspace.mapFixed);
  return (
    <div class="row">
      {form?.hasLength && (
        <TextField
          label="Length"
          size="short"
          value={workspace.mapLength}
          placeholder={String(usualLength(form.words))}
          onInput={(mapLength) => change({ mapLength })}
        />
      )}
      {across !== undefined && down !== undefined && (
        <>
          <Choice
            label="Across"
            value={across}
            options={options}
            onChange={(name) => change({ mapAcross: name, mapDown: name === down ? across : down })}
          />
          <Choice
            label="Down"
            value={down}
            options={options}
            onChange={(name) =>
              change({ mapDown: name, mapAcross: name === across ? down : across })
            }
          />
        </>
      )}
      {view?.held.map((name) => (
        <TextField
          key={name}
          label={`With ${name}`}
          size="short"
          value={held.get(name) ?? ""}
          placeholder={HELD_AT}
          onInput={(value) => change({ mapFixed: withPair(workspace.mapFixed, name, value) })}
        />
      ))}
      {across !== undefined && (
        <Choice
          label="Size"
          value={workspace.mapSide}
          options={SIZES}
          onChange={(mapSide) => change({ mapSide })}
        />
      )}
    </div>
  );
}

export function MapPanel(props: PanelProps): JSX.Element {
  const { game, workspace, change } = props;
  const { grundy, mapSide } = workspace;
  const { view, naming, isLengthWrong } = useView(game, workspace);
  const job = useJob(
    lanes.picture,
    game && view?.region
      ? { kind: "table", game: game.rules, grundy, length: view.length, region: view.region }
      : null,
  );
  const [chosen, choose] = useState<string>();
  const row =
    job.state === "done" && job.value.rows.find(({ given }) => given.join(" ") === chosen);

  return (
    <>
      <Controls {...props} view={useLatest(view, "")} />
      {isLengthWrong && <NotSmall what="The length" />}
      {view && !view.region && <NotSmall what="Each number that is held" />}
      {naming.state === "done" && !view && (
        <p class="muted">A map is drawn for positions of at most {MOST_FIELDS} numbers.</p>
      )}
      <JobStatus job={naming} />
      <JobView job={job} label="Map" isQuiet>
        {(table) =>
          view && (
            <>
              {table.rows.length > 0 ? (
                <>
                  <Grid
                    layout={gridOf(table.rows, view, mapSide)}
                    chosen={chosen}
                    choose={choose}
                  />
                  <p class="legend muted">
                    <span class="swatch lose" /> the player to move loses
                    <span class="swatch win" /> wins
                    {table.rows.some(({ outcome }) => outcome === "draw") && (
                      <>
                        <span class="swatch draw" /> draws
                      </>
                    )}
                  </p>
                </>
              ) : (
                !table.failure && <p class="muted">The rules allow none of these positions.</p>
              )}
              {table.isCut && <p class="muted">These are the first {table.rows.length}.</p>}
              {table.basis && <BasisLine basis={table.basis} proved="for these positions" />}
              <FailureView failure={table.failure} />
              {!row && <p class="muted">Choose a position to see its winning moves.</p>}
            </>
          )
        }
      </JobView>
      {row && view && (
        <div class="chosen">
          <div class="card-head">
            <h3 class="code">{nameOf(row, view)}</h3>
            <button type="button" onClick={() => change({ tab: "play", start: chosen })}>
              Play from here
            </button>
          </div>
          <Solution game={game} position={chosen} grundy={grundy} />
        </div>
      )}
    </>
  );
}
