/** Choosing what the plots show. */

import { checkbox, count, h, select, setOptions } from "../ui/dom";
import type { Choice, Plots } from "./messages";

const AUTOMATIC = { x: null, y: null, view: null };

export class Controls {
  readonly choice: Choice = { question: null, ...AUTOMATIC, whole: false, steps: null };
  private shown: Plots | undefined;

  private readonly title = h("strong", "", {}, "Hypotheses");
  private readonly question = select("Question to plot", () =>
    this.change({ question: this.question.value ? Number(this.question.value) : null, ...AUTOMATIC }),
  );
  private readonly x = select("Horizontal axis", () => this.pin({ ...AUTOMATIC, x: this.x.value }));
  private readonly y = select("Vertical axis", () => this.pin({ x: this.x.value, y: this.y.value || this.x.value }));
  private readonly view = select("Kind of plot", () => this.pin({ x: this.x.value, view: this.view.value }));
  private readonly whole = checkbox("All rows", false, (whole) => this.change({ whole }));
  private readonly lowerTitle = h("strong", "", {}, "Version space");
  private readonly moment = h("span", "muted moment", {}, "now");
  private readonly slider = h("input", "grow", {
    type: "range",
    min: "0",
    max: "0",
    ariaLabel: "Show the hypotheses at an earlier answer",
    oninput: () => this.rewind(this.slider.valueAsNumber),
  });
  readonly upper = h("div", "controls", {}, this.title, this.question, this.x, this.y, this.view, this.whole);
  readonly lower = h(
    "div",
    "controls",
    {},
    this.lowerTitle,
    h("span", "muted replay", {}, "Replay"),
    this.slider,
    this.moment,
  );

  constructor(private readonly onchange: () => void) {
    for (const element of [this.question, this.x, this.y, this.view, this.whole]) element.hidden = true;
  }

  rewind(steps: number | null): void {
    this.change({ steps });
  }

  /** For when the questions have changed. */
  forget(): void {
    Object.assign(this.choice, { question: null, ...AUTOMATIC });
  }

  show(plots: Plots): void {
    const { questions, question, columns, axes, views, ranges, steps, answers } = plots;
    const options = (prefix: string, names: string[]) => names.map((name): [string, string] => [name, prefix + name]);
    const names = columns.map(({ name }) => name);
    const upright = columns.filter(({ name, numeric }) => numeric && name !== axes[0]).map(({ name }) => name);
    const numbered = questions.map((wording, number): [string, string] => [String(number), wording]);
    const following = this.choice.question === null ? `${questions[question]} (auto)` : "Follow the row on screen";
    setOptions(this.question, [["", following], ...numbered], String(this.choice.question ?? ""));
    setOptions(this.x, options(ranges.length ? "x: " : "", names), axes[0]);
    setOptions(this.y, [...options("y: ", upright), ["", "y: none"]], axes[1] ?? "");
    setOptions(this.view, options("", views), this.choice.view ?? views[0]);
    this.question.hidden = questions.length < 2;
    this.x.hidden = columns.length <= axes.length;
    this.y.hidden = this.x.hidden || !ranges.length || !upright.length;
    this.view.hidden = views.length < 2;
    this.whole.hidden = !ranges.length;
    this.title.hidden = !this.question.hidden && !this.x.hidden;
    this.title.textContent = plots.upper.title;
    this.lowerTitle.textContent = plots.lower.title;

    const moment = this.choice.steps ?? steps;
    this.slider.max = String(steps);
    this.slider.valueAsNumber = moment;
    this.moment.textContent = this.slider.ariaValueText = moment < steps ? `after ${count(answers, "answer")}` : "now";
    this.shown = plots;
  }

  /** An axis belongs to one question, so choosing it keeps that question on screen. */
  private pin(choice: Partial<Choice>): void {
    this.change({ question: this.shown?.question ?? null, ...choice });
  }

  private change(choice: Partial<Choice>): void {
    Object.assign(this.choice, choice);
    this.onchange();
  }
}
