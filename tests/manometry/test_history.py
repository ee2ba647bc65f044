import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from manometry.context import History
from manometry.errors import Refusal
from manometry.notes import read_history


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("history")

    def read(text, name="history.txt"):
        (folder / name).write_text(text, encoding="utf-8")
        return read_history(folder / name)

    return read


EXPECTED = History(
    indication="Dysphagia, weight loss", dysphagia=True, chest_pain=False, foregut_surgery=False, opioids=True
)
FORMS = {
    "lines.txt": "Clinical history\n\nIndication: Dysphagia, weight loss\nChest pain: No\nPrior foregut surgery: none\n"
    "OPIOIDS = Y",
    "a.yaml": "---\nindication:\n  - Dysphagia, weight loss\nchest_pain: false # asked\nsurgery: []\nopioids: 'yes'\n",
    "a.toml": '[history]\nindication = "Dysphagia, weight loss"\nchest_pain = false\nforegut_surgery = false\n'
    "opioids = true",
    "a.json": '{"indication": "Dysphagia, weight loss", "chestPain": false, "surgery": [], "opioids": true, "age": 61}',
    "down.csv": 'Field,Value\nindication,"Dysphagia, weight loss"\nchest pain,no\n,\nsurgery,0\nopioids,1\n',
    "across.csv": "Title\nindication;chest pain;foregut surgery;opioids\nDysphagia, weight loss;no;no;yes\n",
    "german.txt": "Indikation\tDysphagia, weight loss\nThoraxschmerz\tnein\nVoroperationen\tkeine\n"
    "Medikation\tTilidin 50",
}


@pytest.mark.parametrize("name", FORMS)
def test_one_history_in_many_forms(read, name):
    assert read(FORMS[name], name) == EXPECTED


def test_workbook(tmp_path):
    book = Workbook()
    for row in [["Indication", "Dysphagia, weight loss"], ["Chest pain:", False], ["Surgery", "no"], ["Opioids", "x"]]:
        book.active.append(row)
    book.save(tmp_path / "history.xlsx")
    assert read_history(tmp_path / "history.xlsx") == EXPECTED


SURGERY = {
    True: """surgery: yes | surgery: Nissen 2019 | surgery: no, but POEM in 2020 | surgery: maybe | surgery: ?
        | surgery: Merendino | surgery: 2019 | surgery: not sure | surgery: appendectomy and something gastric
        | indication: dysphagia after fundoplication | indication: s/p Heller myotomy | indication: post-POEM
        | indication: no improvement after Toupet | indication: no relief from fundoplication
        | indication: no dysphagia since Nissen | indication: Z.n. Fundoplikatio
        | indication: vor 3 Jahren Fundoplicatio
        | indication: before redo fundoplication | indication: evaluation for fundoplication failure
        | indication: dysphagia after surgery | indication: postoperative dysphagia
        | symptoms: bloating (gastric sleeve)
        | surgery: no\\nindication: dysphagia after POEM | surgery: no\\nsurgery: yes | notes: previous myotomy?
        | Dysphagia for two years. Nissen in 2019. | surgery:\\n- appendectomy\\n- LINX
        | {"surgery": {"type": "Nissen", "year": 2019}} | {"surgery": true, "surgery": false}
        | surgery: no\\nHad a gastric band once""",
    False: """surgery: no | surgery: None | surgery: no previous foregut surgery | surgery: -
        | surgery: appendectomy 1990
        | surgery: no (knee replacement only) | indication: dysphagia, no prior surgery | Operationen: keine
        | surgery: no\\nindication: pre-operative evaluation for fundoplication
        | surgery: none, fundoplication planned""",
    None: """surgery: unknown | surgery:\\nopioids: no | indication: before antireflux surgery | indication: pre-op
        | indication: referred for fundoplication | indication: vor Fundoplikatio | indication: dysphagia
        | indication: cough since knee surgery | indication: achalasia, no myotomy""",
}


@pytest.mark.parametrize("operated", SURGERY)
def test_surgery(read, operated):
    texts = [text.strip().replace("\\n", "\n") for text in SURGERY[operated].split("|")]
    assert [text for text in texts if read(text).foregut_surgery is not operated] == []


def test_the_operation_is_kept_in_its_own_words(read):
    assert read("foregut surgery: yes, Toupet 2019").surgery == "Toupet 2019"
    assert read("indication: chest pain; dysphagia after POEM").surgery == "dysphagia after POEM"


@pytest.mark.parametrize(
    ("symptoms", "dysphagia", "chest_pain"),
    [
        ("dysphagia and chest pain", True, True),
        ("no dysphagia", False, None),
        ("heartburn", None, None),
        ("no dysphagia or chest pain", False, False),
        ("denies weight loss or dysphagia", False, None),
        ("no dysphagia but chest pain", False, True),
        ("non-cardiac chest pain without dysphagia", False, True),
        ("dysphagia: no; chest pain?", False, None),
        ("keine Dysphagie, Thoraxschmerzen", False, True),
        ("none", False, False),
    ],
)
def test_symptoms_in_words(read, symptoms, dysphagia, chest_pain):
    history = read(f"symptoms: {symptoms}")
    assert (history.dysphagia, history.chest_pain) == (dysphagia, chest_pain)


@pytest.mark.parametrize(
    ("text", "field", "value"),
    [
        ("indication: dysphagia on oxycodone", "opioids", True),
        ("indication: dysphagia, not on opioids", "opioids", False),
        ("opioids: no\nmedication: tramadol", "opioids", True),
        ("opioids: MST 10 mg", "opioids", True),
        ("medication: omeprazole", "opioids", None),
        ("medication: none", "opioids", False),
        ("dysphagia: to solids", "dysphagia", True),
        ("endoscopy: peptic stricture", "mechanical_obstruction", True),
        ("endoscopy: no stricture", "mechanical_obstruction", False),
        ("indication: rule out stricture", "mechanical_obstruction", None),
        ("timed barium swallow: normal\nFLIP: abnormal", "outflow_test_positive", True),
        ("timed barium swallow: negative", "outflow_test_positive", False),
        ("FLIP: not done", "outflow_test_positive", None),
    ],
)
def test_other_answers(read, text, field, value):
    assert getattr(read(text), field) is value


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("indication: dysphagia\nsurgury: yes", "'surgury' is not a key"),
        ("surgury: yes\nindication: dysphagia", "'surgury' is not a key"),
        ("surgury: Ivor Lewis\nindication: dysphagia", "'surgury' is not a key"),
        ("indication,dysphagia\nsurgury,yes", "'surgury' is not a key"),
        ('{"operated_on": true}', "'operated_on' is not a key"),
        ("surgery: no idea", "is unclear"),
        ("dysphagia: no\nindication: dysphagia", "both yes and no about dysphagia"),
        ("FLIP: 2.1", "is unclear"),
        ('{"surgery": tru}', "not valid JSON"),
        ("", "no history was found"),
        ("x" * 60_000, "longer than the limit"),
    ],
    ids=range(11),
)
def test_refusals_name_the_cause(read, text, cause):
    with pytest.raises(Refusal, match=cause):
        read(text)


@given(
    st.sampled_from(["", "no ", "not ", "none, "]),
    st.from_regex(r"[bcdfg][aeiou][klmz]{3}( [0-9]{4})?", fullmatch=True),
)
def test_words_that_we_do_not_know_never_mean_no_surgery(read, lead, answer):
    try:
        assert read(f"foregut surgery: {lead}{answer}").foregut_surgery is True
    except Refusal as refusal:
        assert "unclear" in str(refusal)
