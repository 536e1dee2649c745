"""From a graph of tokens to Kaldi's HCLG: first phones, then phones in context.

Vosk would compose a lexicon and a grammar as it decodes. That costs several times the acoustic model, and what it
caches on the way changes later results. A graph that is expanded beforehand has neither fault.
"""

from collections.abc import Sequence

import numpy as np

from damhwa.asr.ngram import find
from damhwa.asr.vosk.fst import Fst, links, ranges
from damhwa.asr.vosk.phones import ALONE, BEGIN, END, PHONE_COUNT, SILENCE, every_position, phone_id, pronunciations
from damhwa.asr.vosk.stock_files import Transitions
from damhwa.korean.hangul import ONSETS, VOWELS

_PAUSE_COST = 1.0


def to_phones(grammar: Fst, tokens: Sequence[str]) -> Fst:
    """Spell each token arc out. Arcs from one state share their beginnings, and arcs to one state their ends."""
    ways = [(label, *way) for label, token in enumerate(tokens) if label for way in pronunciations(token).items()]
    parts: dict[tuple[int, ...], int] = {}
    steps = np.array(
        [
            (
                phone,
                parts.setdefault(said[:at], len(parts)),
                parts.setdefault(said[at:], len(parts)),
                at == 1,
                at == len(said),
            )
            for _, said, _ in ways
            for at, phone in enumerate(said, 1)
        ]
    )
    way_counts = np.bincount([label for label, _, _ in ways], minlength=len(tokens))
    way, arc = ranges(
        (np.cumsum(way_counts) - way_counts)[grammar.links["output"]], way_counts[grammar.links["output"]]
    )
    lengths = np.array([len(said) for _, said, _ in ways])
    step, path = ranges((np.cumsum(lengths) - lengths)[way], lengths[way])
    arcs = grammar.links[arc[path]]
    cost = arcs["cost"] + np.array([cost for _, _, cost in ways], np.float32)[way[path]]
    phone, beginning, end, is_first, is_last = steps[step].T
    is_first, is_last = is_first > 0, is_last > 0

    _, branch = np.unique(arcs["origin"] * np.int64(len(parts)) + beginning, return_inverse=True)
    is_shared = (np.bincount(branch, ~is_last)[branch] > 1) & ~is_last
    _, inner = np.unique(np.where(is_shared, -1 - branch, arcs["to"] * np.int64(len(parts)) + end), return_inverse=True)
    to = np.where(is_last, arcs["to"], len(grammar.is_final) + inner)
    # A shared beginning already pays for its cheapest token, so that the beam can drop it early.
    cheapest = np.full(branch.max() + 1, np.inf, np.float32)
    np.minimum.at(cheapest, branch[is_shared], cost[is_shared])
    paid = np.where(is_shared, cheapest[branch], cost)
    is_decided = ~is_shared & (is_first | np.roll(is_shared, 1))
    origin = np.where(is_first, arcs["origin"], np.roll(to, 1))
    spelled = links(origin, to, paid - np.where(is_first, 0, np.roll(paid, 1)), phone, arcs["output"] * is_decided)
    keep = np.unique(
        np.where(is_decided, -1 - np.arange(len(to)), (origin << 32 | to) * 256 + phone), return_index=True
    )[1]

    between = np.unique(np.r_[grammar.start, to[is_last]])
    pauses = links(between, between, _PAUSE_COST, SILENCE)
    everything = np.concatenate([spelled[keep], pauses, grammar.links[grammar.links["output"] == 0]])
    return Fst(grammar.start, np.r_[grammar.is_final, np.zeros(inner.max() + 1, bool)], everything)


def _sound_changes() -> np.ndarray:
    """What a phone becomes after another across a token's edge; 0 where it cannot follow."""
    phones = np.arange(PHONE_COUNT)
    table, position = (
        np.tile(phones, (PHONE_COUNT, 1)),
        np.where(phones > SILENCE, (phones - phone_id("ㅏ", BEGIN)) % 4, ALONE),
    )
    table[np.ix_(every_position("ㄱㄷㅂ", "-"), every_position("ㄱㄷㅂㅈㅅ"))] = every_position("ㄲㄸㅃㅉㅆ")
    table[np.ix_(every_position(ONSETS.replace("ㅇ", "")), sorted({*phones} - {*every_position(VOWELS)}))] = 0
    ends_word, begins_word = np.isin(position, [END, ALONE]), np.isin(position, [BEGIN, ALONE])
    table[ends_word[:, None] != begins_word] = 0
    table[SILENCE, SILENCE] = 0
    return table


def to_transitions(graph: Fst, transitions: Transitions) -> Fst:
    """Give each state a copy for every phone that can lead into it, and each phone its loop."""
    arcs = graph.links[np.argsort(graph.links["origin"], kind="stable")]
    counts = np.bincount(arcs["origin"], minlength=len(graph.is_final))
    firsts, changes = np.cumsum(counts) - counts, _sound_changes()
    # A context is a loop's id; or, after an epsilon arc, no loop and just the phone before.
    loop_count = len(transitions.phones)
    phone_before = np.r_[transitions.phones, np.arange(PHONE_COUNT)]
    contexts = np.int64(len(phone_before))

    start = graph.start * contexts
    states = frontier = np.array([start])
    found = []
    while len(frontier):
        node, context = np.divmod(frontier, contexts)
        index, owner = ranges(firsts[node], counts[node])
        arc, context = arcs[index], context[owner]
        before, is_epsilon = phone_before[context], arc["input"] == 0
        phone = changes[before, arc["input"]]
        is_allowed = is_epsilon | (phone > 0) & ((phone != SILENCE) | (context < loop_count))
        arc["input"] = np.where(is_epsilon, 0, transitions.entering[before, phone])
        target = arc["to"] * contexts + np.where(is_epsilon, loop_count + before, transitions.looping[arc["input"]])
        found.append((frontier[owner][is_allowed], target[is_allowed], arc[is_allowed]))
        # By sorting: NumPy's set functions hash, which is ten times slower here.
        reached = np.sort(target[is_allowed])
        _, is_known = find(states, reached)
        frontier = reached[~is_known & (np.diff(reached, prepend=-1) > 0)]
        states = np.sort(np.concatenate([states, frontier]), kind="stable")

    origin, target, arc = map(np.concatenate, zip(*found, strict=True))
    arc["origin"], arc["to"] = np.searchsorted(states, origin), np.searchsorted(states, target)
    node, context = np.divmod(states, contexts)
    looped = np.flatnonzero((context > 0) & (context < loop_count))
    is_final = graph.is_final[node] & (changes[phone_before[context], phone_id("ㄱ", BEGIN)] > 0)
    return Fst(
        int(np.searchsorted(states, start)), is_final, np.concatenate([links(looped, looped, 0, context[looped]), arc])
    )
