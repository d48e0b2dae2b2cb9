/** Where the answers go, and the menu of what can be done with the job. */

import type { Store } from "../transport/store";
import type { Offers } from "./offers";
import { Popover } from "./popover";

export function jobMenu(store: Store, offers: Offers): HTMLElement {
  const menu = new Popover(store, "Job", "", async () => {
    menu.panel.replaceChildren(...((await store.read("job", {})) ?? []).map((entry) => offers.line(entry)));
  });
  menu.button.classList.add("vsw-saved");
  const update = () => {
    const { layout, status } = store;
    if (!layout) return;
    const failed = status.unsaved || (status.silent && status.busy);
    menu.button.textContent = failed ? "Last answer not saved" : layout.path ? "Saved" : "In memory only";
    menu.button.title = layout.path ?? "";
    menu.button.classList.toggle("vsw-alarm", failed);
  };
  store.onscreen.push(update);
  store.onstatus.push(update);
  return menu.element;
}
