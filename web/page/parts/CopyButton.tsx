import type { JSX } from "preact";
import { useState } from "preact/hooks";

export function CopyButton({ text, label }: { text: string; label: string }): JSX.Element {
  const [last, setLast] = useState<{ text: string; outcome: string }>();

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      setLast({ text, outcome: "Copied." });
    } catch {
      setLast({ text, outcome: "The browser would not copy it. Select it, and copy it yourself." });
    }
  }

  return (
    <>
      <button type="button" class="primary" onClick={copy}>
        {label}
      </button>
      <span class="muted" role="status">
        {last?.text === text && last.outcome}
      </span>
    </>
  );
}
