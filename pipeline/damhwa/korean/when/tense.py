"""Whether a sentence speaks of the past, which decides if 금요일 is the last Friday or the next."""

import re

from damhwa.korean.lexicon import Lexicon, pattern_of

_FIRST_SYLLABLE, _SYLLABLES, _FINALS, _FINAL_SSANG_SIOT = ord("가"), 11172, 28, 20
# The past tense always closes a syllable with ㅆ (했, 갔, 었). So do 있 and 겠, which are not past.
_PAST_SYLLABLES = "".join(
    syllable
    for syllable in map(chr, range(_FIRST_SYLLABLE + _FINAL_SSANG_SIOT, _FIRST_SYLLABLE + _SYLLABLES, _FINALS))
    if syllable not in "있겠"
)
_PAST_TENSE = re.compile(f"[{_PAST_SYLLABLES}]")
_PAST_WORD = re.compile("지난(?!번)|저번(?!에)|어제|어젯|어저께|그제|그저께|그끄|작년")
# A plan is told in the past tense while it is still ahead. A domain adds its own verbs.
_PLANNING = "기로|됐|되었|[놨뒀]|놓았|두었|깜[빡박]|잊[어었]|까먹|[다라자려]고?[했그]|야[했됐]|좋겠|으면|예정"
# So is trying to recall one: 언제였지?
_RECALLING = re.compile(
    "(?:였|이었|있었|없었)(?:지|죠|더라|나|던가|잖|는데|는지|을)|(?:언제|몇시|며칠|요일|어디)(?:였|이었)"
)
_CLAUSE_END = r"[.?!]|는데|니까|지만|말한|얘기한|이야기한|만든|받은"
_ASKING = re.compile(r"(?:알려|말해|보여|읽어|확인|찾아|기억|궁금|알아).*")
_PREDICATE_END = re.compile(r"(?:[어아야요해줘까다지래자니네게])\W*$")


def is_about_past(sentence: str, lexicon: Lexicon | None = None) -> bool:
    """Whether the main clause tells or asks what happened, rather than what is planned."""
    lexicon = lexicon or Lexicon.of()
    clause = re.split(f"(?:{_CLAUSE_END}|{pattern_of(lexicon.arranged)})(?=.*[가-힣]{{2}})", sentence)[-1]
    text = "".join(clause.split())
    if re.search(f"{_PLANNING}|{pattern_of(lexicon.arranging)}", text):
        return False
    if _PAST_WORD.search(text):
        return True
    if _RECALLING.search(text):
        return False
    # In "뭐 했는지 알려 줘" the question is what counts, not the asking.
    words = _ASKING.sub("", clause).split()
    past_words = [index for index, word in enumerate(words) if _PAST_TENSE.search(word)]
    return bool(past_words) and not any(_PREDICATE_END.search(word) for word in words[past_words[-1] + 1 :])
