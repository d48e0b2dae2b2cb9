/** Yes or no: the toggles, and the cells that the user points at. */

import { useState } from "preact/hooks";
import type { Toggle, Toggles } from "../messages";
import { Button, Check, classes, count, Key } from "../parts/controls";
import { digitOf, useKeys } from "../parts/keys";
import { NoticeLine } from "../parts/offers";
import { useApp, useRead } from "../transport/context";
import type { FormProps } from "./card";
import { Cells } from "./cells";
import { areTogether, pointed, regrouped } from "./draft";
import { assignLetters } from "./letters";

type Answer = boolean | null;
const ANSWERS: Array<[Answer, string, string]> = [
  [true, "Yes", "yes"],
  [false, "No", "no"],
  [null, "?", "unsure"],
];

interface QuestionProps {
  question: Toggle;
  number: number;
  answer: Answer;
  isOwn: boolean;
  onChoose(answer: Answer): void;
}

function Question({ question, number, answer, isOwn, onChoose }: QuestionProps) {
  return (
    // biome-ignore lint/a11y/useSemanticElements: a fieldset's legend cannot share a line with its buttons
    <div class="vsw-toggle" role="group" aria-label={question.wording} data-see={question.id}>
      {number < 10 && <Key name={String((number + 1) % 10)} />}
      <span class="vsw-wording">{question.wording}</span>
      <span class="vsw-segments">
        {ANSWERS.map(([value, text, look]) => (
          <Button
            key={text}
            look={`${look}${isOwn ? "" : " guess"}`}
            label={value === null ? "Unsure" : undefined}
            title={isOwn || answer !== value ? undefined : "The model's guess"}
            pressed={answer === value && (isOwn || value !== null)}
            onPress={() => onChoose(value)}
          >
            {text}
          </Button>
        ))}
      </span>
    </div>
  );
}

export function TogglesForm({ row, form, draft, edit, send, seen, body, skipButton }: FormProps<Toggles>) {
  const { pointing, questions, earlier } = form;
  const { own, because } = draft;
  const { screen } = useApp();
  const [cursor, setCursor] = useState(-1);

  const isOwn = (id: string) => id in own || earlier !== null;
  const proposed = ({ id, guess }: Toggle) => (earlier ? (earlier.answers?.[id] ?? null) : guess);
  const answers = Object.fromEntries(questions.map((q) => [q.id, q.id in own ? (own[q.id] as Answer) : proposed(q)]));
  const isEdited = Object.keys(own).length > 0;
  const isRepointed = JSON.stringify(because) !== JSON.stringify(earlier?.because ?? []);
  // Submitting an earlier label unchanged confirms it, even one that the toggles do not explain.
  const keptLabel = isEdited ? null : (earlier?.label ?? null);
  const canSubmit =
    !isRepointed && (isEdited || keptLabel !== null || Object.values(answers).some((it) => it !== null));
  const verdict = useRead("consider", { position: row.position, said: { answers, label: keptLabel, because } });
  const suggestions = useRead("suggestions", pointing && screen.is_owner && !row.blind ? {} : null);

  const choose = (id: string, answer: Answer) => edit({ own: { ...own, [id]: answer } });
  const point = (column: string, joined: boolean) => edit({ because: pointed(because, column, joined) });
  const submit = () => canSubmit && !seen.reveal() && send({ answers, label: keptLabel, because });
  const say = (label: boolean) => {
    if (label && !pointing)
      return !seen.reveal() && send({ answers: Object.fromEntries(questions.map(({ id }) => [id, true])) });
    const isOverturned = !isRepointed && label !== earlier?.label; // its reasons go with it
    return send({ answers: own, label, because: isOverturned ? [] : because });
  };

  const columns = row.cells.filter((cell) => cell.modelled).map((cell) => cell.name);
  const letters = Object.fromEntries(assignLetters(columns).map((letter, number) => [columns[number], letter]));
  useKeys((key, event) => {
    const digit = digitOf(event);
    const question = digit && questions[(Number(digit.digit) + 9) % 10];
    const column = key === " " ? columns[cursor] : columns.find((name) => letters[name] === key);
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (question)
      seen.has(question.id) ? choose(question.id, digit.shifted ? null : !answers[question.id]) : seen.reveal();
    else if (key === "y" || key === "n") void say(key === "y");
    else if (key === "Enter") void submit();
    else if (!pointing) return false;
    else if (column !== undefined) point(column, event.shiftKey);
    else if (step) setCursor(Math.max(0, Math.min(cursor + step, columns.length - 1)));
    else if (key === "t") edit({ because: regrouped(because) });
    else return false;
    return true;
  });

  const toggle = (question: Toggle, number: number) => (
    <Question
      key={question.id}
      question={question}
      number={number}
      answer={answers[question.id] ?? null}
      isOwn={isOwn(question.id)}
      onChoose={(answer) => choose(question.id, answer)}
    />
  );
  const isPlain = pointing || questions.length < 2;
  const submitButton = questions.length > 0 && (
    <Button look={isPlain ? "big" : "big primary"} hotkey="↵" disabled={!canSubmit} onPress={submit}>
      Submit
    </Button>
  );
  const isGuessing = questions.some(({ id }) => !isOwn(id) && answers[id] !== null);

  return (
    <>
      {body(
        pointing ? (
          <Cells
            cells={row.cells}
            pointing={{ letters, pointed: because.flat(), cursor: columns[cursor], onPoint: point }}
          />
        ) : (
          <div class={classes("questions", questions.length > 3 && "many")}>
            {questions.map((question, number) => (
              <div key={question.id} class="vsw-question">
                {toggle(question, number)}
                <Cells cells={row.cells.filter(({ name }) => question.columns.includes(name))} see={question.id} />
              </div>
            ))}
          </div>
        ),
      )}
      {pointing && questions.length > 0 && (
        <div class={classes("scroll grown", isRepointed && "set-aside")}>{questions.map(toggle)}</div>
      )}
      <div class="vsw-line vsw-outcome" role="status">
        {because.length > 0 ? (
          <>
            <b>Because of {because.map((group) => group.join(" with ")).join(", ")}</b>
            {because.flat().length > 1 && (
              <Check
                label="only together"
                on={areTogether(because)}
                onChange={() => edit({ because: regrouped(because) })}
              />
            )}
            {isRepointed && <span class="vsw-muted">Now press Yes or No.</span>}
          </>
        ) : suggestions.fresh && suggestions.value?.[0] ? (
          <NoticeLine notice={suggestions.value[0]} />
        ) : seen.missed.length > 0 && canSubmit ? (
          <span class="vsw-muted">
            {count(new Set(seen.missed.map((name) => name.split(" ")[0])).size, "question")} out of view. Enter shows
            more.
          </span>
        ) : (
          <span class="vsw-muted">
            {canSubmit && verdict.fresh && <b>Submit saves {verdict.value ? `“${verdict.value}”` : "“unsure”"}. </b>}
            {isGuessing && "Dashed answers are guesses."}
            {!isGuessing && pointing && columns.length > 1 && "If one cell decides it, click that cell first."}
          </span>
        )}
      </div>
      <div class="vsw-line vsw-buttons">
        {!isPlain && submitButton}
        <Button look={isPlain ? "big yes" : "big"} hotkey="Y" onPress={() => say(true)}>
          {isPlain ? "Yes" : "All yes"}
        </Button>
        <Button look={isPlain ? "big no" : "big"} hotkey="N" onPress={() => say(false)}>
          No
        </Button>
        {isPlain && submitButton}
        {skipButton}
      </div>
    </>
  );
}
