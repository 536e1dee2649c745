import contextlib
import re
import shutil
import unicodedata
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from conftest import NOW, damhwa
from damhwa import Names
from damhwa.corpus.checking import new_domain, thin_coverage, unsayable_words
from damhwa.corpus.domain import DomainError, load_domain
from damhwa.corpus.generation import Generator, generate
from damhwa.corpus.sentences import read_turn
from damhwa.corpus.templates import parse, walk
from damhwa.inference.model import read_settings
from damhwa.korean.text import letters
from damhwa.korean.when import Value, is_about_past, resolve_time
from damhwa.recipes.training.material import FOLDS, Material, fold_of
from damhwa.runtime.errors import UsageError


@pytest.fixture(scope="module")
def schedule():
    return load_domain()


@pytest.fixture(scope="module")
def corpus(schedule):
    return list(generate(schedule))


@pytest.fixture
def lights(tmp_path):
    new_domain(tmp_path / "lights")
    return tmp_path / "lights"


def users(turns, split):
    return [turn for turn in turns if turn.speaker == "user" and turn.split == split]


def test_the_corpus_has_the_papers_size_and_tags(schedule, corpus):
    assert (len(users(corpus, "train")), len(users(corpus, "test"))) == (6353, 600)
    assert len({turn.speech_act for turn in corpus}) == len(schedule.tags.speech_acts) == 12
    everything = Generator(schedule, "all", 0).turns(10_000)
    assert len({turn.concept for turn in everything}) == len(schedule.tags.concepts) == 43
    assert len({entity.type for turn in corpus for entity in turn.entities} - {"duration"}) == 5


def test_entities_are_where_they_say(corpus):
    assert all(turn.text[entity.start : entity.end] == entity.text for turn in corpus for entity in turn.entities)


def test_the_test_split_holds_out_phrasings_and_values(corpus):
    train, test = users(corpus, "train"), users(corpus, "test")
    assert not {turn.source for turn in train} & {turn.source for turn in test}
    known = {entity.key for turn in train for entity in turn.entities}
    names = [entity.key for turn in test for entity in turn.entities if entity.type in ("person", "place")]
    assert sum(name not in known for name in names) > 0.3 * len(names)


def test_a_model_never_learns_the_sentences_that_it_will_hear(schedule):
    corpus = list(generate(schedule, 300, 100))
    material = Material.gather(schedule, corpus, 3000, 0)
    heard = [(material, users(corpus, "test"))]
    heard += [
        (material.for_fold(fold, corpus), [t for t in users(corpus, "train") if fold_of(t) == fold])
        for fold in range(FOLDS)
    ]
    assert not any(turn.split == "test" for turn, _ in material.examples)
    for learned, turns in heard:
        assert not {letters(turn.text) for turn, _ in learned.user_examples} & {letters(turn.text) for turn in turns}
        assert not {turn.source for turn, _ in learned.user_examples} & {turn.source for turn in turns}


def test_the_seed_decides_the_corpus(schedule):
    assert (
        list(generate(schedule, 50, 5, seed=1))
        == list(generate(schedule, 50, 5, seed=1))
        != list(generate(schedule, 50, 5, seed=2))
    )


def test_a_new_phrasing_changes_only_its_own_turns(schedule):
    hello = schedule.phrasings["hello"]
    added = replace(hello[0], source="안녕 친구.", template=("안녕 친구.",), weight=20)
    changed = replace(schedule, phrasings=schedule.phrasings | {"hello": [*hello, added]})
    before, after = (
        list(Generator(domain, "train", 0).turns(500, with_written=False)) for domain in (schedule, changed)
    )
    assert {new.text for old, new in zip(before, after, strict=True) if old != new} == {"안녕 친구."}


@given(st.text("가 ()[]{}<>|~+:a이", max_size=30))
def test_any_line_is_a_template_or_a_clear_mistake(source):
    with contextlib.suppress(ValueError):
        assert not any(set(node) & set("()[]{}<>|~+") for node in walk(parse(source)) if isinstance(node, str))


@pytest.mark.parametrize(
    ("name", "old", "new", "mistake"),
    [
        ("phrasings/user.txt", "나 왔어.", "(나 왔어.", r"user.txt:\d+: missing \)"),
        ("phrasings/user.txt", "나 왔어.", "<nope>", r"user.txt:7: there is no word list 'nope'"),
        ("phrasings/user.txt", "request light-on", "order light-on", "'order' is not a speech act"),
        ("flows.yaml", "{next: cannot}", "{next: nowhere}", r"flows.yaml:14: 'nowhere' is neither"),
        ("flows.yaml", "rate: 0.08", "rate: often", r"flows.yaml:2: repeat.rate"),
        ("words/words.txt", "전등\n", "<light>\n", "word lists use each other"),
    ],
)
def test_mistakes_are_named_by_file_and_line(lights, name, old, new, mistake):
    (lights / name).write_text((lights / name).read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(DomainError, match=mistake):
        load_domain(lights)


def test_weak_spots_are_reported(lights):
    (lights / "words/more.txt").write_text("## light\nlamp\n", "utf-8")
    (lights / "phrasings/more.txt").write_text("## chat: request none\n{room} 청소해.\n", "utf-8")
    domain = load_domain(lights)
    assert [warning.rpartition("/")[2] for warning in unsayable_words(domain)] == [
        "more.txt:2: Vosk cannot say 'lamp'; write it in Hangul, as it sounds"
    ]
    assert any("more.txt:2: a turn whose concept is none" in warning for warning in thin_coverage(domain))


@pytest.mark.parametrize("name", ["example", "restaurant"])
def test_built_in_domains_check_clean(name):
    assert "no mistakes, 0 warnings" in damhwa("domain", "check", name).stdout


def test_a_new_domain_replaces_nothing(lights):
    with pytest.raises(UsageError, match="not empty"):
        new_domain(lights)


def test_a_second_value_differs_from_the_first(lights):
    (lights / "phrasings" / "more.txt").write_text("## switch: request light-on\n{room} 말고 {room2} *50\n", "utf-8")
    pairs = [turn.entities for turn in generate(load_domain(lights), 400, 0) if " 말고 " in turn.text]
    assert len(pairs) > 20
    assert all(first.text != second.text for first, second in pairs)


@pytest.mark.parametrize(("right", "typo"), [("asks: room", "asks: rooom"), ("new_task: [task", "new_task: [tsak")])
def test_typos_in_flows_are_mistakes(lights, right, typo):
    (flows := lights / "flows.yaml").write_text(flows.read_text("utf-8").replace(right, typo), "utf-8")
    with pytest.raises(DomainError, match=r"flows.yaml:\d+: .*(rooom|tsak)"):
        load_domain(lights)


def test_a_domain_s_lexicon_replaces_the_built_in_words(lights, tmp_path):
    own = load_domain(lights).lexicon
    assert resolve_time("11시", NOW, sentence="자기 전 11시에 꺼 줘", lexicon=own) == Value("23:00")
    assert resolve_time("6시", NOW, sentence="6시에 깨워 줘", lexicon=own) == Value("18:00", ("06:00",))
    assert is_about_past("금요일 것 삭제했어", own)
    assert not is_about_past("금요일 것 삭제했어")
    (path := tmp_path / "names.txt").write_text("메뉴: 들깨 수제비\n손님: 표은솔\n", "utf-8")
    names = Names.read(path, lexicon=load_domain("restaurant").lexicon)
    assert names.words == {"menu": ["들깨 수제비"], "person": ["은솔", "표은솔"]}


def test_a_domain_without_a_lexicon_has_the_built_in_one(lights, schedule):
    path = lights / "domain.yaml"
    path.write_text(path.read_text("utf-8").partition("lexicon:")[0], "utf-8")
    assert load_domain(lights).lexicon == schedule.lexicon == read_settings(None).lexicon


@pytest.mark.parametrize(
    ("lexicon", "cause"),
    [
        ("{hour_cues: {22-3: [야간]}}", "end before they start"),
        ("{hour_cues: {night: [야간]}}", "should match pattern"),
        ("{type_names: {menu: [메뉴]}}", "'menu' is not an entity type"),
        ("{opening_acts: [order]}", "'order' is not a speech act"),
    ],
)
def test_a_lexicon_s_mistakes_are_named(lights, lexicon, cause):
    path = lights / "domain.yaml"
    path.write_text(path.read_text("utf-8").partition("lexicon:")[0] + f"lexicon: {lexicon}\n", "utf-8")
    with pytest.raises(DomainError, match=rf"domain.yaml:\d+: .*{cause}"):
        load_domain(lights)


SENTENCES = """## request light-on
{room/not:안방} 말고 {room: 작은 방 }만 켜고 [request light-off] {room:부엌}은 꺼

## dialogue
[request light-off] 불 꺼야겠다
> [ask-ref light-off repeat] 네?
"""


@pytest.mark.parametrize(
    "save",
    [str.encode, lambda text: unicodedata.normalize("NFD", text).replace("\n", "\r\n").encode("utf-8-sig")],
    ids=["clean", "as saved"],
)
def test_sentences_are_taken_as_they_are(lights, save):
    shutil.rmtree(lights / "sentences", ignore_errors=True)
    (lights / "sentences").mkdir()
    (lights / "sentences" / "own.txt").write_bytes(save(SENTENCES))
    ((turn,), (_, again)) = (each.turns for each in load_domain(lights).written)
    assert turn.text == "안방 말고 작은 방만 켜고 부엌은 꺼"
    assert [(each.role, turn.text[each.start : each.end]) for each in turn.entities] == [
        ("not", "안방"),
        (None, "작은 방"),
        (None, "부엌"),
    ]
    assert [(part.concept, part.text) for part in turn.parts][1:] == [("light-off", "부엌은 꺼")]
    assert (again.speaker, again.is_marked("repeat")) == ("system", True)


@pytest.mark.parametrize(
    ("text", "mistake"),
    [
        ("불 켜", "own.txt:1: needs a header"),
        ("## request light-on\n{room} 켜", "own.txt:2: unexpected {"),
        ("## request light-on\n{floor:이층} 켜", "own.txt:2: 'floor' is not an entity type"),
        ("## request light-on\n켜고 [request light-dim] 줄여", "own.txt:2: 'light-dim' is not a concept"),
        ("## dialogue\n불 켜", "own.txt:2: a dialogue's line should begin"),
    ],
)
def test_a_sentence_s_mistakes_are_named(lights, text, mistake):
    (lights / "sentences").mkdir(exist_ok=True)
    (lights / "sentences" / "own.txt").write_text(text, "utf-8")
    with pytest.raises(DomainError, match=re.escape(mistake)):
        load_domain(lights)


@given(st.lists(st.sampled_from(["가", " ", "{a:", "{a/b:", "}", "[a b]", "[", ">", ":"]), max_size=12))
def test_any_marked_line_is_a_turn_or_a_clear_mistake(pieces):
    with contextlib.suppress(ValueError):
        turn = read_turn("".join(pieces), "a b")
        assert not set(turn.text) & set("{}[]")
        assert all(turn.text[entity.start : entity.end] == entity.text for entity in turn.entities)


def test_a_template_gives_roles(lights):
    (lights / "phrasings" / "more.txt").write_text(
        "## switch: request light-on\n{room/not} 말고 {room2} *50\n", "utf-8"
    )
    pairs = [turn.entities for turn in generate(load_domain(lights), 100, 0) if " 말고 " in turn.text]
    assert {(first.role, second.role) for first, second in pairs} == {("not", None)}
