/** The row on screen, with what every way of answering shares. */

import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Pause, Row, Said } from "../messages";
import { Button, count, Field, Problem, Scroll } from "../parts/controls";
import { useKeys } from "../parts/keys";
import { NoticeLine } from "../parts/offers";
import { type Seen, useSeen, watchView } from "../parts/seen";
import { useApp, useRead } from "../transport/context";
import { Cells, MarkedWords } from "./cells";
import { ChoicesForm, isLongList } from "./choices";
import { type Draft, draftOf } from "./draft";
import { SureRows } from "./sure";
import { TogglesForm } from "./toggles";

/** Milliseconds. Nobody reads a row in less, so an earlier press was meant for the row before. */
const GLANCE = 180;

/** What the card gives each form of answering. */
export interface FormProps<Form> {
  row: Row;
  form: Form;
  draft: Draft;
  edit(change: Partial<Draft>): void;
  /** Saves, with the draft's note. Resolves to whether it did. */
  send(said: Said): Promise<boolean>;
  seen: Seen;
  /** Wraps what scrolls, under whatever else the row has to show. */
  body(content: ComponentChildren): ComponentChildren;
  skipButton: ComponentChildren;
}

/** Without `hasLetters`, the letters are for typing. */
function Heading({ title, detail, hasLetters }: { title: string; detail?: string; hasLetters: boolean }) {
  const { store, screen } = useApp();
  const [undoKey, redoKey] = hasLetters ? ["u", "r"] : ["ArrowLeft"];
  const [undo, redo] = [() => store.act("undo", {}), () => store.act("redo", {})];
  useKeys(
    (key, { repeat }) => !repeat && (key === undoKey || key === redoKey) && Boolean(key === undoKey ? undo() : redo()),
  );
  return (
    <div class="vsw-line">
      <div class="vsw-line vsw-grow vsw-heading" aria-live="polite" aria-atomic="true">
        <h3>{title}</h3>
        <span class="vsw-muted">{detail}</span>
      </div>
      {screen.redo && (
        <Button look="quiet" hotkey={hasLetters && "R"} title={`Redo ${screen.redo}`} onPress={redo}>
          Redo
        </Button>
      )}
      <Button
        look="quiet"
        hotkey={hasLetters ? "U" : "←"}
        title={`Undo ${screen.undo ?? ""}`}
        disabled={!screen.undo}
        onPress={undo}
      >
        Undo
      </Button>
    </div>
  );
}

function PauseCard({ pause }: { pause: Pause }) {
  return (
    <div class="vsw-card vsw-pause">
      <Heading title={pause.title} hasLetters />
      <Scroll label="Choices" look="body">
        <p>{pause.text}</p>
        {pause.choices.map((choice) => (
          <NoticeLine key={choice.text} notice={choice} look={choice.text && "box"} />
        ))}
      </Scroll>
    </div>
  );
}

function RowCard({ row, drafts, onSureRows }: { row: Row; drafts: Map<string, Draft>; onSureRows(): void }) {
  const { store, screen, focusCard } = useApp();
  const { form, position } = row;
  const card = useRef<HTMLDivElement>(null);
  const shownAt = useRef(0);
  const isInView = useRef(false);
  const seen = useSeen(card, position);
  const words = useRead("marked words", !row.blind && row.cells.some((cell) => cell.prose) ? { position } : null);
  const [noting, setNoting] = useState<number>();
  const [, redraw] = useState({});
  const scroller = () => card.current?.querySelector(".vsw-body") as HTMLElement;
  useLayoutEffect(() => {
    shownAt.current = performance.now();
    scroller().scrollTop = 0;
  }, [position]);
  useLayoutEffect(() => {
    const observer = watchView((_, now) => {
      isInView.current = now;
    });
    observer.observe(scroller());
    return () => observer.disconnect();
  }, [form.form]);

  // A draft outlives its sending, so that an undo brings it back with the row.
  const name = `${position} ${JSON.stringify(form.earlier)}`;
  const draft = drafts.get(name) ?? draftOf(form.earlier);
  const edit = (change: Partial<Draft>) => {
    drafts.set(name, { ...(drafts.get(name) ?? draft), ...change });
    redraw({});
  };
  const isBeingRead = () => {
    if (isInView.current) return performance.now() - shownAt.current > GLANCE;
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
    d: () => want("different"),
    l: () => want("likely"),
    w: () => setNoting(position),
  };
  const scroll = (pages: number) => () => scroller().scrollBy(0, pages * scroller().clientHeight);
  const keys: Record<string, (() => unknown) | false> = {
    ...(hasLetters ? letters : { ArrowRight: skip }),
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
          {form.conflict.length > 0 && <div class="vsw-caution">{form.conflict.join("\n")}</div>}
          <Problem text={row.failure ?? undefined} />
          {row.html !== null && <div dangerouslySetInnerHTML={{ __html: row.html }} />}
          {row.shown.length > 0 && <Cells cells={row.shown} />}
          <MarkedWords.Provider value={(!row.blind && words.value) || {}}>{content}</MarkedWords.Provider>
          {row.hidden > 0 && <p class="vsw-muted">The model also reads {count(row.hidden, "more column")}.</p>}
          {row.copies.length > 0 && <p class="vsw-muted">{["Your answer also covers:", ...row.copies].join("\n")}</p>}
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
    skipButton: (
      <Button look="big" hotkey={hasLetters ? "S" : "→"} onPress={skip}>
        Skip
      </Button>
    ),
  };

  return (
    <div class="vsw-card" ref={card} data-position={position}>
      <Heading title={form.title} detail={[row.title, row.name].filter(Boolean).join(" · ")} hasLetters={hasLetters} />
      <div class="vsw-line vsw-why">
        <span class="vsw-muted vsw-grow">{row.why}</span>
        <Button look="quiet" hotkey={hasLetters && "W"} onPress={letters.w}>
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
            <Button look="quiet" hotkey={hasLetters && "D"} title="Show a row unlike those so far" onPress={letters.d}>
              Different
            </Button>
            {canConfirm ? (
              <Button look="quiet" hotkey="." title="Confirm a page of rows at once" onPress={onSureRows}>
                Sure rows
              </Button>
            ) : (
              <Button look="quiet" hotkey={hasLetters && "L"} title="Show a likely match" onPress={letters.l}>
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
