"""What a column's name, or its wording, says that it holds."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache

from workbench.samples.columns import words

IDENTIFIERS, TIMES, METADATA = "identifiers", "dates and times", "the survey's metadata"
BACKGROUND = "background variables"
# The values have a say in these.
PERSON, PERHAPS_PERSON, PERHAPS_IDENTIFIER = "person", "perhaps person", "perhaps identifier"
PERHAPS_KEY = "an identifier, if no two are alike"
PERHAPS_DATE, PERHAPS_STATUS, PERHAPS_BACKGROUND = "perhaps date", "perhaps form status", "perhaps background"

# Each platform's columns, run together in lower case. A name counts only beside the platform's signature,
# because "progress" or "status" may be an item elsewhere.
_PLATFORMS = {
    "Qualtrics": (
        r"responseid|recordeddate|distributionchannel|durationinseconds|locationlatitude|recipientemail",
        r"status|progress|finished|responsetype|responseset|recipient\w+|external(data)?reference|userlanguage"
        r"|location(longitude|accuracy)|q(recaptcha|relevantid|ballot|total|url|duplicate)\w*|sc0|fl\d+do\w*"
        r"|\w+(firstclick|lastclick|pagesubmit|clickcount)|\w+\ddo(\d+|q\d\w*)?|\w+\dtext",
    ),
    "REDCap": (r"recordid|studyid|redcap\w+", r"eventname|repeatinst\w+|surveyidentifier|dataaccessgroup"),
    "SoSci Survey": (
        r"questnnr|lastdata|timersi|timesum",
        r"serial|ref|mode|language|started|time\d{3}|mailsent|status|finished|qviewer|lastpage|maxpage|missing"
        r"|missrel|degtime",
    ),
    "LimeSurvey": (r"submitdate|startlanguage", r"lastpage|seed|token|refurl|interviewtime|grouptime\d+"),
    "Unipark": (
        r"dispcode|externallfdn",
        r"tester|lastpage|quality|duration|browser|referer|devicetype|quota\w*|pagehistory|hflip|vflip|outputmode"
        r"|javascript|flash|language|cleaned|ats|rts\d+",
    ),
}
_FORM_STATUS = re.compile(r"(.* )?complete( \d+)?")  # REDCap's
_ONE_OF_SEVERAL = re.compile(r"redcapeventname|eventname|(redcap)?repeatinstance")

_ONLY_A_PERSON = r"participant|participante|subj|respondent|proband|probanden|teilnehmer|versuchsperson|vpn?"
_A_PERSON = rf"{_ONLY_A_PERSON}|subject|person|patient|record|response|case|user|worker|student|pupil|child"
_DEMOGRAPHICS = (
    r"age|gender|education|educ?|ethnicity|race|alter|geschlecht|bildung|leeftijd|geslacht|edad|sexo|género|genero"
    r"|sexe|âge|età|sesso|genere|idade|gênero|wiek|płeć|ålder|alder|kön|køn|kjønn|ikä|sukupuoli|yaş|cinsiyet"
    r"|возраст|пол|年龄|性别|年齢|性別|나이|성별"
)
_NAMES = {
    PERSON: rf"id|p ?id|pp ?nr?|seqn|lfdn|prolific p?id|proefpersoon|identifiant|identifier|序号|{_ONLY_A_PERSON}"
    rf"|({_A_PERSON}) ?(id|no|nr|num|number|nummer|code)",
    PERHAPS_PERSON: _A_PERSON,
    PERHAPS_IDENTIFIER: r".* id|id [a-z ]+",
    PERHAPS_KEY: r"code|nr|nummer",
    IDENTIFIERS: r"unnamed \d+|row ?(names?|number)|uu?id|e ?mail( address)?|ip ?addr(ess)?|matrikelnummer"
    r"|(zip|post|postal) ?code|zip|plz|postleitzahl|(tele)?phone (no|number)|latitude|longitude",
    TIMES: r".*time ?stamp|date ?(time|stamp)?|(start|end|birth|test|interview|survey) ?date|date of .*|dob"
    r"|(start|end|completion) ?time|duration (in )?(s|secs?|seconds)|所用时间",
    PERHAPS_DATE: r".* date|date .*|.*datum|fecha( .*)?",
    METADATA: r"(informed )?consent|attention ?check ?\d*|filter|(sampling|survey) weights?",
    BACKGROUND: rf"((participant|subject|respondent|demo|dem|child) )?({_DEMOGRAPHICS})"
    r"( (in )?(years|yrs|jahren|group|level|category|cat|code|t\d))?|(fe)?male|nationality|country|marital( status)?"
    r"|birth ?year|year of birth|geburtsjahr|years of education|how old are you|wie alt (sind sie|bist du)"
    r"|wave|time ?point|messzeitpunkt|cohort",
    # These may as well be something that people rate.
    PERHAPS_BACKGROUND: r"sex|income|employment|occupation|religion|school|class|site|region|group|condition|arm"
    r"|treatment|time|session|visit|year|form|study|cluster|index|gruppe|bedingung",
}
_ROLES = {role: re.compile(pattern) for role, pattern in _NAMES.items()}
_ASKING = re.compile(
    r"^(\d+ )?(what (is|s) your|(please )?(enter|indicate|state|select|give) your|your|ihr|dein) | selected choice$"
)


def _run_together(name: str) -> str:
    return words(name).replace(" ", "")


def platforms(columns: Sequence[str]) -> list[str]:
    """The survey platforms whose exports have columns like these."""
    names = [_run_together(name) for name in columns]
    return [name for name, (sure, _) in _PLATFORMS.items() if any(map(re.compile(sure).fullmatch, names))]


@lru_cache(maxsize=4096)
def _role(text: str) -> str | None:
    spelt = _ASKING.sub("", words(text.partition("___")[0]))  # REDCap writes race___1 for each box to tick
    return next((role for role, pattern in _ROLES.items() if pattern.fullmatch(spelt)), None)


@lru_cache(maxsize=16)
def _by_name(columns: tuple[str, ...]) -> dict[str, str]:
    found = platforms(columns)
    own = re.compile("|".join(pattern for platform in found for pattern in _PLATFORMS[platform]) or "(?!)")
    roles = {}
    for name in columns:
        if "REDCap" in found and _FORM_STATUS.fullmatch(words(name)):
            roles[name] = PERHAPS_STATUS
        elif _role(name) or own.fullmatch(_run_together(name)):
            roles[name] = _role(name) or METADATA
    # REDCap's first column names the record, whatever the project calls it.
    if "REDCap" in found and len(columns) > 1 and _ONE_OF_SEVERAL.fullmatch(_run_together(columns[1])):
        roles[columns[0]] = PERSON
    return roles


def named_roles(columns: Sequence[str], labels: Mapping[str, str] | None = None) -> dict[str, str]:
    """The role of each column whose name suggests one, or whose wording leaves no doubt: Q1, "What is your age?"."""
    roles = _by_name(tuple(columns))
    worded = {str(name): _role(str(label)) for name, label in dict(labels or {}).items()}
    sure = {PERSON: IDENTIFIERS, IDENTIFIERS: IDENTIFIERS, TIMES: TIMES, BACKGROUND: BACKGROUND}
    return {name: sure[role] for name in columns if (role := worded.get(name) or "") in sure} | roles
