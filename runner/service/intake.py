"""Checks submissions against their problems, and stores them."""

from collections.abc import Sequence

from runner.model.errors import InputError, TooLargeError
from runner.model.files import MIB, MemoryFile
from runner.model.problem import Program
from runner.model.rules import Verdict
from runner.model.runtime import choose_runtime, exact_runtime
from runner.service.edition import Edition
from runner.service.library import Library
from runner.service.records.common import checked
from runner.service.records.submissions import Imported, NewSubmission, OldSubmission, Source
from runner.service.store import jobs, judgings, problems, submissions, tables
from runner.service.store.database import note_bulk
from runner.service.store.submissions import Admitted

_NAME_BYTES = 255
_PATH_BYTES = 1000


def submit(library: Library, new: NewSubmission) -> int:
    new = checked(new)
    admitted = _admit(library, new, _latest_edition(library, new.problem))
    library.files.put(admitted.files.values())
    with library.database.write() as connection:
        if earlier := submissions.repeats(connection, [admitted])[0]:
            return earlier
        ids = submissions.add(connection, [admitted])
        jobs.add(connection, ids, jobs.Priority.LIVE)
        return ids[0]


def import_all(library: Library, old: Sequence[OldSubmission]) -> Imported:
    editions: dict[str, Edition] = {}
    batch: dict[tuple[str, str], tuple[OldSubmission, Admitted]] = {}
    for one in old:
        new = one.submission
        try:
            key = _import_key(checked(one))
            if key in batch:
                raise InputError("this external id is used twice in one contest.")
            if new.problem not in editions:
                editions[new.problem] = _latest_edition(library, new.problem)
            batch[key] = one, _admit(library, new, editions[new.problem])
        except InputError as error:
            raise type(error)(f"Submission `{new.external_id}`: {error}") from None
    library.files.put(file for _, admitted in batch.values() for file in admitted.files.values())
    with library.database.write() as connection:
        stored = submissions.repeats(connection, [admitted for _, admitted in batch.values()])
        fresh = [pair for pair, earlier in zip(batch.values(), stored, strict=True) if not earlier]
        ids = submissions.add(connection, [admitted for _, admitted in fresh])
        by_id = {new_id: one for new_id, (one, _) in zip(ids, fresh, strict=True)}
        judgings.add_imported(connection, by_id)
        jobs.add(connection, [i for i in ids if not by_id[i].verdict], jobs.Priority.BACKGROUND)
        note_bulk(connection, len(ids), tables.submissions, tables.judgings)
    return Imported(added=len(fresh), already_stored=len(batch) - len(fresh))


def _import_key(old: OldSubmission) -> tuple[str, str]:
    if not old.submission.external_id or old.submission.idempotency_key:
        raise InputError("an imported submission needs an external id, and no other key.")
    if old.verdict is Verdict.SKIPPED or (old.verdict is None and old.score is not None):
        raise InputError("give the verdict that it got, or neither a verdict nor a score.")
    return old.submission.contest, old.submission.external_id


def _latest_edition(library: Library, problem: str) -> Edition:
    with library.database.read() as connection:
        version_id = problems.latest(connection, problem).id
    return library.edition(version_id)


def _admit(library: Library, new: NewSubmission, edition: Edition) -> Admitted:
    source, runtimes = new.source, library.catalog.runtimes
    _check_paths(source)
    if sum(map(len, source.files.values())) > edition.limits.source_mib * MIB:
        raise TooLargeError(f"The source is over the limit of {edition.limits.source_mib:g} MiB.")
    files = {path: MemoryFile(data) for path, data in source.files.items()}
    entry = source.entry or (next(iter(files)) if len(files) == 1 else None)
    if new.runtime:
        runtime = exact_runtime(runtimes, new.runtime)
    else:
        program = Program(name=entry or "The source", files=files, entry=entry)
        runtime = choose_runtime(runtimes, program, edition.problem.runtimes).runtime
    if not entry and not runtime.sources(files):
        raise InputError(f"The source has no file for {runtime.id}. Check --runtime.")
    return Admitted(new, runtime.id, files, entry)


def _check_paths(source: Source) -> None:
    for path in source.files:
        parts = path.split("/")
        parents = ("/".join(parts[:depth]) for depth in range(1, len(parts)))
        if (
            len(path.encode()) > _PATH_BYTES
            or min(path, default="") < " "
            or any(part in {"", ".", ".."} or len(part.encode()) > _NAME_BYTES for part in parts)
            or any(parent in source.files for parent in parents)
        ):
            raise InputError(f"{path[:_NAME_BYTES]!r} cannot name a source file. Rename it.")
    if source.entry and source.entry not in source.files:
        raise InputError(f"The entry {source.entry[:_NAME_BYTES]!r} is not among the files.")
