import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { Dialog } from "../parts/Dialog";
import { TextField } from "../parts/fields";
import { deleteDraft, listDrafts, type Draft } from "../store/drafts";
import { blank, shelves, summaryOf } from "../store/gallery";
import { stampOf, type Document } from "../store/session";
import type { Workspace } from "../store/workspace";

interface Props {
  /** The draft that is open, which cannot be deleted from under the editor. */
  openId: string | undefined;
  onOpen: (document: Document) => void;
  onClose: () => void;
}

function Entry(props: { game: Workspace; note?: string; onClick: () => void }): JSX.Element {
  return (
    <button type="button" class="entry" onClick={props.onClick}>
      <b>{props.game.name || "untitled"}</b>
      <span class="muted">{props.note ?? summaryOf(props.game.text)}</span>
    </button>
  );
}

export function Gallery({ openId, onOpen, onClose }: Props): JSX.Element {
  const [query, setQuery] = useState("");
  const [drafts, setDrafts] = useState(listDrafts);
  const words = query.toLowerCase().split(/\s+/);
  const matches = ({ name, text }: Workspace): boolean =>
    words.every((word) => `${name} ${text}`.toLowerCase().includes(word));
  const ownFound = drafts.filter(({ workspace }) => matches(workspace));
  const found = shelves
    .map(({ title, games }) => ({ title, games: games.filter(matches) }))
    .filter(({ games }) => games.length > 0);

  function open(document: Document): void {
    onClose();
    onOpen(document);
  }

  function remove({ id, workspace }: Draft): void {
    if (!confirm(`Delete the draft “${workspace.name}” for good?`)) return;
    deleteDraft(id);
    setDrafts(listDrafts());
  }

  return (
    <Dialog title="Games" onClose={onClose}>
      <div class="row">
        <TextField label="Search names and rules" size="wide" value={query} onInput={setQuery} />
        <button type="button" onClick={() => open({ workspace: blank })}>
          New game
        </button>
      </div>
      <div class="scroll">
        {ownFound.length > 0 && <h3>Your drafts</h3>}
        <ul class="shelf">
          {ownFound.map((draft) => (
            <li key={draft.id}>
              <Entry
                game={draft.workspace}
                note={`Saved ${new Date(draft.saved).toLocaleString()}`}
                onClick={() => open({ workspace: draft.workspace, draft: stampOf(draft) })}
              />
              {draft.id !== openId && (
                <button
                  type="button"
                  aria-label={`Delete ${draft.workspace.name}`}
                  onClick={() => remove(draft)}
                >
                  Delete
                </button>
              )}
            </li>
          ))}
        </ul>
        {found.map(({ title, games }) => (
          <>
            <h3>{title}</h3>
            <ul class="shelf">
              {games.map((workspace) => (
                <li key={workspace.name}>
                  <Entry game={workspace} onClick={() => open({ workspace })} />
                </li>
              ))}
            </ul>
          </>
        ))}
        {ownFound.length + found.length === 0 && <p class="muted">No game matches that.</p>}
      </div>
    </Dialog>
  );
}
