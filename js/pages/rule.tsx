/** The rule: to read, to copy, and to edit into one's own. */

import { useState } from "preact/hooks";
import { Button, Field, Problem, Scroll, Select } from "../parts/controls";
import { Pager, Table } from "../parts/table";
import { TYPING, useApp, useRead } from "../transport/context";

function RuleEditor({ start, onClose }: { start: string; onClose(): void }) {
  const { store } = useApp();
  const [query, setQuery] = useState({ text: start, shown: "", first: 0 });
  const { value, error, fresh } = useRead("rule change", query, TYPING);
  const use = async () => (await store.act("use rule", { text: query.text })) && onClose();
  return (
    <div class="vsw-column" aria-busy={!fresh}>
      <Field
        label="Your rule"
        look="code"
        lines={3}
        value={query.text}
        onChange={(text) => setQuery({ ...query, text, first: 0 })}
        focused
      />
      <div class="vsw-line">
        <Button look="primary" disabled={fresh && Boolean(error)} onPress={use}>
          Use it as the result
        </Button>
        <Button onPress={onClose}>Cancel</Button>
        {!error &&
          value?.groups.map(({ id, name, detail }) => (
            <Button
              key={id}
              look="quiet"
              pressed={id === value.shown}
              onPress={() => setQuery({ ...query, shown: id, first: 0 })}
            >
              {name} {detail}
            </Button>
          ))}
      </div>
      <Problem text={error} />
      {value && !error && <Table listing={value.listing} />}
      {value && !error && <Pager listing={value.listing} onMove={(first) => setQuery({ ...query, first })} />}
    </div>
  );
}

export function Rule() {
  const { store, screen } = useApp();
  const [form, setForm] = useState("Readable");
  const [editing, setEditing] = useState<string>();
  const { value, error, fresh } = useRead("rule", editing === undefined ? {} : null);
  const wording = value?.forms[form] ?? value?.forms.Readable;
  if (editing !== undefined) return <RuleEditor start={editing} onClose={() => setEditing(undefined)} />;
  return (
    <Scroll label="The rule" look="stack">
      <Problem text={error} />
      {!value && !error && <p class="vsw-empty">Looking for a short rule…</p>}
      {value && wording && (
        <div class="vsw-stack" aria-busy={!fresh}>
          <div class="vsw-line">
            <Select label="Write it as" value={form} options={Object.keys(value.forms)} onChange={setForm} />
            <Button disabled={wording.failed} onPress={() => navigator.clipboard.writeText(wording.text)}>
              Copy
            </Button>
            {value.editable !== null && <Button onPress={() => setEditing(value.editable ?? "")}>Edit</Button>}
            <span class={value.faithful ? "vsw-muted" : "vsw-alarm"}>{value.agreement}</span>
          </div>
          {wording.failed ? <Problem text={wording.text} /> : <pre class="vsw-rule">{wording.text}</pre>}
        </div>
      )}
      {screen.own_rule && (
        <div>
          <Button onPress={() => store.act("use rule", { text: null })}>Go back to the model</Button>
        </div>
      )}
    </Scroll>
  );
}
