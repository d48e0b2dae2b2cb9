/** Editing the questions, and the classes or tags. */

import type { Draft, DraftClass, DraftQuestion } from "../../messages";
import { Button, Check, Cross, Field, type Item, Menu, Select } from "../../parts/controls";
import { useApp } from "../../transport/context";

type TextName = { [Name in keyof Draft]: Draft[Name] extends string ? Name : never }[keyof Draft];

export interface Part {
  draft: Draft;
  /** The draft before this user's edits. */
  base: Draft;
  edit(change: Partial<Draft>): void;
  /** Ties a field or a list to a text of the draft. */
  bind(name: TextName): { value: string; onChange(value: string): void };
  columns: string[];
}

const changed = <Item,>(items: Item[], place: number, change: Partial<Item>) =>
  items.map((item, number) => (number === place ? { ...item, ...change } : item));
const union = (first: string[], second: string[]) => [...new Set([...first, ...second])];
const besides = (names: string[], own: number) =>
  names.map((name, place): Item => [String(place), name]).toSpliced(own, 1);

function ColumnChips(props: { chosen: string[]; columns: string[]; onChange(chosen: string[]): void }) {
  const { chosen, columns, onChange } = props;
  const unused = columns.filter((name) => !chosen.includes(name));
  return (
    <div class="vsw-line">
      {chosen.map((name) => (
        <Button
          key={name}
          look="chip"
          label={`Remove ${name}`}
          onPress={() => onChange(chosen.filter((it) => it !== name))}
        >
          {name} ×
        </Button>
      ))}
      <Menu text="Add a column" items={unused} onPick={(name) => onChange([...chosen, name])} />
    </div>
  );
}

export function Questions({ draft, base, edit, bind, columns, wordings }: Part & { wordings: string[] }) {
  const { screen, actForCard } = useApp();
  const { questions, pointing } = draft;
  const set = (questions: DraftQuestion[]) => edit({ questions });
  const blank: DraftQuestion = {
    wording: "",
    automatic: true,
    continues: [],
    keeps: true,
    columns: [],
    must_fail: false,
  };
  const merge = (from: number, into: number) => {
    const [first, second] = [questions[into], questions[from]] as [DraftQuestion, DraftQuestion];
    const both = { columns: union(first.columns, second.columns), continues: union(first.continues, second.continues) };
    set(changed(questions, into, both).filter((_, number) => number !== from));
  };
  const logics: Item[] = [
    ["all", "A match passes every question"],
    ["any", "A match passes any question"],
  ];
  if (base.combine === "custom") logics.push(["custom", "The logic set in Python"]);

  return (
    <>
      <Select
        label="How you answer"
        value={String(pointing)}
        options={[
          ["true", "Say yes or no to the whole row, and point at cells"],
          ["false", "Answer each question about its own columns"],
        ]}
        onChange={(value) => edit({ pointing: value === "true" })}
      />
      {questions.map((question, number) => {
        const change = (part: Partial<DraftQuestion>) => set(changed(questions, number, part));
        const saved = base.questions.find(({ continues }) => continues[0] === question.continues[0]);
        const others = besides(wordings, number);
        const split = question.columns.map((name) => ({ ...question, automatic: true, columns: [name] }));
        const revisit = () => actForCard("revisit", { question: question.continues[0] as string });
        return (
          <div key={number} class="vsw-box">
            <div class="vsw-line">
              <Field
                label={`Question ${number + 1}`}
                look="grow"
                placeholder={wordings[number] || "Type a question"}
                value={question.automatic ? "" : question.wording}
                onChange={(wording) => change({ wording, automatic: !wording })}
              />
              <Cross label={`Remove question ${number + 1}`} onPress={() => set(questions.toSpliced(number, 1))} />
            </div>
            <ColumnChips chosen={question.columns} columns={columns} onChange={(columns) => change({ columns })} />
            <div class="vsw-line">
              {!pointing && (
                <Check
                  label="A match needs a no"
                  on={question.must_fail}
                  onChange={(must_fail) => change({ must_fail })}
                />
              )}
              {saved && !question.automatic && saved.wording !== question.wording && screen.answers > 0 && (
                <Check
                  label="It asks the same, so keep its answers"
                  on={question.keeps}
                  onChange={(keeps) => change({ keeps })}
                />
              )}
              {others.length > 0 && (
                <Menu text="Merge into" items={others} onPick={(into) => merge(number, Number(into))} />
              )}
              {split.length > 1 && (
                <Button look="quiet" onPress={() => set(questions.toSpliced(number, 1, ...split))}>
                  Split
                </Button>
              )}
              {saved && screen.answers > 0 && (
                <Button look="quiet" title="I have changed my mind: ask its old answers again" onPress={revisit}>
                  Ask again
                </Button>
              )}
            </div>
          </div>
        );
      })}
      <div class="vsw-line">
        <Button onPress={() => set([...questions, blank])}>Add a question</Button>
        {!pointing && questions.length > 1 && <Select label="How they combine" options={logics} {...bind("combine")} />}
      </div>
    </>
  );
}

export function Names({ draft, edit, columns, noun }: Part & { noun: string }) {
  const set = (classes: DraftClass[]) => edit({ classes });
  const { classes } = draft;
  const merge = (from: number, into: number) => {
    const continues = union(classes[into]?.continues ?? [], classes[from]?.continues ?? []);
    set(changed(classes, into, { continues }).toSpliced(from, 1));
  };
  return (
    <>
      {classes.map(({ name, description, continues }, number) => (
        <div key={number} class="vsw-line">
          <Field
            label={`Name ${number + 1}`}
            look="grow"
            value={name}
            onChange={(name) => set(changed(classes, number, { name }))}
          />
          <Field
            label={`Description ${number + 1}`}
            placeholder="What it means"
            look="grow"
            value={description}
            onChange={(description) => set(changed(classes, number, { description }))}
          />
          {continues.length > 0 && classes.length > 1 && (
            <Menu
              text="Merge into"
              items={besides(
                classes.map((it) => it.name),
                number,
              )}
              onPick={(into) => merge(number, Number(into))}
            />
          )}
          {noun === "tag" && <Cross label={`Remove ${name}`} onPress={() => set(classes.toSpliced(number, 1))} />}
        </div>
      ))}
      <div class="vsw-line">
        <Button onPress={() => set([...classes, { name: "", description: "", continues: [] }])}>Add a {noun}</Button>
      </div>
      <span class="vsw-muted">
        Learn from {draft.columns.length ? "these columns:" : "every column, or only from:"}
      </span>
      <ColumnChips chosen={draft.columns} columns={columns} onChange={(columns) => edit({ columns })} />
    </>
  );
}
