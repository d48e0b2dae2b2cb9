/** The row on screen, with what every way of answering shares. */

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Pause, Row, Said } from "../messages";
import { Button, count, Field, Problem, Scroll } from "../parts/controls";
import { useKeys } from "../parts/keys";
import { NoticeLine } from "../parts/offers";
import { inView, useSeen } from "../parts/seen";
import { useApp } from "../transport/context";
import { Cells } from "./cells";
import { ChoicesForm, isLongList } from "./choices";
import { type Draft, draftOf } from "./draft";
import { SureRows } from "./sure";
import { TogglesForm } from "./toggles";

/** Milliseconds. Nobody reads a row in less, so an earlier press was meant for the row before. */
const GLANCE = 180;

function UndoRedo({ undoKey, redoKey }: { undoKey?: string; redoKey?: string }) {
  const { store, screen } = useApp();
  return (
    <span class="vsw-line vsw-end">
      <Button
        look="quiet"
        hotkey={undoKey}
        title={`Undo ${screen.undo ?? ""}`}
        disabled={!screen.undo}
        onPress={() => store.act("undo", {})}
      >
        Undo
      </Button>
      {screen.redo && (
        <Button look="quiet" hotkey={redoKey} title={`Redo ${screen.redo}`} onPress={() => store.act("redo", {})}>
          Redo
        </Button>
      )}
    </span>
  );
}

function PauseCard({ pause }: { pause: Pause }) {
  const { store } = useApp();
  useKeys((key) => (key === "u" || key === "r") && Boolean(store.act(key === "u" ? "undo" : "redo", {})));
  return (
    <div class="vsw-card vsw-pause">
      <h3>{pause.title}</h3>
      <Scroll label="Choices" look="body">
        <p>{pause.text}</p>
        {pause.choices.map((choice) => (
          <NoticeLine key={choice.text} notice={choice} look={choice.text && "box"} />
        ))}
      </Scroll>
      <UndoRedo undoKey="U" redoKey="R" />
    </div>
  );
}

function RowCard({ row, drafts, onSureRows }: { row: Row; drafts: Map<string, Draft>; onSureRows(): void }) {
  const { store, screen, focusCard } = useApp();
  const { form, position } = row;
  const card = useRef<HTMLDivElement>(null);
  const shownAt = useRef(0);
  const seen = useSeen(card, position);
  const [noting, setNoting] = useState<number>();
  const [, redraw] = useState({});
  const scroller = () => card.current?.querySelector(".vsw-body") as HTMLElement;
  useLayoutEffect(() => {
    shownAt.current = performance.now();
    scroller().scrollTop = 0;
  }, [position]);

  // A draft outlives its sending, so that an undo brings it back with the row.
  const name = `${position} ${JSON.stringify(form.earlier)}`;
  const draft = drafts.get(name) ?? draftOf(form.earlier);
  const edit = (change: Partial<Draft>) => {
    drafts.set(name, { ...(drafts.get(name) ?? draft), ...change });
    redraw({});
  };
  const isBeingRead = () => {
    if (inView(scroller())) return performance.now() - shownAt.current > GLANCE;
    card.current?.scrollIntoView({ block: "nearest" });
    shownAt.current = performance.now();
    return false;
  };
  const send = async (said: Said) =>
    isBeingRead() && store.act("answer", { position, said: { ...said, note: draft.note } });
  const skip = () => isBeingRead() && store.act("skip", { position });
  const want = (kind: "different" | "likely") => store.act("want", { kind });

  const canConfirm = form.form === "choices" && form.can_rule_out;
  const hasLetters = form.form === "toggles" || !isLongList(form.options);
  const letters = {
    s: skip,
    u: () => store.act("undo", {}),
    r: () => store.act("redo", {}),
    d: () => want("different"),
    l: () => want("likely"),
    w: () => setNoting(position),
  };
  const scroll = (pages: number) => () => scroller().scrollBy(0, pages * scroller().clientHeight);
  const keys: Record<string, (() => unknown) | false> = {
    ...(hasLetters ? letters : { ArrowRight: skip, ArrowLeft: letters.u }),
    ...(form.form === "toggles" && { ArrowDown: scroll(0.2), ArrowUp: scroll(-0.2) }),
    PageDown: scroll(0.8),
    PageUp: scroll(-0.8),
    ".": canConfirm && onSureRows,
  };
  useKeys((key, event) => {
    const press = keys[key];
    if (press && (!event.repeat || /^Page|Up$|Down$/.test(key))) press();
    return Boolean(press);
  });

  const shared = {
    row,
    draft,
    edit,
    send,
    seen,
    body: (content: ComponentChildren) => (
      <>
        <Scroll label="The row" look="body">
          {form.conflict.length > 0 && (
            <div class="vsw-caution">
              {form.conflict.map((line) => (
                <div key={line}>{line}</div>
              ))}
            </div>
          )}
          <Problem text={row.failure ?? undefined} />
          {row.html !== null && <div dangerouslySetInnerHTML={{ __html: row.html }} />}
          {row.shown.length > 0 && <Cells cells={row.shown} />}
          {content}
          {row.hidden > 0 && <p class="vsw-muted">The model also reads {count(row.hidden, "more column")}.</p>}
          {row.copies.length > 0 && (
            <div class="vsw-muted">
              Your answer also covers:
              {row.copies.map((line) => (
                <div key={line}>{line}</div>
              ))}
            </div>
          )}
        </Scroll>
        {(noting === position || draft.note) && (
          <Field
            key={position}
            label="A note on this row"
            value={draft.note}
            onChange={(note) => edit({ note })}
            onEnter={focusCard}
            focused={noting === position}
          />
        )}
      </>
    ),
    otherButtons: (
      <>
        <Button look="big" hotkey={hasLetters ? "S" : "→"} onPress={skip}>
          Skip
        </Button>
        <UndoRedo undoKey={hasLetters ? "U" : "←"} redoKey={hasLetters ? "R" : undefined} />
      </>
    ),
  };
  const hotkey = (letter: string) => (hasLetters ? letter : undefined);

  return (
    <div class="vsw-card" ref={card} data-position={position}>
      <div class="vsw-line vsw-heading" aria-live="polite" aria-atomic="true">
        <h3>{form.title}</h3>
        <span class="vsw-muted">{[row.title, row.name].filter(Boolean).join(" · ")}</span>
      </div>
      <div class="vsw-line vsw-why">
        <span class="vsw-muted vsw-grow">{row.why}</span>
        <Button look="quiet" hotkey={hotkey("W")} onPress={letters.w}>
          Note
        </Button>
        {row.aside && (
          <Button
            look="quiet"
            onPress={() => (row.blind ? store.act("audit", { on: false }) : store.act("open", { position: null }))}
          >
            {row.blind ? "Pause the audit" : "Back to the next row"}
          </Button>
        )}
        {!row.aside && screen.answers > 0 && (
          <>
            <Button look="quiet" hotkey={hotkey("D")} title="Show a row unlike those so far" onPress={letters.d}>
              Different
            </Button>
            {canConfirm ? (
              <Button look="quiet" hotkey="." title="Confirm a page of rows at once" onPress={onSureRows}>
                Sure rows
              </Button>
            ) : (
              <Button look="quiet" hotkey={hotkey("L")} title="Show a likely match" onPress={letters.l}>
                Likely
              </Button>
            )}
          </>
        )}
      </div>
      {form.form === "toggles" ? <TogglesForm {...shared} form={form} /> : <ChoicesForm {...shared} form={form} />}
    </div>
  );
}

export function Card() {
  const { row, pause } = useApp().screen;
  const drafts = useRef(new Map<string, Draft>());
  const [confirming, setConfirming] = useState(false);
  if (confirming) return <SureRows onClose={() => setConfirming(false)} />;
  if (row) return <RowCard row={row} drafts={drafts.current} onSureRows={() => setConfirming(true)} />;
  return pause && <PauseCard pause={pause} />;
}
