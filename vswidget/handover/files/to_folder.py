"""A folder's files, copied into a subfolder for each label, beside a table of them all."""

import re
import shutil
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from ...table.sources.folder import FolderSource
from .cells import Scored, listed
from .to_text import write_csv


def write_folder(batches: Iterable[Scored], path: Path, source: FolderSource) -> None:
    if path.exists() and (not path.is_dir() or any(path.iterdir())):
        raise FileExistsError(f"{path} is already there, and is not replaced. Name a new folder.")
    ((whole, added),) = batches
    labels = listed(added.iloc[:, 0])
    subfolders = _subfolders(labels, added.columns[0] == "match")
    copies = [f"{subfolders[label]}/{name}" for label, name in zip(labels, whole["file"], strict=True)]
    with TemporaryDirectory(".partial", f".{path.name}.", path.parent) as scratch:
        (partial := Path(scratch, "folder")).mkdir()
        for name, copy in zip(whole["file"], copies, strict=True):
            (partial / copy).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(source.path / name, partial / copy)
        listing = whole[["file"]].assign(copy=copies).reset_index(drop=True)
        write_csv([(listing, added)], partial / "labels.csv", ",", ".")
        if path.exists():
            path.rmdir()
        partial.rename(path)


def _subfolders(labels: list[object], are_matches: bool) -> dict[object, str]:
    """A class's name is the user's text, which must not climb out of the folder or merge with another."""
    if are_matches:
        return {True: "match", False: "no match"}
    found: dict[object, str] = {}
    for label in dict.fromkeys(labels):
        name = re.sub(r"[^\w -]+", "_", "no class" if label is None else str(label))[:60].strip() or "_"
        while name.casefold() in map(str.casefold, found.values()):
            name += "_"
        found[label] = name
    return found
