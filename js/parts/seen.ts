/** What has been on screen. Nothing else may be saved. */

import { useLayoutEffect, useMemo, useState } from "preact/hooks";

/** Pixels of a tall element that count as having seen it. */
const GLIMPSE = 40;
const EVERY_PERCENT = Array.from({ length: 101 }, (_, percent) => percent / 100);

/** Only an observer knows what the window shows of a frame, such as the one that VS Code and Colab put outputs in. */
export const watchView = (report: (element: HTMLElement, isInView: boolean) => void, enough = GLIMPSE) =>
  new IntersectionObserver(
    (entries) => {
      for (const { target, boundingClientRect: whole, intersectionRect: part } of entries) {
        report(target as HTMLElement, part.height > 0 && part.height >= Math.min(whole.height - 3, enough));
      }
    },
    { threshold: EVERY_PERCENT },
  );

export interface Seen {
  has(name: string): boolean;
  /** The names of those not yet seen. */
  missed: string[];
  /** Scrolls to the first that has not been seen, and returns whether there was one. */
  reveal(): boolean;
}

/** Follows the elements inside `box` that have `data-see`, by that name. A new `subject` forgets what was seen. */
export function useSeen(box: { current: HTMLElement | null }, subject: unknown): Seen {
  const [, redraw] = useState({});
  const { views, observer } = useMemo(() => {
    const views = new Map<string, boolean>();
    const observer = watchView(({ dataset: { see = "" } }, isInView) => {
      if (views.get(see) || views.get(see) === isInView) return;
      views.set(see, isInView);
      redraw({});
    });
    return { views, observer };
  }, [subject]);
  const elements = () => [...(box.current?.querySelectorAll<HTMLElement>("[data-see]") ?? [])];
  useLayoutEffect(() => () => observer.disconnect(), [observer]);
  useLayoutEffect(() => {
    for (const element of elements()) observer.observe(element);
  });

  return {
    missed: [...views.keys()].filter((name) => !views.get(name)),
    has: (name) => views.get(name) ?? false,
    reveal() {
      const first = elements().find(({ dataset: { see = "" } }) => !views.get(see));
      const scroller = first?.closest(".vsw-scroll");
      if (first && scroller) {
        scroller.scrollTop += first.getBoundingClientRect().top - scroller.getBoundingClientRect().top - 28;
      }
      first?.scrollIntoView({ block: "nearest" });
      return first !== undefined;
    },
  };
}
