"""What a column's heading suggests. It only ever backs up how the column behaves."""

import re
import unicodedata

_PERSON = (
    "student|pupil|learner|candidate|participant|respondent|user|person|child|stud?|"
    "alumn[oa]|alun[oa]|estudiante|eleve|etudiant|schuler|ogrenci"
)
_CODE = "id|identifier|no|nr|num|number|code|key|pk|ref|uu?id|guid|hash|login"
_STUDENT_CODE = re.compile(
    rf"(.* )?({_PERSON}|roll|reg|registration|admission|enrol+ment|matric\w*) ?({_CODE})"
    rf"|({_CODE}) (de |del |do )?({_PERSON})|(.* )?(upn|uln|dni|ssn|username|e ?mail( address)?)"
    rf"|{_PERSON}|(sis )?id number|matricula|matrikel\w*"
)
_ANY_CODE = re.compile(rf"(.* )?({_CODE})|(id|uu?id) .*|sid|row|index|(tele)?phone|mobile")
_FULL_NAME = re.compile(rf"(({_PERSON})s? (s )?)?(full ?)?name")
_PART_NAME = re.compile(
    r"(.* )?((first|last|given|family|middle|preferred|sur|fore) ?names?|first|last)"
    r"|(vor|nach|familien)name|prenom|nom|nombres?|apellidos?|nome|cognome|sobrenome|ad|soyad"
)
_NOT_A_PERSON = re.compile(
    r"\b(school|class|teacher|tutor|staff|course|module|section|subject|group|item|assessment"
    r"|assignment|question|exam|quiz|room|post|zip|postcode|district|date|time|timestamp|access"
    r"|percentile|rank|score|marks?|grade|total|count)\b"
)
_REMARKS = re.compile(r"\b(comment|remark|note|feedback|reason|description|observation)s?\b")


def names_student_code(heading: object) -> bool:
    return bool(_STUDENT_CODE.fullmatch(_words(heading)))


def names_code(heading: object) -> bool:
    return names_student_code(heading) or bool(_ANY_CODE.fullmatch(_words(heading)))


def names_full_name(heading: object) -> bool:
    return bool(_FULL_NAME.fullmatch(_words(heading)))


def names_part_of_name(heading: object) -> bool:
    return bool(_PART_NAME.fullmatch(_words(heading))) and not names_other_thing(heading)


def names_student(heading: object) -> bool:
    return names_student_code(heading) or names_full_name(heading) or _words(heading) == "id"


def names_other_thing(heading: object) -> bool:
    return bool(_NOT_A_PERSON.search(_words(heading))) and not names_student_code(heading)


def names_remarks(heading: object) -> bool:
    return bool(_REMARKS.search(_words(heading)))


def _words(heading: object) -> str:
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", str(heading)))
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", plain)
    return re.sub(r"[\W_]+", " ", spaced).strip().casefold()
