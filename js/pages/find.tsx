/** Searching the table, and labeling or auditing all that a search finds. */

import { useState } from "preact/hooks";
import type { Filter } from "../messages";
import { Button, byId, Field, Menu, Problem } from "../parts/controls";
import { Review } from "../parts/review";
import { Pager, Table } from "../parts/table";
import { TYPING, useApp, useRead } from "../transport/context";
import { Filters } from "./filters";

interface Search {
  text: string;
  filters: Filter[];
}

function LabelAll({ search, option, onClose }: { search: Search; option: string; onClose(): void }) {
  const { value, error } = useRead("find", { ...search, first: 0, every: true }, { frozen: true });
  if (!value) return <Problem text={error} />;
  return (
    <Review listing={value} option={option} onSaved={onClose}>
      <Button onPress={onClose}>Cancel</Button>
      {value.total > value.rows.length && <span class="vsw-muted">These are the first {value.rows.length}.</span>}
    </Review>
  );
}

export function Find() {
  const { screen, actForCard } = useApp();
  const [search, setSearch] = useState<Search>({ text: "", filters: [] });
  const [first, setFirst] = useState(0);
  const [labeling, setLabeling] = useState<string>();
  const columns = useRead("columns", {}).value ?? [];
  const { value, error, fresh } = useRead("find", { ...search, first, every: false }, TYPING);
  const change = (part: Partial<Search>) => {
    setSearch({ ...search, ...part });
    setFirst(0);
    setLabeling(undefined);
  };
  const audit = () => actForCard("audit found rows", search);
  const hasFound = fresh && Boolean(value?.total) && Boolean(search.text.trim() || search.filters.length);

  return (
    <div class="vsw-column" aria-busy={!fresh}>
      <div class="vsw-line">
        <Field label="Search every column" look="grow" value={search.text} onChange={(text) => change({ text })} />
        {value && !labeling && <Pager listing={value} onMove={setFirst} />}
      </div>
      <div class="vsw-line">
        <Filters filters={search.filters} columns={columns} onChange={(filters) => change({ filters })} />
        <span class="vsw-line vsw-end" hidden={!hasFound || labeling !== undefined}>
          {screen.options.length > 0 && (
            <Menu text="Label them all" items={byId(screen.options)} onPick={setLabeling} />
          )}
          {screen.is_owner && screen.answers > 0 && (
            <Button look="quiet" title="Measure how good the labels are on just these rows" onPress={audit}>
              Audit them
            </Button>
          )}
        </span>
      </div>
      <Problem text={error} />
      {labeling ? (
        <LabelAll search={search} option={labeling} onClose={() => setLabeling(undefined)} />
      ) : (
        value && <Table listing={value} />
      )}
    </div>
  );
}
