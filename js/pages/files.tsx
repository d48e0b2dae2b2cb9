/** Writing the labeled table, the model or the journal. */

import { useState } from "preact/hooks";
import type { Order } from "../messages";
import { Button, Field, Problem, Scroll, Select } from "../parts/controls";
import { useApp } from "../transport/context";
import { uniqueId } from "../transport/kernel";

function download(name: string, base64: string): void {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  const link = Object.assign(document.createElement("a"), {
    download: name,
    href: URL.createObjectURL(new Blob([bytes])),
  });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export function useWriting() {
  const { store } = useApp();
  const [state, setState] = useState<{ working?: boolean; exists?: string; done?: string; error?: string }>({});
  const write = async (order: Order) => {
    setState({ working: true });
    try {
      const written = await store.read("write", { ticket: uniqueId(), order });
      if (written?.content) download(written.name, written.content);
      if (written?.outcome === "exists") setState({ exists: written.name });
      else setState(written ? { done: `${written.content ? "Downloaded" : "Wrote"} ${written.name}.` } : {});
    } catch (error) {
      setState({ error: (error as Error).message });
    }
  };
  return { ...state, write };
}

interface FileProps {
  what: "table" | "model";
  title: string;
  about: string;
  start: string;
  threshold: number | null;
}

function FileBox({ what, title, about, start, threshold }: FileProps) {
  const [name, setName] = useState(start);
  const { working, exists, done, error, write } = useWriting();
  const [layout, setLayout] = useState<Order["layout"]>("columns");
  const hasLayout = useApp().screen.has_tags && what === "table";
  const to = (to: Order["to"]) => () => write({ what, name, to, threshold, ...(hasLayout && { layout }) });
  return (
    <div class="vsw-box">
      <h4>{title}</h4>
      <p class="vsw-muted">{about}</p>
      <div class="vsw-line">
        <Field label={`File name of the ${what}`} look="grow" value={name} onChange={setName} />
        {hasLayout && (
          <Select
            label="How to write the tags"
            value={layout as string}
            options={[
              ["columns", "A column for each tag"],
              ["text", "One column of text"],
              ["list", "One column of lists"],
            ]}
            onChange={(layout) => setLayout(layout as Order["layout"])}
          />
        )}
        <Button look="primary" disabled={working} onPress={to("new file")}>
          Save the {what}
        </Button>
        <Button disabled={working} label={`Download the ${what}`} onPress={to("browser")}>
          Download
        </Button>
      </div>
      <div class="vsw-line" role="status">
        {working ? "Writing…" : done}
        {exists === name.trim() && (
          <>
            {exists} exists already.
            <Button look="no" onPress={to("existing file")}>
              Replace it
            </Button>
          </>
        )}
      </div>
      <Problem text={error} />
    </div>
  );
}

export function Files({ threshold }: { threshold: number | null }) {
  const { limits } = useApp().screen;
  const formats =
    "Every row with its label, and whose label that is. End the name in .csv, .xlsx, .parquet, .jsonl or .ris.";
  const model = `It labels new files without you.${limits && ` It keeps the limits: ${limits}.`}`;
  return (
    <Scroll label="Files" look="stack">
      <FileBox what="table" title="The labeled table" about={formats} start="labeled.csv" threshold={threshold} />
      <FileBox what="model" title="The model" about={model} start="model.vsw" threshold={threshold} />
    </Scroll>
  );
}
