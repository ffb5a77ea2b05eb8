"""Reads the CSV file that lists a finished contest's submissions."""

import csv
from pathlib import Path

import msgspec

from runner.model.errors import InputError
from runner.service.records.submissions import NewSubmission, OldSubmission
from runner.service.sources import read_source
from runner.service.spelling import parse_time, parse_verdict
from runner.storage.settings import Settings

_REQUIRED = {"problem", "source"}
_COLUMNS = _REQUIRED | {
    "external_id",
    "submitter",
    "contest",
    "time",
    "runtime",
    "verdict",
    "score",
}


def read_contest(table: Path, contest: str) -> list[OldSubmission]:
    """Read a CSV file with a row for each submission. `contest` is for rows that name none."""
    settings, found = Settings.from_environment(), []
    try:
        with table.open(encoding="utf-8-sig", newline="") as stream:
            rows = csv.reader(stream)
            columns = [name.strip().lower() for name in next(rows, [])]
            _check_columns(table, columns)
            for row in rows:
                cells = [cell.strip() for cell in row]
                try:
                    if any(cells[len(columns) :]):
                        raise InputError(
                            "has more cells than the heading. Quote those with commas."
                        )
                    if given := {n: c for n, c in zip(columns, cells, strict=False) if c}:
                        found.append(_old({"contest": contest} | given, table.parent, settings))
                except InputError as error:
                    raise InputError(f"{table}, line {rows.line_num}: {error}") from None
    except OSError as error:
        raise InputError(f"{table}: cannot be read: {error.strerror}.") from None
    except (UnicodeDecodeError, csv.Error) as error:
        raise InputError(f"{table}: {error}. Save it as CSV in UTF-8.") from None
    return found


def _check_columns(table: Path, columns: list[str]) -> None:
    if not _REQUIRED <= set(columns) <= _COLUMNS or len(set(columns)) < len(columns):
        raise InputError(
            f"{table}: its heading is `{','.join(columns)[:200]}`. Separate columns with commas, "
            "and use each once: problem, source, and any of "
            f"{', '.join(sorted(_COLUMNS - _REQUIRED))}."
        )


def _old(row: dict[str, str], folder: Path, settings: Settings) -> OldSubmission:
    if missing := _REQUIRED - row.keys():
        raise InputError(f"has no {min(missing)}.")
    path = folder / row["source"].replace("\\", "/")
    # The table may come from anyone, and its submitters get to see their sources.
    if "\0" in row["source"] or not path.resolve().is_relative_to(folder.resolve()):
        raise InputError(f"{row['source']} is outside the table's folder. Move it there.")
    try:
        score = msgspec.convert(row.get("score"), float | None, strict=False)
    except msgspec.ValidationError:
        raise InputError(f"the score `{row['score']}` is not a number such as 87.5.") from None
    return OldSubmission(
        submission=NewSubmission(
            problem=row["problem"],
            source=read_source(path, settings),
            runtime=row.get("runtime"),
            submitter=row.get("submitter", ""),
            contest=row["contest"],
            submitted_at=parse_time(row["time"]) if "time" in row else None,
            external_id=row.get("external_id", row["source"]),
        ),
        verdict=parse_verdict(row["verdict"]) if "verdict" in row else None,
        score=score,
    )
