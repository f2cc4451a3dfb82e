import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { keep, takeLink, type Document, type Opened } from "./session";
import { newWorkspace, type Change, type Workspace } from "./workspace";

/** Writing in one of these makes a draft of an example. A position tried in passing does not. */
const WRITTEN: (keyof Workspace)[] = ["name", "text", "claim", "input"];
/** The longest rules, in UTF-16. */
const MOST_BYTES = 2 << 20;

/** Unlike `File.text`, a reader heeds a byte-order mark. */
function readText(file: File): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = (): void => resolve(String(reader.result).replace(/\r\n?/g, "\n"));
    reader.onerror = (): void => reject(reader.error);
    reader.readAsText(file);
  });
}

export interface Desk {
  document: Document;
  /** Counts the documents that have been opened, so that each gets a fresh editor. */
  generation: number;
  notice: string | undefined;
  setNotice: (notice: string | undefined) => void;
  change: Change;
  open: (document: Document) => void;
  openFile: (file: File) => Promise<void>;
}

export function useDocument(first: Opened): Desk {
  const [document, show] = useState(first.document);
  const [generation, setGeneration] = useState(0);
  const [notice, setNotice] = useState(first.notice);
  // Several changes may come between two renders.
  const current = useRef(document);
  const isWritten = useRef(false);

  function replace(next: Document): void {
    current.current = next;
    show(next);
  }

  function change(fields: Partial<Workspace>): void {
    const { workspace, draft } = current.current;
    isWritten.current ||= WRITTEN.some((field) => field in fields);
    const asDraft = draft !== undefined || isWritten.current;
    replace(keep({ workspace: { ...workspace, ...fields }, draft }, asDraft));
  }

  function open(next: Document): void {
    const { workspace, draft, unsaved } = current.current;
    const isAtRisk = unsaved !== undefined && isWritten.current;
    if (isAtRisk && !confirm(`Not all of “${workspace.name}” could be saved. Leave it?`)) return;
    const isLeft = draft !== undefined && draft.id !== next.draft?.id && !isAtRisk;
    setNotice(isLeft ? `Your draft “${workspace.name}” is kept under Games.` : undefined);
    isWritten.current = false;
    replace(keep(next, false));
    setGeneration((count) => count + 1);
  }

  async function openFile(file: File): Promise<void> {
    try {
      if (file.size > MOST_BYTES) throw new Error("it is too long to be the rules of a game");
      const name = file.name.replace(/\.game$/i, "");
      open({ workspace: newWorkspace({ name, text: await readText(file) }) });
    } catch (error) {
      setNotice(`Could not open ${file.name}: ${(error as Error).message}`);
    }
  }

  useLayoutEffect(() => {
    const followLink = (): void => {
      takeLink().then(
        (workspace) => workspace && open({ workspace }),
        (error: Error) => setNotice(error.message),
      );
    };
    const guard = (event: BeforeUnloadEvent): void => {
      if (current.current.unsaved && isWritten.current) event.preventDefault();
    };
    addEventListener("hashchange", followLink);
    addEventListener("beforeunload", guard);
    return (): void => {
      removeEventListener("hashchange", followLink);
      removeEventListener("beforeunload", guard);
    };
  }, []);

  return { document, generation, notice, setNotice, change, open, openFile };
}
