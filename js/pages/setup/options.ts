/** The options that are not about questions, classes or limits. */

import { checkbox, h } from "../../ui/dom";
import { chosen, typed } from "./fields";
import type { Draft } from "./messages";

const GOALS: [string, string][] = [
  ["learn", "Learn which rows match"],
  ["find", "Find and read every match"],
  ["classes", "Sort rows into classes"],
];
const METHODS: [string, string][] = [
  ["auto", "Automatic (best)"],
  ["factvs", "FactVS, as published"],
  ["optvs", "OptVS, as published"],
  ["da2", "DA²: typical rows"],
];

const LOSSES = ["product", "greedy", "squared"].map((name): [string, string] => [name, name]);

type Typed = "recall" | "about" | "model" | "who" | "budget" | "seed";

/** Only the options that apply are shown. `rich` says that the table has text or pictures. */
export function optionsView(draft: Draft, rich: boolean, onchange: () => void): HTMLElement {
  const setter =
    <Name extends keyof Draft>(name: Name) =>
    (value: Draft[Name]) => {
      draft[name] = value;
      update();
      onchange();
    };
  const text = (name: Typed, label: string, placeholder = "") =>
    Object.assign(typed(label, draft[name], setter(name), "grow"), { placeholder });
  const field = (label: string, ...controls: (Node | string)[]) =>
    h("div", "field", {}, h("span", "", {}, label), h("span", "line", {}, ...controls));

  const embed = checkbox("Use a pretrained model", draft.embed, setter("embed"));
  embed.title = "It needs fewer answers. The first use downloads the model, and reading a large table takes minutes.";
  const fields: [HTMLElement, () => boolean][] = [
    [field("Goal", chosen("Goal", GOALS, draft.goal, setter("goal"))), () => true],
    [field("Stop at", text("recall", "Recall, in per cent"), "% of the matches"), () => draft.goal === "find"],
    [
      field("Looking for", text("about", "Looking for", "a few words, to lead the search")),
      () => rich && draft.goal !== "classes",
    ],
    [field("Meaning", embed), () => rich],
    [field("Model", text("model", "Model", "the default; or a name or folder")), () => rich && draft.embed],
    [field("Your name", text("who", "Your name", "if colleagues label too")), () => true],
  ];
  const advanced: typeof fields = [
    [field("Method", chosen("Method", METHODS, draft.method, setter("method"))), () => true],
    [field("Loss", chosen("Loss", LOSSES, draft.loss, setter("loss"))), () => draft.method !== "da2"],
    [field("Budget", text("budget", "Budget"), "rows"), () => draft.method === "da2"],
    [field("Seed", text("seed", "Seed")), () => true],
  ];
  const update = () => {
    for (const [element, applies] of [...fields, ...advanced]) element.hidden = !applies();
  };
  update();
  const listed = (some: typeof fields) => h("div", "section", {}, ...some.map(([element]) => element));
  const summary = h("summary", "muted", {}, "Advanced");
  return h(
    "div",
    "section",
    {},
    listed(fields),
    h("details", "", { open: draft.method !== "auto" }, summary, listed(advanced)),
  );
}
