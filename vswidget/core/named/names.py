"""Checking the names of classes and tags."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from ...journal.ids import folded, unused
from ...journal.lines import Name, NameChange
from ...journal.vocabulary import Vocabulary
from ...table import capacity
from ...table.names import unknown

NOUNS = {"class": "classes", "tag": "tags"}


def listed_names(option: str, given: Any) -> dict[Name, Any]:
    """Those of `classes=` or `tags=`: by its name in the journal, each as it was given."""
    given = getattr(getattr(given, "dtype", given), "categories", given)
    if not pd.api.types.is_list_like(given):
        raise TypeError(f'{option}= takes a list such as ["bug", "billing"], or [] to name them later, not {given!r}.')
    if isinstance(given, pd.Series) and not given.is_unique:
        raise ValueError(f"{option}= lists each name once. For those of a column, give column.dropna().unique().")
    values = sorted(given, key=str) if isinstance(given, set | frozenset) else list(given)
    noun = {many: one for one, many in NOUNS.items()}[option]
    check_count(len(values), noun)
    listed: dict[Name, Any] = {}
    for value in values:
        listed[new_name(value, listed, noun)] = value.item() if isinstance(value, np.number | np.str_) else value
    return listed


def with_ids(listed: Mapping[Name, Any], vocabulary: Vocabulary, noun: str) -> dict[str, Name]:
    """A call may use a name that a class once had, but may not bring in a second spelling of one."""
    ids: dict[str, Name] = {}
    for name in listed:
        id = vocabulary.find(name)
        if id in vocabulary.used and id not in vocabulary.gone and name not in vocabulary.spellings:
            new_name(name, [vocabulary.names[id]], noun)
        ids.setdefault(id or unused(vocabulary.new_id(name), ids), name)
    return ids


def described(descriptions: Mapping[str, str], vocabulary: Vocabulary) -> dict[str, str]:
    """By id, so that a description stays with a class that is renamed."""
    return {id: text for name, text in descriptions.items() if (id := vocabulary.find(name))}


def name_of(value: Any) -> Name:
    """JSON keeps text, numbers and booleans apart. Anything else goes by its text."""
    value = value.item() if isinstance(value, np.number | np.bool_ | np.str_) else value
    if pd.api.types.is_list_like(value) or pd.isna(value) or not str(value).strip():
        raise ValueError(f"A class or tag needs a name, such as some text or a whole number, not {value!r}.")
    capacity.check(len(str(value)), capacity.MAX_CLASS_NAME, "letters in a name", "Shorten it.")
    return value if isinstance(value, str | int) or (isinstance(value, float) and np.isfinite(value)) else str(value)


def new_name(value: Any, taken: Iterable[Name], noun: str) -> Name:
    name = name_of(value)
    for other in taken:
        if other == name:
            raise ValueError(f"There is already a {noun} {other!r}. To make two {NOUNS[noun]} one, merge them.")
        if folded(other) == folded(name):
            raise ValueError(
                f"The {NOUNS[noun]} {other!r} and {name!r} differ only in case, spaces or type. Use one of them."
            )
    return name


def id_of(value: Any, classes: Mapping[str, Any], noun: str) -> str:
    names = {name_of(given): id for id, given in classes.items()}
    if (name := name_of(value)) not in names:
        raise ValueError(f"{unknown(noun, value, names)} session.add_{noun} adds a new one.")
    return names[name]


def name_changes(
    sources: Mapping[Any, Sequence[Any]], classes: Mapping[str, Any], known: Vocabulary, noun: str
) -> list[NameChange]:
    """`sources` gives, for each new name, the present classes whose rows it takes. None as a name removes them."""
    taking = {name: list(dict.fromkeys(id_of(old, classes, noun) for old in olds)) for name, olds in sources.items()}
    taken = [id for ids in taking.values() for id in ids]
    if len(taken) > len(set(taken)):
        raise ValueError(f"A {noun} can go into only one other.")
    names = [name_of(name) for id, name in classes.items() if id not in taken]
    changes: list[NameChange] = []
    for value, ids in taking.items():
        if value is None:
            changes += map(NameChange, ids)
            continue
        names.append(name := new_name(value, names, noun))
        own = (id for id in ids if name_of(classes[id]) == name)
        kept = next(own, ids[0] if ids else known.new_id(name))
        changes += [*(NameChange(id, into=kept) for id in ids if id != kept), NameChange(kept, name)]
    check_count(len(names), noun)
    return changes


def check_count(count: int, noun: str) -> None:
    capacity.check(
        count, capacity.MAX_CLASSES, NOUNS[noun], f"Begin with broad {NOUNS[noun]}, then refine each of those."
    )


def name_index(names: Sequence[Any]) -> pd.Index:
    return pd.Index(list(names), tupleize_cols=False)
