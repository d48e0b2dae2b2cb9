/** For pairs: which column goes with which, and how they are compared. */

import type { LinedUp } from "../../messages";
import { Check, Select } from "../../parts/controls";
import type { Part } from "./lists";

const KINDS: Array<[string, string]> = [
  ["category", "as names"],
  ["id", "as codes"],
  ["text", "as prose"],
  ["number", "as numbers"],
  ["date", "as dates"],
];

export function LiningUp({ draft, edit, lines }: Part & { lines: LinedUp[] }) {
  return (
    <>
      {lines.map(({ left, right, kind, choices }) => {
        const chosen = draft.compare[left] ?? right;
        const offered = [...(right.length > 1 ? [right] : []), ...choices.map((name) => [name]), []];
        return (
          <div key={left} class="vsw-line">
            <b class="vsw-grow">{left}</b>
            <Select
              label={`Compare ${left} with`}
              value={JSON.stringify(chosen)}
              options={offered.map((names) => [JSON.stringify(names), names.join(" + ") || "Leave it out"])}
              onChange={(names) => edit({ compare: { ...draft.compare, [left]: JSON.parse(names) } })}
            />
            {kind && chosen.length > 0 && (
              <Select
                label={`How to compare ${left}`}
                value={draft.kinds[left] ?? kind}
                options={KINDS}
                onChange={(kind) => edit({ kinds: { ...draft.kinds, [left]: kind } })}
              />
            )}
          </div>
        );
      })}
      <Check label="Compare texts by meaning too" on={draft.embed} onChange={(embed) => edit({ embed })} />
    </>
  );
}
