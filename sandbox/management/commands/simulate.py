from argparse import SUPPRESS, ArgumentParser
from collections import Counter
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError
from tqdm import tqdm

from qinghai.database import prepare_database
from sandbox.isolation import run_apart
from sandbox.scenario import ScenarioError, read_scenario
from sandbox.simulator import as_json_lines, as_timeline, simulate


class Command(BaseCommand):
    help = "Play scenarios through the real pipeline on a virtual clock. Your own data is not touched."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
        parser.add_argument("--out", type=Path, metavar="DIR", help="write DIR/<name>.jsonl in place of a timeline")
        parser.add_argument("--isolated", action="store_true", help=SUPPRESS)

    def handle(self, *args: Any, files: list[Path], out: Path | None, isolated: bool, **options: Any) -> None:
        name, count = Counter(file.stem for file in files).most_common(1)[0]
        if out and count > 1:
            raise CommandError(f"Two files are named {name}, so one transcript would overwrite the other.")
        if isolated:
            self._play_all(files, out)
        else:
            run_apart("simulate", *([f"--out={out}"] if out else []), "--", *map(str, files))

    def _play_all(self, files: list[Path], out: Path | None) -> None:
        prepare_database()
        failures = 0
        for file in files:
            try:
                self._play(file, out)
            except (ScenarioError, OSError) as error:
                self.stderr.write(f"{file}: {error}")
                failures += 1
        if failures:
            raise CommandError(f"{failures} of {len(files)} scenarios could not be played.")

    def _play(self, file: Path, out: Path | None) -> None:
        scenario = read_scenario(file)
        days = (scenario.end - scenario.start).days + 1
        with tqdm(desc=file.stem, total=days, unit="day", leave=False, delay=1) as bar:
            lines = simulate(scenario, lambda moment: bar.update((moment - scenario.start).days - bar.n))
        if out:
            out.mkdir(parents=True, exist_ok=True)
            (out / f"{file.stem}.jsonl").write_text(as_json_lines(lines), encoding="utf-8")
        else:
            self.stdout.write("\n".join([f"# {file.stem}", *as_timeline(lines), ""]))
