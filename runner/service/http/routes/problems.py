"""Problems and their versions."""

import os
import shutil
import tempfile
from pathlib import Path

import msgspec
from litestar import Router, get, post
from litestar.datastructures import UploadFile
from litestar.params import FromPath, MultipartBody

from runner.formats.package import open_package
from runner.model.errors import InputError
from runner.model.files import MIB
from runner.service.http.access import ANY_TOKEN
from runner.service.http.context import Call
from runner.service.http.settings import ServerSettings
from runner.service.records.common import checked_name, explained
from runner.service.records.problems import NewProblem, Overrides, ProblemVersion


class ProblemUpload(msgspec.Struct, forbid_unknown_fields=True):
    package: UploadFile
    """A zip, in any format that pipejudge reads."""
    overrides: str = "{}"
    """Overrides, as JSON."""


class _KnownOverrides(Overrides, frozen=True, forbid_unknown_fields=True):
    """A misspelt field must not leave the package's own limit in force."""


@get(opt=ANY_TOKEN, sync_to_thread=True)
def list_problems(request: Call) -> list[ProblemVersion]:
    """The latest version of each problem, by name."""
    return request.visible.problems()


@get("/{name:str}/versions", opt=ANY_TOKEN, sync_to_thread=True)
def list_versions(request: Call, name: FromPath[str]) -> list[ProblemVersion]:
    """A problem's versions, newest first."""
    return request.visible.problem_versions(name)


@post("/{name:str}/versions", sync_to_thread=True)
def add_version(
    request: Call, name: FromPath[str], data: MultipartBody[ProblemUpload]
) -> ProblemVersion:
    """Store a zip as a problem's new version, unless it equals the latest."""
    try:
        overrides = msgspec.json.decode(data.overrides, type=_KnownOverrides)
    except msgspec.DecodeError as error:
        raise InputError(f"overrides: {explained(error)}") from None
    new = NewProblem(name=checked_name(name), overrides=overrides)
    with tempfile.TemporaryDirectory() as folder:
        # The upload's own file name is never used.
        path = Path(folder, "package.zip")
        with path.open("wb") as copy:
            shutil.copyfileobj(data.package.file, copy)
        try:
            files = open_package(path, request.context.settings).files()
            return request.service.add_problem(new, files)
        except InputError as error:
            raise type(error)(str(error).replace(folder + os.sep, "")) from None


def router(settings: ServerSettings) -> Router:
    return Router(
        "/problems",
        route_handlers=[list_problems, list_versions, add_version],
        tags=["Problems"],
        request_max_body_size=settings.package_mib * MIB,
    )
