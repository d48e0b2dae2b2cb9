/** The line above the buttons: what would be saved, and what to do next. */

import type { Answer } from "../transport/protocol";
import { checkbox, count, h } from "../ui/dom";

export interface Standing {
  /** Undefined while no toggle is set. */
  label: Answer | undefined;
  earlier: boolean;
  guessing: boolean;
  /** Questions that have not been in view. */
  unseen: number;
  pointing: boolean;
  cells: number;
  repointed: boolean;
  because: string[][];
}

export function describe(standing: Standing): [string, string] {
  const { label, earlier, guessing, unseen, pointing, cells, repointed, because } = standing;
  const reasons = because.map((group) => group.join(" with ")).join(", ");
  if (repointed) return [reasons && `Because of ${reasons}`, "Now press Yes or No"];
  const verdict = label === undefined ? "" : label === null ? "Undecided" : label ? "✓ A match" : "✗ Not a match";
  if (unseen && verdict) return [verdict, `Enter shows ${count(unseen, "more question")}`];
  if (earlier) return [verdict, "Your earlier answer"];
  if (!pointing) return [verdict, guessing ? "Dashed answers are guesses: flip any that are wrong" : ""];
  if (guessing) return [`${verdict}?`, "A guess: Enter accepts it. For another reason, click its cell."];
  return [
    verdict,
    verdict || cells < 2 ? "" : "To say why, first click the cells that decide it. It learns much faster.",
  ];
}

export class Outcome {
  private readonly verdict = h("strong", "verdict", { role: "status" });
  private readonly hint = h("span", "hint");
  private readonly together: HTMLLabelElement;
  readonly element: HTMLElement;

  constructor(join: () => void) {
    this.together = checkbox("only together", false, join);
    this.together.title = "Each would be fine on its own: it is their combination that decides";
    this.together.append(h("kbd", "", { ariaHidden: "true" }, "T"));
    this.element = h("div", "outcome", {}, this.verdict, this.hint, this.together);
  }

  show(standing: Standing): void {
    const { because, label, repointed } = standing;
    const [verdict, hint] = describe(standing);
    if (this.verdict.textContent !== verdict) this.verdict.textContent = this.verdict.title = verdict;
    this.verdict.dataset.label = repointed ? "" : String(label);
    this.hint.textContent = this.hint.title = hint;
    this.together.hidden = because.flat().length < 2;
    this.hint.hidden = !this.together.hidden;
    (this.together.control as HTMLInputElement).checked = because.length === 1;
  }
}
