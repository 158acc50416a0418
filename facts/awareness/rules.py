"""The first two tiers: what can be dropped, and what can be understood, without a model. No database is touched."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

from facts.awareness import words
from facts.awareness.words import DELIVER, DELIVERABLE, DELIVERED
from people.deadlines import resolve_deadline
from people.worktime import WorkingTime

# Anything longer was pasted, not said.
LONGEST_TEXT = 500
SENTENCE = re.compile(r"[^。！!？?；;\n]+[。！!？?；;]*")
# People also type a space where a comma would go.
CLAUSE_BREAK = re.compile(r"[，,。！!？?；;~～（）()]+|(?<=[^ -~])\s+(?=[^ -~]|@|http)|(?=[👌👍🙏✅\[])")

_DETERMINER = r"(?:[这那一][个份版])?"
_NAME = r"(?:(?![我你您他她把不没等说让给的]|[，：:])[\w .#+-])"
_THING = rf"{_DETERMINER}(?P<what>(?:{_NAME}{{1,12}}的)?{_NAME}{{0,16}}?{DELIVERABLE}) ?"
_LINK = r"(?:那么?|然后|另外|好的?)?"
_I = r"我(?:这边|来)?"
_WILL = r"(?:会|一定|肯定|保证|承诺|负责|就|先|再|将|最晚|最迟|在|于|改到|推迟到|延到)*"
_ACTS = (
    rf"(?:给你|给大家|帮你)?[把将] ?{_THING}{DELIVERED}(?:一下|了)?",
    rf"{DELIVER} ?{_THING}(?:给(?:你|您|大家))?",
)
# ⏰ stands for the deadline.
PROMISES = [
    *(re.compile(rf"{_LINK}(?:{_I}{_WILL}⏰|{_WILL}⏰{_I}){_WILL}{act}[哈哦]?") for act in _ACTS),
    re.compile(rf"{_LINK}{_THING}{_I}{_WILL}⏰{_WILL}{DELIVERED}[哈哦]?"),
]
WITHOUT_SUBJECT = [re.compile(rf"{_WILL}⏰{_WILL}{act}") for act in _ACTS]
REQUESTS = [*WITHOUT_SUBJECT, re.compile(rf"{_THING}{_WILL}⏰{_WILL}(?:{DELIVERED}|给到?)(?:一下)?")]
_JUST = r"(?:我|已经?|刚[刚才]?|都|今天|昨天)*"
# 方案看完了 and 方案更新了 are as often said of work that is under way.
_FINISHED = rf"(?!看|审|更新){DELIVERED}"
KEPT = [
    re.compile(rf"{_JUST}把 ?{_THING}{_FINISHED}[了啦]"),
    re.compile(rf"{_THING}{_JUST}{_FINISHED}[了啦]"),
    re.compile(rf"{_THING}我?已经?{_FINISHED}"),
    re.compile(rf"我?已经?(?!更新){DELIVER}了? ?{_THING}"),
]


class Tier(StrEnum):
    DROPPED = "dropped"
    RULES = "rules"
    MODEL = "model"


@dataclass(frozen=True)
class Utterance:
    """`promised` holds the titles of the speaker's open promises."""

    text: str
    said_at: datetime
    hours: WorkingTime
    promised: Sequence[str] = ()
    is_action_item: bool = False


@dataclass(frozen=True)
class Promise:
    what: str
    due_at: datetime


@dataclass(frozen=True)
class Meaning:
    """Each `what`, of a promise made or of one kept, is a part of the text."""

    promises: list[Promise] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class Worry:
    """`clause` is what is said to be at risk, and the other two are its parts: 周五 and 上线."""

    clause: str
    when: str
    subject: str


def sift(said: Utterance) -> tuple[Tier, Meaning]:
    """The tier that the utterance belongs to and, if that is the rules', what it means."""
    if not (deadlines(said) or _hints_at_kept(said)):
        return Tier.DROPPED, Meaning()
    meaning = _plain_meaning(said)
    # 王五的方案 may not be the 方案 that was promised, but 方案 is short for 支付方案.
    if meaning and all(any(core(title).endswith(core(what)) for title in said.promised) for what in meaning.kept):
        return Tier.RULES, meaning
    return Tier.MODEL, Meaning()


def deadlines(said: Utterance) -> dict[str, datetime]:
    """Each phrase that could be the deadline of a promise by the speaker, with the moment it means."""
    found = {}
    for sentence in _sure_sentences(said.text):
        is_own = said.is_action_item or words.MYSELF.search(sentence) or words.TO_YOU.search(sentence)
        for clause in _clauses(sentence) if is_own and words.WORK_VERB.search(sentence) else []:
            for time in words.TIME.finditer(clause):
                if _could_be_deadline(time, clause) and (due := resolve_deadline(time[0], said.said_at, said.hours)):
                    found[time[0]] = due
    return found


def plainly_done(text: str) -> list[str]:
    """The things that the text says are done, whether or not anyone promised them."""
    clauses = (clause for sentence in _sure_sentences(text) for clause in _clauses(sentence))
    return [what for clause in clauses if (what := _what(KEPT, clause))]


def asked_for(text: str, said_at: datetime, hours: WorkingTime) -> Promise | None:
    """The promise that a yes to this would be. `text` is without the mention of whoever is asked."""
    stated = words.ASKING.sub("", text).replace("我", "你")
    if SENTENCE.findall(stated) != list(_sure_sentences(stated)):
        return None
    found = []
    for clause in _clauses(stated):
        time = words.TIME.search(clause)
        if time and not words.UNSURE_CLAUSE.search(clause) and (what := _what(REQUESTS, _marked(clause, time))):
            found += [Promise(what, due)] if (due := resolve_deadline(time[0], said_at, hours)) else []
    return found[0] if len(found) == 1 else None


def worries(text: str) -> list[Worry]:
    """Whatever the text plainly says is at risk."""
    if len(text) > LONGEST_TEXT or words.JOKE.search(text) or words.PRIVATE_LIFE.search(text):
        return []
    found = []
    for sentence in SENTENCE.findall(text):
        clauses = [] if words.NO_RISK.search(sentence) else _clauses(sentence)
        for before, clause in zip(["", *clauses], clauses, strict=False):
            if risk := words.AT_RISK.search(clause):
                # 联调还没通，要延期了 has its subject in the clause before.
                about = clause[: risk.start()] or before
                time = words.TIME.search(about)
                found.append(Worry(about, time[0] if time else "", words.TIME.sub("", about)))
    return found


def core(what: str) -> str:
    """The form in which two names for a thing are compared."""
    return re.sub(rf"^(?:{DELIVER}|the |[这那][个份])|[的\s]", "", what.casefold())


def _sure_sentences(text: str) -> Iterator[str]:
    if len(text) <= LONGEST_TEXT and not words.JOKE.search(text):
        for sentence in SENTENCE.findall(text):
            if not (words.UNSURE_SENTENCE.search(sentence) or words.PRIVATE_LIFE.search(sentence)):
                yield sentence


def _clauses(sentence: str) -> list[str]:
    return [clause for part in CLAUSE_BREAK.split(sentence) if (clause := part.strip().rstrip("."))]


def _could_be_deadline(time: re.Match[str], clause: str) -> bool:
    before, after = clause[: time.start()], clause[time.end() :]
    if time[0] in words.NOT_A_TIME or words.UNSURE_CLAUSE.search(clause) or after.startswith("的"):
        return False
    if re.search(r"(?:[你您他她]|们|大家)$", before) and not words.TO_YOU.search(before):
        return False
    # 今天写了方案 is over, but 今天把方案写了 may be still to come.
    is_past = re.search(r"已|刚|在[写做改弄修测]", after) or ("了" in after and "把" not in after)
    return not is_past and (not after or time[0].isascii() or bool(words.WORK_VERB.search(after)))


def _hints_at_kept(said: Utterance) -> bool:
    heads = [core(title)[-2:] for title in said.promised]
    return any(
        words.SOUNDS_DONE.search(sentence)
        and not words.NOT_DONE.search(sentence)
        and any(head in core(sentence) for head in heads)
        for sentence in _sure_sentences(said.text)
    )


def _plain_meaning(said: Utterance) -> Meaning | None:
    """None unless every clause is accounted for, because any other might take the promise back."""
    sentences = SENTENCE.findall(said.text)
    if sentences != list(_sure_sentences(said.text)):
        return None
    meaning, due = Meaning(), deadlines(said)
    for sentence in sentences:
        is_subject_known = said.is_action_item
        for clause in _clauses(sentence):
            if promise := _promise(clause, due, is_subject_known):
                meaning.promises.append(promise)
                is_subject_known = True
            elif what := _what(KEPT, clause):
                meaning.kept.append(what)
            elif words.PLEASANTRY.fullmatch(clause):
                # What follows may be addressed to someone else.
                is_subject_known = False
            else:
                return None
    return meaning if meaning.promises or meaning.kept else None


def _promise(clause: str, due: dict[str, datetime], is_subject_known: bool) -> Promise | None:
    time = next((time for time in words.TIME.finditer(clause) if time[0] in due), None)
    if time is None or words.UNSURE_CLAUSE.search(clause):
        return None
    # With 了, only a deadline that says "by" or lies on another day tells a promise from a report.
    if clause.endswith("了") and not re.search(r"[前内]$|^[明后下]", time[0].removeprefix("下午")):
        return None
    # 我今天完成接口联调 is how a daily report says that it is done.
    if re.fullmatch(r"今[天日]|[这本]周", time[0]) and not re.search(r"[把将会]|一定|保证|给[你您大]", clause):
        return None
    what = _what(PROMISES + WITHOUT_SUBJECT if is_subject_known else PROMISES, _marked(clause, time))
    return Promise(what, due[time[0]]) if what else None


def _marked(clause: str, time: re.Match[str]) -> str:
    return f"{clause[: time.start()].rstrip()}⏰{clause[time.end() :].lstrip()}"


def _what(patterns: list[re.Pattern[str]], clause: str) -> str | None:
    match = next(filter(None, (pattern.fullmatch(clause) for pattern in patterns)), None)
    return match["what"].strip() if match and not words.NOTHING_IN_PARTICULAR.fullmatch(match["what"]) else None
