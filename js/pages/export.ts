/** Writing the table with its predictions. An existing file is replaced only on a second press. */

import type { Store } from "../transport/store";
import { button, h, textInput } from "../ui/dom";

export function exportBox(store: Store): HTMLElement {
  let replace = false;
  const note = h("div", "muted", { role: "status" }, "The whole table with its predictions, as .csv or .parquet.");
  const setReplace = (value: boolean) => {
    replace = value;
    save.textContent = value ? "Replace" : "Export";
  };
  const path = textInput("File to write", () => setReplace(false), "grow");
  const save = button("Export", async () => {
    note.textContent = "Writing…";
    const fail = (error: string) => note.replaceChildren(h("span", "alarm", {}, error));
    const result = await store.read("export", { path: path.value, replace }, fail);
    if (!result) return;
    setReplace(!result.written);
    note.textContent = result.written ? `Wrote ${path.value}.` : `${path.value} exists already.`;
  });
  path.value = "labeled.csv";
  return h("div", "box", {}, h("div", "line", {}, h("strong", "", {}, "Export"), path, save), note);
}
