"""The pages. They reach the service as the API does, so a submitter sees no more here."""

from litestar import Response, Router, get, post
from litestar.params import FromPath, FromQuery, URLEncodedBody
from litestar.response import Redirect

from runner.model.files import KIB, as_text
from runner.service import results
from runner.service.errors import NotFoundError
from runner.service.http.access import ANY_TOKEN
from runner.service.http.context import Call
from runner.service.http.routes.parameters import After
from runner.service.records.common import Paging
from runner.service.records.rejudges import ItemFilter
from runner.service.records.submissions import Selector
from runner.service.web import signing
from runner.service.web.rendering import page, see_other

_FORM_BYTES = 4 * KIB
_SHOWN_SOURCE_BYTES = 64 * KIB


@get("/", opt=ANY_TOKEN, sync_to_thread=False)
def home(request: Call) -> Redirect:
    return see_other("/queue" if request.is_admin else "/submissions")


@get("/queue", sync_to_thread=True)
def queue_page(request: Call, after: After = None) -> Response[str]:
    service = request.service
    jobs = service.queue(Paging(after=after))
    return page(
        request, "queue.html", counts=service.counts(), workers=service.workers(), jobs=jobs
    )


@get("/submissions", opt=ANY_TOKEN, sync_to_thread=True)
def submissions_page(
    request: Call,
    problem: FromQuery[str] = "",
    submitter: FromQuery[str] = "",
    contest: FromQuery[str] = "",
    after: After = None,
) -> Response[str]:
    selector = Selector(
        problems=(problem,) if problem else (),
        submitters=(submitter,) if submitter else (),
        contests=(contest,) if contest else (),
    )
    found = request.visible.submissions(selector, Paging(after=after))
    return page(request, "submissions.html", submissions=found, problems=request.visible.problems())


@get("/submissions/{submission_id:int}", opt=ANY_TOKEN, sync_to_thread=True)
def submission_page(
    request: Call, submission_id: FromPath[int], judging: FromQuery[int | None] = None
) -> Response[str]:
    shown = results.look_up(request.visible, submission_id, judging)
    files = request.visible.source(submission_id).files
    share = _SHOWN_SOURCE_BYTES // len(files) + KIB
    return page(
        request,
        "submission.html",
        submission=shown.submission,
        history=shown.history,
        shown=shown.judging,
        report=shown.report,
        sources=[(path, as_text(data[:share]), len(data) > share) for path, data in files.items()],
    )


@get("/rejudges", sync_to_thread=True)
def rejudges_page(request: Call, after: After = None) -> Response[str]:
    return page(request, "rejudges.html", rejudges=request.service.rejudges(Paging(after=after)))


@get("/rejudges/{rejudge_id:int}", sync_to_thread=True)
def rejudge_page(
    request: Call,
    rejudge_id: FromPath[int],
    only: FromQuery[ItemFilter] = ItemFilter.CHANGED,
    after: After = None,
) -> Response[str]:
    service = request.service
    return page(
        request,
        "rejudge.html",
        review=service.rejudge(rejudge_id),
        only=only,
        items=service.rejudge_items(rejudge_id, only, Paging(after=after)),
        submitters=service.rejudge_submitters(rejudge_id),
    )


@post("/rejudges/{rejudge_id:int}/{action:str}", sync_to_thread=True)
def rejudge_button(
    request: Call,
    rejudge_id: FromPath[int],
    action: FromPath[str],
    data: URLEncodedBody[signing.Form],
) -> Redirect:
    signing.require_form_key(request, data)
    service = request.service
    actions = {
        "apply": service.apply_rejudge,
        "cancel": service.cancel_rejudge,
        "undo": service.undo_rejudge,
    }
    if action not in actions:
        raise NotFoundError("There is no such action.")
    actions[action](rejudge_id)
    return see_other(f"/rejudges/{rejudge_id}")


def router() -> Router:
    return Router(
        "/",
        route_handlers=[
            *(signing.login_page, signing.sign_in, signing.sign_out),
            *(home, queue_page, submissions_page, submission_page),
            *(rejudges_page, rejudge_page, rejudge_button),
        ],
        opt={"page": True},
        guards=[signing.require_same_origin],
        request_max_body_size=_FORM_BYTES,
        include_in_schema=False,
    )
