import type { ComponentChildren, JSX } from "preact";
import { useId } from "preact/hooks";

interface Props<T> {
  label: string;
  tabs: readonly (readonly [T, string])[];
  chosen: T;
  onChoose: (tab: T) => void;
  kind: "major" | "minor";
  /** Every panel stays mounted, so that it keeps its result. */
  children: (tab: T) => ComponentChildren;
}

export function Tabs<T extends string>(props: Props<T>): JSX.Element {
  const { label, tabs, chosen, onChoose, kind, children } = props;
  const id = useId();

  function onKeyDown(event: KeyboardEvent): void {
    const index = tabs.findIndex(([tab]) => tab === chosen);
    const target = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }[event.key];
    const next = target === undefined ? undefined : tabs.at(target % tabs.length);
    if (!next) return;
    event.preventDefault();
    onChoose(next[0]);
    document.getElementById(`${id}-tab-${next[0]}`)?.focus();
  }

  return (
    <>
      <div class={`tabs ${kind}`} role="tablist" aria-label={label} onKeyDown={onKeyDown}>
        {tabs.map(([tab, title]) => (
          <button
            type="button"
            role="tab"
            id={`${id}-tab-${tab}`}
            aria-selected={tab === chosen}
            aria-controls={`${id}-panel-${tab}`}
            tabIndex={tab === chosen ? 0 : -1}
            onClick={() => onChoose(tab)}
          >
            {title}
          </button>
        ))}
      </div>
      {tabs.map(([tab]) => (
        <div
          class={`panel ${kind}`}
          role="tabpanel"
          id={`${id}-panel-${tab}`}
          aria-labelledby={`${id}-tab-${tab}`}
          hidden={tab !== chosen}
        >
          {children(tab)}
        </div>
      ))}
    </>
  );
}
