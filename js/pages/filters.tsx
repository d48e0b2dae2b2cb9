/** Filters on columns, for a search or for the limits. */

import { useState } from "preact/hooks";
import type { Filter } from "../messages";
import { Check, Cross, Field, Menu, Popover } from "../parts/controls";
import { useRead } from "../transport/context";

interface FilterProps {
  filter: Filter;
  onChange(change: Partial<Filter>): void;
  /** A limit's range never holds a missing value, and text cannot be a limit. */
  isLimit?: boolean;
}

function FilterControls({ filter, onChange, isLimit }: FilterProps) {
  const { column, values: chosen } = filter;
  const [text, setText] = useState("");
  const { value } = useRead("values", { column, text, chosen }, { frozen: true });
  if (filter.fixed) return <code>{filter.fixed}</code>;
  if (!value) return null;
  const tick = (code: number, on: boolean) =>
    onChange({ values: on ? [...chosen, code] : chosen.filter((it) => it !== code) });
  const end = (side: "low" | "high", word: string, placeholder?: string) => (
    <Field
      label={`${column} ${word}`}
      placeholder={placeholder}
      look="short"
      value={filter[side]}
      onChange={(text) => onChange({ [side]: text })}
    />
  );
  const names = value.values.filter(({ code }) => chosen.includes(code)).map(({ name }) => name);
  return (
    <>
      {value.control === "range" && [end("low", "from", value.ends[0]), "to", end("high", "to", value.ends[1])]}
      {value.control === "text" &&
        (isLimit ? (
          "cannot be limited"
        ) : (
          <Field label={`${column} contains`} value={filter.text} onChange={(text) => onChange({ text })} />
        ))}
      {value.control === "values" && (
        <Popover text={`${names.join(", ") || "Any value"} ▾`}>
          {() => (
            <div class="vsw-menu">
              <Field label="Type to narrow" value={text} onChange={setText} focused />
              {value.values.map(({ code, name, rows }) => (
                <Check
                  key={code}
                  label={`${name} (${rows.toLocaleString("en")})`}
                  on={chosen.includes(code)}
                  onChange={(on) => tick(code, on)}
                />
              ))}
              {value.more > 0 && <span class="vsw-muted">Type to reach {value.more} more.</span>}
            </div>
          )}
        </Popover>
      )}
      {value.missing > 0 && (!isLimit || value.control === "values") && (
        <Check label="missing" on={filter.missing} onChange={(missing) => onChange({ missing })} />
      )}
    </>
  );
}

interface FiltersProps {
  filters: Filter[];
  columns: string[];
  onChange(filters: Filter[]): void;
  isLimit?: boolean;
}

export function Filters({ filters, columns, onChange, isLimit }: FiltersProps) {
  const unused = columns.filter((name) => !filters.some(({ column }) => column === name));
  const add = (column: string) =>
    onChange([...filters, { column, low: "", high: "", values: [], text: "", missing: false }]);
  return (
    <>
      {filters.map((filter) => (
        <span key={filter.column} class="vsw-line vsw-filter">
          <b>{filter.column}</b>
          <FilterControls
            filter={filter}
            isLimit={isLimit}
            onChange={(change) => onChange(filters.map((it) => (it === filter ? { ...it, ...change } : it)))}
          />
          <Cross label={`Remove ${filter.column}`} onPress={() => onChange(filters.filter((it) => it !== filter))} />
        </span>
      ))}
      <Menu text={isLimit ? "Add a limit" : "Add a filter"} items={unused} onPick={add} />
    </>
  );
}
