"""The history file. A doubt about surgery, opioids or obstruction is settled on the side that claims less."""

import json
import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from difflib import get_close_matches
from pathlib import Path
from typing import NoReturn

from manometry.context import History
from manometry.errors import Refusal
from manometry.notes.history_words import KEYS, TERMS
from manometry.notes.vocabulary import NUMBER, UNKNOWN, Token, Vocabulary, listed, plain_words
from manometry.tables import Row, is_workbook, quoted, read_rows, read_text, split_rows

MAX_CHARACTERS = 10_000

_KEYS = {" ".join(plain_words(phrase)): key for key, phrase in listed(KEYS)}
_TERMS = Vocabulary(listed(TERMS))
_SUBJECTS = ("dysphagia", "chest_pain", "operation", "surgery", "elsewhere", "opioid", "obstruction", "other_symptom")
_CLAUSE = re.compile(r"(?<=\?)|[,;\n()]|(?<=\w\w\w)\.|\s-\s|\b(?:but|except|aber|außer|mais)\b", re.IGNORECASE)
_PAIR = re.compile(r"[\s>*•-]*\"?([^\W\d][^:=\t;,|\"]{0,45}?)\"?\s*[:=\t;,|]+(.*)")
_HEADINGS = {"key", "field", "item", "question", "feld", "frage"}, {"value", "answer", "wert", "antwort"}
_FREE_TEXT = ("indication", "symptoms", "notes", "medication", "surgery")

Answers = dict[str, list[str]]


def read_history(path: Path) -> History:
    workbook = read_rows(path) if is_workbook(path) else None
    text = "" if workbook is not None else read_text(path)
    try:
        if len(text) + sum(len(cell) for row in workbook or () for cell in row.cells) > MAX_CHARACTERS:
            raise Refusal(f"the history is longer than the limit of {MAX_CHARACTERS:,} characters")
        answers: Answers = {}
        for label, value in _from_rows(workbook) if workbook is not None else _from_text(text, path.suffix.lower()):
            key = _key(label)
            if key is None:
                raise Refusal(
                    f"{quoted(label)} is not a key of a history; use indication, symptoms, dysphagia, chest pain, "
                    "foregut surgery, opioids, mechanical obstruction, outflow test, medication or notes"
                )
            if key == "other_symptom":
                key, value = "symptoms", label.lower() if _yes_or_no(label, value) else ""
            answers.setdefault(key, []).append(" ".join(value.split()))
        if not answers.keys() - {"ignored"}:
            raise Refusal("no history was found; write lines such as `indication: dysphagia` and `foregut surgery: no`")
        return _history(answers)
    except Refusal as refusal:
        raise Refusal(f"{path.name}: {refusal}") from None


def _key(label: str) -> str | None:
    words = " ".join(plain_words(re.sub(r"\(.*\)", "", label)))
    return _KEYS.get(words) or _KEYS.get(re.sub(r"^((prior|previous|past|any|has|history of) )+", "", words))


def _from_text(text: str, suffix: str) -> list[tuple[str, str]]:
    text = re.sub(r"(?m)^[ \t]*(//|```).*", "", text.replace("\xa0", " "))
    if re.search(r"(?m)^[ \t\[]*\{", text):
        try:
            # As pairs, so that a key given twice keeps both answers.
            return list(_flatten("", json.loads(text, object_pairs_hook=tuple)))
        except (ValueError, RecursionError) as error:
            raise Refusal(f"the file is not valid JSON: {error}") from None
    with suppress(ValueError, RecursionError):
        return list(_flatten("", tomllib.loads(text)))
    rows = split_rows(text)
    if any(sum(_key(cell) is not None for cell in row.cells) > 2 and _key(row.cells[0]) for row in rows[:5]) or (
        suffix in (".csv", ".tsv")
        and sum(len(row.cells) > 1 and ":" not in row.cells[0][:-1] for row in rows) > len(rows) / 2
    ):
        return _from_rows(rows)
    return _from_lines(text.split("\n"))


def _flatten(label: str, value: object) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict | tuple):
        for name, inner in value.items() if isinstance(value, dict) else value:
            # Under `surgery`, a table's own keys are part of the answer.
            inside = _key(label) in ("surgery", "opioids", "medication") and not _key(name)
            for key, text in _flatten(name, inner):
                yield (label, f"{key}: {text}") if inside else (key, text)
    elif isinstance(value, list):
        if not value:
            yield label, "none"
        for inner in value:
            yield from _flatten(label, inner)
    else:
        yield label, "" if value is None else "yes" if value is True else "no" if value is False else str(value)


def _from_rows(rows: list[Row]) -> list[tuple[str, str]]:
    """Keys down the first column, or along a header with one row below it."""
    for index, row in enumerate(rows[:-1]):
        labels = [cell.lower() for cell in row.cells]
        if all(places := [[labels.index(word) for word in words if word in labels] for words in _HEADINGS]):
            (key, *_), (value, *_) = places
            # Whatever else a row holds is read as a note, in case it names an operation.
            return [
                pair
                for below in rows[index + 1 :]
                if below.cells != row.cells
                for pair in [
                    (below.cell(key) or "notes", below.cell(value)),
                    *(("notes", cell) for column, cell in enumerate(below.cells) if column not in (key, value)),
                ]
            ]
        keys = [_key(cell) for cell in row.cells if cell]
        if len(keys) > 1 and all(keys[:2]) and keys[0] != keys[1] and (len(keys) > 2 or index == len(rows) - 2):
            if len(keys) == 2 and _key(rows[-1].cells[0]) in ("surgery", "opioids", "indication", "symptoms"):
                break
            if index != len(rows) - 2 or any(rows[-1].cells[len(row.cells) :]):
                raise Refusal("a history with a header must have one row, with one cell for each column")
            return [(cell, rows[-1].cell(column)) for column, cell in enumerate(row.cells) if cell]
    lines = []
    for row in rows:
        first, *rest = (cell.replace("\n", "; ") for cell in row.cells if cell)
        lines.append(f"{first.rstrip(':')}: {', '.join(rest)}" if rest or _key(first) else first)
    return _from_lines(lines)


def _from_lines(lines: list[str]) -> list[tuple[str, str]]:
    """A line without a key goes on with the answer above it. Above the first key, it is a title."""
    pairs: list[tuple[str, str]] = []
    titles = []
    for line in lines:
        if not any(map(str.isalnum, line)) or re.fullmatch(r"\s*(#.*|\[[\w .]*\]\s*|sep=.)", line):
            continue
        match = _PAIR.fullmatch(line)
        label, value = (match[1], re.sub(r"\s+#\s.*", "", match[2]).strip(" \t\"'[],;|>")) if match else ("", "")
        value = "none" if match and match[2].strip() == "[]" else value
        if match and label.lower() in _HEADINGS[0] and value.lower().split(",")[0] in _HEADINGS[1]:
            continue
        short = _meanings(value) in (["yes"], ["no"])
        keyed = match and (
            line[match.end(1) :].lstrip('" ')[0] in ":=\t" or ((_key(label) or short) and line[0] not in " \t-*•")
        )
        if keyed and (_key(label) or pairs or _is_answer(label, value)):
            pairs.append((label, value))
        elif not pairs:
            titles.append(line.strip())
        elif line[0] in " \t-*•" or not pairs[-1][1]:
            pairs[-1] = pairs[-1][0], f"{pairs[-1][1]}; {line.strip(' -*•')}".removeprefix("; ").strip()
        else:
            pairs.append(("notes", line))
    return [("notes" if pairs else "indication", title) for title in titles] + pairs


def _is_answer(label: str, value: str) -> bool:
    """Rather than a title with a colon in it."""
    return bool({"yes", "no"} & set(_meanings(value)[:1]) or {*_SUBJECTS} & set(_meanings(label))) or bool(
        get_close_matches(" ".join(plain_words(label)), _KEYS, cutoff=0.75)
    )


def _mentions(text: str) -> Iterator[tuple[str, bool | None, str]]:
    """Each subject that the text names; whether it is affirmed, denied or in doubt; and its clause."""
    for clause in _CLAUSE.split(text):
        tokens = [token for token in _TERMS.read(clause) if token.meaning != "filler"]
        meanings = [token.meaning for token in tokens]
        for index, subject in enumerate(meanings):
            if subject not in _SUBJECTS or (subject in ("operation", "surgery") and _is_planned(tokens, index)):
                continue
            # The denial must stand close: `no relief from fundoplication` denies no operation.
            before = [meaning for meaning in meanings[:index] if meaning not in (*_SUBJECTS, "or")]
            listed_on = meanings[index - 1 : index] == ["or"] and "no" in before and "past" not in before
            denied = before[-1:] == ["no"] or listed_on or meanings[index + 1 :] == ["no"]
            if denied and subject in ("operation", "opioid") and meanings[index - 1 : index] not in (["no"], ["or"]):
                denied = meanings[index + 1 :] == ["no"]
            doubted = "doubt" in meanings[:index] or clause.rstrip().endswith("?") or "unanswered" in meanings
            yield subject, False if denied else None if doubted else True, clause.strip()


def _is_planned(tokens: list[Token], index: int) -> bool:
    """A study before an operation is the commonest kind. Any sign that it has been done outweighs that."""
    meanings = [token.meaning for token in tokens]
    if "past" in meanings or any(re.fullmatch(r"(19|20)\d\d", token.text) for token in tokens):
        return False
    return "planned" in meanings or meanings[index - 1 : index] == ["ahead"]


def _meanings(value: str) -> list[str]:
    digits = {"0": "no", "1": "yes", "-": "no", "+": "yes"}
    return [token.meaning for token in _TERMS.read(digits.get(value, value)) if token.meaning != "filler"]


def _yes_or_no(label: str, value: str, *, own: str = "", otherwise: bool | None = None) -> bool | None:
    """`own` is the subject that the key asks about. Without `otherwise`, an unclear answer is refused."""
    meanings = _meanings(value)
    if not meanings or meanings[0] == "unanswered":
        return None if not any(map(str.isalnum, value)) or meanings else _unclear(label, value)
    said = {state for subject, state, _ in _mentions(value) if subject == own}
    if meanings[0] in ("yes", "abnormal") or True in said:
        return True
    if meanings[0] in ("no", "normal") and not {"yes", UNKNOWN, "doubt"} & set(meanings):
        return False
    if "doubt" in meanings and otherwise is None:
        return None
    return _unclear(label, value) if otherwise is None or meanings[0] == "no" else otherwise


def _unclear(label: str, value: str) -> NoReturn:
    raise Refusal(f"the answer to {label}, {quoted(value)}, is unclear; write yes, no or unknown")


def _operated(value: str) -> bool | None:
    """Any operation counts as foregut surgery unless it is known to lie elsewhere."""
    meanings = _meanings(value)
    if any(subject == "operation" and state is not False for subject, state, _ in _mentions(value)):
        return True
    if "?" in value or "doubt" in meanings:
        return True
    harmless = {"no", "or", "surgery", "operation", "elsewhere", "planned", "ahead", NUMBER}
    if set(meanings) <= harmless and set(meanings) & {"no", "elsewhere", "planned"}:
        return False
    return _yes_or_no("foregut surgery", value, otherwise=True)


def _history(answers: Answers) -> History:
    mentions = [(key, *mention) for key in _FREE_TEXT for value in answers.get(key, ()) for mention in _mentions(value)]

    def settle(name: str, subject: str, *, safe: bool = False, also: bool | None = None) -> bool | None:
        """With `safe`, any yes wins. Otherwise a yes beside a no is refused."""
        label = name.replace("_", " ")
        otherwise = True if safe or subject in ("dysphagia", "chest_pain") else None
        states = {_yes_or_no(label, value, own=subject, otherwise=otherwise) for value in answers.get(name, ())}
        states |= {state for _, own, state, _ in mentions if own == subject} | {also}
        if {True, False} <= states and not safe:
            raise Refusal(f"the history says both yes and no about {label}")
        return True if True in states else False if False in states else None

    stated = [(value, _operated(value)) for value in answers.get("surgery", ())]
    for key, subject, state, clause in mentions:
        # Unnamed surgery counts too, as in `dysphagia after surgery`, unless the clause says where it was.
        unnamed = subject == "surgery" and "elsewhere" not in _meanings(clause) and all(s is None for _, s in stated)
        if key != "surgery" and (subject == "operation" or unnamed):
            stated.append(
                (clause, state is not False if state is not False or unnamed or "foregut" in clause else None)
            )
    states = {state for _, state in stated}
    operations = [text for text, state in stated if state and _meanings(text) != ["yes"]]

    symptoms = "; ".join(filter(None, answers.get("symptoms", ())))
    well = _meanings(symptoms) == ["no"] or "symptomless" in _meanings(
        " ".join([symptoms, *answers.get("indication", ())])
    )
    unmedicated = [_meanings(value) for value in answers.get("medication", ())] == [["no"]]
    return History(
        indication="; ".join(filter(None, answers.get("indication", ()))),
        symptoms=symptoms,
        dysphagia=settle("dysphagia", "dysphagia", also=False if well else None),
        chest_pain=settle("chest_pain", "chest_pain", also=False if well else None),
        foregut_surgery=True if True in states else False if False in states else None,
        surgery="; ".join(dict.fromkeys(re.sub(r"(?i)^(yes|ja)\b[\s,:;-]*", "", text) for text in operations)),
        opioids=settle("opioids", "opioid", safe=True, also=False if unmedicated else None),
        mechanical_obstruction=settle("mechanical_obstruction", "obstruction", safe=True),
        outflow_test_positive=_outflow(answers.get("outflow_test_positive", [])),
    )


def _outflow(values: list[str]) -> bool | None:
    """One positive test is enough."""
    states = {_yes_or_no("the outflow test", value) for value in values}
    return True if True in states else False if False in states else None
