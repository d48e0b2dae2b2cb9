/** What has been on screen. Nothing else may be saved. */

import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";

/** Pixels of a tall element that count as having seen it. */
const GLIMPSE = 40;

const parentOf = (element: Element) => element.parentElement ?? (element.getRootNode() as ShadowRoot).host;

export function inView(element: Element): boolean {
  const box = element.getBoundingClientRect();
  let top = Math.max(box.top, 0);
  let bottom = Math.min(box.bottom, innerHeight);
  for (let outer = parentOf(element); outer && outer !== document.body; outer = parentOf(outer)) {
    if (outer.scrollHeight <= outer.clientHeight + 1 || getComputedStyle(outer).overflowY === "visible") continue;
    const frame = outer.getBoundingClientRect();
    top = Math.max(top, frame.top);
    bottom = Math.min(bottom, frame.bottom);
  }
  return box.height > 0 && bottom - top >= Math.min(box.height - 3, GLIMPSE);
}

export interface Seen {
  has(name: string): boolean;
  /** The names of those not yet seen. */
  missed: string[];
  /** Scrolls to the first that has not been seen, and returns whether there was one. */
  reveal(): boolean;
}

/** Follows the elements inside `box` that have `data-see`, by that name. A new `subject` forgets what was seen. */
export function useSeen(box: { current: HTMLElement | null }, subject: unknown): Seen {
  const memory = useRef({ subject, seen: new Set<string>() });
  const [missed, setMissed] = useState<string[]>([]);
  if (memory.current.subject !== subject) memory.current = { subject, seen: new Set() };

  const look = () => {
    const { seen } = memory.current;
    const size = seen.size;
    const unseen = [...(box.current?.querySelectorAll<HTMLElement>("[data-see]") ?? [])].filter((element) => {
      const name = element.dataset.see as string;
      if (!seen.has(name) && inView(element)) seen.add(name);
      return !seen.has(name);
    });
    const names = unseen.map((element) => element.dataset.see as string);
    const hasGrown = seen.size > size; // then whatever counts on `has` is drawn again
    setMissed((before) => (hasGrown || before.join("\n") !== names.join("\n") ? names : before));
    return unseen;
  };
  useEffect(() => void look());
  useLayoutEffect(() => {
    const listening = new AbortController();
    for (const target of [window, box.current]) {
      target?.addEventListener("scroll", look, { capture: true, passive: true, signal: listening.signal });
    }
    return () => listening.abort();
  }, []);

  return {
    missed,
    has: (name) => memory.current.seen.has(name),
    reveal() {
      const [first] = look();
      const scroller = first?.closest(".vsw-scroll");
      if (first && scroller) {
        scroller.scrollTop += first.getBoundingClientRect().top - scroller.getBoundingClientRect().top - 28;
      }
      if (first && !inView(first)) first.scrollIntoView({ block: "nearest" });
      return first !== undefined;
    },
  };
}
