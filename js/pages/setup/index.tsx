/** The Set-up tab. Edits gather in a draft, which stays until it is applied or discarded. */

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import type { Draft } from "../../messages";
import { Button, byId, Field, Problem, Scroll, Select } from "../../parts/controls";
import { TYPING, useApp, useRead } from "../../transport/context";
import { Filters } from "../filters";
import { Names, type Part, Questions } from "./lists";
import { Advanced, Colleagues, Columns, Text } from "./options";
import { LiningUp } from "./pairs";

function Section({ title, open, children }: { title: string; open?: boolean; children: ComponentChildren }) {
  const [isOpen, setOpen] = useState(open);
  return (
    <details class="vsw-box" open={isOpen} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{title}</summary>
      <div class="vsw-stack">{isOpen && children}</div>
    </details>
  );
}

export function Setup() {
  const { store, openTab } = useApp();
  const { value: saved, error } = useRead("setup", {});
  const [edited, setEdited] = useState<{ base: Draft; draft: Draft }>();
  const drafts = edited ?? (saved && { base: saved.draft, draft: saved.draft });
  const { value: outlook, error: failure, fresh } = useRead("consequences", drafts ?? null, TYPING);
  if (!saved || !drafts) return <Problem text={error} />;

  const { base, draft } = drafts;
  const edit = (change: Partial<Draft>) => setEdited({ base, draft: { ...draft, ...change } });
  const bind: Part["bind"] = (name) => ({ value: draft[name], onChange: (value) => edit({ [name]: value }) });
  const part = { base, draft, edit, bind, columns: saved.columns };
  const task = saved.tasks.find(({ id }) => id === draft.task);
  const apply = async () => {
    if (edited && !(await store.act("set up", edited))) return;
    setEdited(undefined);
    openTab("Label");
  };

  return (
    <div class="vsw-column">
      <Scroll label="Set-up" look="setup">
        <div class="vsw-stack">
          <Section title="The job" open>
            <Select label="The job" {...bind("task")} options={byId(saved.tasks)} />
            {task?.has_recall && (
              <div class="vsw-line">
                Stop once <Field label="The share of the matches to find" look="short" {...bind("recall")} />% of the
                matches are found.
              </div>
            )}
            {task?.has_questions && <Questions {...part} wordings={outlook?.wordings ?? []} />}
            {task?.names && <Names {...part} noun={task.names === "tags" ? "tag" : "class"} />}
            {saved.lined_up.length > 0 && <LiningUp {...part} lines={saved.lined_up} />}
          </Section>
          <Section title="Limits" open>
            <div class="vsw-line">
              <Filters filters={draft.limits} columns={saved.columns} onChange={(limits) => edit({ limits })} isLimit />
            </div>
            <span class="vsw-muted">{outlook?.rows || "Rows outside a limit are never asked or matched."}</span>
          </Section>
        </div>
        <div class="vsw-stack">
          {saved.rich && (
            <Section title="Text and pictures" open>
              <Text {...part} isYesOrNo={!task?.names} />
            </Section>
          )}
          <Section title="Colleagues" open>
            <Colleagues {...part} />
          </Section>
          {!saved.lined_up.length && (
            <Section title="Columns">
              <Columns {...part} />
            </Section>
          )}
          <Section title="Advanced">
            <Advanced {...part} />
          </Section>
          <Section title="The same in Python" open>
            <pre>{outlook?.python}</pre>
          </Section>
        </div>
      </Scroll>
      <div class="vsw-line">
        <Button look="big primary" disabled={fresh && Boolean(outlook?.problem)} onPress={apply}>
          Apply and label
        </Button>
        {edited && (
          <Button look="big" onPress={() => setEdited(undefined)}>
            Discard
          </Button>
        )}
        <span class={outlook?.problem ? "vsw-grow vsw-alarm" : "vsw-grow vsw-muted"} role="status">
          {edited && (failure || outlook?.problem || outlook?.note)}
        </span>
      </div>
    </div>
  );
}
