"""Which classes are the bad outcome, where their names or the target's name make that plain.

A name is good (+1), bad (-1) or says nothing (0). "Not" and "low" turn it round. A class that is
only "yes", "no", "high" or "low" borrows the target's name: passed = no reads as "not passed".
"""

import re
import unicodedata
from collections.abc import Sequence

_BAD = re.compile(
    r"\b(fail\w*|withdr[ae]w\w*|drop(ped|outs?)?|risk|resit|retake|refer(red)?|expelled|poor|weak"
    r"|un(successful|satisfactory)|insufficient|incomplete|attrition|churn\w*"
    r"|(des?a|re)pro[bv](ad[oa]|o)|suspens[oa]|abandon\w*|deser[ct]\w*|evasao|evadid[oa]"
    r"|echec|echoue|ajournee?|durchgefallen|bocciat[oa]|gezakt|kaldı|basarısız|gagal)\b"
    r"|挂科|退学|辍学"
)
_GOOD = re.compile(
    r"\b(pass(ed|es|ing)?|succe(ss|ssful|eded)|graduated?|complet(ed?|ion)|satisfactory"
    r"|perform\w*|achiev\w*|attain\w*|apro[bv](ad[oa]|o)|reussie?|reussite|admise?|bestanden"
    r"|promoss[oa]|geslaagd|gecti|lulus)\b|及格|合格|通过"
)
_YES = re.compile(r"\b(yes|y|true|1|high|si|sim|oui|ja|evet)\b|^是$")
_NO = re.compile(r"\b(not?|n|non|false|0|low|below|never|didn t|nao|nein|nicht|tidak)\b|^[否不未]")
_MIDDLING = re.compile(r"\b(average|medium|moderate|middle|mid)\b")
_GRADE = re.compile(r"[A-FPUW][+*-]?")


def bad_outcomes(classes: Sequence[str], target: str) -> list[str]:
    """The classes that are plainly bad. There are none if the names leave any doubt."""
    if any(name.lstrip("-").isdigit() and name not in ("0", "1") for name in classes):
        return []  # other codes need their codebook
    bad = [name for name in classes if _class_sign(_words(name), _words(target)) < 0]
    if all(_GRADE.fullmatch(name.upper()) for name in classes):
        bad = [name for name in classes if name.upper() in ("F", "U", "W")]
    return bad if len(bad) < len(classes) else []


def _class_sign(name: str, target: str) -> int:
    if _MIDDLING.search(name):
        return 0
    if _NO.fullmatch(answer := name.removeprefix("very ")):
        return -_sign(target)
    return _sign(target) if _YES.fullmatch(answer) else _sign(name)


def _sign(words: str) -> int:
    good, bad = _GOOD.search(words), _BAD.search(words)
    if (word := good or bad) is None or (good and bad):
        return 0
    before = re.sub(r"\d", "", words[: word.start()])
    is_turned = (_NO.search(before) or words.endswith(" low")) and words != "low pass"
    return 1 if bool(good) != bool(is_turned) else -1


def _words(name: str) -> str:
    """In lower case and without accents, with `PassedExam` and `passed_exam` as two words."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name))
    return re.sub(r"[\W_]+", " ", re.sub("(?<=[a-z])(?=[A-Z])", " ", bare)).strip().casefold()
