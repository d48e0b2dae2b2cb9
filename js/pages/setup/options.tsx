/** The rest of the set-up: columns, colleagues, text and the method. */

import { useState } from "preact/hooks";
import { Check, Field, Select } from "../../parts/controls";
import { TYPING, useRead } from "../../transport/context";
import type { Part } from "./lists";

const same = (names: string[]) => names.map((name): [string, string] => [name, name]);

export function Columns({ draft, edit }: Part) {
  const [text, setText] = useState("");
  const { value } = useRead("kinds", { text }, TYPING);
  const show = (column: string, on: boolean) =>
    edit({ show: on ? [...draft.show, column] : draft.show.filter((it) => it !== column) });
  return (
    <>
      {(text || Boolean(value?.more)) && <Field label="Search the columns" value={text} onChange={setText} />}
      {value?.columns.map(({ column, kind, choices, note }) => (
        <div key={column} class="vsw-line">
          <span class="vsw-grow">
            <b>{column}</b> {note && <small class="vsw-muted">Left out: {note}</small>}
          </span>
          <Select
            label={`Read ${column} as`}
            value={draft.kinds[column] ?? kind}
            options={same([...new Set([kind, ...choices])])}
            onChange={(kind) => edit({ kinds: { ...draft.kinds, [column]: kind } })}
          />
          <Check label="only show" on={draft.show.includes(column)} onChange={(on) => show(column, on)} />
        </div>
      ))}
    </>
  );
}

export function Colleagues({ draft, edit }: Part) {
  const shares: Array<[string, string]> = [
    ["0", "No row"],
    ["0.1", "One row in ten"],
    ["0.25", "One row in four"],
    ["0.5", "Every other row"],
    ["1", "Every row"],
    ["everyone", "Everyone reads every row"],
  ];
  if (!shares.some(([share]) => share === draft.overlap))
    shares.push([draft.overlap, `${100 * Number(draft.overlap)}% of the rows`]);
  return (
    <div class="vsw-form">
      Your name
      <Field label="Your name" value={draft.who} onChange={(who) => edit({ who })} />
      Guidelines
      <Field
        label="Guidelines"
        placeholder="Shown beside the card, to everyone"
        lines={3}
        value={draft.guidelines}
        onChange={(guidelines) => edit({ guidelines })}
      />
      A second person sees
      <Select
        label="A second person sees"
        value={draft.overlap}
        options={shares}
        onChange={(overlap) => edit({ overlap })}
      />
    </div>
  );
}

export function Text({ draft, edit }: Part) {
  return (
    <div class="vsw-form">
      A match is about
      <Field
        label="A match is about"
        placeholder="A few words"
        value={draft.about}
        onChange={(about) => edit({ about })}
      />
      <mark class="vsw-for">Words for</mark>
      <Field
        label="Words to mark in favour"
        placeholder="With commas between"
        value={draft.words_for}
        onChange={(words_for) => edit({ words_for })}
      />
      <mark class="vsw-against">Words against</mark>
      <Field
        label="Words to mark against"
        placeholder="With commas between"
        value={draft.words_against}
        onChange={(words_against) => edit({ words_against })}
      />
      <Check label="Use meaning too" on={draft.embed} onChange={(embed) => edit({ embed })} />
      <Field
        label="The pretrained model"
        placeholder="The default model"
        value={draft.model}
        onChange={(model) => edit({ model })}
      />
    </div>
  );
}

export function Advanced({ draft, edit }: Part) {
  return (
    <div class="vsw-form">
      Method
      <Select
        label="Method"
        value={draft.method}
        options={same(["auto", "factvs", "optvs", "da2"])}
        onChange={(method) => edit({ method })}
      />
      Loss
      <Select
        label="Loss"
        value={draft.loss}
        options={same(["product", "greedy", "squared"])}
        onChange={(loss) => edit({ loss })}
      />
      {draft.method === "da2" && (
        <>
          Budget
          <Field label="Budget" value={draft.budget} onChange={(budget) => edit({ budget })} />
        </>
      )}
      Seed
      <Field label="Seed" value={draft.seed} onChange={(seed) => edit({ seed })} />
    </div>
  );
}
