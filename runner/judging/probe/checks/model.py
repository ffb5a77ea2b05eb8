"""Does the model solution get full marks, and if not, what in the jury's programs is to blame?"""

from collections.abc import Iterator, Sequence

from runner.judging.probe import script
from runner.judging.probe.checks import flush
from runner.judging.probe.game import Game, Stage, Trick
from runner.judging.probe.report import Check, Finding, Severity
from runner.judging.probe.survey import Visit, subject_of
from runner.model.problem import Convention
from runner.model.ruling import with_comment


def examine(stage: Stage, visits: Sequence[Visit], convention: Convention) -> Iterator[Finding]:
    failed = [visit for visit in visits if not visit.judged.accepted]
    if not failed:
        return
    failed.sort(key=lambda visit: visit.recorded.size)
    report = failed[0].judged.report
    # Kattis calls a solution accepted whatever its score, since the best may be out of reach.
    is_allowed = convention is Convention.KATTIS and all(
        v.judged.ruling.accepted and v.judged.report.points for v in failed
    )
    result = f"{report.verdict}, {report.points:g} of {report.cost:g} points"
    yield Finding(
        Check.MODEL,
        Severity.MINOR if is_allowed else Severity.BLOCKER,
        f"The model solution does not get full marks on {len(failed)} of {len(visits)} tests. "
        f"On {report.path} it gets {with_comment(result, report.message)}",
        "Start with the other findings, which may name the cause. Otherwise the solution and the "
        "jury's programs disagree: compare each with the statement.",
        (failed[0].proof(),),
    )
    yield from flush.with_model(stage, failed)
    if rejected := [visit for visit in failed if visit.judged.report.reason == "interactor"]:
        yield from _strict_end(stage, rejected[0].recorded)


def _strict_end(stage: Stage, recorded: Game) -> Iterator[Finding]:
    subject = subject_of(recorded)
    if not (turns := subject.last.turns):
        return
    played = script.altered(subject.last, len(turns) - 1, turns[-1].said.rstrip())
    game = stage.play_one(subject.plan(Trick.TRAILER, "leaves out the last newline", played))
    if game.ruling.accepted and not recorded.ruling.accepted:
        yield strict_end(recorded, game)


def strict_end(*games: Game) -> Finding:
    return Finding(
        Check.EOF,
        Severity.MAJOR,
        "A right solution is rejected for white space after its final answer.",
        "Skip white space before testing for the end: `ouf.seekEof()`, not `ouf.readEof()`.",
        tuple(game.proof() for game in games),
    )
