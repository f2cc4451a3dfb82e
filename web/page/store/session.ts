// What this tab has open, and how it survives a reload.

import * as v from "valibot";
import { listDrafts, saveDraft, type Stamp } from "./drafts";
import { opening } from "./gallery";
import { isLink, readLink } from "./link";
import { readWorkspace, type Workspace } from "./workspace";

const KEY = "nimwit.open";
const schema = v.object({
  workspace: v.unknown(),
  draft: v.optional(v.object({ id: v.string(), revision: v.string() })),
});

export interface Document {
  workspace: Workspace;
  /** An example or a link has none until it is written in. */
  draft?: Stamp;
  /** How much of it storage refused. */
  unsaved?: "input" | "all";
}

export interface Opened {
  document: Document;
  notice?: string;
}

function reloaded(): Document | undefined {
  try {
    const stored = v.parse(schema, JSON.parse(sessionStorage.getItem(KEY) ?? ""));
    const workspace = readWorkspace(stored.workspace);
    return workspace && { workspace, draft: stored.draft };
  } catch {
    return undefined;
  }
}

/** The link in the address is read once, since a reload must not undo the edits made since. */
export async function takeLink(): Promise<Workspace | undefined> {
  const fragment = location.hash;
  if (!isLink(fragment)) return undefined;
  history.replaceState(null, "", location.pathname + location.search);
  return readLink(fragment);
}

export async function firstDocument(): Promise<Opened> {
  const [latest] = listDrafts();
  const draft = latest && { workspace: latest.workspace, draft: stampOf(latest) };
  const usual = reloaded() ?? draft ?? { workspace: opening };
  try {
    const workspace = await takeLink();
    if (!workspace) return { document: usual };
    const notice = latest && "Opened a shared link. Your drafts are kept under Games.";
    return { document: keep({ workspace }, false), notice };
  } catch (error) {
    return { document: usual, notice: (error as Error).message };
  }
}

export function stampOf({ id, revision }: Stamp): Stamp {
  return { id, revision };
}

/** Stores a document for a reload, and as a draft if asked. A long input is the first to go. */
export function keep({ workspace, draft }: Document, asDraft: boolean): Document {
  for (const unsaved of [undefined, "input"] as const) {
    const stored = unsaved ? { ...workspace, input: "" } : workspace;
    try {
      if (asDraft) draft = saveDraft(stored, draft);
      sessionStorage.setItem(KEY, JSON.stringify({ workspace: stored, draft }));
      return { workspace, draft, unsaved };
    } catch {
      continue;
    }
  }
  return { workspace, draft, unsaved: "all" };
}
