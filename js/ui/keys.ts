/** The keyboard. A key that escaped to the notebook could change or delete the cell. */

import { button, h } from "./dom";

const KEYS: [string, string][] = [
  ["Y", "All yes, and submit"],
  ["N", "No without a reason, and submit"],
  ["1 – 9, 0", "Flip a question"],
  ["Shift 1 – 9", "Unsure about a question"],
  ["Enter", "Submit the answers on screen"],
  ["S", "Skip this row"],
  ["U / R", "Undo / redo"],
  ["D", "Show something different"],
  ["L", "Show a likely match"],
  ["Tab, arrows", "Reach any question, tab or button"],
];

function belongsToHost(event: KeyboardEvent): boolean {
  const chord = event.ctrlKey || event.metaKey || event.altKey || (event.shiftKey && event.key === "Enter");
  return chord || event.key === "Tab" || event.key === "Escape";
}

function belongsToControl(target: Element, key: string): boolean {
  if (target.matches("select, textarea, [contenteditable], input:not([type=radio], [type=checkbox], [type=range])")) {
    return true;
  }
  if (target.matches("input")) return /^(Arrow|Home|End| )/.test(key);
  return target.matches("button, a, summary") && (key === "Enter" || key === " ");
}

export function listenForKeys(root: HTMLElement, signal: AbortSignal, press: (event: KeyboardEvent) => void): void {
  // Older JupyterLab sees keys first, and leaves alone only a focused element that has this attribute.
  const shield = (event: KeyboardEvent) => {
    const path = event.composedPath();
    if (path.includes(root)) (path[0] as Element).toggleAttribute("data-lm-suppress-shortcuts", !belongsToHost(event));
  };
  window.addEventListener("keydown", shield, { capture: true, signal });
  root.addEventListener("keydown", (event) => {
    if (belongsToHost(event)) return;
    event.stopPropagation();
    if (belongsToControl(event.target as Element, event.key)) return;
    if (!/^(Arrow|Page|F\d)/.test(event.key)) event.preventDefault();
    if (!event.repeat) press(event);
  });
  // JupyterLab gives the focus to the cell on any click inside it.
  root.addEventListener("mousedown", (event) => event.stopPropagation());
}

export class KeyHelp {
  readonly button = button("Keys", () => this.toggle(), "quiet", "?");
  readonly element = h(
    "div",
    "help",
    { hidden: true },
    ...KEYS.map(([key, action]) => h("div", "", {}, h("span", "key", {}, h("kbd", "", {}, key)), action)),
  );

  press(event: KeyboardEvent): boolean {
    if (event.key === "?") this.toggle();
    return event.key === "?";
  }

  private toggle(): void {
    this.element.hidden = !this.element.hidden;
    this.button.ariaExpanded = String(!this.element.hidden);
  }
}
