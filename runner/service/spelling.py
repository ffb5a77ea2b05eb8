"""Times and verdicts, as people write them in options and tables."""

from datetime import datetime, tzinfo

from runner.model.errors import InputError
from runner.model.rules import Verdict
from runner.views.verdicts import LOOKS

_VERDICTS = {look.short: verdict for verdict, look in LOOKS.items()} | {v: v for v in Verdict}


def parse_time(text: str, zone: tzinfo | None = None) -> datetime:
    """ISO 8601. With no offset, it is in `zone`, or else in this host's."""
    try:
        moment = datetime.fromisoformat(text)
        return moment if moment.tzinfo else moment.replace(tzinfo=zone).astimezone(zone)
    except (ValueError, OverflowError):
        raise InputError(f"`{text}` is not a time. Write it like 2030-01-31T18:00+02:00.") from None


def parse_verdict(text: str) -> Verdict:
    if verdict := _VERDICTS.get(text.upper().replace(" ", "_").replace("-", "_")):
        return verdict
    raise InputError(f"`{text}` is not a verdict. Use one of {', '.join(Verdict)}.")
