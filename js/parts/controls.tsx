/** Buttons, fields and the other small parts that every tab uses. */

import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Measure } from "../messages";

export const count = (number: number, noun: string) =>
  `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

export const classes = (...names: Array<string | false | null | undefined>) =>
  names
    .flatMap((name) => (name ? name.split(" ") : []))
    .map((name) => `vsw-${name}`)
    .join(" ");

interface ButtonProps {
  children: ComponentChildren;
  onPress(event: MouseEvent): void;
  look?: string;
  hotkey?: string | false;
  /** Its name, where the text is only a sign. */
  label?: string;
  title?: string;
  pressed?: boolean;
  disabled?: boolean;
}

/** The second click of a double click is ignored: it would land on whatever the first one brought. */
export function Button({ children, onPress, look, hotkey, label, title, pressed, disabled }: ButtonProps) {
  return (
    <button
      type="button"
      class={classes("button", look)}
      aria-label={label}
      aria-pressed={pressed}
      title={title ?? label}
      disabled={disabled}
      onClick={(event) => event.detail < 2 && onPress(event)}
    >
      {children}
      {hotkey && <Key name={hotkey} />}
    </button>
  );
}

export const Cross = (props: Pick<ButtonProps, "label" | "onPress" | "pressed">) => (
  <Button look="quiet" {...props}>
    ×
  </Button>
);

export const Key = ({ name }: { name: string }) => (
  <span aria-hidden="true">
    <kbd>{name}</kbd>
  </span>
);

interface FieldProps {
  label: string;
  value: string;
  onChange(value: string): void;
  placeholder?: string;
  look?: string;
  lines?: number;
  focused?: boolean;
  onEnter?(): void;
}

export function Field({ label, value, onChange, placeholder, look, lines, focused, onEnter }: FieldProps) {
  const element = useRef<HTMLInputElement & HTMLTextAreaElement>(null);
  // At once, or the first letters of a quick typist would reach the card as answers.
  useLayoutEffect(() => void (focused && element.current?.focus({ preventScroll: true })), []);
  const shared = {
    ref: element,
    class: classes("field", look),
    "aria-label": label,
    placeholder: placeholder ?? label,
    value,
    onInput: (event: Event) => onChange((event.target as HTMLInputElement).value),
  };
  if (lines) return <textarea {...shared} rows={lines} />;
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== "Enter" || event.repeat || event.isComposing || !onEnter) return;
    event.preventDefault();
    onEnter();
  };
  return <input {...shared} type="text" autocomplete="off" onKeyDown={onKeyDown} />;
}

/** A text that is its own value, or a value with its text. */
export type Item = string | [value: string, text: string];
const paired = (items: Item[]) => items.map((item) => (typeof item === "string" ? ([item, item] as const) : item));
export const byId = (named: Array<{ id: string; name: string }>) => named.map(({ id, name }): Item => [id, name]);

interface SelectProps {
  label: string;
  value: string;
  options: Item[];
  onChange(value: string): void;
}

/** Only for values that can be changed back, since every arrow key chooses one. To act, use a `Menu`. */
export function Select({ label, value, options, onChange }: SelectProps) {
  return (
    <select
      class="vsw-field"
      aria-label={label}
      value={value}
      onChange={(event) => onChange(event.currentTarget.value)}
    >
      {paired(options).map(([option, text]) => (
        <option key={option} value={option}>
          {text}
        </option>
      ))}
    </select>
  );
}

export function Check({ label, on, onChange }: { label: string; on: boolean; onChange(on: boolean): void }) {
  return (
    <label class="vsw-check">
      <input type="checkbox" checked={on} onChange={(event) => onChange(event.currentTarget.checked)} /> {label}
    </label>
  );
}

/** A region that the keyboard can scroll. */
export function Scroll({ label, look, children }: { label: string; look?: string; children: ComponentChildren }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: only a focused region can be scrolled by keys
    <section class={classes("scroll", look)} aria-label={label} tabIndex={0}>
      {children}
    </section>
  );
}

interface PopoverProps {
  text: ComponentChildren;
  label?: string;
  look?: string;
  children(close: () => void): ComponentChildren;
}

/** It opens in the browser's top layer, where nothing that scrolls can cut it off. */
export function Popover({ text, label, look, children }: PopoverProps) {
  const [isOpen, setOpen] = useState(false);
  const opener = useRef<HTMLButtonElement>(null);
  const panel = useRef<HTMLDivElement>(null);
  const close = () => panel.current?.hidePopover();
  const place = () => {
    const [from, box] = [opener.current?.getBoundingClientRect(), panel.current];
    if (!from || !box) return;
    const below = from.bottom + box.offsetHeight + 8 < innerHeight;
    box.style.left = `${Math.max(4, Math.min(from.left, innerWidth - box.offsetWidth - 16))}px`;
    box.style.top = `${Math.max(4, below ? from.bottom + 4 : from.top - box.offsetHeight - 4)}px`;
  };
  useEffect(() => {
    const observer = new ResizeObserver(place);
    if (panel.current && opener.current) {
      opener.current.popoverTargetElement = panel.current;
      observer.observe(panel.current);
    }
    return () => observer.disconnect();
  }, []);
  return (
    <>
      <button ref={opener} type="button" class={classes("button opener", look)} aria-label={label} title={label}>
        {text}
      </button>
      <div ref={panel} popover="auto" class="vsw-popover" onToggle={(event) => setOpen(event.newState === "open")}>
        {isOpen && children(close)}
      </div>
    </>
  );
}

/** Items that act only when one is pressed. A long list has a filter. */
export function Menu(props: { text: string; items: Item[]; onPick(id: string): void }) {
  const [typed, setTyped] = useState("");
  const fitting = paired(props.items).filter(([, text]) => text.toLowerCase().includes(typed.trim().toLowerCase()));
  return (
    <Popover text={`${props.text} ▾`} look="quiet">
      {(close) => {
        const pick = (id: string | undefined) => {
          if (id === undefined) return;
          close();
          setTyped("");
          props.onPick(id);
        };
        return (
          <div class="vsw-menu">
            {props.items.length > 8 && (
              <Field
                label="Type to narrow"
                value={typed}
                onChange={setTyped}
                onEnter={() => pick(fitting[0]?.[0])}
                focused
              />
            )}
            {fitting.slice(0, 200).map(([id, text]) => (
              <Button key={id} look="quiet" onPress={() => pick(id)}>
                {text}
              </Button>
            ))}
          </div>
        );
      }}
    </Popover>
  );
}

export function Help({ about, text }: { about: string; text: string }) {
  if (!text) return null;
  return (
    <Popover text="?" label={`What “${about}” means`} look="help">
      {() => <p>{text}</p>}
    </Popover>
  );
}

export function Measures({ measures }: { measures: Measure[] }) {
  return (
    <div class="vsw-measures">
      {measures.map(({ name, text, help, bar }) => (
        <div key={name} class="vsw-measure">
          <span>
            {name}:{" "}
            <span class="vsw-unbroken">
              <b>{text}</b> <Help about={name} text={help} />
            </span>
          </span>
          <span class="vsw-track">
            {bar && <i style={{ left: `${100 * bar[0]}%`, width: `max(2px, ${100 * (bar[1] - bar[0])}%)` }} />}
          </span>
        </div>
      ))}
    </div>
  );
}

export const Problem = ({ text }: { text?: string }) =>
  text ? (
    <p class="vsw-alarm" role="alert">
      {text}
    </p>
  ) : null;

export const Swatch = ({ colour }: { colour: string | null }) =>
  colour ? <i class="vsw-swatch" style={{ background: colour }} /> : null;
