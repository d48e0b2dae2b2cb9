/** The entry point, as anywidget wants it. */

import { render as draw } from "preact";
import { Frame } from "./pages/frame";
import { type KeyHandler, KeyHandlers, listenForKeys } from "./parts/keys";
import { followTheme } from "./parts/theme";
import { Kernel, type Model } from "./transport/kernel";
import { Store } from "./transport/store";
import "./styles/base.css";
import "./styles/parts.css";
import "./styles/frame.css";
import "./styles/card.css";
import "./styles/pages.css";

const SILENCE = "The kernel is not responding, so no answer is taken. Wait for it, or run the cell again.";

/** The keys stay with the widget when a control that had the focus goes, or was only clicked. */
function keepFocus(root: HTMLElement, signal: AbortSignal): void {
  const take = () => root.focus({ preventScroll: true });
  let focused: Element | undefined;
  root.addEventListener("focusin", ({ target }) => {
    focused = target as Element;
  });
  root.addEventListener("focusout", ({ relatedTarget }) => {
    if (relatedTarget) focused = undefined;
  });
  addEventListener(
    "pointerdown",
    (event) => {
      if (!event.composedPath().includes(root)) focused = undefined;
    },
    { capture: true, signal },
  );
  const observer = new MutationObserver(() => {
    if (focused && focused !== root && (focused.matches(":disabled") || !focused.getClientRects().length)) take();
  });
  observer.observe(root, { childList: true, subtree: true, attributeFilter: ["hidden", "disabled"] });
  signal.addEventListener("abort", () => observer.disconnect());
  // After a click by mouse, Enter should submit rather than press the same button again.
  root.addEventListener("click", ({ target, detail }) => {
    if (detail && (target as Element).closest(".vsw-card :is(button, [type=checkbox]):not(.vsw-opener)")) take();
  });
}

export function mount({ model, el, silence = SILENCE }: { model: Model; el: HTMLElement; silence?: string }) {
  const life = new AbortController();
  const root = document.createElement("div");
  Object.assign(root, { className: "vsw-root", tabIndex: 0, role: "group", ariaLabel: "Table labeler" });
  el.append(root);
  const store = new Store(new Kernel(model, life.signal));
  const handlers: Array<{ current: KeyHandler }> = [];
  const press: KeyHandler = (key, event) => {
    if (key !== "?") return handlers.some(({ current }) => current(key, event));
    root.querySelector<HTMLElement>(".vsw-keys")?.click();
    return true;
  };
  listenForKeys(root, press, life.signal);
  keepFocus(root, life.signal);
  followTheme(root, life.signal, (theme) =>
    draw(
      <KeyHandlers.Provider value={handlers}>
        <Frame store={store} root={root} theme={theme} silence={silence} />
      </KeyHandlers.Provider>,
      root,
    ),
  );
  return () => {
    life.abort();
    draw(null, root);
  };
}

export default { render: mount };
