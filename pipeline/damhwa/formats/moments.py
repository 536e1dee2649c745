"""A date and time, as people and spreadsheets write it."""

import re
from datetime import datetime

from damhwa.korean.text import compose

_YEAR_FIRST = re.compile(
    r"(?P<year>\d{4}) ?[-./년] ?(?P<month>\d\d?) ?[-./월] ?(?P<day>\d\d?)[.일]?"
    r"(?:[ T]+(?P<half>오전|오후)? ?(?P<hour>\d\d?):(?P<minute>\d\d)(?::(?P<second>\d\d))? ?(?P<latin_half>[AP]M)?)?"
)


def moment(text: str) -> datetime:
    """An ISO time, or a year-first one as spreadsheets rewrite it: 2027. 3. 2. 오후 3:30."""
    written = _YEAR_FIRST.fullmatch(compose(text).strip().upper())
    try:
        if not written:
            return datetime.fromisoformat(text.strip())
        year, month, day = (int(written[part]) for part in ("year", "month", "day"))
        hour, minute, second = (int(written[part] or 0) for part in ("hour", "minute", "second"))
        if half := written["half"] or written["latin_half"]:
            hour = hour % 12 + (12 if half in ("오후", "PM") else 0)
        return datetime(year, month, day, hour, minute, second)
    except ValueError:
        raise ValueError(f"should be a time with the year first, such as 2027-03-02T15:30, not {text!r}") from None
