// Drafts in the browser's local storage, each under a key of its own.

import * as v from "valibot";
import { readWorkspace, type Workspace } from "./workspace";

const PREFIX = "nimwit.draft.";
const schema = v.object({
  version: v.literal(1),
  revision: v.string(),
  saved: v.number(),
  workspace: v.unknown(),
});

/** One saved state of a draft. */
export interface Stamp {
  id: string;
  revision: string;
}

export interface Draft extends Stamp {
  saved: number;
  workspace: Workspace;
}

function randomName(): string {
  return crypto.getRandomValues(new Uint32Array(2)).join("-");
}

function readDraft(id: string): Draft | undefined {
  try {
    const stored = v.parse(schema, JSON.parse(localStorage.getItem(PREFIX + id) ?? ""));
    const workspace = readWorkspace(stored.workspace);
    return workspace && { id, revision: stored.revision, saved: stored.saved, workspace };
  } catch {
    return undefined;
  }
}

/** The newest first. There are none where the browser forbids storage. */
export function listDrafts(): Draft[] {
  try {
    const keys = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    const drafts = keys.flatMap((key) => readDraft(key.slice(PREFIX.length)) ?? []);
    return drafts.sort((a, b) => b.saved - a.saved);
  } catch {
    return [];
  }
}

/** If another tab has changed the draft since `from`, this becomes a new one. It may throw. */
export function saveDraft(workspace: Workspace, from: Stamp | undefined): Stamp {
  const isUnchanged = from && readDraft(from.id)?.revision === from.revision;
  const stamp = { id: isUnchanged ? from.id : randomName(), revision: randomName() };
  const stored = { version: 1, revision: stamp.revision, saved: Date.now(), workspace };
  localStorage.setItem(PREFIX + stamp.id, JSON.stringify(stored));
  return stamp;
}

export function deleteDraft(id: string): void {
  localStorage.removeItem(PREFIX + id);
}
