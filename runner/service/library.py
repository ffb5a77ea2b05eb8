"""Stores problem versions, and loads them for judging."""

import functools
from collections.abc import Mapping
from datetime import UTC, datetime

from msgspec.structs import replace

from runner.judging.headers import Headers
from runner.judging.kit import jury_programs
from runner.judging.progress import Progress
from runner.model.errors import HostError, InputError
from runner.model.files import File, fingerprint
from runner.model.problem import Problem, driver_for
from runner.model.runtime import choose_runtime
from runner.model.score import full_score
from runner.service.api import readable
from runner.service.edition import PACKAGE, Edition, include_folder
from runner.service.records.problems import NewProblem, Overrides, ProblemVersion
from runner.service.settings import ServiceSettings
from runner.service.store import problems
from runner.service.store import tables as t
from runner.service.store.database import Database
from runner.service.store.files import Files
from runner.storage.cache import Cache
from runner.storage.catalog import Catalog

_LOADED_VERSIONS = 32


class Library:
    def __init__(self, database: Database, settings: ServiceSettings) -> None:
        self.database, self.settings = database, settings
        self.files = Files(database)
        self.edition = functools.lru_cache(_LOADED_VERSIONS)(self._load)

    @functools.cached_property
    def catalog(self) -> Catalog:
        return Catalog(self.settings)

    def add(self, new: NewProblem, package: Mapping[str, File]) -> ProblemVersion:
        files = {PACKAGE + path: file for path, file in package.items()}
        edition = Edition(new.name, files, new.overrides)
        # Reading all that the problem uses raises any error that matters. The rest may be litter.
        fingerprint(edition.problem)
        files = readable(files) | self._headers(edition.problem)
        content = fingerprint((files, new.overrides))
        overrides, warnings = self._frozen(edition)
        draft = ProblemVersion(
            name=new.name,
            version=0,
            added_at=datetime.now(UTC),
            format=edition.problem.format,
            tests=len(edition.test_limits),
            max_score=full_score(edition.terms.problem),
            time_limit_ms=overrides.limits.get("cpu_ms", edition.limits.cpu_ms),
            overrides=overrides,
            warnings=warnings,
        )
        self.files.put(files.values())
        with self.database.write() as connection:
            return problems.add(connection, draft, files, content)

    def has_driver(self, version_id: int, runtime: str) -> bool:
        """True also for a package that this release cannot read: its results must still open."""
        try:
            problem = self.edition(version_id).problem
        except InputError:
            return True
        return bool(driver_for(problem.drivers, runtime.partition(":")[0]))

    def _load(self, version_id: int) -> Edition:
        with self.database.read() as connection:
            version = problems.get(connection, version_id)
        files = self.files.owned_by(t.version_files, version_id)
        return Edition(version.name, files, version.overrides)

    def _headers(self, problem: Problem) -> dict[str, File]:
        """Those of this host go into the version, so that workers need none of their own."""
        headers = Headers(self.settings, Cache(self.settings))
        found: dict[str, File] = {}
        for program in jury_programs(problem).values():
            runtime = choose_runtime(self.catalog.runtimes, program, problem.runtimes).runtime
            if runtime.takes_headers:
                own = {**program.support, **program.files}
                missing = headers.missing_from(program.name, own, lambda _: None)
                found |= {include_folder(program) + name: file for name, file in missing.items()}
        return found

    def _frozen(self, edition: Edition) -> tuple[Overrides, tuple[str, ...]]:
        """Derive a missing time limit here and now, or each worker would find its own."""
        problem, overrides = edition.problem, edition.overrides
        if not problem.derivation or "cpu_ms" in overrides.limits:
            return overrides, problem.warnings
        from runner.judging.judge import Judge
        from runner.judging.time_limit import with_time_limit

        try:
            with Judge(settings=self.settings) as judge, edition.options() as options:
                problem = with_time_limit(
                    judge.workshop, problem, options, Progress(), lambda: False
                )
        except HostError as error:
            raise HostError(
                "The package states no time limit, and none was measured: give --time-limit. "
                f"On the machine that stores it: {error}"
            ) from None
        limits = overrides.limits | {"cpu_ms": problem.limits["cpu_ms"]}
        return replace(overrides, limits=limits), problem.warnings
