/** Tabs. One that has been opened stays alive while hidden, so nothing typed in it is lost. */

import type { ComponentChildren } from "preact";
import { useContext, useRef } from "preact/hooks";
import { TabIsOpen } from "../transport/context";
import { classes } from "./controls";

interface TabsProps {
  label: string;
  look?: string;
  panels: Record<string, ComponentChildren>;
  open: string;
  onOpen(name: string): void;
  /** Beside the tabs, and between them and the panel. */
  beside?: ComponentChildren;
  below?: ComponentChildren;
}

export function Tabs({ label, look, panels, open, onOpen, beside, below }: TabsProps) {
  const isOpen = useContext(TabIsOpen);
  const opened = useRef(new Set<string>()).current.add(open);
  const names = Object.keys(panels);
  const onKeyDown = (event: KeyboardEvent) => {
    const step = { ArrowLeft: names.length - 1, ArrowRight: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const next = (names.indexOf(open) + step) % names.length;
    onOpen(names[next] as string);
    ((event.currentTarget as HTMLElement).children[next] as HTMLElement).focus();
  };
  return (
    <>
      <div class={classes("bar", look)}>
        <div role="tablist" aria-label={label} onKeyDown={onKeyDown}>
          {names.map((name) => (
            <button
              key={name}
              type="button"
              role="tab"
              aria-selected={name === open}
              tabIndex={name === open ? 0 : -1}
              onClick={() => onOpen(name)}
            >
              {name}
            </button>
          ))}
        </div>
        {beside}
      </div>
      {below}
      {names.map((name) => (
        <div key={name} class={classes("panel", look)} role="tabpanel" aria-label={name} hidden={name !== open}>
          <TabIsOpen.Provider value={isOpen && name === open}>{opened.has(name) && panels[name]}</TabIsOpen.Provider>
        </div>
      ))}
    </>
  );
}
