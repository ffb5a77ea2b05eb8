"""One core, on which one program or one dialogue runs at a time."""

import contextlib
from collections.abc import Callable, Iterator, Sequence

from msgspec.structs import replace

from runner.model.errors import CancelledError
from runner.model.facts import Course
from runner.model.rules import DialogueRules
from runner.sandbox.box import Box
from runner.sandbox.fleet import Fleet
from runner.sandbox.host import Host
from runner.sandbox.job import Dialogue, Job, Outcome, Role
from runner.sandbox.launch import lay_out, run_command
from runner.sandbox.person import Person, PersonRunning, PersonWatch
from runner.sandbox.running import Running
from runner.sandbox.stager import PIPE_PAIRS
from runner.sandbox.supervisor.protocol import Bridge, Pipes
from runner.sandbox.watch import Cancelled, DialogueWatch, Watch


class Slot:
    """Used by one thread at a time."""

    def __init__(self, host: Host) -> None:
        self.is_sound = True
        """False after an error that left its containers in an unknown state."""
        self.person: Person | None = None
        """While set, takes the place of the solution in dialogues."""
        self.upcoming: Sequence[Job] = ()
        """Jobs that are likely to follow, whose containers may be started early."""
        self._host = host
        self._fleet = Fleet(host)
        self._pair = 0
        self._holding_pipes: Box | None = None

    def run(self, job: Job, cancelled: Cancelled) -> Outcome:
        """Run a program by itself."""
        with self.occupied([job], cancelled) as [box]:
            if job.role is Role.SOLUTION:
                self._hand_pipes_to(None)  # It could open them, and read the last dialogue.
            box.send(run_command(job))
            running = Running(box, job)
            Watch(running, cancelled).until_ended()
        return running.outcome()

    def converse(
        self,
        jobs: tuple[Job, Job],
        rules: DialogueRules,
        accepts: Callable[[Outcome], bool],
        transcript_bytes: int,
        cancelled: Cancelled,
    ) -> Dialogue:
        """Run a solution and an interactor, joined by the named pipes."""
        with self.occupied(jobs, cancelled) as boxes:
            self._hand_pipes_to(boxes[1])
            pair = self._pair = (self._pair + 1) % PIPE_PAIRS
            solution: Running
            if self.person:
                solution = PersonRunning(boxes[0], jobs[0], self.person)
                solution.box.send(Bridge(pair))
            else:
                solution = Running(boxes[0], jobs[0])
                solution.box.send(run_command(solution.job, Pipes("solution", pair)))
            interactor = Running(boxes[1], jobs[1])
            pipes = Pipes("interactor", pair, rules.drain, transcript_bytes)
            interactor.box.send(run_command(interactor.job, pipes))
            watch = (PersonWatch if self.person else DialogueWatch)(
                solution, interactor, rules, accepts, cancelled
            )
            watch.until_ended()
            drained_bytes = interactor.drained_bytes() if watch.outran else 0
        recorded = interactor.recorded
        if recorded and recorded.filled_pipe and not self.person:
            direct = self.converse(jobs, rules, accepts, 0, cancelled)
            return replace(direct, transcript=recorded.transcript)
        assert interactor.ended
        test_bytes = sum(file.size for file in interactor.job.files.values())
        course = Course(
            shown_eof=interactor.ended.shown_eof,
            deadlock=watch.deadlock,
            received_bytes=max(interactor.ended.read_bytes - test_bytes, 0) + drained_bytes,
            outran=watch.outran,
        )
        return Dialogue(
            solution.outcome(),
            interactor.outcome(),
            course,
            recorded.transcript if recorded else None,
        )

    @contextlib.contextmanager
    def occupied(self, jobs: Sequence[Job], cancelled: Cancelled) -> Iterator[list[Box]]:
        """Give each job a container, with its files in place or queued."""
        with self._host.memory.reserve(jobs, cancelled):
            self.is_sound, fleet = False, self._fleet
            boxes = fleet.warm(jobs, self.upcoming)
            assert fleet.stager
            self._host.affinity.step_aside(fleet.id, fleet.cpu)
            for job, box in zip(jobs, boxes, strict=True):
                lay_out(job, box, fleet.stager)
            yield boxes
            self.is_sound = True
        if cancelled():
            raise CancelledError("Judging was cancelled.")

    def _hand_pipes_to(self, interactor: Box | None) -> None:
        """Make sure that no other box still holds the FIFOs of the last dialogue."""
        last, self._holding_pipes = self._holding_pipes, interactor
        if last and last is not interactor:
            (last.sync if last.reusable else last.destroy)()

    def close(self) -> None:
        self._fleet.close()
        self._host.affinity.forget(self._fleet.id)
