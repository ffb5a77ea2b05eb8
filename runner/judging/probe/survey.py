"""Runs the model solution on each test: once as it is judged, and once recorded."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from runner.judging.probe.conversation import read_conversation, spread, stream
from runner.judging.probe.game import Game, Plan, Stage, Subject, is_late
from runner.judging.probe.report import Proof
from runner.model.files import KIB, MIB
from runner.model.problem import Test

_RECORDED_BYTES = MIB
_LONGEST_RECORDING_BYTES = 24 * MIB
# Recording is several times slower than judging, so longer dialogues are only sampled.
_SAMPLED_ABOVE_BYTES = MIB
_SAMPLE = {"cpu_ms": 200, "wall_ms": 1000}
_ENOUGH_SAMPLED_TRIPS = 1000
# A talkative model solution that runs out of time gets this long, to show how much it would ask.
_OVERTIME = {"cpu_ms": 20_000, "wall_ms": 20_000}
_TALKATIVE_BYTES = 16 * KIB
_LEASH_MS, _LEASH_FACTOR = 300, 3
_MOST_SUBJECTS = 6
_ENOUGH_TURNS = 3


class Visit(Struct, frozen=True):
    """The model solution on one test."""

    judged: Game
    recorded: Game
    queries: int
    exact: bool
    finished: bool

    @property
    def is_whole(self) -> bool:
        transcripts = self.recorded.report.transcripts
        return self.exact and self.finished and not any(t.omitted_bytes for t in transcripts)

    def proof(self) -> Proof:
        """The verdict of the judged run, with the dialogue of the recorded one."""
        return replace(self.judged.proof(), transcripts=self.recorded.proof().transcripts)


def survey(stage: Stage, tests: Sequence[Test]) -> list[Visit]:
    judged = stage.play([Plan(test=test, recorded_bytes=0) for test in tests])
    plain = [game for game in judged if not _is_long(game)]
    recorded = {game.report.path: game for game in stage.play(list(map(_recording, plain)))}
    return [
        _counted(game, recorded[game.report.path])
        if game.report.path in recorded
        else _sampled(stage, game)
        for game in judged
    ]


def choose_subjects(stage: Stage, visits: Sequence[Visit]) -> list[Subject]:
    """A few tests to make partners from. The first has a short dialogue, but not a trivial one."""
    accepted = [v for v in visits if v.judged.accepted]
    # On a test that is worth nothing, no points are full marks.
    usable = [v for v in accepted if v.judged.report.points] or accepted
    usable = usable or [v for v in visits if v.judged.ruling.accepted and v.finished]
    usable.sort(key=lambda visit: (visit.queries < _ENOUGH_TURNS, visit.recorded.size))
    whole = [v for v in usable if v.is_whole and v.recorded.ruling.accepted]
    games = [whole[index].recorded for index in spread(len(whole), _MOST_SUBJECTS)]
    if usable and not games:
        plan = replace(_recording(usable[0].judged), recorded_bytes=_LONGEST_RECORDING_BYTES)
        games = [stage.play_one(plan)]
    return [subject_of(game) for game in games]


def subject_of(recorded: Game) -> Subject:
    passes = tuple(map(read_conversation, recorded.report.transcripts))
    busy_ms = recorded.interactor.cpu_ms if recorded.ruling.accepted else 0
    return Subject(recorded, passes, _LEASH_MS + _LEASH_FACTOR * busy_ms)


def _is_long(judged: Game) -> bool:
    return judged.overran or judged.course.received_bytes > _SAMPLED_ABOVE_BYTES


def _recording(judged: Game) -> Plan:
    return replace(judged.plan, recorded_bytes=_RECORDED_BYTES, limits=_OVERTIME)


def _counted(judged: Game, recorded: Game) -> Visit:
    return Visit(judged, recorded, _trips(recorded), True, not is_late(recorded.solution))


def _sampled(stage: Stage, judged: Game) -> Visit:
    """Scale the round trips of a dialogue's start by the bytes of the whole."""
    limits = _SAMPLE | ({"interactor_ms": _LEASH_MS} if judged.overran else {})
    sample = stage.play_one(replace(_recording(judged), limits=limits))
    if sample.ruling.accepted and sample.solution.succeeded:
        return _counted(judged, sample)
    if _trips(sample) < _ENOUGH_SAMPLED_TRIPS:
        if judged.overran:
            return Visit(judged, sample, _trips(sample), False, False)
        return _counted(judged, stage.play_one(_recording(judged)))
    whole = judged
    if judged.overran and judged.course.received_bytes > _TALKATIVE_BYTES:
        whole = stage.play_one(replace(judged.plan, limits=_OVERTIME))
    transcript = sample.report.transcripts[-1]
    latest = transcript.tail or transcript.head
    turns = len(read_conversation(replace(transcript, head=latest)).turns)
    # The difference leaves out what an interpreter reads of its own files.
    further_bytes = max(whole.course.received_bytes - sample.course.received_bytes, 0)
    queries = _trips(sample) + further_bytes * turns // max(len(stream(latest, "solution")), 1)
    return Visit(judged, sample, queries, False, not whole.overran)


def _trips(recorded: Game) -> int:
    """Of the longest pass, since the time limit applies to each."""
    return max((t.round_trips for t in recorded.report.transcripts), default=0)
