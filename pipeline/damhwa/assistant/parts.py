"""A turn's requests, each as a turn of its own."""

from dataclasses import replace

from damhwa.core.turns import Part, Turn


def _belong_together(first: Part, second: Part) -> bool:
    """A reminder belongs to the addition before it, and bare days or hours to the request after them."""
    only_reminds = bool(second.entities) and all(each.role == "before" for each in second.entities)
    is_a_list = (first.text or "").rstrip(", ").endswith(("하고", "랑")) and bool(first.entities)
    ends_in_a_value = is_a_list and first.entities[-1].type in ("date", "time") and first.speech_act != "request"
    return ends_in_a_value or (only_reminds and first.concept == second.concept and first.concept.endswith("add"))


def requests_of(turn: Turn) -> list[Turn]:
    parts: list[Part] = []
    text, starts = turn.text or "", list[int]()
    for part, start in zip(turn.parts or (), turn.part_starts(), strict=False):
        if parts and _belong_together(parts[-1], part):
            whole = text[starts[-1] : start + len(part.text or "")]
            parts[-1] = replace(part, entities=parts[-1].entities + part.entities, text=whole)
        else:
            parts.append(part)
            starts.append(start)
    apart = replace(turn, parts=tuple(parts)).requests_apart()
    return [replace(each, hypotheses=turn.hypotheses) for each in apart] or [turn]
