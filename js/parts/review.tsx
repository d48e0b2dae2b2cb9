/** Many rows, labeled as one step. Only those that have been on screen are saved. */

import type { ComponentChildren } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Listing, Said } from "../messages";
import { useApp } from "../transport/context";
import { Button, byId, count, Key, Select } from "./controls";
import { digitOf, useKeys } from "./keys";
import { useSeen } from "./seen";
import { Table } from "./table";

const LEAVE_OUT = "";
/** Before an option's id: the row is not that. */
const NOT = "not ";

interface ReviewProps {
  listing: Listing;
  option: string;
  /** A row can be marked as not of this option, by its digit. */
  canRuleOut?: boolean;
  onSaved(): void;
  children: ComponentChildren;
}

export function Review({ listing, option, canRuleOut, onSaved, children }: ReviewProps) {
  const { store, screen } = useApp();
  const [marks, setMarks] = useState<Record<number, string>>({});
  const box = useRef<HTMLDivElement>(null);
  const seen = useSeen(box, listing);
  const name = screen.options.find(({ id }) => id === option)?.name ?? "";
  const choices = byId(screen.options);
  if (canRuleOut) choices.push([NOT + option, `not ${name}`]);
  choices.push([LEAVE_OUT, "Leave out"]);

  const markOf = (position: number) => marks[position] ?? option;
  const saved = listing.rows.filter(({ position }) => seen.has(String(position)) && markOf(position) !== LEAVE_OUT);
  const save = async () => {
    const rows = saved.map(({ position }): [number, Said] => {
      const mark = markOf(position);
      return [position, { answers: { [mark.replace(NOT, "")]: !mark.startsWith(NOT) } }];
    });
    if (rows.length && (await store.act("answer many", { rows }))) onSaved();
  };
  useKeys((key, event) => {
    const row = listing.rows[(Number(digitOf(event)?.digit) + 9) % 10];
    if (!canRuleOut) return false;
    if (row) setMarks({ ...marks, [row.position]: markOf(row.position) === option ? NOT + option : option });
    else if (key === "Enter" && !seen.reveal()) void save();
    return row !== undefined || key === "Enter";
  });

  return (
    <div class="vsw-column vsw-review" ref={box}>
      <Table
        listing={listing}
        label={({ position, name, label }, number) => (
          <>
            {canRuleOut && <Key name={String((number + 1) % 10)} />}{" "}
            <Select
              label={`The label of ${name}`}
              value={markOf(position)}
              options={choices}
              onChange={(mark) => setMarks({ ...marks, [position]: mark })}
            />
            {label && <span class="vsw-muted"> now {label}</span>}
          </>
        )}
      />
      <div class="vsw-line">
        <Button look="primary" hotkey={canRuleOut ? "↵" : undefined} disabled={!saved.length} onPress={save}>
          Label {count(saved.length, "row")}
        </Button>
        {children}
        {seen.missed.length > 0 && (
          <span class="vsw-muted">Scroll to see {seen.missed.length} more, and label them too.</span>
        )}
      </div>
    </div>
  );
}
