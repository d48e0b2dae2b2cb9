/** What was said, by whom, and what looks wrong. */

import { useState } from "preact/hooks";
import { Button, Field, Popover, Problem, Select } from "../parts/controls";
import { Pager, Table } from "../parts/table";
import { TYPING, useApp, useRead } from "../transport/context";

export function History() {
  const { store, screen } = useApp();
  const [query, setQuery] = useState({ show: "All", text: "", first: 0 });
  const { value, error, fresh } = useRead("history", query, query.text ? TYPING : {});
  return (
    <div class="vsw-column" aria-busy={!fresh}>
      <div class="vsw-line">
        <Select
          label="Which rows"
          value={value?.shown ?? query.show}
          options={value?.groups.map(({ id, name, detail }) => [id, `${name} (${detail})`]) ?? []}
          onChange={(show) => setQuery({ ...query, show, first: 0 })}
        />
        <Field
          label="Search these rows"
          look="grow"
          value={query.text}
          onChange={(text) => setQuery({ ...query, text, first: 0 })}
        />
        {value && <Pager listing={value.listing} onMove={(first) => setQuery({ ...query, first })} />}
      </div>
      {value && value.people.length > 0 && (
        <div class="vsw-line">
          <Popover text={`${value.people.length} people ▾`}>
            {() =>
              value.people.map(({ id, name, text }) => (
                <p key={id}>
                  <b>{name}</b>: {text}
                </p>
              ))
            }
          </Popover>
          {value.agreement}
        </div>
      )}
      <Problem text={error} />
      {value?.help && <p class="vsw-muted">{value.help}</p>}
      {value && (
        <Table
          listing={value.listing}
          extra={({ position, extra }, column) => {
            const person = value.settling && extra[column] ? value.people[column] : undefined;
            return (
              person && (
                <Button
                  title={`Settle it as ${person.name} said`}
                  onPress={() => fresh && store.act("settle", { position, person: person.id })}
                >
                  Keep
                </Button>
              )
            );
          }}
        />
      )}
      {screen.undo && (
        <div class="vsw-line">
          <Button onPress={() => store.act("undo", {})}>Undo {screen.undo}</Button>
        </div>
      )}
    </div>
  );
}
