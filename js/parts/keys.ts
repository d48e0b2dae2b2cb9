/** The keyboard. A key that escaped to the notebook could change or delete the cell. */

import { createContext } from "preact";
import { useContext, useLayoutEffect, useRef } from "preact/hooks";
import { TabIsOpen } from "../transport/context";

type Press = Pick<KeyboardEvent, "key" | "code" | "shiftKey" | "ctrlKey" | "metaKey" | "altKey">;
/** Returns whether the key was its own. */
export type KeyHandler = (key: string, event: KeyboardEvent) => boolean;

/** Inner components come first. */
export const KeyHandlers = createContext<Array<{ current: KeyHandler }>>([]);

export function useKeys(handler: KeyHandler): void {
  const handlers = useContext(KeyHandlers);
  const isOpen = useContext(TabIsOpen);
  const latest = useRef(handler);
  latest.current = (key, event) => isOpen && handler(key, event);
  useLayoutEffect(() => {
    handlers.push(latest);
    return () => void handlers.splice(handlers.indexOf(latest), 1);
  }, []);
}

/** Shift+Enter runs the cell, unless Shift is still down from a key or a click of ours. */
export function belongsToHost(event: Press, shiftIsOurs: boolean): boolean {
  const running = event.shiftKey && event.key === "Enter" && !shiftIsOurs;
  return running || event.ctrlKey || event.metaKey || event.altKey || event.key === "Tab" || event.key === "Escape";
}

/** Letters in lower case. On a keyboard of another script, the Latin letter that shares the key. */
export function keyOf({ key, code }: Press): string {
  if (key.length > 1) return key;
  return (key > "\u024f" && code.startsWith("Key") ? code.slice(3) : key).toLowerCase();
}

/** Where digits need Shift, as on a French keyboard, the digit itself is not the shifted one. */
export function digitOf({ key, code, shiftKey }: Press): { digit: string; shifted: boolean } | undefined {
  const digit = /^(?:Digit|Numpad)(\d)$/.exec(code)?.[1];
  return digit ? { digit, shifted: shiftKey && key !== digit } : undefined;
}

export function listenForKeys(root: HTMLElement, press: KeyHandler, signal: AbortSignal): void {
  let shiftIsOurs = false;
  // Older JupyterLab sees keys first, and leaves alone only a focused element that has this attribute.
  const shield = (event: KeyboardEvent) => {
    if (event.key === "Shift" && !event.repeat) shiftIsOurs = false;
    const path = event.composedPath();
    if (!path.includes(root)) return;
    (path[0] as Element).toggleAttribute("data-lm-suppress-shortcuts", !belongsToHost(event, shiftIsOurs));
  };
  addEventListener("keydown", shield, { capture: true, signal });
  root.addEventListener("keydown", (event) => {
    if (belongsToHost(event, shiftIsOurs)) return;
    event.stopPropagation();
    if (event.key !== "Shift") shiftIsOurs = event.shiftKey;
    const target = event.target as Element;
    if (event.defaultPrevented || target.matches("input, textarea, select, [contenteditable]")) return;
    if (target.matches("button, a, summary") && (event.key === "Enter" || event.key === " ")) {
      if (event.repeat) event.preventDefault(); // a held key would press the button again and again
      return;
    }
    const scrolls = /^(Arrow|Page|Home|End)/.test(event.key);
    if (scrolls && target !== root && target.matches(".vsw-scroll")) return;
    const handled = (scrolls || !event.repeat) && press(keyOf(event), event);
    if (handled || !(scrolls || /^F\d/.test(event.key))) event.preventDefault();
  });
  root.addEventListener("mousedown", (event) => {
    event.stopPropagation(); // JupyterLab gives the focus to the cell on any click inside it
    shiftIsOurs = event.shiftKey;
  });
}
