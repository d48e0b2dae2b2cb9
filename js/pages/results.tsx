/** What the session has found: its rows, its rule, its files and its audits. */

import { useState } from "preact/hooks";
import { Button, count, Help, Measures, Problem, Scroll, Swatch } from "../parts/controls";
import { Pager, Table } from "../parts/table";
import { Tabs } from "../parts/tabs";
import { useApp, useRead } from "../transport/context";
import { Files } from "./files";
import { Rule } from "./rule";

const THRESHOLD =
  "A row counts as a match, or gets a tag, when its chance is above this. A lower one finds more, and lets in more wrong rows. The list and the files follow it.";

function Rows({ threshold, onThreshold }: { threshold: number | null; onThreshold(threshold: number | null): void }) {
  const [place, setPlace] = useState<{ group?: string; first: number }>({ first: 0 });
  const hasTags = useApp().screen.has_tags;
  const overview = useRead("overview", { threshold }, { delay: 40 });
  const { groups = [], measures = [], threshold: inForce = null } = overview.value ?? {};
  const group = (groups.find(({ id }) => id === place.group) ?? groups[0])?.id;
  const rows = useRead("rows", group === undefined ? null : { group, threshold, first: place.first }, { delay: 40 });
  const prisma = useRead("prisma", {}).value ?? [];
  const percent = Math.round(100 * (threshold ?? inForce ?? 0));
  return (
    <div class="vsw-split">
      <Scroll label="Summary" look="stack summary">
        <div class="vsw-stack">
          <Measures measures={measures} />
          {inForce !== null && (
            <div>
              {hasTags ? "Give a tag above" : "Call it a match above"} {hasTags && threshold === null && "about "}
              <b>{percent}%</b> <Help about="threshold" text={THRESHOLD} />
              <div class="vsw-line">
                <input
                  class="vsw-grow"
                  type="range"
                  aria-label="Threshold"
                  min={1}
                  max={99}
                  value={percent}
                  onInput={(event) => onThreshold(event.currentTarget.valueAsNumber / 100)}
                />
                <Button look="quiet" disabled={threshold === null} onPress={() => onThreshold(null)}>
                  Automatic
                </Button>
              </div>
            </div>
          )}
          {prisma.length > 0 && (
            <details>
              <summary>Counts for a PRISMA diagram</summary>
              {prisma.map(([name, records]) => (
                <p key={name}>
                  {records.toLocaleString("en")} {name}
                </p>
              ))}
            </details>
          )}
        </div>
        <div class="vsw-menu">
          {groups.map(({ id, name, colour, detail }) => (
            <Button key={id} look="quiet" pressed={id === group} onPress={() => setPlace({ group: id, first: 0 })}>
              <Swatch colour={colour} />
              <span>
                {name} <small class="vsw-muted">{detail}</small>
              </span>
            </Button>
          ))}
        </div>
      </Scroll>
      <div class="vsw-column" aria-busy={!rows.fresh}>
        <Problem text={overview.error ?? rows.error} />
        {rows.value && <Table listing={rows.value} threshold={threshold} />}
        {rows.value && <Pager listing={rows.value} onMove={(first) => setPlace({ group, first })} />}
      </div>
    </div>
  );
}

function Audits() {
  const { actForCard } = useApp();
  const { value = [], error } = useRead("audits", {});
  return (
    <Scroll label="Audits" look="stack">
      <div class="vsw-line">
        <p class="vsw-grow">
          To measure how good the labels are, label 40 random rows without seeing the model's guess.
        </p>
        <Button look="primary" onPress={() => actForCard("audit", { on: true })}>
          Start an audit
        </Button>
      </div>
      <Problem text={error} />
      {value.map(({ text, measures, remaining, more }, number) => (
        <div key={number} class="vsw-box">
          <Measures measures={measures} />
          <div class="vsw-line">
            <span class="vsw-muted vsw-grow">{text}</span>
            {(remaining && !number ? [0] : more).map((rows) => (
              <Button
                key={rows}
                title="More rows narrow the ranges"
                onPress={() => actForCard("extend audit", { rows })}
              >
                {rows ? `Add ${count(rows, "row")}` : "Go on with it"}
              </Button>
            ))}
          </div>
        </div>
      ))}
    </Scroll>
  );
}

export function Results() {
  const [part, setPart] = useState("Rows");
  const [threshold, setThreshold] = useState<number | null>(null);
  const parts = {
    Rows: <Rows threshold={threshold} onThreshold={setThreshold} />,
    Rule: <Rule />,
    Files: <Files threshold={threshold} />,
    Audit: <Audits />,
  };
  return <Tabs label="Results" look="inner" panels={parts} open={part} onOpen={setPart} />;
}
