"""Carrying answers over when questions are reworded, merged or split."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeAlias

from .answers import Answer, Entry, Step

Continues: TypeAlias = Mapping[str, Sequence[str]]
"""For each new wording, the old ones whose answers it takes."""


def renames_in(continues: Continues) -> dict[str, str]:
    uses = Counter(old for olds in continues.values() for old in olds)
    return {olds[0]: new for new, olds in continues.items() if len(olds) == 1 == uses[olds[0]] and olds[0] != new}


def carried(step: Step, continues: Continues, combine: Any) -> Step:
    renames, line = renames_in(continues), step.line
    if line["op"] == "revisit":
        outdated = {row: [renames.get(name, name) for name in names] for row, names in line["outdated"].items()}
        line = line | {"question": renames.get(line["question"], line["question"]), "outdated": outdated}
    entries = (Entry(who, row, said and _carried(said, continues, combine)) for who, row, said in step.entries)
    return Step(line, step.number, tuple(entries))


def _carried(answer: Answer, continues: Continues, combine: Any) -> Answer:
    """Under "all", one no makes a merged question no, and only a yes holds for each part of a split one."""
    uses, renames = Counter(old for olds in continues.values() for old in olds), renames_in(continues)
    answers = {name: said for name, said in answer.answers.items() if name not in renames}
    decisive, outright = combine == "any", answer.outright
    for new, olds in continues.items():
        said = {old: answer.answers.get(old) for old in olds}
        answers.pop(new, None)
        if answer.answers.keys().isdisjoint(olds):
            continue
        if len(olds) == 1 == uses[olds[0]]:
            answers[new] = said[olds[0]]
        elif combine in ("all", "any") and any(value is decisive and uses[old] == 1 for old, value in said.items()):
            answers[new] = decisive
        elif combine in ("all", "any") and all(value is (not decisive) for value in said.values()):
            answers[new] = not decisive
        else:  # the label is as sure as it was, though no part is known to explain it
            answers[new], outright = None, outright or any(value is not None for value in said.values())
    return replace(answer, answers=answers, outright=outright)
