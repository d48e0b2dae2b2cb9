/** The rest of the set-up: columns, colleagues, text and the method. */

import { useState } from "preact/hooks";
import { Check, Field, Select } from "../../parts/controls";
import { TYPING, useRead } from "../../transport/context";
import type { Part } from "./lists";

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
            options={[...new Set([kind, ...choices])]}
            onChange={(kind) => edit({ kinds: { ...draft.kinds, [column]: kind } })}
          />
          <Check label="only show" on={draft.show.includes(column)} onChange={(on) => show(column, on)} />
        </div>
      ))}
    </>
  );
}

export function Colleagues({ draft, bind }: Part) {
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
      <Field label="Your name" {...bind("who")} />
      Guidelines
      <Field label="Guidelines" placeholder="Shown beside the card, to everyone" lines={3} {...bind("guidelines")} />A
      second person sees
      <Select label="A second person sees" options={shares} {...bind("overlap")} />
    </div>
  );
}

export function Text({ draft, edit, bind, isYesOrNo }: Part & { isYesOrNo: boolean }) {
  return (
    <div class="vsw-form">
      {isYesOrNo && "A match is about"}
      {isYesOrNo && <Field label="A match is about" placeholder="A few words" {...bind("about")} />}
      <mark class="vsw-for">Mark in green</mark>
      <Field label="Words to mark in favour" placeholder="Words, with commas between" {...bind("words_for")} />
      <mark class="vsw-against">Mark in red</mark>
      <Field label="Words to mark against" placeholder="Words, with commas between" {...bind("words_against")} />
      <Check label="Use meaning too" on={draft.embed} onChange={(embed) => edit({ embed })} />
      {draft.embed && <Field label="The pretrained model" placeholder="The default model" {...bind("model")} />}
    </div>
  );
}

export function Advanced({ draft, bind }: Part) {
  return (
    <div class="vsw-form">
      Method
      <Select label="Method" options={["auto", "factvs", "optvs", "da2"]} {...bind("method")} />
      Loss
      <Select label="Loss" options={["product", "greedy", "squared"]} {...bind("loss")} />
      {draft.method === "da2" && "Budget"}
      {draft.method === "da2" && <Field label="Budget" {...bind("budget")} />}
      Seed
      <Field label="Seed" {...bind("seed")} />
    </div>
  );
}
