"""Every chapter runs at smoke scale, repeats itself exactly, and obeys its parameters."""

import re

import nbformat
import pandas as pd
import pytest
from commands import python, succeeded
from matplotlib.figure import Figure

from edubook.chapters import Chapter, all_chapters, published_chapters
from edubook.claims.evidence import Evidence
from edubook.claims.ledger import load_ledger, option_name
from edubook.claims.standing import Standing
from edubook.claims.verdicts import judge
from edubook.datasets import uci_student
from edubook.display import page, theme
from edubook.evaluation.splits import Repeated
from edubook.publishing.notebooks import from_source
from edubook.publishing.plain_prose import glued_values
from edubook.results import Results

# Where half the default won't do. None marks a parameter that has a test of its own.
OTHER_VALUES = {"seed": 7, "kept_features": 5, "course": "mat", "target_column": "G2"}
OTHER_VALUES |= {"data_path": None, "same_cohort": None}
SCORE = ["experiment", "model", "repeat", "fold", "metric"]


def case(chapter, *more):
    group = pytest.mark.xdist_group(chapter.name)
    return pytest.param(chapter.name, *more, id="-".join([chapter.name, *more]), marks=group)


every_chapter = pytest.mark.parametrize("name", [case(each) for each in all_chapters()])
PAPERS = [each.name for each in published_chapters() if load_ledger(each.name)]
every_paper = pytest.mark.parametrize("name", PAPERS)
every_published = pytest.mark.parametrize("name", [each.name for each in published_chapters()])


@every_chapter
def test_a_smoke_run_says_that_it_is_simulated_and_judges_nothing(smoke, name):
    run = smoke(name)
    results = Results.read(run.folder)
    assert run.done.stderr == ""
    assert "Simulated data" in run.done.stdout
    assert "[Simulated data]" in (run.folder / f"{name}.ipynb").read_text("utf-8")
    assert len(run.done.stdout.splitlines()) < 12
    page = (run.folder / f"{name}.html").read_text("utf-8")
    assert "Simulated data" in page
    assert not re.search(
        r"\{glue|attachment:|<script|\$\$|from +to\b|\b1 (times|repeats|splits)", page
    )
    assert set(results.verdicts["verdict"]) <= {""}
    assert results.run["data"] == {}
    assert not results.scores.duplicated(SCORE).any()
    predicted = set(pd.read_parquet(run.folder / "predictions.parquet")["experiment"])
    assert predicted == set(results.scores.dropna(subset="fold")["experiment"])


@every_chapter
def test_nbval_reproduces_the_smoke_run_strictly_from_an_empty_cache(smoke, name, tmp_path):
    notebook = smoke(name).folder / f"{name}.ipynb"
    nbval = ["-m", "pytest", "--nbval", "--nbval-current-env", "-q", notebook]
    assert " passed" in succeeded(python(*nbval, cwd=tmp_path, EDUBOOK_CACHE=tmp_path)).stdout


@pytest.fixture
def cells_with(monkeypatch):
    """Yields a chapter's `Run` after each cell. Figures aren't drawn, to save time."""
    monkeypatch.setattr(Figure, "savefig", lambda *_, **__: None)
    monkeypatch.setattr(page, "quote", lambda *_, **__: None)

    def execute(name, **parameters):
        names = {"__name__": "__main__"}
        for cell in from_source(Chapter(name).source).cells:
            if cell.cell_type == "code":
                exec(cell.source, names)
                if "parameters" in cell.metadata.get("tags", []):
                    names |= {"scale": "smoke"} | parameters
                if "run" in names:
                    yield names["run"]

    yield execute
    theme.use()


@pytest.mark.parametrize(
    ("name", "parameter"),
    [
        case(chapter, parameter)
        for chapter in all_chapters()
        for parameter in chapter.parameters
        if parameter not in ("scale", "repeats", "device") and OTHER_VALUES.get(parameter, True)
        if chapter.name != "your_data" or parameter == "seed"  # the rest need a table of their own
    ],
)
def test_a_parameter_changes_the_scores(smoke, cells_with, name, parameter):
    default = Chapter(name).parameters[parameter].default
    value = OTHER_VALUES.get(parameter) or type(default)(default / 2)
    before = Results.read(smoke(name).folder).scores.dropna(subset="fold")
    for run in cells_with(name, **{parameter: value}):
        both = before.merge(run.scores, on=SCORE)
        if ((both["value_x"] - both["value_y"]).abs() > 1e-4).any():
            assert run.parameters[parameter] == value
            return
    pytest.fail(f"{parameter}={value!r} changed no score")


def first_scores(runs):
    return next(run.scores for run in runs if not run.scores.empty)


def test_same_cohort_holds_the_learners_fixed_at_another_cutoff(cells_with):
    def enrolments(**parameters):
        counts = first_scores(cells_with("dkbne_alexnet", **parameters)).set_index("metric")
        return counts.loc["enrolments", "value"]

    assert enrolments(cutoff=0.9) < enrolments(cutoff=0.9, same_cohort=True) == enrolments()


@pytest.mark.xdist_group("rbe_ensemble")
def test_data_path_runs_the_rbe_chapter_on_a_users_transcripts(cells_with, tmp_path):
    pupils = uci_student.simulate()
    result = (pupils.pop("G3") >= 11).map({True: "Aprobado", False: "Desaprobado"})
    pupils.assign(result=result, copy=result).to_csv(tmp_path / "mine.csv", sep=";", index=False)
    options = {"data_path": str(tmp_path / "mine.csv"), "target_column": "result"}
    *_, run = cells_with("rbe_ensemble", **options)
    assert run.mean("75/25", "Logistic regression", "accuracy") == 1  # only this file has `copy`
    assert set(run.verdicts()["verdict"]) == {""}


@every_chapter
def test_repeats_reaches_the_splits(cells_with, name, monkeypatch):
    def stop(splits, *_):
        raise InterruptedError(splits.repeats)

    monkeypatch.setattr(Repeated, "split", stop)
    with pytest.raises(InterruptedError, match=r"^37$"):
        list(cells_with(name, repeats=37))


@pytest.mark.parametrize("name", [c.name for c in all_chapters() if "device" in c.parameters])
def test_device_reaches_the_networks(cells_with, name):
    with pytest.raises(Exception, match=r"(?i)meta"):  # a device that holds no numbers
        list(cells_with(name, device="meta"))


@every_published
def test_the_published_notebook_is_its_source(name):
    chapter = Chapter(name)
    published, source = nbformat.read(chapter.notebook, 4), from_source(chapter.source)

    def cells(notebook):
        return [(c.cell_type, c.source, c.metadata.get("tags", [])) for c in notebook.cells]

    assert cells(published) == cells(source)


@every_published
def test_the_published_run_is_complete_and_holds_no_path_or_stderr(name):
    chapter, ledger = Chapter(name), load_ledger(name)
    results = Results.read(chapter.results)
    assert results.run["parameters"] == {k: v.default for k, v in chapter.parameters.items()}
    assert list(results.verdicts["claim"]) == [c.says for c in (ledger.claims if ledger else [])]
    assert all(results.verdicts["verdict"])
    for file in [chapter.notebook, *chapter.results.iterdir()]:
        leaks = r'(?<![\w+/])/(home|root|tmp|Users|work)/|site-packages|"stderr"'
        assert file.suffix == ".parquet" or not re.search(leaks, file.read_text("utf-8")), file.name


@every_published
def test_the_prose_quotes_exactly_what_the_run_offers(name):
    chapter = Chapter(name)
    assert set(glued_values(nbformat.read(chapter.notebook, 4))) == chapter.quoted_names


def judged_again(name, ledger):
    results = Results.read(Chapter(name).results)
    again = judge(ledger, Evidence(results.scores, results.run["test_to_train"]), Standing())
    exact = ["claim", "source", "claimed", "verdict", "reason"]
    pd.testing.assert_frame_equal(again[exact], results.verdicts[exact], check_dtype=False)
    assert again["reproduced"].tolist() == pytest.approx(
        results.verdicts["reproduced"].tolist(), rel=1e-5, abs=1e-5, nan_ok=True
    )


@every_paper
def test_the_published_verdicts_follow_from_the_ledger_and_the_published_scores(name):
    judged_again(name, load_ledger(name))


def test_a_corrected_ledger_is_noticed():
    ledger = load_ledger("hybridstacknet")
    first = next(claim for claim in ledger.claims if claim.kind == "number")
    corrected = first.model_copy(update={"claimed": "0.123"})
    claims = [corrected if claim is first else claim for claim in ledger.claims]
    with pytest.raises(AssertionError):
        judged_again("hybridstacknet", ledger.model_copy(update={"claims": claims}))


@every_paper
def test_every_claim_is_judged_on_twenty_repeats(name):
    evidence = Evidence(Results.read(Chapter(name).results).scores, {})
    for claim in load_ledger(name).claims:
        if claim.margin != "exact" and claim.counts_as != "data":
            for key in filter(None, [claim.score, claim.minus, claim.holds, *claim.beats]):
                assert len(evidence.by_repeat(key)) >= 20, (claim.says, key)


@pytest.mark.parametrize("name", [name for name in PAPERS if not load_ledger(name).stand_in])
def test_the_published_readings_are_the_ledgers(name):
    table, choices = Results.read(Chapter(name).results).readings, load_ledger(name).choices
    assert 16 <= len(table) <= 64
    assert list(table) == [*(each.choice for each in choices), "value", "primary"]
    assert table["value"].notna().all()
    (primary,) = table[table["primary"]].to_dict("records")
    for each in choices:
        assert set(table[each.choice]) == set(map(option_name, each.options))
        assert primary[each.choice] == option_name(each.options[0])
