/** Strings become text nodes, never markup. */

type Child = Node | string | null | false;
type Properties<Element> = Partial<Omit<Element, "style">>;

export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  classes = "",
  properties: Properties<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  // The stylesheet is global in Jupyter, so every class has a prefix.
  if (classes) element.className = classes.replace(/\S+/g, "vsw-$&");
  element.append(...children.filter((child) => child !== null && child !== false));
  return element;
}

export function button(text: string, action: () => void, classes = "", key = ""): HTMLButtonElement {
  // The second click of a double click would land on a row that the user has not seen.
  const onclick = (event: MouseEvent) => (event.detail > 1 && /answering/.test(classes) ? undefined : action());
  const hint = key !== "" && h("kbd", "", { ariaHidden: "true" }, key);
  return h("button", `button ${classes}`.trim(), { type: "button", onclick }, text, hint);
}

export function select(label: string, onchange: () => void, options: [string, string][] = []): HTMLSelectElement {
  const element = h("select", "input", { ariaLabel: label, title: label, onchange });
  setOptions(element, options);
  return element;
}

export function setOptions(element: HTMLSelectElement, options: [string, string][], value = element.value): void {
  element.replaceChildren(...options.map(([value, text]) => h("option", "", { value }, text)));
  if (options.some((option) => option[0] === value)) element.value = value;
}

export function textInput(label: string, oninput: () => void, classes = ""): HTMLInputElement {
  return h("input", `input ${classes}`.trim(), { type: "text", ariaLabel: label, placeholder: label, oninput });
}

export function checkbox(text: string, checked: boolean, onchange: (checked: boolean) => void): HTMLLabelElement {
  const input = h("input", "", { type: "checkbox", checked, onchange: () => onchange(input.checked) });
  return h("label", "check", {}, input, h("span", "", {}, text));
}

export function copyButton(source: HTMLElement): HTMLButtonElement {
  const element = button("Copy", async () => {
    try {
      await navigator.clipboard.writeText(source.textContent ?? "");
      element.textContent = "Copied";
    } catch {
      getSelection()?.selectAllChildren(source);
      element.textContent = "Selected: press Ctrl+C";
    }
    setTimeout(() => element.replaceChildren("Copy"), 1500);
  });
  return element;
}

export function debounced(action: () => void, milliseconds = 200): () => void {
  let timer = 0;
  return () => {
    clearTimeout(timer);
    timer = setTimeout(action, milliseconds);
  };
}

export const pause = (milliseconds: number) => new Promise((resolve) => setTimeout(resolve, milliseconds));
export const uniqueId = () => `vsw-${Math.random().toString(36).slice(2)}`;
export const count = (number: number, one: string, many = `${one}s`) =>
  `${number.toLocaleString("en")} ${number === 1 ? one : many}`;
