"""Gets a test's input and answer, running generators where the package has no files."""

from msgspec.structs import replace

from runner.judging import testlib
from runner.judging.executable import jury_allowance
from runner.judging.memo import run_key
from runner.judging.trial import Trial
from runner.model.errors import JuryError
from runner.model.files import CHUNK_BYTES, CleanText, File, MemoryFile, fingerprint
from runner.model.problem import Generated, SolvedBy
from runner.model.ruling import describe_end, last_words, with_comment
from runner.sandbox.job import Role
from runner.storage.cache import Cache, Entry

_DATA = "data"


def input_and_answer(trial: Trial, cache: Cache) -> tuple[File, File | None]:
    test_input, answer = trial.test.input, trial.test.answer
    if isinstance(test_input, Generated):
        test_input = _generate(trial, cache, test_input, None)
    if isinstance(answer, Generated):
        answer = _generate(trial, cache, answer, test_input)
    elif isinstance(answer, SolvedBy):
        answer = _solve(trial, cache, answer, test_input)
    return _at_hand(test_input), answer and _at_hand(answer)


def _generate(trial: Trial, cache: Cache, recipe: Generated, stdin: File | None) -> File:
    limits = trial.limits
    allowance = jury_allowance(limits, limits.generator_ms, limits.generated_mib)
    job = trial.kit.jury[recipe.program.name].job(
        Role.CHECKER,
        replace(allowance, files_mib=limits.generated_mib) if recipe.file_names else allowance,
        recipe.arguments,
        stdin=stdin,
        capture_stdout=not recipe.file_names,
        collect=recipe.file_names,
    )

    def run() -> Entry:
        outcome = trial.run_tool(job)
        if not outcome.facts.succeeded:
            end = describe_end(outcome.facts)
            what = f"{recipe.program.name} {end} while making test {trial.test.path}"
            raise JuryError(with_comment(what, last_words(outcome.facts.stderr)))
        if not recipe.file_names:
            return {_DATA: CleanText(outcome.stdout)}
        for name in recipe.file_names:
            if name in outcome.files:
                return {_DATA: CleanText(outcome.files[name])}
        raise JuryError(
            f"{recipe.program.name} left no file {' or '.join(recipe.file_names)} "
            f"for test {trial.test.path}."
        )

    return cache.fetch(run_key([job]), run)[_DATA]


def _solve(trial: Trial, cache: Cache, recipe: SolvedBy, test_input: File) -> File:
    solution, interactor = trial.kit.jury[recipe.solution.name], trial.problem.interactor
    aside = trial.aside(solution)

    def run() -> Entry:
        ruling, output = testlib.produce(aside, test_input, None)
        if not ruling.accepted:
            raise JuryError(
                f"{recipe.solution.name} got {ruling.verdict} while making the answer to test "
                f"{trial.test.path}: {ruling.message}"
            )
        return {_DATA: output}

    partner = interactor and testlib.interactor(aside, test_input, None).job
    problem = trial.problem
    passes = problem.passes, problem.interactive_passes
    seen = (solution, partner, test_input, passes, problem.input_file, problem.output_file)
    return cache.fetch(fingerprint(seen), run)[_DATA]


def _at_hand(file: File) -> File:
    """Read a small file once, since each of the jury's programs gets a copy."""
    head = file.head(CHUNK_BYTES + 1)
    return MemoryFile(head) if len(head) <= CHUNK_BYTES else file
