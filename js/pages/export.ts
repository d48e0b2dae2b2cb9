/** Writing a file. One that exists is replaced only through a button of its own. */

import type { Store } from "../transport/store";
import { button, h, pause, textInput, uniqueId } from "../ui/dom";
import type { Order, Written } from "./messages";

const POLL = 150; // milliseconds; a write takes from a moment to minutes

const WORDS = {
  table: {
    title: "Table",
    name: "labeled.csv",
    save: "Export",
    hint: "Every row with its label, as .csv or .parquet.",
  },
  model: { title: "Model", name: "model.vsw", save: "Save", hint: "For vs.load, or vswidget predict in a shell." },
};

export function fileBox(store: Store, what: Order["what"], threshold: () => number | null): HTMLElement {
  const words = WORDS[what];
  const note = h("div", "line muted note", { role: "status" }, words.hint);
  const name = textInput(`File for the ${what}`, () => note.replaceChildren(words.hint), "grow");
  name.value = words.name;
  let writing = false;

  async function write(to: Order["to"]): Promise<void> {
    if (writing) return;
    writing = true;
    note.replaceChildren("Writing…");
    const request = { ticket: uniqueId(), order: { what, name: name.value, to, threshold: threshold() } };
    // Not `store.read`, which gives up as soon as the user answers a row.
    let reply = await store.kernel.request("write", request);
    while (reply.result === null) reply = await pause(POLL).then(() => store.kernel.request("write", request));
    writing = false;
    const written = reply.result as Written | undefined;
    if (!written) note.replaceChildren(h("span", "alarm", {}, reply.error ?? ""));
    else if (written.outcome === "exists") note.replaceChildren(`${written.name} exists already.`, replace);
    else if (written.content === null) note.replaceChildren(`Wrote ${written.name}.`);
    else note.replaceChildren(download(written.name, written.content));
  }

  // "answering" drops the second click of a double click.
  const replace = button("Replace it", () => write("existing file").then(() => save.focus()), "small answering");
  const save = button(words.save, () => write("new file"), "answering");
  const get = button("Download", () => write("browser"), "answering");
  const line = h("div", "line", {}, h("strong", "", {}, words.title), name, save, get);
  return h("div", "file", { role: "group", ariaLabel: words.title }, line, note);
}

function download(name: string, content: string): string {
  const binary = atob(content);
  const bytes = new Uint8Array(binary.length).map((_, place) => binary.charCodeAt(place));
  const href = URL.createObjectURL(new Blob([bytes]));
  h("a", "", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
  return `Sent ${name} to your browser's downloads.`;
}
