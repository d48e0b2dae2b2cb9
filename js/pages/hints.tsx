/** What the user knew already: rough rules and old labels, and the rows on which each is likely wrong. */

import { useState } from "preact/hooks";
import type { HintDraft, ListedHint } from "../messages";
import { Button, Cross, Field, Measures, Menu, Problem, Scroll, Select } from "../parts/controls";
import { Pager, Table } from "../parts/table";
import { TYPING, useApp, useRead } from "../transport/context";

const BLANK: HintDraft = { name: "", text: "", option: "" };

function HintForm({ start, onClose }: { start: HintDraft; onClose(): void }) {
  const { store, screen } = useApp();
  const [draft, setDraft] = useState(start);
  const edit = (change: Partial<HintDraft>) => setDraft({ ...draft, ...change });
  const trial = useRead("try hint", draft.text.trim() ? { text: draft.text } : null, TYPING);
  const columns = useRead("columns", {}).value ?? [];
  const isYesOrNo = screen.options[0]?.id === "yes";
  const options = screen.options.map(({ id, name }): [string, string] => [id, `Where it holds: ${name}`]);
  if (isYesOrNo) options.unshift(["", "A match where it holds, and only there"]);
  const option = draft.option || (options[0]?.[0] ?? "");
  const save = async () =>
    (await store.act("add hint", { draft: { ...draft, option }, replaces: start.name || null })) && onClose();
  return (
    <div class="vsw-box">
      <Field
        label="A rule, or a column of old labels"
        placeholder="A rule, such as price <= 150"
        lines={2}
        value={draft.text}
        onChange={(text) => edit({ text })}
        focused
      />
      <span class={trial.error ? "vsw-alarm" : "vsw-muted"} role="status">
        {draft.text.trim() && (trial.error ?? trial.value)}
      </span>
      {!draft.text.trim() && (
        <Menu text="Or a column of old labels" items={columns} onPick={(text) => edit({ text })} />
      )}
      {!columns.includes(draft.text.trim()) && (
        <Select label="What it suggests" value={option} options={options} onChange={(option) => edit({ option })} />
      )}
      <Field label="Its name" value={draft.name} onChange={(name) => edit({ name })} onEnter={save} />
      <div class="vsw-line">
        <Button look="primary" disabled={!draft.text.trim()} onPress={save}>
          Save the hint
        </Button>
        <Button onPress={onClose}>Cancel</Button>
      </div>
    </div>
  );
}

function HintBox({ hint, isChosen, onChoose }: { hint: ListedHint; isChosen: boolean; onChoose(): void }) {
  const { store } = useApp();
  const [editing, setEditing] = useState(false);
  const { name, given, draft, coverage, accuracy, problem } = hint;
  if (editing && draft) return <HintForm start={draft} onClose={() => setEditing(false)} />;
  return (
    <div class="vsw-box">
      <div class="vsw-line">
        <Button look="quiet grow" pressed={isChosen} title="List its likely errors" onPress={onChoose}>
          {name}
        </Button>
        {draft && (
          <Button look="quiet" label={`Edit ${name}`} onPress={() => setEditing(true)}>
            Edit
          </Button>
        )}
        <Cross label={`Remove ${name}`} onPress={() => store.act("remove hint", { name })} />
      </div>
      {given !== name && <pre>{given}</pre>}
      <Problem text={problem} />
      <span class="vsw-muted">{coverage}</span>
      <Measures measures={[accuracy]} />
    </div>
  );
}

function Errors({ name }: { name: string }) {
  const { actForCard } = useApp();
  const [first, setFirst] = useState(0);
  const { value, error, fresh } = useRead("hint errors", { name, first });
  const check = () => actForCard("check hint", { name });
  return (
    <div class="vsw-column" aria-busy={!fresh}>
      <div class="vsw-line">
        <span class="vsw-grow">
          <b>Where “{name}” is likely wrong.</b> {value && `${value.text}.`}
        </span>
        <Button look="primary" disabled={!value?.listing.total} onPress={check}>
          Check them one by one
        </Button>
      </div>
      <Problem text={error} />
      {value && <Table listing={value.listing} />}
      {value && <Pager listing={value.listing} onMove={setFirst} />}
    </div>
  );
}

export function Hints() {
  const { value: hints, error } = useRead("hints", {});
  const [chosen, setChosen] = useState<string>();
  const [adding, setAdding] = useState(false);
  const name = (hints?.find((hint) => hint.name === chosen) ?? hints?.[0])?.name;
  const add = adding ? (
    <HintForm start={BLANK} onClose={() => setAdding(false)} />
  ) : (
    <div>
      <Button onPress={() => setAdding(true)}>Add a hint</Button>
    </div>
  );
  return (
    <div class={name === undefined ? "vsw-column" : "vsw-split"}>
      <Scroll label="The hints" look="stack">
        <Problem text={error} />
        {hints?.length === 0 && (
          <p>
            Do you have a rough rule, old labels or another model's scores? Add each as a hint. Your answers decide how
            far it is believed, so a wrong one does little harm.
          </p>
        )}
        {hints?.map((hint) => (
          <HintBox key={hint.name} hint={hint} isChosen={hint.name === name} onChoose={() => setChosen(hint.name)} />
        ))}
        {add}
      </Scroll>
      {name !== undefined && <Errors key={name} name={name} />}
    </div>
  );
}
