/** Small controls that the parts of Set-up share. */

import { button, h, select, setOptions, textInput } from "../../ui/dom";

const MAX_CHIPS = 40; // a question may have a thousand columns

/** A drop-down that does something, and holds no value. It is hidden when there is nothing to choose. */
export function menu(title: string, choices: [number, string][], choose: (number: number) => void): HTMLSelectElement {
  const element = select(title, () => {
    const chosen = Number(element.value);
    element.value = "";
    choose(chosen);
  });
  const options = choices.map(([number, text]): [string, string] => [String(number), text]);
  setOptions(element, [["", title], ...options], "");
  element.classList.add("vsw-choose");
  element.hidden = !choices.length;
  return element;
}

/** The chosen columns, each of which can be taken out, and a menu of the others. */
export function columnPicker(names: string[], chosen: number[], onchange: (chosen: number[]) => void): HTMLElement {
  const element = h("div", "chips");
  const change = (columns: number[]) => {
    draw(columns);
    element.querySelector("select")?.focus();
    onchange(columns);
  };
  const draw = (columns: number[]) => {
    const chips = columns.slice(-MAX_CHIPS).map((column) => {
      const chip = button(names[column] ?? "", () => change(columns.filter((other) => other !== column)), "chip");
      return Object.assign(chip, { ariaLabel: `Take out ${names[column]}`, title: "Take this column out" });
    });
    const more = columns.length > MAX_CHIPS ? `${(columns.length - MAX_CHIPS).toLocaleString("en")} more, and` : "";
    const others = [...names.entries()].filter(([column]) => !columns.includes(column));
    const adder = menu("Add a column…", others, (column) => change([...columns, column]));
    element.replaceChildren(...(more ? [h("span", "muted", {}, more)] : []), ...chips, adder);
  };
  draw(chosen);
  return element;
}

export function typed(label: string, value: string, onchange: (value: string) => void, classes = ""): HTMLInputElement {
  const input = textInput(label, () => onchange(input.value), classes);
  return Object.assign(input, { value });
}

export function chosen(label: string, options: [string, string][], value: string, onchange: (value: string) => void) {
  const element = select(label, () => onchange(element.value));
  setOptions(element, options, value);
  return element;
}

export function section(title: string, hint: string, ...children: (Node | false)[]): HTMLElement {
  const heading = h("div", "", {}, h("strong", "", {}, title), " ", h("span", "muted", {}, hint));
  return h("div", "section", { role: "group", ariaLabel: title }, heading, ...children);
}
