/** Which parts of a row have been in view, whatever hides them: the card's edge, the notebook's or the window's. */

/** The share of a part that must show. Zoom rounds it, so it is never quite 1. */
const ENOUGH = 0.9;

export class Seen {
  private unseen = new Set<Element>();
  private readonly observer = new IntersectionObserver((entries) => this.note(entries), { threshold: ENOUGH });

  constructor(private readonly onchange: () => void) {}

  watch(parts: Element[]): void {
    this.observer.disconnect();
    this.observer.takeRecords();
    this.unseen = new Set(parts);
    for (const part of parts) this.observer.observe(part);
  }

  has(part: Element): boolean {
    return !this.unseen.has(part);
  }

  /** Brings the next unseen parts into view. False if there are none. */
  reveal(scroller: Element): boolean {
    const [first] = this.unseen;
    if (!first) return false;
    if (scroller.contains(first)) {
      const block = first.closest(".vsw-question") ?? first;
      scroller.scrollTop += block.getBoundingClientRect().top - scroller.getBoundingClientRect().top;
    }
    first.scrollIntoView({ block: "nearest" });
    return true;
  }

  private note(entries: IntersectionObserverEntry[]): void {
    for (const { target, intersectionRatio } of entries) if (intersectionRatio >= ENOUGH) this.unseen.delete(target);
    this.onchange();
  }
}
