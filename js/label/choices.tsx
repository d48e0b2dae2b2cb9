/** Choosing one option for a row, such as its class, or several, such as its tags. */

import { useEffect, useRef, useState } from "preact/hooks";
import type { Choices, Option, Said } from "../messages";
import { Button, Cross, classes, Field, type Item, Key, Select, Swatch } from "../parts/controls";
import { digitOf, useKeys } from "../parts/keys";
import { useApp, useRead } from "../transport/context";
import type { FormProps } from "./card";
import { Cells } from "./cells";
import { closeness } from "./matching";

const DIGITS = "1234567890";

const areDigits = (options: Option[]) => options.every(({ name }) => /^\d$/.test(name));
/** Then the likeliest come first, and letters narrow the list. */
export const isLongList = (options: Option[]) => options.length > 9 && !areDigits(options);
const percent = (chance: number) => (chance > 0.99 ? ">99%" : chance < 0.01 ? "" : `${Math.round(100 * chance)}%`);

export function ChoicesForm({ row, form, draft, edit, send, seen, body, skipButton }: FormProps<Choices>) {
  const { options, many, earlier, focus } = form;
  const { store, focusCard } = useApp();
  const [typed, setTyped] = useState("");
  const [newName, setNewName] = useState<string>();
  const [moved, setMoved] = useState<{ position: number; id?: string }>();
  const list = useRef<HTMLDivElement>(null);
  const filter = useRef<HTMLInputElement>(null);

  const chance = new Map(options.map(({ id }, number) => [id, form.chances[number]]));
  const isLong = isLongList(options);
  /** Tags that flit by while a name is typed have not been judged. */
  const isSearching = many && typed !== "";
  /** Of several options, the one in focus leads. What was said before follows, with the open ones that are likely. */
  const rank = ({ id }: Option) => {
    const [said, likely] = [many ? earlier?.answers?.[id] : undefined, chance.get(id) ?? 0];
    return id === focus ? 3 : said === true ? 2 : said === false ? likely / 100 : likely;
  };
  const byChance = options.toSorted((a, b) => rank(b) - rank(a));
  const fitting = byChance.flatMap((option) => {
    const fit = closeness(option.name, typed);
    return fit === undefined ? [] : [{ option, fit }];
  });
  const listed = typed.trim()
    ? fitting.sort((a, b) => a.fit - b.fit).map(({ option }) => option)
    : isLong
      ? byChance
      : options;
  const digitFor = ({ id, name }: Option) =>
    areDigits(options) ? name : typed ? undefined : DIGITS[listed.findIndex((it) => it.id === id)];

  const answerTo = (id: string): boolean | null => {
    if (id in draft.own) return draft.own[id] ?? null;
    return earlier?.answers?.[id] ?? (many ? (chance.get(id) ?? 0) >= 0.5 : null);
  };
  const open = (typed.trim() ? listed : byChance).filter(({ id }) => many || answerTo(id) !== false);
  const guess = typed.trim()
    ? open[0]
    : many
      ? undefined
      : (open.find(({ id }) => answerTo(id)) ?? (form.chances.length ? open[0] : undefined));
  const marked = (moved?.position === row.position && listed.find(({ id }) => id === moved.id)) || guess;
  useEffect(() => {
    const [box, item] = [list.current, list.current?.querySelector<HTMLElement>(".vsw-marked")];
    if (box) box.scrollTop = item && item.offsetTop + item.offsetHeight > box.clientHeight ? item.offsetTop - 30 : 0;
  }, [marked?.id, row.position]);

  const sendTyped = async (said: Said) => {
    const [filtered, named] = [typed, newName];
    setTyped("");
    setNewName(undefined);
    focusCard();
    if (await send(said)) return;
    setTyped((since) => filtered + since);
    setNewName(named);
  };
  const set = (id: string, answer: boolean | null) => edit({ own: { ...draft.own, [id]: answer } });
  const choose = (id: string) => {
    if (!many) return void sendTyped({ answers: { [id]: true } });
    set(id, !answerTo(id));
    if (!typed) return;
    type("");
    focusCard();
  };
  const ruleOut = (id: string) => form.can_rule_out && set(id, answerTo(id) === false ? null : false);
  /** Of several options, those that were neither on screen nor touched stay unknown. */
  const isStanding = ({ id }: Option) => (many ? seen.has(id) || id in draft.own : answerTo(id) === false);
  const standing = () => Object.fromEntries(options.filter(isStanding).map(({ id }) => [id, answerTo(id)]));
  /** The user's own word on all the rest. It never turns a guess or an earlier yes that is out of view into a no. */
  const andNoOthers = () => {
    if (options.some((it) => answerTo(it.id) && !isStanding(it))) return void seen.reveal();
    void sendTyped({ answers: Object.fromEntries(options.map(({ id }) => [id, answerTo(id)])) });
  };
  const isKnown = (it: Option) => isStanding(it) || earlier?.answers?.[it.id] !== undefined;
  const chosen = options.filter((it) => answerTo(it.id) && isKnown(it));
  const unseen = many ? options.filter((it) => !isKnown(it)).length : 0;
  useRead("consider", { position: row.position, said: many ? { answers: standing() } : {} }, { delay: many ? 150 : 0 });
  const accept = () => {
    if (many && !typed.trim()) row.blind ? andNoOthers() : void sendTyped({ answers: standing() });
    else if (marked && (many || seen.has(marked.id))) choose(marked.id);
  };
  const add = () => newName?.trim() && sendTyped({ new: [newName], answers: many ? standing() : {} });
  const move = (step: number) => {
    const next = listed[Math.max(0, Math.min(listed.indexOf(marked as Option) + step, listed.length - 1))];
    setMoved({ position: row.position, id: next?.id });
  };
  const type = (text: string) => {
    setTyped(text);
    setMoved(undefined);
  };

  useKeys((key, event) => {
    const digit = digitOf(event);
    const option = digit && listed.find((it) => digitFor(it) === digit.digit);
    if (option) seen.has(option.id) && (digit.shifted ? ruleOut(option.id) : choose(option.id));
    else if (key === "Enter") accept();
    else if (key === "." && many) andNoOthers();
    else if (key === " " && many && marked) choose(marked.id);
    else if (key === "ArrowUp" || key === "ArrowDown") move(key === "ArrowUp" ? -1 : 1);
    else if (key === "-") void sendTyped({ answers: many ? {} : standing() });
    else if (form.can_add && (key === "+" || (key === "n" && !isLong))) setNewName(typed);
    else if (isLong && /^\p{L}$/u.test(event.key)) {
      type(typed + event.key);
      filter.current?.focus({ preventScroll: true });
    } else return false;
    return true;
  });
  const onFilterKey = (event: KeyboardEvent) => {
    if (event.key === "Enter" && !event.repeat && !event.isComposing) accept();
    else if (event.key === "ArrowUp" || event.key === "ArrowDown") move(event.key === "ArrowUp" ? -1 : 1);
    else if (event.key === "Escape") focusCard();
    else return;
    event.preventDefault();
  };

  return (
    <>
      <div class="vsw-choosing">
        <div class="vsw-column">{body(<Cells cells={row.cells} />)}</div>
        <div class="vsw-choices">
          {" "}
          {isLong && (
            <input
              ref={filter}
              class="vsw-field"
              type="text"
              aria-label="Type to narrow the list"
              placeholder={`Type to narrow the ${options.length} names`}
              value={typed}
              onInput={(event) => type(event.currentTarget.value)}
              onKeyDown={onFilterKey}
            />
          )}
          <div class={classes("scroll options", isLong && "long-list", many && "tags")} ref={list}>
            {listed.map((option) => {
              const { id, name, description, colour } = option;
              const [answer, digit, isGuess] = [
                answerTo(id),
                digitFor(option),
                !(id in draft.own) && earlier?.answers?.[id] === undefined,
              ];
              return (
                <span
                  key={`${id} ${isSearching}`}
                  data-see={isSearching ? undefined : id}
                  class={classes("option", option === marked && "marked", !many && answer === false && "ruled-out")}
                >
                  <Button
                    look={many && isGuess ? "guess" : ""}
                    pressed={many ? answer === true : undefined}
                    title={description || undefined}
                    onPress={() => choose(id)}
                  >
                    {digit && <Key name={digit} />}
                    <Swatch colour={colour} />
                    <span class="vsw-grow">
                      {name} {description && <small class="vsw-muted">{description}</small>}
                    </span>
                    <small>{percent(chance.get(id) ?? 0)}</small>
                  </Button>
                  {form.can_rule_out && (
                    <Cross label={`Not ${name}`} pressed={answer === false} onPress={() => ruleOut(id)} />
                  )}
                </span>
              );
            })}
            {!listed.length && (
              <span class="vsw-muted">
                {typed ? `Nothing is called “${typed}”.` : "Name the first one with “New”."}
              </span>
            )}
          </div>
        </div>
      </div>
      {many && (
        <div class="vsw-line vsw-outcome vsw-tagged">
          <span class="vsw-grow" role="status">
            <b>{chosen.map(({ name }) => name).join(", ") || "No tags"}</b>
            {unseen > 0 && !row.blind && <span class="vsw-muted"> · {unseen} out of view stay unknown</span>}
          </span>
          {options.length > 1 && !row.blind && (
            <Select
              label="Choose rows for"
              value={focus ?? ""}
              options={[["", "All tags"], ...options.map(({ id, name }): Item => [id, `Focus: ${name}`])]}
              onChange={(id) => store.act("focus", { option: id || null }).then(focusCard)}
            />
          )}
        </div>
      )}
      {newName === undefined ? (
        <div class="vsw-line vsw-buttons">
          <Button look="big primary" hotkey="↵" disabled={!many && !marked} onPress={accept}>
            {!many ? "Accept" : row.blind && unseen ? "No others" : "Submit"}
          </Button>
          {unseen > 0 && !row.blind && (
            <Button look="big" hotkey="." title="Also say no to the tags that are out of view" onPress={andNoOthers}>
              No others
            </Button>
          )}
          {form.can_add && (
            <Button look="big" hotkey="+" onPress={() => setNewName(typed)}>
              New
            </Button>
          )}
          <Button look="big" hotkey="-" onPress={() => sendTyped({ answers: many ? {} : standing() })}>
            Unsure
          </Button>
          {skipButton}
        </div>
      ) : (
        <div class="vsw-line vsw-buttons">
          <Field label="The new name" look="grow" value={newName} onChange={setNewName} onEnter={add} focused />
          <Button look="big primary" disabled={!newName.trim()} onPress={add}>
            Add it, for this row
          </Button>
          <Button look="big" onPress={() => setNewName(undefined)}>
            Cancel
          </Button>
        </div>
      )}
    </>
  );
}
