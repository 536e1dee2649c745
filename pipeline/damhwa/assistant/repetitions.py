"""The rule that a request's dates, bounds and count make together."""

import re
from collections.abc import Sequence
from dataclasses import replace
from datetime import date, datetime, time

from damhwa.assistant.calendar.entry import DAY
from damhwa.assistant.calendar.rules import LUNAR, Rule, days_later, parts_of, written
from damhwa.assistant.details import COUNT, Details, is_rule, span_of, times_of
from damhwa.core.turns import Entity
from damhwa.korean.when import WEEKDAY_CODES, resolve_date
from damhwa.korean.when.holidays import is_lunar_day

_YEARLY = re.compile("매년|매해|해마다|마다$")
_SHORTEST_MONTH = 28


def lunar_rule(entity: Entity, now: datetime) -> Entity | None:
    """매년 추석 has no value in a form, as a plain RRULE cannot say it."""
    if entity.type != "date" or entity.value or not _YEARLY.search(entity.text) or not is_lunar_day(entity.text):
        return None
    day = resolve_date(_YEARLY.sub("", entity.text), now)
    return replace(entity, value=f"{LUNAR};FREQ=YEARLY", date=day.value[:10]) if day else None


def apart_from_its_stretch(entity: Entity, now: datetime) -> list[Entity]:
    """다음 주 월수금 is a stretch and a rule, though it may have been taken for one date."""
    words = entity.text.split() if entity.type == "date" and not entity.value and not entity.role else []
    for cut in range(1, len(words)):
        stretch, rule = (" ".join(side) for side in (words[:cut], words[cut:]))
        days, often = resolve_date(stretch, now), resolve_date(rule, now)
        if days and often and "/" in days.value and "FREQ" in often.value:
            return [replace(entity, text=stretch, **vars(days)), replace(entity, text=rule, **vars(often))]
    return []


def weekly_rule(entity: Entity) -> Entity | None:
    """Beside a start or an end, 평일 and 수요일 mean each of them."""
    if entity.type != "date" or entity.role or is_rule(entity) or not (codes := _weekdays(entity.text)):
        return None
    return replace(entity, value=f"FREQ=WEEKLY;BYDAY={','.join(codes)}", alternatives=())


def as_one_rule(dates: Sequence[Entity]) -> dict[str, list[Entity]]:
    """매주 화요일, 목요일 is one rule, and so is 격주로 금요일마다. A plain day beside a rule is its start."""
    rules, days = [each for each in dates if is_rule(each)], [each for each in dates if not is_rule(each)]
    if not rules or len({parts_of(each.value or "")["FREQ"] for each in rules} - {"DAILY"}) > 1:
        return {}
    day_parts_of = [{name for name in parts_of(each.value or "") if name.startswith("BY")} for each in rules]
    named = [names for names in day_parts_of if names]
    if len(named) > 1 and len(set.union(*named)) > 1:  # merged, they would give other days than either
        return {}
    parts: dict[str, str] = {}
    for own in sorted((parts_of(rule.value or "") for rule in rules), key=lambda own: own["FREQ"] != "DAILY"):
        lists = {name: f"{parts[name]},{own[name]}" for name in own.keys() & parts.keys() if name.startswith("BY")}
        parts |= own | {name: ",".join(dict.fromkeys(values.split(","))) for name, values in lists.items()}
    weekdays = [(each, _weekdays(each.text)) for each in days]
    if parts["FREQ"] in ("WEEKLY", "DAILY") and (codes_named := [code for _, codes in weekdays for code in codes]):
        codes_named += _own_weekdays(parts, ())
        parts |= {"FREQ": "WEEKLY", "BYDAY": ",".join(code for code in WEEKDAY_CODES if code in codes_named)}
        days = [each for each, codes in weekdays if not codes]
    if parts["FREQ"] == "YEARLY" and any(is_lunar_day(each.text) for each in days):
        parts = parts_of(LUNAR) | parts
    bounds = {"start": [replace(day, role="start") for day in days[:1]]}
    if days and "/" in (days[0].value or ""):  # 다음 주에 매일
        bounds["until"] = [replace(days[0], role="until")]
    return {"date": [replace(rules[-1], value=written(parts))], **(bounds if days else {})}


def _weekdays(words: str) -> list[str]:
    """Of 주말 or 화요일; none for any other day."""
    weekly = resolve_date(f"매주 {words}", datetime.now())
    return _own_weekdays(parts_of(weekly.value), ()) if weekly else []


def _own_weekdays(parts: dict[str, str], otherwise: Sequence[str]) -> list[str]:
    return parts["BYDAY"].split(",") if "BYDAY" in parts else list(otherwise)


def ruled_out_weekdays(details: Details) -> set[str]:
    """Only a daily or a weekly rule can leave any out."""
    parts = parts_of(details.rule)
    if parts.get("FREQ") != "WEEKLY" and parts != {"FREQ": "DAILY"}:
        return set()
    return {code for entity in details.ruled_out if entity.type == "date" for code in _weekdays(entity.text)}


def _after_midnight(parts: dict[str, str]) -> dict[str, str]:
    """No simple rule says the day after "the 30th" or "the second Friday", so those stay."""
    is_numbered = re.search(r"\d", parts.get("BYDAY", ""))
    is_late = any(int(day) >= _SHORTEST_MONTH for day in parts.get("BYMONTHDAY", "1").split(","))
    return parts if is_numbered or is_late else days_later(parts, 1)


def day_parts(details: Details) -> dict[str, str]:
    """The rule without its end."""
    parts = parts_of(details.rule)
    out = ruled_out_weekdays(details)
    left = [code for code in _own_weekdays(parts, WEEKDAY_CODES if parts["FREQ"] == "DAILY" else ()) if code not in out]
    if out and left:
        parts |= {"FREQ": "WEEKLY", "BYDAY": ",".join(left)}
    return _after_midnight(parts) if details.is_after_midnight else parts


def first_day(details: Details, now: datetime) -> date:
    """The day named; or the first on which the rule, or the time alone, is still to come."""
    if days := details.days:
        return days[0]
    hour = times_of(details.value("time"))[0] if details.has_hour else time(23, 59)
    named = details.entities["date"].date if details.rule else None
    since = max(now.date(), (date.fromisoformat(named) if named else details.bound("start")) or date.min)
    parts = day_parts(details) if details.rule else {"FREQ": "DAILY"}
    parts.pop("INTERVAL", None)  # it counts from the first day, whichever that is
    first = datetime.combine(since, hour)
    return next(Rule(parts, first).starts_from(now), first).date()


def whole_rule(details: Details, first: date) -> str:
    parts = day_parts(details)
    lasting = "period" if "period" in details or "T" in details.value("duration") else "duration"
    period = span_of(details.value(lasting), datetime.combine(first, time()))
    if last := details.bound("until"):
        parts["UNTIL"] = f"{last + DAY * details.is_after_midnight:%Y%m%d}"
    elif period and period >= DAY:
        parts["UNTIL"] = f"{first + period - DAY:%Y%m%d}"
    elif COUNT in details:
        parts["COUNT"] = details.value(COUNT)
    return written(parts)
