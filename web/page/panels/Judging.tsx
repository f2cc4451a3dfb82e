import type { JSX } from "preact";
import { lanes } from "../engine/lane";
import { TYPING_MILLISECONDS, useJob } from "../engine/useJob";
import { BasisLine } from "../parts/Badge";
import { CopyButton } from "../parts/CopyButton";
import { FailureView, JobView, Warnings } from "../parts/JobView";
import { fivePile } from "../store/gallery";
import type { PanelProps } from "./game";

/** Laying out more than this would hold up the page. */
const LONGEST_SHOWN = 20_000;

export function Judging({ game, workspace, change }: PanelProps): JSX.Element {
  const { input } = workspace;
  const kind = workspace.text === fivePile.text ? "judgeFivePile" : "judge";
  const job = useJob(
    lanes.questions,
    game && /\S/.test(input) ? { kind, game: game.rules, input } : null,
    TYPING_MILLISECONDS,
  );

  /** A whole test file goes into the input without the browser's laying it out first. */
  function onPaste(event: ClipboardEvent): void {
    const pasted = event.clipboardData?.getData("text") ?? "";
    if (pasted.length <= LONGEST_SHOWN) return;
    event.preventDefault();
    const { selectionStart, selectionEnd } = event.currentTarget as HTMLTextAreaElement;
    change({ input: input.slice(0, selectionStart) + pasted + input.slice(selectionEnd) });
  }

  return (
    <>
      {input.length > LONGEST_SHOWN ? (
        <p class="row">
          <span>The input has {input.length} characters, too many to show.</span>
          <button type="button" onClick={() => change({ input: "" })}>
            Clear it
          </button>
        </p>
      ) : (
        <label class="field wide">
          <span>Input, as the judge gives it</span>
          <textarea
            class="code"
            rows={7}
            wrap="off"
            spellcheck={false}
            value={input}
            onPaste={onPaste}
            onInput={(event) => change({ input: event.currentTarget.value })}
          />
        </label>
      )}
      <JobView job={job} label="Output" isQuiet>
        {({ output, basis, warnings, failure }) => (
          <>
            {output && (
              <>
                <pre class="listing" tabIndex={0}>
                  {output.length > LONGEST_SHOWN ? `${output.slice(0, LONGEST_SHOWN)} …` : output}
                </pre>
                {basis && <BasisLine basis={basis} proved="for these cases" />}
                <p class="row">
                  <CopyButton text={output} label="Copy output" />
                </p>
              </>
            )}
            <Warnings warnings={warnings} />
            <FailureView failure={failure} />
          </>
        )}
      </JobView>
    </>
  );
}
