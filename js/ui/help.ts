/** The list of keys. */

import type { Keys } from "../label/form";
import type { Store } from "../transport/store";
import { h } from "./dom";
import { Popover } from "./popover";

export function keyHelp(store: Store, keys: () => Keys): Popover {
  const help = new Popover(store, "Keys", "?", () => {
    const lines = keys().flatMap(([key, action]) => [
      h("span", "", {}, h("kbd", "", {}, key)),
      h("span", "", {}, action),
    ]);
    help.panel.replaceChildren(h("div", "help", {}, ...lines));
  });
  return help;
}
