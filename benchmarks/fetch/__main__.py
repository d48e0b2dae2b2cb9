"""Fetches the public tables that the suites use. Those that are there already are only checked."""

import argparse
import json
import sys
import tomllib
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from ..tasks import DATA
from . import readers
from .checks import Summary, differences, summarize
from .downloads import Unavailable, download

SOURCES = Path(__file__).with_name("sources.toml")
EXPECTED = Path(__file__).with_name("expected.json")


@dataclass(frozen=True)
class Source:
    """An entry of sources.toml, which explains the fields."""

    name: str
    publisher: str
    credit: str
    licence: str
    files: list[str]
    reader: str = ""
    parts: list[str] | None = None

    @property
    def tables(self) -> list[str]:
        return [f"{self.name}_{part}" for part in self.parts] if self.parts else [self.name]

    def fetch(self, folder: Path) -> None:
        """Writes all of its tables or none."""
        files = [download(address, folder / "downloads") for address in self.files]
        read = getattr(readers, self.reader or Path(self.name).name)
        try:
            tables = read(*files) if self.parts else [read(*files)]
        except Exception as error:  # an error page or a new layout can fail in any way
            advice = f"To download it again, delete {', '.join(map(str, files))}."
            raise Unavailable(f"It is not in the form that it had: {error!r}. {advice}") from error
        for name, table in zip(self.tables, tables, strict=True):
            path, partial = folder / f"{name}.parquet", folder / "downloads" / "partial"
            path.parent.mkdir(exist_ok=True)
            table.to_parquet(partial, index=False)
            partial.replace(path)

    def summaries(self, folder: Path) -> dict[str, Summary]:
        """Of its tables in the folder, which are fetched if they are not there."""
        paths = {name: folder / f"{name}.parquet" for name in self.tables}
        try:
            if not all(path.exists() for path in paths.values()):
                self.fetch(folder)
            return {name: summarize(pd.read_parquet(path)) for name, path in paths.items()}
        except (OSError, ValueError) as error:
            raise Unavailable(f"Its files in {folder} cannot be written or read: {error}") from error


def load_sources() -> list[Source]:
    return [Source(name, **fields) for name, fields in tomllib.loads(SOURCES.read_text("utf-8")).items()]


def main(command: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser("python -m benchmarks.fetch", description=__doc__)
    parser.add_argument("--data", type=Path, default=DATA, help="the folder of the tables (default: benchmarks/data)")
    parser.add_argument("--only", default="", help="take only the sets whose names contain this")
    parser.add_argument("--record", action="store_true", help="make these tables the ones that are expected")
    arguments = parser.parse_args(command)
    sources = [source for source in load_sources() if arguments.only in source.name]
    if not sources:
        parser.error(f"no set has {arguments.only!r} in its name")

    expected, missing, different = json.loads(EXPECTED.read_text("utf-8")), [], []
    for source in sources:
        print(
            f"{source.name}\n  From {source.publisher}. Credit: {source.credit}. Licence: {source.licence}.", flush=True
        )
        try:
            found = source.summaries(arguments.data)
        except Unavailable as error:
            print(f"  MISSING. {error}")
            missing.append(source.name)
            continue
        if arguments.record:
            expected |= found
            lines = (f"  {json.dumps(name)}: {json.dumps(summary)}" for name, summary in sorted(expected.items()))
            EXPECTED.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")
        notes = {name: differences(summary, expected[name]) for name, summary in found.items()}
        for name in filter(notes.get, notes):
            print(f"  DIFFERENT. {name} has {'; '.join(notes[name])}.")
        if any(notes.values()):
            different.append(source.name)

    same = len(sources) - len(missing) - len(different)
    print(f"\nSets in {arguments.data} that are as in the published benchmarks: {same} of {len(sources)}.")
    if different:
        print(f"Different, so figures on them will differ too: {', '.join(different)}.")
    if missing:
        print(f"Missing: {', '.join(missing)}. Run this again to try only those.")
    return 1 if missing else 0


if __name__ == "__main__":
    sys.exit(main())
