/** The keyboard and the focus. A key that escaped to the notebook could change or delete the cell. */

import type { Store } from "../transport/store";

type Press = Pick<KeyboardEvent, "key" | "code" | "shiftKey" | "ctrlKey" | "metaKey" | "altKey">;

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

function belongsToControl(target: Element, key: string): boolean {
  // A drop-down keeps the focus after it is used. Beside the card, it must not keep the card's keys.
  if (target.matches(".vsw-label select, [type=radio], [type=checkbox], [type=range]")) {
    return /^(Arrow|Home|End|Page| )/.test(key);
  }
  if (target.matches("select, textarea, input, [contenteditable]")) return true;
  return target.matches("button, a, summary") && (key === "Enter" || key === " ");
}

export function listenForKeys(root: HTMLElement, store: Store, press: (key: string, event: KeyboardEvent) => void) {
  const early = { capture: true, signal: store.signal };
  let shiftIsOurs = false;
  // Older JupyterLab sees keys first, and leaves alone only a focused element that has this attribute.
  const shield = (event: KeyboardEvent) => {
    if (event.key === "Shift" && !event.repeat) shiftIsOurs = false;
    const path = event.composedPath();
    if (!path.includes(root)) return;
    (path[0] as Element).toggleAttribute("data-lm-suppress-shortcuts", !belongsToHost(event, shiftIsOurs));
  };
  addEventListener("keydown", shield, early);
  root.addEventListener("keydown", (event) => {
    if (belongsToHost(event, shiftIsOurs)) return;
    event.stopPropagation();
    if (event.key !== "Shift") shiftIsOurs = event.shiftKey;
    if (belongsToControl(event.target as Element, event.key)) return;
    if (!/^(Arrow|Page|F\d)/.test(event.key)) event.preventDefault();
    if (!event.repeat) press(keyOf(event), event);
  });
  root.addEventListener("mousedown", (event) => {
    event.stopPropagation(); // JupyterLab gives the focus to the cell on any click inside it
    shiftIsOurs = event.shiftKey;
  });
  // After a click by mouse, Enter should submit rather than press the same button again.
  root.addEventListener("click", ({ target, detail }) => {
    const pressed = (target as Element).closest("button, [role=button]");
    if (detail && pressed && !pressed.closest(".vsw-page")) root.focus({ preventScroll: true });
  });
}

/** Keeps the focus in the widget when a new screen removes, hides or disables the control that had it. */
export function holdingFocus(root: HTMLElement, change: () => void): void {
  const focused = root.querySelector(":focus");
  change();
  if (focused && (focused.matches(":disabled") || !focused.getClientRects().length)) {
    root.focus({ preventScroll: true });
  }
}
