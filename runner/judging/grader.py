"""Runs a package's own grader in the sandbox, and caches what it says."""

from collections.abc import Sequence

from runner.judging.executable import jury_allowance
from runner.judging.kit import Kit
from runner.judging.memo import run_key
from runner.model.errors import JuryError
from runner.model.files import KIB, MemoryFile, as_text
from runner.model.problem import Program
from runner.model.ruling import describe_end, last_words, with_comment
from runner.sandbox.job import Role
from runner.sandbox.pool import Pool
from runner.sandbox.watch import Cancelled
from runner.storage.cache import Cache, Entry

_OUTPUT = "output"


def run_grader(
    kit: Kit,
    grader: Program,
    flags: Sequence[str],
    lines: str,
    *,
    pool: Pool,
    cache: Cache,
    cancelled: Cancelled,
) -> str:
    """Raises JuryError if the grader fails."""
    limits = kit.terms.limits()
    job = kit.jury[grader.name].job(
        Role.CHECKER,
        jury_allowance(limits, limits.checker_ms),
        flags,
        stdin=MemoryFile(lines.encode()),
        capture_stdout=True,
    )

    def run() -> Entry:
        outcome = pool.submit(lambda slot: slot.run(job, cancelled)).result()
        if not outcome.facts.succeeded:
            said = last_words(outcome.facts.stderr)
            raise JuryError(with_comment(f"{grader.name} {describe_end(outcome.facts)}", said))
        return {_OUTPUT: MemoryFile(outcome.stdout.head(KIB))}

    return as_text(cache.fetch(run_key([job]), run)[_OUTPUT].read())
