import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { setDiagnostics, type Diagnostic } from "@codemirror/lint";
import type { Text } from "@codemirror/state";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";
import type { JSX } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import type { Spot } from "../engine/protocol";
import { highlighting } from "./highlighting";

interface Props {
  /** The editor owns the text from then on. */
  initial: string;
  onChange: (text: string) => void;
  error: Spot | null;
}

/** The library counts code points, and the editor counts UTF-16 units. */
function diagnostic(spot: Spot, document: Text): Diagnostic {
  const line = document.line(Math.min(spot.line, document.lines));
  const letters = Array.from(line.text);
  const offset = (column: number): number => line.from + letters.slice(0, column).join("").length;
  const from = offset(spot.column - 1);
  const to = offset(spot.column - 1 + Math.max(spot.length, 1));
  return { from, to, severity: "error", message: spot.cause };
}

export function Editor({ initial, onChange, error }: Props): JSX.Element {
  const parent = useRef<HTMLDivElement>(null);
  const view = useRef<EditorView>(null);

  useLayoutEffect(() => {
    const editor = new EditorView({
      doc: initial,
      parent: parent.current ?? undefined,
      extensions: [
        lineNumbers(),
        history(),
        bracketMatching(),
        highlighting,
        // Tab is left to the browser, so that the keyboard is never trapped here.
        keymap.of([...defaultKeymap, ...historyKeymap]),
        EditorView.lineWrapping,
        EditorView.contentAttributes.of({ "aria-label": "Rules", tabindex: "0" }),
        // A dropped file is opened by the page, and not pasted into this draft.
        EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
        EditorView.updateListener.of((update) => {
          if (update.docChanged) onChange(update.state.doc.toString());
        }),
      ],
    });
    view.current = editor;
    return (): void => editor.destroy();
  }, []);

  useEffect(() => {
    const editor = view.current;
    if (!editor) return;
    const marks = error ? [diagnostic(error, editor.state.doc)] : [];
    editor.dispatch(setDiagnostics(editor.state, marks));
  }, [error]);

  return <div class="editor" ref={parent} />;
}
